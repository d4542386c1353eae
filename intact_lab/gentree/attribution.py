"""The attribution rule: who, other than the site itself, had a hand in each element.

An element's *own* blame is everyone who wrote its document, or who was on the stack of any write to it.
It may also *borrow* blame from the elements that give it its name, options, labels or destination.
Blame never flows from a child to a mere container.
"""

from collections.abc import Iterable, Mapping, Set

from intact_lab.gentree.outline import Outline
from intact_lab.gentree.snapshot import Write, WriteKind
from intact_lab.gentree.vocabulary import Party

Author = str | None
"""A registrable domain, or `None` for an author that nothing identifies."""

Blame = frozenset[Author]
"""The untrusted authors of something. Empty for first-party content."""

Evidence = Mapping[Author, int]
"""Untrusted authors, each with the position of an element that shows its hand."""

NOBODY: Blame = frozenset()
UNKNOWN: Blame = frozenset({None})

# Changing these cannot alter where an element leads or what it passes on. Any other change may.
_COSMETIC = frozenset(
    {"class", "style", "title", "lang", "tabindex", "width", "height", "scrolling", "novalidate"}
)
_COSMETIC_PREFIXES = ("data-", "aria-")
_NOT_STEERING = frozenset({WriteKind.LISTENS, WriteKind.TEXT, WriteKind.REMOVED})


def party_of(blame: Blame) -> Party:
    """First party with no untrusted author, third with only evidenced ones, otherwise unknown."""
    if None in blame:
        return Party.UNKNOWN
    return Party.THIRD if blame else Party.FIRST


def authors_of(blame: Blame) -> tuple[str, ...]:
    """The evidenced authors, sorted."""
    return tuple(sorted(author for author in blame if author is not None))


def blame_of(party: Party, authors: Iterable[str]) -> Blame:
    """The blame that a party and its authors stand for."""
    blame: Blame = frozenset(authors)
    return blame | UNKNOWN if party is Party.UNKNOWN or (party is Party.THIRD and not blame) else blame


class Attribution:
    """The blame of every element of a page, given the trusted sites and the distrusted elements."""

    def __init__(self, outline: Outline, trusted: Set[str], distrusted: Set[int]) -> None:
        self._outline = outline
        self._trusted = trusted
        self._by_stack: dict[tuple[str | None, tuple[str | None, ...]], Blame] = {}
        self.distrusted = distrusted
        self.inherited: list[Blame] = []
        """From its document, from whoever placed its frame, and from a distrusted region around it."""
        self.own: list[Blame] = []
        self._attribute()
        self.total = self.own.copy()
        """Own and borrowed."""
        self.borrowed: dict[int, dict[Author, tuple[str, int]]] = {}
        """For each borrowed author: what was taken, such as a name, and from which element."""

    def _attribute(self) -> None:
        outline, inherited, own = self._outline, self.inherited, self.own
        roots = set(outline.roots)
        for index, (node, parent) in enumerate(zip(outline.nodes, outline.parents, strict=True)):
            if index in roots:
                blame = self.of_sites(outline.frames[node.frame].sites)
                if parent >= 0:
                    blame = blame.union(self.steering(parent))
            else:
                blame = inherited[parent]
            if index in self.distrusted:
                blame |= UNKNOWN
            inherited.append(blame)
            for write in node.writes:
                if not (writers := self.of_write(write)) <= blame:
                    blame = blame | writers if blame else writers
            own.append(blame)

    def of_sites(self, sites: tuple[Author, ...]) -> Blame:
        """The untrusted ones among a script's or a document's sites. Naming none is doubt."""
        return frozenset(sites) - self._trusted if sites else UNKNOWN

    def of_script(self, script_id: str | None) -> Blame:
        script = self._outline.scripts.get(script_id) if script_id is not None else None
        return self.of_sites(script.sites) if script else UNKNOWN

    def of_write(self, write: Write) -> Blame:
        """The whole stack is blamed, since a third party can call the site's own functions."""
        stack = (write.script, write.initiators)
        blame = self._by_stack.get(stack)
        if blame is None:
            blame = self.of_script(write.script).union(*map(self.of_script, write.initiators))
            self._by_stack[stack] = blame
        return blame

    def makers(self, index: int) -> Blame:
        """Who brought the element into being. Empty if the site made it, whoever changed it since."""
        if not self.own[index]:
            return NOBODY
        writes = self._outline.nodes[index].writes
        return self.inherited[index].union(*(self.of_write(w) for w in writes if w.kind is WriteKind.CREATED))

    def evidence(self, index: int) -> Evidence:
        """The element's own blame."""
        return dict.fromkeys(self.own[index], index)

    def steering(self, index: int) -> Evidence:
        """The part of its own blame that may have changed where it leads or what it passes on."""
        if not self.own[index]:
            return {}
        writes = filter(_steers, self._outline.nodes[index].writes)
        return dict.fromkeys(self.inherited[index].union(*map(self.of_write, writes)), index)

    def borrow(self, index: int, what: str, evidence: Evidence) -> None:
        """Taint an element because `what` it means, such as its name, comes from untrusted elements."""
        if evidence and (new := evidence.keys() - self.total[index]):
            self.total[index] |= new
            self.borrowed.setdefault(index, {}).update({author: (what, evidence[author]) for author in new})


def _steers(write: Write) -> bool:
    if write.kind is WriteKind.CHANGED:
        return write.detail not in _COSMETIC and not write.detail.startswith(_COSMETIC_PREFIXES)
    return write.kind not in _NOT_STEERING
