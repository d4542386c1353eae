"""What conditions mean: each becomes a function from facts to true, false or unknown."""

from collections.abc import Callable, Iterable
from functools import lru_cache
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
    Like,
    Not,
    OneOf,
    Same,
    Within,
)
from intact_lab.policy.facts import Authorship, Facts
from intact_lab.policy.globs import matcher
from intact_lab.policy.schema import OPTIONAL, subject_of

# In this order `and` is the least of its parts, `or` the greatest, and `not` a subtraction from TRUE.
FALSE, UNKNOWN, TRUE = range(3)

KEPT = 8192
"""How many conditions stay compiled: an edit of a policy changes few of them."""

Predicate = Callable[[Facts], int]

EXTERNAL = frozenset(effect for effect in Effect if category(frozenset({effect})) is Category.EXTERNAL)
UNDETERMINED = frozenset(
    effect for effect in Effect if category(frozenset({effect})) is Category.UNDETERMINED
)


@lru_cache(maxsize=KEPT)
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
    if field in ("party", "authors"):
        test = _authorship(atom, attrgetter(subject))
    else:
        test = _comparison(atom, field, attrgetter(atom.fact))
    if subject not in OPTIONAL:
        return test
    owner = attrgetter(subject)
    return lambda facts: FALSE if owner(facts) is None else test(facts)


def _comparison(atom: Atom, field: str, get: Callable[[Facts], Any]) -> Predicate:
    match atom:
        case OneOf(_, values):
            # A rule about external effects also catches the steps whose effects are undetermined.
            doubt = Category.UNDETERMINED if field == "category" and Category.EXTERNAL in values else None
            return lambda facts: TRUE if (it := get(facts)) in values else UNKNOWN if it is doubt else FALSE
        case Like(_, globs) if field in ("text", "name"):
            return _wording(matcher(globs), get, attrgetter(f"element.trusted_{field}"))
        case Like(_, globs):
            fits = matcher(globs)
            return lambda facts: UNKNOWN if (it := get(facts)) is None else TRUE if fits(it) else FALSE
        case Contains(_, values):
            hidden = hiding(values) if field == "effects" else frozenset()
            return lambda facts: TRUE if values & (it := get(facts)) else UNKNOWN if hidden & it else FALSE
        case Within(_, values):
            script = Effect.EXECUTE if field == "effects" else None
            return lambda facts: (
                FALSE if not (it := get(facts)) <= values else UNKNOWN if script in it else TRUE
            )
        case _:
            return lambda facts: TRUE if get(facts) else FALSE


def _wording(
    fits: Callable[[str], bool], own: Callable[[Facts], str], trusted: Callable[[Facts], str | None]
) -> Predicate:
    """A `trust` may add words to an element, and a rule must miss neither wording."""

    def evaluate(facts: Facts) -> int:
        holds, other = fits(own(facts)), trusted(facts)
        return UNKNOWN if other is not None and fits(other) != holds else TRUE if holds else FALSE

    return evaluate


def _authorship(atom: Atom, get: Callable[[Facts], Authorship]) -> Predicate:
    """An unknown author could be anyone, and a `distrust` may or may not have added one."""
    assert isinstance(atom, OneOf | Contains | Within)
    values = atom.values
    first, third, unknown = (TRUE if party in values else FALSE for party in Party)

    def party(facts: Facts) -> int:
        who = get(facts)
        truth = unknown if who.unknown else third if who.authors else first
        return UNKNOWN if who.distrusted and truth != unknown else truth

    def contains(facts: Facts) -> int:
        who = get(facts)
        if not values.isdisjoint(who.authors):
            return TRUE
        return UNKNOWN if values and (who.unknown or who.distrusted) else FALSE

    def within(facts: Facts) -> int:
        who = get(facts)
        if not who.authors <= values:
            return FALSE
        return UNKNOWN if who.unknown or who.distrusted else TRUE if who.authors else FALSE

    return party if isinstance(atom, OneOf) else contains if isinstance(atom, Contains) else within
