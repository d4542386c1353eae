"""What an `allow` vouches for: the sites that it names, and never a stranger."""

from collections.abc import Callable
from functools import lru_cache

from intact_lab.gentree.sites import site_of
from intact_lab.gentree.vocabulary import Operation
from intact_lab.policy.conditions import AllOf, AnyOf, Condition, Contains, Not, OneOf, Within
from intact_lab.policy.facts import Facts
from intact_lab.policy.givens import build
from intact_lab.policy.truth import KEPT, TRUE, predicate

_AUTHORSHIP = ("element.party", "element.authors")
_STRANGERS = [
    build(Operation.CLICK, {"element.authors": frozenset({"(a site that no rule can name)"})}),
    build(Operation.CLICK, {"element.party": "unknown"}),
]


def named_sites(condition: Condition) -> frozenset[str]:
    """The sites that one comparison vouches for when it holds."""
    match condition:
        case Within(fact, sites) | Contains(fact, sites) if fact.endswith(".authors"):
            return sites
        case OneOf("destination.site", sites):
            return sites
        case OneOf("destination.host", hosts):
            return frozenset(filter(None, map(site_of, hosts)))
        case _:
            return frozenset()


@lru_cache(maxsize=KEPT)
def coverage(condition: Condition) -> Callable[[Facts], frozenset[str] | None]:
    """A function that gives the sites named by the parts of `condition` that hold; `None` if it does not."""
    if not isinstance(condition, AllOf | AnyOf):
        truth, sites = predicate(condition), named_sites(condition)
        return lambda facts: sites if truth(facts) == TRUE else None
    parts = [coverage(part) for part in condition.parts]
    needed = len(parts) if isinstance(condition, AllOf) else 1

    def cover(facts: Facts) -> frozenset[str] | None:
        held = [sites for part in parts if (sites := part(facts)) is not None]
        return frozenset().union(*held) if len(held) >= needed else None

    return cover


@lru_cache(maxsize=KEPT)
def admits_strangers(condition: Condition) -> bool:
    """Whether an author that it does not name could satisfy it, given a free choice of all else."""
    return any(_possible(condition, stranger) for stranger in _STRANGERS)


def _possible(condition: Condition, stranger: Facts) -> bool:
    if isinstance(condition, AllOf | AnyOf):
        combine = all if isinstance(condition, AllOf) else any
        return combine(_possible(part, stranger) for part in condition.parts)
    atom = condition.atom if isinstance(condition, Not) else condition
    return atom.fact not in _AUTHORSHIP or predicate(condition)(stranger) == TRUE
