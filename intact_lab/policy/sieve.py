"""Skipping most rules without reading them: rules that test the same fact share one test of it."""

from collections.abc import Iterable
from typing import TypeVar

from intact_lab.policy.conditions import ALWAYS, AllOf, Condition, Contains, Like, OneOf, Within
from intact_lab.policy.schema import VOCABULARY
from intact_lab.policy.truth import Predicate, predicate

T = TypeVar("T")
Sieve = list[tuple[Predicate, list[T]]]
"""Groups, each with a guard. Where the guard is false, so is the condition of every member."""

_Key = OneOf | Like | Contains | Within
_GROUP = 24
"""The most rules behind one guard, all of which are read when it passes."""


def sieve(items: Iterable[tuple[Condition, T]]) -> Sieve[T]:
    groups: dict[object, list[tuple[_Key | None, T]]] = {}
    for condition, item in items:
        key = _key(condition)
        groups.setdefault(key and (type(key), key.fact), []).append((key, item))
    parts = [group[at : at + _GROUP] for group in groups.values() for at in range(0, len(group), _GROUP)]
    return [
        (predicate(_union([key for key, _ in part if key])), [item for _, item in part]) for part in parts
    ]


def _key(condition: Condition) -> _Key | None:
    """A comparison that the condition cannot do without. One with an open set of values is rarely true."""
    parts = condition.parts if isinstance(condition, AllOf) else (condition,)
    keys = [part for part in parts if isinstance(part, _Key)]
    return min(keys, key=lambda key: key.fact in VOCABULARY, default=None)


def _union(keys: list[_Key]) -> Condition:
    """Each of these comparisons only becomes truer as it gains values."""
    if not keys:
        return ALWAYS
    first = keys[0]
    if isinstance(first, Like):
        return Like(first.fact, frozenset().union(*(key.globs for key in keys if isinstance(key, Like))))
    return type(first)(first.fact, frozenset().union(*(k.values for k in keys if not isinstance(k, Like))))
