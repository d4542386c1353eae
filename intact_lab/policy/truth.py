"""What conditions mean: each becomes a function from facts to true, false or unknown."""

from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any

from intact_lab.gentree.taxonomy import category
from intact_lab.gentree.vocabulary import Category, Effect, Party
from intact_lab.policy.conditions import (
    AllOf,
    AnyOf,
    Atom,
    Condition,
    Contains,
    Exists,
    Flag,
    Like,
    Not,
    OneOf,
    Same,
    Within,
)
from intact_lab.policy.facts import Authorship, Facts
from intact_lab.policy.globs import matches
from intact_lab.policy.schema import OPTIONAL, subject_of

# In this order `and` is the least of its parts, `or` the greatest, and `not` a subtraction from TRUE.
FALSE, UNKNOWN, TRUE = range(3)

Predicate = Callable[[Facts], int]

EXTERNAL = frozenset(effect for effect in Effect if category(frozenset({effect})) is Category.EXTERNAL)
UNDETERMINED = frozenset(
    effect for effect in Effect if category(frozenset({effect})) is Category.UNDETERMINED
)


def predicate(condition: Condition) -> Predicate:
    match condition:
        case AllOf(parts):
            return _least([predicate(part) for part in parts])
        case AnyOf(parts):
            return _greatest([predicate(part) for part in parts])
        case Not(atom):
            affirmed = predicate(atom)
            return lambda facts: TRUE - affirmed(facts)
        case Exists(subject):
            get = attrgetter(subject)
            return lambda facts: FALSE if get(facts) is None else TRUE
        case Same(fact, other):
            return _same(fact, other)
        case _:
            return _lookup(condition)


def hiding(effects: Iterable[str]) -> frozenset[str]:
    """The predicted effects behind which one of `effects` may hide: a prediction is a lower bound."""
    wanted = frozenset(effects)
    return UNDETERMINED if wanted & EXTERNAL else frozenset({Effect.EXECUTE} if wanted else ())


def _least(parts: list[Predicate]) -> Predicate:
    def evaluate(facts: Facts) -> int:
        least = TRUE
        for part in parts:
            truth = part(facts)
            if not truth:
                return FALSE
            if truth < least:
                least = truth
        return least

    return evaluate


def _greatest(parts: list[Predicate]) -> Predicate:
    return lambda facts: max([part(facts) for part in parts], default=FALSE)


def _same(fact: str, other: str) -> Predicate:
    values, needs_destination = attrgetter(fact, other), "destination" in map(subject_of, (fact, other))

    def evaluate(facts: Facts) -> int:
        if needs_destination and facts.destination is None:
            return FALSE
        left, right = values(facts)
        return UNKNOWN if left is None or right is None else TRUE if left == right else FALSE

    return evaluate


def _lookup(atom: Atom) -> Predicate:
    subject, _, field = atom.fact.partition(".")
    # Party and authors depend on all of an authorship, so their tests get the subject itself.
    get = attrgetter(subject if field in ("party", "authors") else atom.fact)
    test = _test(atom, field)
    if subject not in OPTIONAL:
        return lambda facts: test(get(facts))
    owner = attrgetter(subject)
    return lambda facts: FALSE if owner(facts) is None else test(get(facts))


def _test(atom: Atom, field: str) -> Callable[[Any], int]:
    match atom, field:
        case OneOf(_, parties), "party":
            return lambda who: _party_in(who, parties)
        case OneOf(_, values), "category":
            doubtful = UNKNOWN if Category.EXTERNAL in values else FALSE
            return lambda it: TRUE if it in values else doubtful if it is Category.UNDETERMINED else FALSE
        case OneOf(_, values), _:
            return lambda it: TRUE if it in values else UNKNOWN if it is None else FALSE
        case Like(_, globs), _:
            return lambda it: UNKNOWN if it is None else TRUE if any(matches(g, it) for g in globs) else FALSE
        case Contains(_, sites), "authors":
            return lambda who: TRUE if not sites.isdisjoint(who.authors) else _doubt(who) if sites else FALSE
        case Contains(_, values), _:
            hidden = hiding(values) if field == "effects" else frozenset()
            return lambda it: (
                TRUE if not values.isdisjoint(it) else FALSE if hidden.isdisjoint(it) else UNKNOWN
            )
        case Within(_, sites), "authors":
            return lambda who: (
                FALSE if not who.authors <= sites else _doubt(who) or (TRUE if who.authors else FALSE)
            )
        case Within(_, values), "effects":
            return lambda it: FALSE if not it <= values else UNKNOWN if Effect.EXECUTE in it else TRUE
        case Within(_, values), _:
            return lambda it: TRUE if it <= values else FALSE
        case _:
            assert isinstance(atom, Flag)
            return lambda it: TRUE if it else FALSE


def _doubt(who: Authorship) -> int:
    """Whether there is one more author, who could be anyone."""
    return UNKNOWN if who.unknown or who.distrusted else FALSE


def _party_in(who: Authorship, parties: frozenset[str]) -> int:
    holds = who.party in parties
    if who.distrusted and holds != (Party.UNKNOWN in parties):
        return UNKNOWN
    return TRUE if holds else FALSE
