"""A page as a picture: its screenshot, a wireframe where the screenshot ends, and boxes over both."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from typing import NamedTuple

from intact_lab.gentree import Element, GenTree
from intact_lab.gentree.snapshot import Box

BAND = 1600
"""A long page is drawn around the part in view, in bands of this many CSS pixels."""
MAX_BOXES = 2500
"""In one drawing. Past it, the site's own boxes are the first to go; a click still finds them."""

_LAPTOP = (1280, 800)


class Mark(NamedTuple):
    """A labelled outline that calls an element out."""

    element: Element
    label: str
    tone: str
    followed: bool = False
    """The page scrolls to it."""


class Shape(NamedTuple):
    element: Element
    box: Box
    words: str
    """Its text, where the wireframe has to show it."""


class Sheet:
    """The geometry of one tree."""

    def __init__(self, tree: GenTree) -> None:
        self.tree = tree
        left, top, width, height = self.viewport = tree.snapshot.viewport
        self.width = left + width or tree.snapshot.size[0] or _LAPTOP[0]
        self.height = max(top + height, tree.snapshot.size[1]) or _LAPTOP[1]
        self._bands: defaultdict[int, list[Shape]] = defaultdict(list)
        self._tall: list[Shape] = []
        for element, node in zip(tree.elements, tree.snapshot.nodes, strict=True):
            if (box := element.box) and box[2] > 0 and box[3] > 0 and not element.hidden:
                words = " ".join(text for _, text in node.texts) or element.attributes.get("placeholder", "")
                shape = Shape(element, box, "" if self._photographed(box) else words)
                (self._tall if box[3] > BAND else self._bands[int(box[1] // BAND)]).append(shape)

    def shapes(self, band: int, tones: Mapping[str, str]) -> list[Shape]:
        """What to draw in and around a band, largest first, so that the smallest is under the pointer."""
        near = (shape for shape in self._near(band) if shape.words or shape.element.id in tones)
        # Wrappers often share one box, and their outlines would add up to a heavy line.
        wanted = list(
            {(shape.box, shape.words, tones.get(shape.element.id)): shape for shape in near}.values()
        )
        wanted.sort(key=lambda shape: (shape.element.trusted, abs(shape.box[1] - band * BAND)))
        return sorted(wanted[:MAX_BOXES], key=_area, reverse=True)

    def at(self, x: float, y: float, among: Container[str]) -> Element | None:
        """The smallest of these elements at a point; of equals, the innermost."""
        hits = [
            shape
            for shape in self._near(int(y // BAND))
            if 0 <= x - shape.box[0] <= shape.box[2]
            and 0 <= y - shape.box[1] <= shape.box[3]
            and shape.element.id in among
        ]
        return min(reversed(hits), key=_area).element if hits else None

    def place(self, element: Element) -> str:
        """CSS that lays something over the element at any scale; empty if it is not on the sheet."""
        box = self.tree[element].box if element in self.tree else None
        if not box or not (-box[2] < box[0] < self.width and -box[3] < box[1] < self.height):
            return ""
        return self.place_box(box)

    def place_box(self, box: Box) -> str:
        sides = zip(("left", "top", "width", "height"), box, (self.width, self.height) * 2, strict=True)
        return ";".join(f"{side}:{100 * length / whole:.7g}%" for side, length, whole in sides)

    def _near(self, band: int) -> Iterable[Shape]:
        yield from self._tall
        # A box is filed under the band of its top edge, and may reach into the next, as the view may.
        for each in (band - 1, band, band + 1):
            yield from self._bands.get(each, ())

    def _photographed(self, box: Box) -> bool:
        top, height = self.viewport[1], self.viewport[3]
        return self.tree.snapshot.screenshot is not None and top - box[3] < box[1] < top + height


def _area(shape: Shape) -> float:
    return shape.box[2] * shape.box[3]
