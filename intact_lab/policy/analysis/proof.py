"""Is one policy at least as strict as another, for every possible step?"""

from collections.abc import Iterator, Sequence
from enum import StrEnum

from msgspec import Struct

from intact_lab.policy.analysis.circuit import NO, Bit, Solver, Undecided
from intact_lab.policy.analysis.encoding import Encoding
from intact_lab.policy.analysis.patterns import constrain, solved_text
from intact_lab.policy.analysis.space import Space
from intact_lab.policy.analysis.witness import STRINGS, solved_step, wishes
from intact_lab.policy.diagnostics import PolicyError
from intact_lab.policy.document import Document, Rule, Verdict, targets
from intact_lab.policy.givens import write_givens
from intact_lab.policy.judge import Decision, Judge
from intact_lab.policy.policy import Policy
from intact_lab.policy.reader import read_step
from intact_lab.policy.schema import FACTS, Kind
from intact_lab.policy.syntax import quote
from intact_lab.policy.testing import distrusting

MAX_REPEATS = 1000
"""How often a step is repeated in order to use up a limit."""


class Outcome(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNDECIDED = "undecided"


class Counterexample(Struct, frozen=True):
    """A step on which the evaluator gave the two policies different verdicts."""

    step: str
    """As it is written in a `test` block."""
    looser: Decision
    stricter: Decision
    repeats: int = 0
    """How often the same step was done before it, in the same run."""


class Proof(Struct, frozen=True):
    """`counterexample` comes with `refuted`, and `obstacle` with `undecided`."""

    outcome: Outcome
    counterexample: Counterexample | None = None
    obstacle: str = ""

    def __bool__(self) -> bool:
        return self.outcome is Outcome.PROVED


def prove(strict: Policy, other: Policy) -> Proof:
    """Whether no step gets a looser verdict from `strict` than from `other`."""
    space = Space([*strict.documents, *other.documents])
    all_of, any_of = space.circuit.all, space.circuit.any
    doubts = any(document.distrusts for document in other.documents)
    unmatched = _unmatched_limits(strict, other)
    used_up = space.bit("limits used up")
    denies, asks = Encoding(space, strict.documents, doubts=doubts).verdicts(lambda rule: NO)
    other_denies, other_asks = Encoding(space, other.documents, doubts=doubts).verdicts(
        lambda rule: used_up if rule in unmatched else NO
    )
    space.circuit.require(any_of([all_of([other_denies, -denies]), all_of([other_asks, -asks])]))
    space.circuit.require(space.afforded())
    wanted = [-used_up, *wishes(space)]
    space.close()
    repeats = min(max((rule.limit or 0 for rule in unmatched), default=0), MAX_REPEATS)

    try:
        for found in _candidates(space, wanted):
            if found is None:
                obstacle = _unmatched_distrust(strict, other) or _unmatched_wording(strict, other)
                return Proof(Outcome.UNDECIDED, obstacle=obstacle) if obstacle else Proof(Outcome.PROVED)
            step, holding = found
            if counterexample := _confirm(strict, other, step, repeats):
                return Proof(Outcome.REFUTED, counterexample)
    except Undecided as error:
        return Proof(Outcome.UNDECIDED, obstacle=f"The solver could not decide: {error}.")
    if used_up in holding:
        limits = "; ".join(sorted(f"`{rule.text}` ({rule.file}:{rule.line})" for rule in unmatched))
        return Proof(
            Outcome.UNDECIDED, obstacle=f"The proof does not cover this difference in limits: {limits}."
        )
    obstacle = (
        "The solver found a difference, but no real step that shows it could be built. "
        "The proof does not cover how selectors, URL patterns and `distrust` regions overlap."
    )
    return Proof(Outcome.UNDECIDED, obstacle=obstacle)


def _candidates(space: Space, wanted: Sequence[Bit]) -> Iterator[tuple[str, set[Bit]] | None]:
    """Steps that may be counterexamples, or `None` once there can be none.

    The first try treats each pattern as a plain variable, which is quick. The second reasons about text.
    """
    patterned = [fact for fact in STRINGS if space.globs(fact)]
    for facts in [[], patterned] if patterned else [[]]:
        solver = Solver(space.circuit, strings=bool(facts))
        strings = {
            fact: constrain(
                solver, fact, space.globs(fact), space.known(fact), folded=FACTS[fact] is Kind.TEXT
            )
            for fact in facts
        }
        if not solver.possible():
            yield None
            return
        holding = solver.settle(wanted)
        solver.possible()
        texts = {fact: solved_text(solver, string) for fact, string in strings.items()}
        yield write_givens(*solved_step(space, holding, texts)), holding


def _confirm(strict: Policy, other: Policy, step: str, repeats: int) -> Counterexample | None:
    """Put the step, as printed, to the real evaluator, again and again if a limit has to be used up."""
    try:
        facts = read_step(step)
    except PolicyError:
        return None
    runs = [(Judge(p.documents), distrusting(facts, p.documents), list[Decision]()) for p in (strict, other)]
    for done in range(repeats + 1):
        looser, stricter = (judge.decide(seen, history) for judge, seen, history in runs)
        if looser.verdict.strictness < stricter.verdict.strictness:
            return Counterexample(step, looser, stricter, done)
        if looser.verdict is Verdict.DENY:
            break
        for (_, _, history), decision in zip(runs, (looser, stricter), strict=True):
            history.append(decision)
    return None


def _unmatched_limits(strict: Policy, other: Policy) -> set[Rule]:
    """The limits of `other` for which `strict` has none that counts the same steps and fires no later."""

    def counts(document: Document, rule: Rule) -> object:
        return document.site, frozenset(document.trusts), rule.condition

    def covers(ours: Rule, theirs: Rule) -> bool:
        no_later = ours.limit is not None and theirs.limit is not None and ours.limit <= theirs.limit
        as_strict = ours.verdict.strictness >= theirs.verdict.strictness
        return no_later and as_strict and ours.operations >= theirs.operations

    own = [
        (counts(document, rule), rule)
        for document in strict.documents
        for rule in document.rules
        if rule.limit
    ]
    return {
        rule
        for document in other.documents
        for rule in document.rules
        if rule.limit and not any(key == counts(document, rule) and covers(ours, rule) for key, ours in own)
    }


def _unmatched_distrust(strict: Policy, other: Policy) -> str:
    """A `distrust` reaches beyond its region, to forms, labels and values, in ways that are not encoded."""
    own = [each for document in strict.documents for each in document.distrusts]
    missing = {
        selector
        for document in other.documents
        for each in document.distrusts
        for site in ([None] if each.on is None else each.on)
        for selector in each.targets - targets(own, site)
    }
    listed = ", ".join(map(quote, sorted(missing)))
    return listed and f"The proof does not cover this difference in `distrust`: only one policy has {listed}."


def _unmatched_wording(strict: Policy, other: Policy) -> str:
    """A trusted site's words count as those of the element around them, and a proof has one text for both."""
    own = {frozenset(document.trusts) for document in strict.documents}
    for document in other.documents:
        if document.trusts and frozenset(document.trusts) not in own:
            space = Space([document])
            Encoding(space, [document], doubts=False).verdicts(lambda rule: NO)
            if any(space.asked[fact] for fact in ("element.text", "element.name")):
                return f"The proof does not cover the words that `trust` adds in {document.file}."
    return ""
