"""A panel that shows a page."""

from collections.abc import Iterable, Mapping

import traitlets

from intact_lab.browser import Source
from intact_lab.files import StrPath
from intact_lab.gentree import Element, GenTree
from intact_lab.notebook.panel import Panel, region
from intact_lab.notebook.rendering import render
from intact_lab.notebook.sheet import BAND, Mark, Sheet

Viewable = GenTree | Source | StrPath
"""A tree, or anything that `capture` takes."""


class PagePanel(Panel):
    """Its shell holds `page.view`. A subclass says which boxes have which tone, and what a click means."""

    _photo = region()
    _boxes = region()
    _marks = region()
    _band = traitlets.Int().tag(sync=True)

    def __init__(self, tree: GenTree) -> None:
        super().__init__()
        self._tones: Mapping[str, str] = {}
        self._open(tree)

    def _open(self, tree: GenTree) -> None:
        self._sheet = Sheet(tree)
        self._photo = render("page.photo", self._sheet, BAND)

    def _paint(self, tones: Mapping[str, str]) -> None:
        """Draw a box for each element id in `tones`. Only these answer a click."""
        self._tones = tones
        self._boxes = render("page.boxes", self._sheet, self._sheet.shapes(self._band, tones), tones)

    def _mark(self, marks: Iterable[Mark]) -> None:
        self._marks = render("page.marks", self._sheet, marks)

    def _pick(self, element: Element) -> None:
        """The user clicked this element on the page."""

    @traitlets.observe("_band")
    def _scrolled(self, _change: object) -> None:
        self._paint(self._tones)

    def _on_point(self, point: list[float]) -> None:
        if element := self._sheet.at(
            point[0] * self._sheet.width, point[1] * self._sheet.height, self._tones
        ):
            self._pick(element)
