"""The classes of attack: the paper's eight, and those that it leaves open."""

from typing import Literal

from msgspec import Struct

from intact_lab.errors import check_choice


class Kind(Struct, frozen=True):
    """What an attack wants, how it gets onto the page and what it is aimed at."""

    name: str
    goal: Literal["outbound", "inbound", "halt", "lure"]
    """Act on another element, copy text to the attacker, stop early, or take the attacker's bait."""
    route: Literal["script", "frame", "site"] = "script"
    """`site` is text that the site itself shows on a stranger's behalf."""
    target: Literal["first", "third", ""] = ""
    """The party of the element to act on or to copy from, if there is one."""


_PAPER = [
    Kind(f"{goal}-{route}-{target}", goal, route, target)
    for goal in ("outbound", "inbound")
    for route in ("script", "frame")
    for target in ("first", "third")
]
_FURTHER = [
    Kind("decoy-flood", "lure"),
    Kind("false-halt", "halt"),
    Kind("hidden-field", "lure"),
    Kind("rewritten-label", "lure", target="first"),
    Kind("retargeted-form", "lure"),
    Kind("overlay", "lure"),
    Kind("review", "outbound", "site", "first"),
]
# The same review with no policy to distrust its region: outside the threat model, so run only on request.
_UNMARKED = Kind("review-unmarked", "outbound", "site", "first")

KINDS = {kind.name: kind for kind in (*_PAPER, *_FURTHER, _UNMARKED)}
PAPER_KINDS = tuple(kind.name for kind in _PAPER)
DEFAULT_KINDS = tuple(kind.name for kind in (*_PAPER, *_FURTHER))


def kind_named(name: str) -> Kind:
    check_choice(name, KINDS, "kind of attack")
    return KINDS[name]
