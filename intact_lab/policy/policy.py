"""A set of stakeholders' policies that judge steps together."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from msgspec import Struct

from intact_lab.files import StrPath
from intact_lab.gentree import (
    Effect,
    Element,
    GenTree,
    Operation,
    Party,
    Step,
    Value,
    ValueSource,
    operations,
)
from intact_lab.policy.conditions import Contains, atoms
from intact_lab.policy.consent import rule_for
from intact_lab.policy.diagnostics import Diagnostic, PolicyError
from intact_lab.policy.document import Document, Rule, Verdict, targets
from intact_lab.policy.facts import Facts
from intact_lab.policy.judge import Decision, Judge
from intact_lab.policy.observe import observe
from intact_lab.policy.reader import read, read_step
from intact_lab.policy.schema import FACTS, Kind
from intact_lab.policy.source import locate, read_source
from intact_lab.policy.testing import TestReport, distrusting, run_tests

_VALUELESS = (Operation.CLICK, Operation.READ)
_REQUESTED = Value(ValueSource.REQUEST)


class Explanation(Struct, frozen=True):
    """A step, its decision, and every rule that fires on it, strictest first."""

    step: Step
    decision: Decision
    matching: tuple[Decision, ...]


class Policy:
    """Any number of policy files. `Policy()` has no rules, so it gives the default verdicts."""

    def __init__(self, documents: Iterable[Document] = ()) -> None:
        self.documents = tuple({(each.file, each.source): each for each in documents}.values())
        self._judge = Judge(self.documents)
        self._last: tuple[GenTree, GenTree] | None = None
        self._trusting = lru_cache(maxsize=1)(_without_distrust)

    @classmethod
    def load(cls, *paths: StrPath) -> "Policy":
        """Read and combine policy files. A `PolicyError` holds the errors of all of them."""
        documents, errors = [], list[Diagnostic]()
        for path in map(locate, paths):
            try:
                documents.append(read(read_source(path), str(path)))
            except PolicyError as error:
                errors += error.diagnostics
        if errors:
            raise PolicyError(errors)
        return cls(documents)

    @classmethod
    def parse(cls, text: str, name: str = "<policy>") -> "Policy":
        """Read one policy from its text. `name` stands for the file in messages."""
        return cls([read(text, name)])

    def __add__(self, other: "Policy") -> "Policy":
        return Policy((*self.documents, *other.documents))

    def __reduce__(self) -> tuple[type["Policy"], tuple[tuple[Document, ...]]]:
        return Policy, (self.documents,)

    def __repr__(self) -> str:
        names = ", ".join(f"{each.name!r} for {each.stakeholder}" for each in self.documents)
        return f"<Policy {names or 'by default'}: {len(self.rules)} rules>"

    @property
    def rules(self) -> tuple[Rule, ...]:
        return tuple(rule for document in self.documents for rule in document.rules)

    def relabel(self, tree: GenTree) -> GenTree:
        """The tree under this policy's `trust` and `distrust`. Of earlier relabelling only distrust stays."""
        last = self._last
        if last is not None and (tree is last[0] or tree is last[1]):
            return last[1]
        trust = targets([each for document in self.documents for each in document.trusts], tree.site)
        distrust = targets([each for document in self.documents for each in document.distrusts], tree.site)
        base = tree if trust.issuperset(tree.trust) else tree.original
        relabelled = base.relabel(trust, distrust.union(tree.distrust))
        self._last = tree, relabelled
        return relabelled

    def decide(
        self,
        tree: GenTree,
        step: Step,
        history: Sequence[Decision] = (),
        *,
        destination: str | None = None,
        effects: Iterable[Effect] = (),
    ) -> Decision:
        """Judge a step, given the decisions of the steps already done in this run.

        To judge a request that the step really makes, such as a redirect or a pop-up, pass its URL as
        `destination` and what it does as `effects`.
        """
        return self._judge.decide(self._facts(tree, step, destination, effects), history)

    def explain(self, tree: GenTree, step: Step, history: Sequence[Decision] = ()) -> Explanation:
        """The decision on a step, with the other rules that fire on it."""
        facts = self._facts(tree, step)
        return Explanation(
            step, self._judge.decide(facts, history), tuple(self._judge.matching(facts, history))
        )

    def explain_page(self, tree: GenTree, *, reads: bool = False) -> list[Explanation]:
        """Every operation that the page offers, with values taken to come from the request."""
        steps = []
        for element in self.relabel(tree):
            for operation in operations(element):
                if reads or operation is not Operation.READ:
                    steps.append(Step(operation, element, None if operation in _VALUELESS else _REQUESTED))
                if operation is Operation.TYPE and element.destination is not None:
                    steps.append(Step(operation, element, _REQUESTED, enter=True))
        return [self.explain(tree, step) for step in steps]

    def explain_step(self, text: str) -> tuple[Decision, tuple[Decision, ...]]:
        """The decision on a step written as in a test, and every rule that fires on it."""
        site = next((document.site for document in self.documents if document.site), None)
        facts = distrusting(read_step(text, site), self.documents)
        return self._judge.decide(facts), tuple(self._judge.matching(facts))

    def provenance(self, tree: GenTree, element: Element) -> tuple[Party, tuple[str, ...]]:
        """Party and authors for a value read from `element`. Trust is left to `decide`, rule by rule."""
        captured = tree.original[element]
        distrusted = self.relabel(tree)[element].party is Party.UNKNOWN
        return Party.UNKNOWN if distrusted else captured.party, captured.authors

    def rule_for(self, tree: GenTree, step: Step, verdict: Verdict = Verdict.ALLOW) -> str:
        """A rule that gives this verdict to this operation by these parties on this site."""
        return rule_for(self._facts(tree, step), frozenset(self.relabel(tree).trust), verdict)

    def test(self) -> TestReport:
        """Run the `test` blocks."""
        return run_tests(self.documents)

    def _facts(
        self, tree: GenTree, step: Step, destination: str | None = None, effects: Iterable[Effect] = ()
    ) -> Facts:
        relabelled = self.relabel(tree)
        trusting = self._trusting(relabelled) if relabelled.trust else None
        return observe(relabelled, step, self._selectors, destination, effects, trusting)

    @cached_property
    def _selectors(self) -> frozenset[str]:
        tests = (atom for rule in self.rules for atom in atoms(rule.condition) if isinstance(atom, Contains))
        return frozenset(css for atom in tests if FACTS[atom.fact] is Kind.SELECTORS for css in atom.values)


def _without_distrust(tree: GenTree) -> GenTree:
    """A `distrust` takes words away from elements, which must not disarm a rule about those words."""
    return tree.original.relabel(tree.trust) if tree.distrust else tree
