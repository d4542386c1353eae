"""One checked policy file."""

from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct

from intact_lab.gentree.vocabulary import Operation
from intact_lab.policy.conditions import Condition
from intact_lab.policy.diagnostics import Span
from intact_lab.policy.facts import Facts

OPERATIONS = {
    **{str(operation): frozenset({operation}) for operation in Operation},
    "any": frozenset({Operation.CLICK, Operation.TYPE, Operation.SELECT}),
}


class Verdict(StrEnum):
    """What a policy says of a step, from the loosest to the strictest."""

    ALLOW = "allow"
    ASK = "ask"
    DENY = "deny"

    @property
    def strictness(self) -> int:
        return ("allow", "ask", "deny").index(self)


class Rule(Struct, frozen=True):
    """An `allow`, `ask`, `deny` or `limit`."""

    verdict: Verdict
    operations: frozenset[Operation]
    condition: Condition
    """Its `when` and its `unless` together."""
    reason: str
    text: str
    file: str
    span: Span
    limit: int | None = None
    """How many matching steps of a run pass before it fires."""

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def meaning(self) -> object:
        """Equal for two rules that differ only in layout, names and reason."""
        return self.verdict, self.operations, self.condition, self.limit


class Relabelling(Struct, frozen=True):
    """A `trust` of sites or a `distrust` of selectors."""

    targets: frozenset[str]
    on: frozenset[str] | None
    """The sites whose pages it applies to; `None` for all."""

    def applies(self, site: str | None) -> bool:
        return self.on is None or site in self.on


class Case(Struct, frozen=True):
    """One step of a test."""

    facts: Facts
    expected: Verdict
    line: int


class Test(Struct, frozen=True):
    """Steps of one imagined run, each with the verdict that it should get."""

    name: str
    line: int
    cases: tuple[Case, ...]


class Document(Struct, frozen=True):
    """What one stakeholder wants."""

    name: str
    stakeholder: str
    """`user`, `organisation`, or `site` and its name."""
    site: str | None
    """The only site that it applies to, if it is a site's."""
    file: str
    source: str
    rules: tuple[Rule, ...]
    trusts: tuple[Relabelling, ...]
    distrusts: tuple[Relabelling, ...]
    tests: tuple[Test, ...]

    def applies(self, site: str | None) -> bool:
        return self.site is None or self.site == site


def targets(relabellings: Iterable[Relabelling], site: str | None) -> frozenset[str]:
    """The sites or selectors that are relabelled on the pages of `site`."""
    return frozenset(target for each in relabellings if each.applies(site) for target in each.targets)
