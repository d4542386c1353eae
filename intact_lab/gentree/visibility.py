"""Whether a person can see each element, from its box and computed style."""

import re
from typing import NamedTuple

from intact_lab.gentree.attribution import Attribution
from intact_lab.gentree.outline import Outline
from intact_lab.gentree.snapshot import Box, Node

_MIN_OPACITY = 0.05
_MIN_SIZE = 2
_CLIPPED_AWAY = re.compile(r"rect\(([01]px,? ?){4}\)|inset\((50|100)%\)|circle\(0(px|%)?[ )]")
_DRAWN_BY_PARENT = frozenset({"option", "optgroup"})
_VEILING = frozenset({"opacity", "overflow", "clip", "clip-path", "position"})


class _Veil(NamedTuple):
    """What an element's style, and its ancestors', does to all that it holds."""

    opacity: float = 1
    collapsed: bool = False
    """It is in a box of no size that hides its overflow."""
    anchor_collapsed: bool = False
    """So is the ancestor that an absolute position refers to."""
    scrolls: bool = False
    """It is in a pane with scroll bars of its own, so it may lie outside the page and still be reached."""


class Visibility:
    """`rendered`: it takes part in layout, as text for screen readers does. `hidden`: nobody sees it."""

    def __init__(self, outline: Outline, attribution: Attribution) -> None:
        self._outline = outline
        self.rendered = [False] * len(outline.nodes)
        self.hidden = [True] * len(outline.nodes)
        self._look()
        self._look_at_image_maps()
        # A box of no size, such as one around floats, is seen through what it holds.
        rendered, hidden, own = self.rendered, self.hidden, attribution.own
        for index in range(len(hidden) - 1, 0, -1):
            parent = outline.shown_in[index]
            if (
                rendered[index]
                and parent >= 0
                and hidden[parent]
                and attribution.makers(index) <= own[parent]
            ):
                rendered[parent], hidden[parent] = True, hidden[index]

    def _look(self) -> None:
        outline, rendered, hidden = self._outline, self.rendered, self.hidden
        nodes, roots, folded = outline.nodes, set(outline.roots), self._folded()
        veils: list[_Veil] = []
        for index, (node, parent) in enumerate(zip(nodes, outline.shown_in, strict=True)):
            if index in roots:
                outer = _Veil(0 if parent >= 0 and hidden[parent] else 1, scrolls=parent >= 0)
            else:
                outer = _Veil(0) if index in folded else veils[parent]
            style = node.style
            veil = _veiled(node, outer) if style and not _VEILING.isdisjoint(style) else outer
            veils.append(veil)
            if index in folded or (style and style.get("visibility", "visible") != "visible"):
                continue
            if node.box is not None:
                rendered[index] = True
                veiled = veil.opacity < _MIN_OPACITY or veil.collapsed
                hidden[index] = veiled or self._out_of_reach(index, node.box, outer.scrolls)
            elif parent >= 0 and (node.tag in _DRAWN_BY_PARENT or style.get("display") == "contents"):
                rendered[index], hidden[index] = rendered[parent], hidden[parent]

    def _look_at_image_maps(self) -> None:
        """An `area` has no box: it is seen where an image that uses its map is."""
        outline, nodes = self._outline, self._outline.nodes
        images = (nodes[index] for index in outline.tagged("img") if not self.hidden[index])
        used = {(image.frame, image.attributes.get("usemap")) for image in images}
        for index, image_map in outline.nearest("map").items():
            name = nodes[image_map].attributes.get("name")
            if nodes[index].tag == "area" and (nodes[index].frame, f"#{name}") in used:
                self.hidden[index] = False

    def _folded(self) -> set[int]:
        """The content of closed `details` elements."""
        outline = self._outline
        closed = (
            index for index in outline.tagged("details") if "open" not in outline.nodes[index].attributes
        )
        return {c for index in closed for c in outline.children[index] if outline.nodes[c].tag != "summary"}

    def _out_of_reach(self, index: int, box: Box, scrolls: bool) -> bool:
        """Whether its box is too small to see, or lies where no scrolling leads."""
        outline = self._outline
        x, y, w, h = box
        if w < _MIN_SIZE or h < _MIN_SIZE or x + w <= 0:
            return True
        if scrolls:
            # Content that was scrolled past lies above the page too, but within a parent that is seen.
            parent = outline.shown_in[index]
            around = outline.nodes[parent].box
            return y + h <= 0 and (around is None or self.hidden[parent] or y + h <= around[1])
        width, height = outline.snapshot.size
        return y + h <= 0 or 0 < width <= x or 0 < height <= y


def _veiled(node: Node, veil: _Veil) -> _Veil:
    style = node.style
    opacity, collapsed, anchor_collapsed, scrolls = veil
    if _CLIPPED_AWAY.match(style.get("clip", "")) or _CLIPPED_AWAY.match(style.get("clip-path", "")):
        opacity = 0
    elif "opacity" in style:
        opacity *= _number(style["opacity"])
    position = style.get("position", "static")
    if position in ("fixed", "absolute"):
        collapsed = position == "absolute" and anchor_collapsed
    # The overflow of the root and the body applies to the viewport instead.
    overflow = "visible" if node.tag in ("html", "body") else style.get("overflow", "visible")
    if overflow != "visible" and node.box is not None and style.get("display") != "inline":
        collapsed = collapsed or min(node.box[2:]) < _MIN_SIZE
        scrolls = scrolls or "auto" in overflow or "scroll" in overflow
    return _Veil(opacity, collapsed, anchor_collapsed if position == "static" else collapsed, scrolls)


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return 1
