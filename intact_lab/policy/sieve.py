"""Skipping most rules without reading them, by one comparison that each cannot do without."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from operator import attrgetter
from typing import Any, TypeVar

from intact_lab.policy.conditions import AllOf, Condition, Contains, Like, OneOf, Within
from intact_lab.policy.facts import Facts
from intact_lab.policy.schema import OPTIONAL, VOCABULARY
from intact_lab.policy.truth import predicate

T = TypeVar("T")
Sifter = Callable[[Facts], Sequence[T]]
"""Gives the members of a group in their order, less some whose condition is false."""

_Valued = OneOf | Contains | Within
_BATCH = 24
_KEPT = 1000
_NEEDLES = 8
"""A comparison with more patterns is not sifted: it has a faster scan of its own."""


def sieve(items: Iterable[tuple[Condition, T]]) -> list[Sifter[T]]:
    """A sifter for each group of items that compare the same fact in the same way."""
    groups: dict[object, list[tuple[Any, T]]] = {}
    for condition, item in items:
        key = _key(condition)
        groups.setdefault(key and (type(key), key.fact), []).append((key, item))
    return [_sifter(group) for group in groups.values()]


def _key(condition: Condition) -> _Valued | Like | None:
    """A comparison with an open set of values is best, since it is rarely true."""
    parts = condition.parts if isinstance(condition, AllOf) else (condition,)
    keys = [part for part in parts if isinstance(part, _Valued | Like)]
    return min(keys, key=lambda key: key.fact in VOCABULARY, default=None)


def _sifter(group: list[tuple[Any, T]]) -> Sifter[T]:
    key, items = group[0][0], [item for _, item in group]
    if key is None:
        return lambda _: items
    return _by_text(group, items) if isinstance(key, Like) else _by_value(group)


def _by_text(group: list[tuple[Like, T]], items: list[T]) -> Sifter[T]:
    """A pattern cannot match a text that lacks its longest piece."""
    subject, _, field = group[0][0].fact.partition(".")
    owner, read, worded = attrgetter(subject), attrgetter(field), subject == "element"
    needles = [
        (needle, index)
        for index, (key, _) in enumerate(group)
        for needle in ([max(glob, key=len) for glob in key.globs] if len(key.globs) <= _NEEDLES else [""])
    ]

    def sift(facts: Facts) -> Sequence[T]:
        if (it := owner(facts)) is None:
            return ()
        text = read(it)
        if text is None or (worded and (it.trusted_text, it.trusted_name) != (None, None)):
            return items
        found = {}
        for needle, index in needles:
            if needle in text:
                found[index] = items[index]
        return [*found.values()] if found else ()

    return sift


def _by_value(group: list[tuple[_Valued, T]]) -> Sifter[T]:
    """These facts take few values, so the members that each value leaves are kept."""
    batches = [
        (predicate(_union([key for key, _ in batch])), [(predicate(key), item) for key, item in batch])
        for batch in (group[at : at + _BATCH] for at in range(0, len(group), _BATCH))
    ]
    read, known = _reader(group[0][0].fact), dict[Hashable, list[T]]()

    def sift(facts: Facts) -> Sequence[T]:
        found = known.get(value := read(facts))
        if found is None:
            if len(known) > _KEPT:
                known.clear()
            members = (member for shared, batch in batches if shared(facts) for member in batch)
            found = known[value] = [item for own, item in members if own(facts)]
        return found

    return sift


def _reader(fact: str) -> Callable[[Facts], Hashable]:
    """Gives all that a comparison of `fact` depends on."""
    subject, _, field = fact.partition(".")
    fields = ("authors", "unknown", "distrusted") if field in ("party", "authors") else (field,)
    if subject not in OPTIONAL:
        return attrgetter(*(f"{subject}.{each}" for each in fields))
    owner, read = attrgetter(subject), attrgetter(*fields)
    return lambda facts: () if (it := owner(facts)) is None else read(it)


def _union(keys: list[_Valued]) -> Condition:
    """Each of these comparisons only becomes truer as it gains values."""
    return type(keys[0])(keys[0].fact, frozenset().union(*(key.values for key in keys)))
