"""The GenTree: a page's labelled elements and the questions that can be asked of them."""

from collections.abc import Iterable, Iterator, Set
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from msgspec import Struct

from intact_lab import stored
from intact_lab.errors import IntactError, SourceError
from intact_lab.files import StrPath, write_atomically
from intact_lab.gentree import difference, export, foresight, redaction, selectors
from intact_lab.gentree.attribution import NOBODY, authors_of, party_of
from intact_lab.gentree.channels import Channel, channels
from intact_lab.gentree.derivation import Derivation
from intact_lab.gentree.element import Element
from intact_lab.gentree.graph import Explanation, edges, vertices, why
from intact_lab.gentree.markup import markup
from intact_lab.gentree.outline import MAX_ELEMENTS, Outline
from intact_lab.gentree.sites import site_of
from intact_lab.gentree.snapshot import Snapshot
from intact_lab.gentree.step import Step
from intact_lab.gentree.taxonomy import Rule
from intact_lab.gentree.vocabulary import Effect, Interaction, Party
from intact_lab.text import printable

if TYPE_CHECKING:
    import networkx
    import pandas

FORMAT_VERSION = 1


class SavedTree(Struct, frozen=True, omit_defaults=True):
    """All that a tree is made from. Labels are not saved: they are derived again on loading."""

    snapshot: Snapshot
    trust: tuple[str, ...] = ()
    distrust: tuple[str, ...] = ()

    MOST: ClassVar = {"tag": MAX_ELEMENTS}
    """For `stored.load`, in any file that holds a tree."""


class UnknownElementError(IntactError, KeyError):
    """A tree has no element with some id."""

    __str__ = IntactError.__str__


class GenTree:
    """Every element of a page, with who wrote it and what it can do. It never changes.

    Wherever a method takes an element, its id will do.
    """

    def __init__(self, snapshot: Snapshot, trust: Iterable[str] = (), distrust: Iterable[str] = ()) -> None:
        self.snapshot = snapshot
        self.url = snapshot.url
        self.site = site_of(snapshot.url)
        self.trust = tuple(sorted({_site(name) for name in _several(trust)}))
        """The sites that count as the page's own."""
        self.distrust = tuple(sorted(set(_several(distrust))))
        """The selectors of the regions whose author counts as unknown."""
        self._outline = Outline(snapshot)
        self._selected: dict[str, Set[int]] = {}
        self._original: GenTree | None = None
        distrusted = {index for css in self.distrust for index in self._select(css)}
        self._derived = Derivation(self._outline, {*self.trust, *filter(None, [self.site])}, distrusted)
        self.elements = self._derived.elements
        """In document order."""

    def __repr__(self) -> str:
        untrusted = sum(not element.trusted for element in self.elements)
        return f"<GenTree {printable(self.url, 80)}: {len(self)} elements, {untrusted} untrusted>"

    def __len__(self) -> int:
        return len(self.elements)

    def __iter__(self) -> Iterator[Element]:
        return iter(self.elements)

    def __contains__(self, element: Element | str) -> bool:
        return (element.id if isinstance(element, Element) else element) in self._outline.position

    def __getitem__(self, element: Element | str) -> Element:
        return self.elements[self._index(element)]

    def _index(self, element: Element | str) -> int:
        element_id = element.id if isinstance(element, Element) else element
        if element_id not in self._outline.position:
            raise UnknownElementError(f"This tree has no element {element_id!r}.")
        return self._outline.position[element_id]

    def _at(self, positions: Iterable[int]) -> list[Element]:
        return [self.elements[index] for index in positions]

    def children(self, element: Element | str) -> list[Element]:
        """Its child elements, those of its shadow root, or the root of its frame."""
        return self._at(self._outline.children[self._index(element)])

    def ancestors(self, element: Element | str) -> list[Element]:
        """From its parent to the top document's root."""
        found, index = [], self._index(element)
        while (index := self._outline.parents[index]) >= 0:
            found.append(index)
        return self._at(found)

    def _select(self, css: str) -> Set[int]:
        if css not in self._selected:
            self._selected[css] = selectors.select(self._outline, css)
        return self._selected[css]

    def select(self, css: str) -> list[Element]:
        """The elements that match a CSS selector, in every frame and shadow root."""
        return self._at(sorted(self._select(css)))

    def matches(self, element: Element | str, css: str) -> bool:
        return self._index(element) in self._select(css)

    def find(
        self,
        *,
        party: str | None = None,
        author: str | None = None,
        interaction: str | None = None,
        effect: str | None = None,
        hidden: bool | None = None,
        css: str | None = None,
    ) -> list[Element]:
        """The elements that meet every given condition."""
        for word, vocabulary in ((party, Party), (interaction, Interaction), (effect, Effect)):
            if word is not None and word not in list(vocabulary):
                raise IntactError(
                    f"{word!r} is no {vocabulary.__name__.lower()}: use {', '.join(vocabulary)}."
                )
        site = None if author is None else site_of(author) or author
        return [
            element
            for element in (self.elements if css is None else self.select(css))
            if party in (None, element.party)
            and hidden in (None, element.hidden)
            and site in (None, *element.authors)
            and interaction in (None, *element.interactions)
            and effect in (None, *element.effects)
        ]

    def _form(self, element: Element | str) -> int | None:
        index, routes = self._index(element), self._derived.routes
        return index if index in routes.fields else routes.forms.get(index)

    def fields(self, form: Element | str) -> list[Element]:
        """The inputs, selects, text areas and buttons of a form, or of a field's form, wherever they are."""
        index = self._form(form)
        return [] if index is None else self._at(self._derived.routes.fields[index])

    def form_party(self, form: Element | str) -> Party:
        """The least trusted party of a form, its fields and its destination."""
        return party_of(self._derived.form_blames.get(self._form(form), NOBODY))

    def form_authors(self, form: Element | str) -> tuple[str, ...]:
        """The evidenced third parties behind a form, its fields and its destination."""
        return authors_of(self._derived.form_blames.get(self._form(form), NOBODY))

    def foresee(self, step: Step) -> foresight.Foresight:
        """What a step would do and whose content it involves, by this tree's labels."""
        return foresight.foresee(self._derived, self._index(step.element), step)

    def markup(self, element: Element | str, limit: int | None = None) -> str:
        """Its HTML, without the descendants that have an untrusted author which it has not."""
        return markup(self._outline, self._derived.attribution, self._index(element), limit)

    def rules(self, element: Element | str) -> tuple[Rule, ...]:
        """The taxonomy's rules that gave it, or denied it, each interaction and effect."""
        return self._derived.capabilities.rules[self._index(element)]

    def channels(self, element: Element | str) -> dict[Channel, str]:
        """What it says on each channel that it uses."""
        return channels(self._derived, self._index(element))

    def why(self, element: Element | str, author: str | None = None) -> Explanation:
        """The path in `graph` from an untrusted author to the element; by default, from the least trusted."""
        index = self._index(element)
        blame = self._derived.attribution.total[index]
        if author is not None and author not in blame:
            raise IntactError(f'"{printable(author, 80)}" is not an author of this element.')
        if not blame:
            return Explanation()
        return why(self._derived, index, author or (None if None in blame else authors_of(blame)[0]))

    def diff(self, later: "GenTree") -> difference.Diff:
        """What a later capture of the same page added, removed and changed."""
        return difference.diff(self.elements, later.elements)

    def redacted(self, secrets: Iterable[str]) -> "GenTree":
        """This page with every echo of the secrets masked, and without its screenshot, which may show one."""
        pattern = redaction.secret_pattern(_several(secrets))
        if pattern is None:
            return self
        snapshot = redaction.masked(self.snapshot, pattern)
        tree = self if snapshot == self.snapshot else GenTree(snapshot, self.trust, self.distrust)
        rest = redaction.without_split_echoes(tree._outline, tree.elements, pattern)
        return tree if rest is None else GenTree(rest, self.trust, self.distrust)

    def relabel(self, trust: Iterable[str] = (), distrust: Iterable[str] = ()) -> "GenTree":
        """This page with more sites counted as its own, and more regions given an unknown author."""
        trust, distrust = {*self.trust, *_several(trust)}, {*self.distrust, *_several(distrust)}
        if trust == set(self.trust) and distrust == set(self.distrust):
            return self
        tree = GenTree(self.snapshot, trust, distrust)
        tree._original = self.original
        return tree

    @property
    def original(self) -> "GenTree":
        """The tree as captured, before any relabelling."""
        if not (self.trust or self.distrust):
            return self
        if self._original is None:
            self._original = GenTree(self.snapshot)
        return self._original

    def to_dict(self) -> dict[str, Any]:
        """The page as plain JSON data."""
        return export.to_dict(self.snapshot, self.site, self.elements)

    def to_frame(self) -> "pandas.DataFrame":
        """One row for each element, with the keys of `to_dict` as columns."""
        return export.to_frame(self.elements)

    @cached_property
    def graph(self) -> "networkx.MultiDiGraph[str]":
        """Elements, frames, scripts and sites, with typed provenance edges. Built on first use."""
        return export.to_graph(vertices(self._derived), edges(self._derived))

    def to_graphml(self, path: StrPath | None = None) -> str:
        """The graph as GraphML, which is also written to `path` if one is given."""
        content = export.to_graphml(vertices(self._derived), edges(self._derived))
        if path is not None:
            write_atomically(path, content.encode())
        return content

    @property
    def saved(self) -> SavedTree:
        """The record that `save` writes, for embedding in another saved file."""
        return SavedTree(self.snapshot, self.trust, self.distrust)

    @classmethod
    def restore(cls, saved: SavedTree, path: StrPath) -> "GenTree":
        """The tree that `saved`, which was read from `path`, came from."""
        try:
            return cls(saved.snapshot, saved.trust, saved.distrust)
        except IntactError as error:
            raise SourceError(f"Cannot load {path}. {error}") from error

    def save(self, path: StrPath) -> None:
        """Write a `.gentree` file: compressed, versioned, and whole or not at all."""
        stored.save(path, self.saved, kind="gentree", version=FORMAT_VERSION)

    @classmethod
    def load(cls, path: StrPath) -> "GenTree":
        """Read a `.gentree` file. It needs no browser."""
        saved = stored.load(path, SavedTree, kind="gentree", version=FORMAT_VERSION, most=SavedTree.MOST)
        return cls.restore(saved, path)


def _several(names: Iterable[str]) -> Iterable[str]:
    return [names] if isinstance(names, str) else names


def _site(name: str) -> str:
    site = site_of(name) or site_of(f"https://{name}")
    if site is None:
        raise IntactError(f'"{printable(name, 80)}" is not a site, so it cannot be trusted.')
    return site
