"""A step that may satisfy a condition, found without a solver. Most rules are simple enough for that."""

from intact_lab.policy.analysis.patterns import specimen
from intact_lab.policy.conditions import (
    AllOf,
    AnyOf,
    Condition,
    Contains,
    Flag,
    Like,
    Not,
    OneOf,
    Same,
    Within,
)
from intact_lab.policy.givens import PLAIN_SITE, Givens
from intact_lab.policy.globs import fold
from intact_lab.policy.schema import FACTS, VOCABULARY, Kind

_PRESENT: dict[str, Givens] = {
    "form": {"form.authors": frozenset()},
    "destination": {"destination.path": "/"},
}


def guess(condition: Condition) -> Givens:
    """Later comparisons may undo earlier ones, so the evaluator has to confirm it."""
    match condition:
        case AllOf(parts):
            return {fact: value for part in parts for fact, value in guess(part).items()}
        case AnyOf(parts):
            return guess(parts[0]) if parts else {}
        case Not(Same()):
            return {"destination.site": f"not-{PLAIN_SITE}"}
        case Not(OneOf(fact, values)) if fact in VOCABULARY:
            return guess(OneOf(fact, frozenset(VOCABULARY[fact]) - values))
        case Flag(fact):
            return {fact: True}
        case OneOf(fact, values) if values:
            return {fact: min(values)}
        case Contains(fact, values) | Within(fact, values) if values:
            return {fact: frozenset({min(values)})}
        case Like(fact, globs) if globs and FACTS[fact] in (Kind.TEXT, Kind.PATH, Kind.URL):
            return {fact: specimen([min(globs)], [], fold if FACTS[fact] is Kind.TEXT else str)}
        case Not() | OneOf() | Like() | Contains() | Within():
            return {}
        case _:
            return _PRESENT.get(condition.fact.partition(".")[0], {})
