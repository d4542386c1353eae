"""A set of stakeholders' policies that judge steps together."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from msgspec import Struct

from intact_lab.files import StrPath
from intact_lab.gentree import Effect, Element, GenTree, Party, Step
from intact_lab.policy.conditions import Contains, atoms
from intact_lab.policy.consent import rule_for
from intact_lab.policy.diagnostics import Diagnostic, PolicyError
from intact_lab.policy.document import Document, Rule, Verdict, targets
from intact_lab.policy.facts import Facts
from intact_lab.policy.judge import Decision, Judge
from intact_lab.policy.observe import Lens, Observer
from intact_lab.policy.reader import read, read_step
from intact_lab.policy.schema import FACTS, Kind
from intact_lab.policy.source import locate, read_source
from intact_lab.policy.testing import TestReport, distrusting, run_tests


class Ruling(Struct, frozen=True):
    """A step and its decision."""

    step: Step
    decision: Decision


class Explanation(Ruling, frozen=True):
    """A step, its decision, and every rule that fires on it, strictest first."""

    matching: tuple[Decision, ...]


class Policy:
    """Any number of policy files. `Policy()` has no rules, so it gives the default verdicts."""

    def __init__(self, documents: Iterable[Document] = ()) -> None:
        self.documents = tuple({(each.file, each.source): each for each in documents}.values())
        self._judge = Judge(self.documents)
        self._last: Observer | None = None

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
        return self._observer(tree).relabelled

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
        return self._judge.decide(self._observer(tree).facts(step, destination, effects), history)

    def explain(self, tree: GenTree, step: Step, history: Sequence[Decision] = ()) -> Explanation:
        """The decision on a step, with the other rules that fire on it."""
        return self._explain(step, self._observer(tree).facts(step), history)

    def explain_page(self, tree: GenTree, *, reads: bool = False) -> list[Explanation]:
        """Every operation that the page offers, with values taken to come from the request."""
        return [self._explain(*offer) for offer in self._observer(tree).offered(reads=reads)]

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
        return rule_for(self._observer(tree).facts(step), frozenset(self.relabel(tree).trust), verdict)

    def test(self) -> TestReport:
        """Run the `test` blocks."""
        return run_tests(self.documents)

    def _explain(self, step: Step, facts: Facts, history: Sequence[Decision] = ()) -> Explanation:
        judge = self._judge
        return Explanation(step, judge.decide(facts, history), tuple(judge.matching(facts, history)))

    def _observer(self, tree: GenTree) -> Observer:
        last = self._last
        if last is None or (tree is not last.given and tree is not last.relabelled):
            last = self._last = Observer(tree, self._lens(tree.site))
        return last

    def _lens(self, site: str | None) -> Lens:
        return Lens(
            targets((each for document in self.documents for each in document.trusts), site),
            targets((each for document in self.documents for each in document.distrusts), site),
            self._selectors,
        )

    @cached_property
    def _selectors(self) -> frozenset[str]:
        tests = (atom for rule in self.rules for atom in atoms(rule.condition) if isinstance(atom, Contains))
        return frozenset(css for atom in tests if FACTS[atom.fact] is Kind.SELECTORS for css in atom.values)


class Survey:
    """The steps that one page offers, for judging under one edit of a policy after another."""

    def __init__(self, tree: GenTree) -> None:
        self._site = tree.site
        self._offered = lru_cache(maxsize=2)(lambda lens: list(Observer(tree, lens).offered()))

    def under(self, policy: Policy) -> list[Ruling]:
        decide = policy._judge.decide
        return [Ruling(step, decide(facts)) for step, facts in self._offered(policy._lens(self._site))]
