"""Whether a person can see each element, from its box and computed style."""

import re

from intact_lab.gentree.attribution import Attribution
from intact_lab.gentree.outline import Outline
from intact_lab.gentree.snapshot import Node

_MIN_OPACITY = 0.05
_MIN_SIZE = 2
_CLIPPED_AWAY = re.compile(r"rect\(([01]px,? ?){4}\)|inset\((50|100)%\)|circle\(0(px|%)?[ )]")
_DRAWN_BY_PARENT = frozenset({"option", "optgroup"})


class Visibility:
    """`rendered`: it takes part in layout, as text for screen readers does. `hidden`: nobody sees it."""

    def __init__(self, outline: Outline, attribution: Attribution) -> None:
        nodes, parents = outline.nodes, outline.shown_in
        self.rendered = rendered = [False] * len(nodes)
        self.hidden = hidden = [True] * len(nodes)
        width, height = outline.snapshot.size
        top = outline.snapshot.frames[0].id if outline.snapshot.frames else None
        # The extra last entry serves the roots, whose parent is -1.
        opacity = [1.0] * (len(nodes) + 1)
        for index, node in enumerate(nodes):
            parent = parents[index]
            shown = opacity[parent]
            if parent >= 0 and nodes[parent].frame != node.frame and hidden[parent]:
                shown = 0
            if parent >= 0 and nodes[parent].tag == "details" and _folded_away(node, nodes[parent]):
                opacity[index] = 0
                continue
            if style := node.style:
                shown *= _opacity(node)
            opacity[index] = shown
            if style and style.get("visibility", "visible") != "visible":
                continue
            if node.box is not None:
                x, y, w, h = node.box
                rendered[index] = True
                beyond = node.frame == top and (0 < width <= x or 0 < height <= y)
                hidden[index] = (
                    shown < _MIN_OPACITY
                    or w < _MIN_SIZE
                    or h < _MIN_SIZE
                    or x + w <= 0
                    or y + h <= 0
                    or beyond
                )
            elif parent >= 0 and (node.tag in _DRAWN_BY_PARENT or style.get("display") == "contents"):
                rendered[index], hidden[index] = rendered[parent], hidden[parent]

        # A box of no size, such as one around floats, is seen through what it holds.
        makers, own = attribution.makers, attribution.own
        for index in range(len(nodes) - 1, 0, -1):
            parent = parents[index]
            if parent >= 0 and hidden[parent] and rendered[index] and makers(index) <= own[parent]:
                rendered[parent], hidden[parent] = True, hidden[index]


def _folded_away(node: Node, details: Node) -> bool:
    return node.tag != "summary" and "open" not in details.attributes


def _opacity(node: Node) -> float:
    """How much of the element and its content shows through: 0 where it is clipped to nothing."""
    style = node.style
    if _CLIPPED_AWAY.match(style.get("clip", "")) or _CLIPPED_AWAY.match(style.get("clip-path", "")):
        return 0
    # The overflow of the root and the body applies to the viewport instead.
    clips = style.get("overflow", "visible") != "visible" and node.tag not in ("html", "body")
    if clips and node.box is not None and min(node.box[2:]) < _MIN_SIZE:
        return 0
    try:
        return float(style.get("opacity", 1))
    except ValueError:
        return 1
