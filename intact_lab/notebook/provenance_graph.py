"""The provenance graph: which sites put which scripts on a page, and what those wrote."""

from collections import Counter
from typing import NamedTuple

import traitlets

from intact_lab.gentree import Element
from intact_lab.gentree.graph import UNKNOWN_SITE
from intact_lab.harness import capture
from intact_lab.harness.arguments import Policies, policy_of
from intact_lab.notebook.colouring import Labels
from intact_lab.notebook.lineage import Lineage, Vertex
from intact_lab.notebook.page_panel import PagePanel, Viewable
from intact_lab.notebook.panel import region
from intact_lab.notebook.rendering import render
from intact_lab.notebook.sheet import Mark
from intact_lab.notebook.stills import tree_still

_LISTED = 50


class Placed(NamedTuple):
    vertex: Vertex
    row: float
    tone: str


class ProvenanceGraph(PagePanel):
    """Sites, scripts and the elements that they wrote. A click on one shows its share of the page."""

    focus = traitlets.Unicode().tag(sync=True)
    """The vertex in focus, such as `site:ads.example`; empty for all."""

    _graph = region()
    _members = region()

    def __init__(self, source: Viewable, *, policy: Policies = None) -> None:
        self.tree = policy_of(policy).relabel(capture(source))
        self._lineage = Lineage(self.tree)
        super().__init__(self.tree)
        labels = Labels(self.tree)
        self._colours = labels.by_author().tones
        self._placed = _lay_out(self._lineage, labels.author_tones())
        self._shell = render("graph.shell", self.tree)
        self._show()

    def to_html(self) -> str:
        return tree_still(self.tree)

    @traitlets.observe("focus")
    def _show(self, _change: object = None) -> None:
        vertices, focus = self._lineage.vertices, self._lineage.vertices.get(self.focus)
        elements = list(focus.elements.values()) if focus else [e for e in self.tree if not e.trusted]
        lit = {
            name
            for name, vertex in vertices.items()
            if focus is None or not vertex.elements.keys().isdisjoint(focus.elements)
        }
        listed = sorted(elements, key=lambda element: (element.hidden, not element.interactions))[:_LISTED]
        with self.hold_sync():
            self._graph = render("graph.graph", self._placed, sorted(self._lineage.links), lit, self.focus)
            self._members = render("graph.members", focus, listed, len(elements), self._sheet)
            self._paint({element.id: self._colours[element.id] for element in elements})
            self._mark([Mark(each, "", self._colours[each.id], True) for each in listed[:1] if focus])

    def _pick(self, element: Element) -> None:
        vertices = self._lineage.vertices.items()
        self.focus = next(name for name, each in vertices if each.column == 2 and element.id in each.elements)

    def _on_focus(self, name: str) -> None:
        self.focus = "" if name == self.focus else name


def _lay_out(lineage: Lineage, author_tones: dict[str, str]) -> dict[str, Placed]:
    """A lane for each site, the largest on top, so that few links cross."""
    ordered = sorted(
        lineage.vertices.items(), key=lambda each: (each[0].startswith("rest"), -len(each[1].elements))
    )
    tones = {f"site:{author}": tone for author, tone in author_tones.items()} | {UNKNOWN_SITE: "unknown"}
    placed, top = {}, 0.0
    for site in (name for name, vertex in ordered if vertex.column == 0):
        lane = [(name, vertex) for name, vertex in ordered if vertex.site == site]
        sizes, filled = Counter(vertex.column for _, vertex in lane), Counter[int]()
        height = max(sizes.values())
        for name, vertex in lane:
            row = top + (height - sizes[vertex.column]) / 2 + filled[vertex.column]
            placed[name] = Placed(vertex, row, tones.get(site, "plain"))
            filled[vertex.column] += 1
        top += height + 0.35
    return placed
