"""The page explorer: the page and its element tree, linked both ways, over an inspector."""

from collections.abc import Callable
from functools import cached_property

import traitlets

from intact_lab.gentree import Effect, Element, Interaction, Party
from intact_lab.harness import capture
from intact_lab.harness.arguments import Policies, policy_of
from intact_lab.notebook.colouring import PARTIES, Colouring, Labels, by_verdict
from intact_lab.notebook.inspection import inspect
from intact_lab.notebook.outline import Outline
from intact_lab.notebook.page_panel import PagePanel, Viewable
from intact_lab.notebook.panel import option, region
from intact_lab.notebook.rendering import handle, render
from intact_lab.notebook.search import Search
from intact_lab.notebook.sheet import Mark
from intact_lab.notebook.stills import tree_still


class Explorer(PagePanel):
    """Explore a tree or a source. Each control is an attribute too: `explorer.party = "third"`."""

    selected = traitlets.Unicode().tag(sync=True)
    """The id of the element in the inspector."""
    query = traitlets.Unicode().tag(sync=True)
    party = option("", *Party)
    author = traitlets.Unicode().tag(sync=True)
    capability = option("", *Interaction, *Effect)
    visibility = option("", "visible", "hidden")
    colour = option("party", "author", "verdict")
    attribution = option("gentree", "browser")

    _legend = region()
    _rows = region()
    _inspector = region()

    def __init__(self, source: Viewable, *, policy: Policies = None) -> None:
        self.policy = policy_of(policy)
        self.tree = tree = self.policy.relabel(capture(source))
        super().__init__(tree)
        self._outline, self._search = Outline(tree), Search(tree)
        self._missed = [e.id for e in tree if e.browser_party is Party.FIRST and not e.trusted]
        with self.hold_sync():
            self._refilter()
            authors = self._labels.ranked_authors()
            self._shell = render("explorer.shell", tree, PARTIES, authors, list(Interaction), list(Effect))
            if tree.elements:
                self.select(max(tree, key=lambda e: (not e.hidden, not e.trusted, bool(e.interactions))))

    @property
    def element(self) -> Element | None:
        """The element in the inspector."""
        return self.tree[self.selected] if self.selected else None

    def select(self, element: Element | str) -> None:
        """Show an element, given as itself or by its id."""
        self.selected = self.tree[element].id

    def to_html(self) -> str:
        return tree_still(self.tree)

    @traitlets.validate("selected")
    def _exists(self, proposal: traitlets.Bunch) -> str:
        return self.tree[proposal.value].id if proposal.value else ""

    @traitlets.observe("query", "party", "author", "capability", "visibility", "colour", "attribution")
    def _refilter(self, _change: object = None) -> None:
        self._labels = Labels(self.tree, browser=self.attribution == "browser")
        self.matches = list(self.tree)
        """The elements that pass the filters."""
        for test in (tests := self._tests()):
            self.matches = list(filter(test, self.matches))
        self._outline.narrow(self.matches if tests else None)
        tones, legend = self._colouring()
        if dashed := self._labels.browser and self.colour != "verdict":
            tones = tones | dict.fromkeys(self._missed, "missed")
        if tests:
            tones = {each.id: f"{tones.get(each.id, 'plain')} matched" for each in self.matches}
        with self.hold_sync():
            self._paint(tones)
            matched = len(self.matches) if tests else None
            self._legend = render(
                "explorer.legend", legend, len(self._missed), dashed, len(self.tree), matched
            )
            self._reselect()

    def _tests(self) -> list[Callable[[Element], bool]]:
        party, author, capability, hidden = (
            self.party,
            self.author,
            self.capability,
            self.visibility == "hidden",
        )
        labels, found = self._labels, self._search.ids(self.query) if self.query.strip() else set()
        tests: list[tuple[str, Callable[[Element], bool]]] = [
            (self.query.strip(), lambda element: element.id in found),
            (party, lambda element: labels.party(element) == party),
            (author, lambda element: author in labels.authors(element)),
            (capability, lambda element: capability in element.interactions or capability in element.effects),
            (self.visibility, lambda element: element.hidden == hidden),
        ]
        return [test for setting, test in tests if setting]

    def _colouring(self) -> Colouring:
        if self.colour == "verdict":
            return self._verdicts
        return self._labels.by_author() if self.colour == "author" else self._labels.by_party()

    @cached_property
    def _verdicts(self) -> Colouring:
        return by_verdict(self.policy.explain_page(self.tree))

    @traitlets.observe("selected")
    def _reselect(self, _change: object = None) -> None:
        element = self.element
        with self.hold_sync():
            if element:
                self._outline.reveal(element)
            self._mark([Mark(element, handle(element), self._labels.party(element), True)] if element else [])
            self._inspector = inspect(self.tree, element, self.policy) if element else ""
            self._list()

    def _list(self) -> None:
        self._rows = render("explorer.rows", self._outline.rows(), self.selected, self._labels, self._sheet)

    def _pick(self, element: Element) -> None:
        self.select(element)

    def _on_select(self, element_id: str) -> None:
        self.select(element_id)

    def _on_toggle(self, element_id: str) -> None:
        self._outline.toggle(element_id)
        self._list()

    def _on_slide(self, gap: str) -> None:
        direction, _, parent = gap.partition(" ")
        self._outline.slide(parent, int(direction))
        self._list()

    def _on_key(self, key: str) -> None:
        if self.element:
            self.select(self._outline.neighbour(self.element, key))
            self._list()
