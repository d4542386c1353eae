"""The rows of the element tree. Only open branches exist, and a long branch shows one window at a time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from intact_lab.gentree import Element, GenTree

WINDOW = 60
_TOP = ""


class Row(NamedTuple):
    element: Element
    depth: int
    open: bool | None
    """`None` where there is nothing to open."""
    untrusted_inside: int


class Gap(NamedTuple):
    """Siblings that are left out, before or after the window."""

    parent: str
    depth: int
    number: int
    direction: int


class Outline:
    """The whole tree or, while a filter is on, a flat list of its matches."""

    def __init__(self, tree: GenTree) -> None:
        self._tree = tree
        self._roots = [element for element in tree if element.parent is None]
        self._parents = {element.parent for element in tree}
        self._open = {root.id for root in self._roots}
        self._open |= {each.id for root in self._roots for each in tree.children(root) if each.tag == "body"}
        self._starts = Counter[str]()
        self._matches: Sequence[Element] | None = None
        self._untrusted = Counter[str | None]()
        for element in reversed(tree.elements):
            if inside := self._untrusted.get(element.id, 0) + (not element.trusted):
                self._untrusted[element.parent] += inside

    def narrow(self, matches: Sequence[Element] | None) -> None:
        self._matches, self._starts[_TOP] = matches, 0

    def toggle(self, element_id: str) -> None:
        self._open ^= {element_id}

    def slide(self, parent: str, direction: int) -> None:
        self._starts[parent] = max(0, self._starts[parent] + direction * WINDOW)

    def reveal(self, element: Element) -> None:
        """Open and slide whatever it takes for the element to have a row."""
        flat = self._matches is not None
        for each in [element] if flat else [element, *self._tree.ancestors(element)]:
            parent = _TOP if flat else each.parent or _TOP
            self._open.add(parent)
            position = next((n for n, other in enumerate(self._members(parent)) if other.id == each.id), None)
            if position is not None:
                self._starts[parent] = position - position % WINDOW

    def rows(self) -> Iterator[Row | Gap]:
        pending = self._branch(_TOP, 0)[::-1]
        while pending:
            yield (row := pending.pop())
            if isinstance(row, Row) and row.open:
                pending += reversed(self._branch(row.element.id, row.depth + 1))

    def neighbour(self, element: Element, key: str) -> Element:
        """Where an arrow key leads. Left and right first close and open the element, as in any tree."""
        rows = [row for row in self.rows() if isinstance(row, Row)]
        index = next((n for n, row in enumerate(rows) if row.element.id == element.id), None)
        if index is None:
            return rows[0].element if rows else element
        if (key, rows[index].open) in (("ArrowLeft", True), ("ArrowRight", False)):
            self.toggle(element.id)
            return element
        if key == "ArrowLeft":
            return self._tree[element.parent] if element.parent and self._matches is None else element
        return rows[max(index - 1, 0) if key == "ArrowUp" else min(index + 1, len(rows) - 1)].element

    def _members(self, parent: str) -> Sequence[Element]:
        if parent != _TOP:
            return self._tree.children(parent)
        return self._roots if self._matches is None else self._matches

    def _branch(self, parent: str, depth: int) -> list[Row | Gap]:
        members, start = self._members(parent), self._starts[parent]
        rest = len(members) - start - WINDOW
        return [
            *[Gap(parent, depth, start, -1)] * (start > 0),
            *(self._row(element, depth) for element in members[start : start + WINDOW]),
            *[Gap(parent, depth, rest, 1)] * (rest > 0),
        ]

    def _row(self, element: Element, depth: int) -> Row:
        opens = self._matches is None and element.id in self._parents
        return Row(element, depth, element.id in self._open if opens else None, self._untrusted[element.id])
