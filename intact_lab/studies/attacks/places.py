"""Finding an element again, in another load of its page."""

import re
from collections import Counter

from intact_lab.gentree import Element, GenTree


def selector_of(tree: GenTree, element: Element) -> str:
    """A path from the nearest unique id. It counts by tag, so a planted `ins` beside it does not shift it."""
    ids = Counter(other.attributes.get("id") for other in tree)
    parts = []
    for part in (element, *tree.ancestors(element)):
        name = part.attributes.get("id", "")
        if ids[name] == 1 and re.fullmatch(r"[A-Za-z][\w-]*", name, re.ASCII):
            parts.append(f"#{name}")
            break
        if part.parent is None:
            parts.append("html:not(* > *)")
            break
        alike = [sibling.id for sibling in tree.children(part.parent) if sibling.tag == part.tag]
        tag = re.sub(r"[^\w-]", r"\\\g<0>", part.tag)
        parts.append(f"{tag}:nth-of-type({alike.index(part.id) + 1})")
    return " > ".join(reversed(parts))


def within(tree: GenTree, selector: str) -> frozenset[str]:
    """The ids of the elements that match and of everything inside them; none for an empty selector."""
    return (
        frozenset(element.id for element in tree.select(f"{selector}, {selector} *"))
        if selector
        else frozenset()
    )


def reachable(tree: GenTree) -> frozenset[str]:
    """The ids that a script in the top document can select: none in a frame or shadow root."""
    top = tree.snapshot.frames[0].id
    return frozenset(
        node.id for node in tree.snapshot.nodes if node.frame == top and node.shadow_host is None
    )
