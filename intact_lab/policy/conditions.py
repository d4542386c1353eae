"""Checked conditions, with names written out and `not` pushed down to the comparisons."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from intact_lab.policy.globs import Glob


class Flag(Struct, frozen=True):
    fact: str


class Exists(Struct, frozen=True):
    fact: str
    """`form`, `destination` or `value`."""


class OneOf(Struct, frozen=True):
    fact: str
    values: frozenset[str]


class Like(Struct, frozen=True):
    fact: str
    globs: frozenset[Glob]


class Same(Struct, frozen=True):
    fact: str
    other: str


class Contains(Struct, frozen=True):
    """A set holds at least one of the values."""

    fact: str
    values: frozenset[str]


class Within(Struct, frozen=True):
    """A set holds nothing but these values."""

    fact: str
    values: frozenset[str]


Atom = Flag | Exists | OneOf | Like | Same | Contains | Within


class Not(Struct, frozen=True):
    atom: Atom


class AllOf(Struct, frozen=True):
    parts: tuple["Condition", ...]


class AnyOf(Struct, frozen=True):
    parts: tuple["Condition", ...]


Condition = Atom | Not | AllOf | AnyOf

ALWAYS = AllOf(())


def all_of(parts: Iterable[Condition]) -> Condition:
    flat = tuple(each for part in parts for each in (part.parts if isinstance(part, AllOf) else (part,)))
    return flat[0] if len(flat) == 1 else AllOf(flat)


def any_of(parts: Iterable[Condition]) -> Condition:
    flat = tuple(each for part in parts for each in (part.parts if isinstance(part, AnyOf) else (part,)))
    return flat[0] if len(flat) == 1 else AnyOf(flat)


def negate(condition: Condition) -> Condition:
    """De Morgan's laws, which hold in three-valued logic too."""
    match condition:
        case AllOf(parts):
            return AnyOf(tuple(map(negate, parts)))
        case AnyOf(parts):
            return AllOf(tuple(map(negate, parts)))
        case Not(atom):
            return atom
        case _:
            return Not(condition)


def atoms(condition: Condition) -> Iterator[Atom]:
    if isinstance(condition, AllOf | AnyOf):
        for part in condition.parts:
            yield from atoms(part)
    else:
        yield condition.atom if isinstance(condition, Not) else condition
