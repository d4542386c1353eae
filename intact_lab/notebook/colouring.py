"""Ways to colour a page: by party, by author or by a policy's verdict."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from intact_lab.gentree import Element, GenTree, Party, site_of
from intact_lab.notebook.palette import AUTHORS
from intact_lab.policy import Ruling, Verdict

PARTIES: dict[str, str] = {Party.FIRST: "first party", Party.THIRD: "third party", Party.UNKNOWN: "unknown"}


class Key(NamedTuple):
    """One entry of a legend."""

    label: str
    tone: str
    number: int


class Colouring(NamedTuple):
    tones: dict[str, str]
    """By element id."""
    legend: list[Key]


class Labels:
    """Who wrote each element, as GenTree has it or as the browser does, which knows only documents."""

    def __init__(self, tree: GenTree, *, browser: bool = False) -> None:
        self.tree = tree
        self.browser = browser
        self._documents = {frame.id: site_of(frame.url) for frame in tree.snapshot.frames}

    def party(self, element: Element) -> Party:
        return element.browser_party if self.browser else element.party

    def authors(self, element: Element) -> tuple[str, ...]:
        if not self.browser:
            return element.authors
        site = self._documents[element.frame]
        return (site,) if site and element.browser_party is Party.THIRD else ()

    def ranked_authors(self) -> list[tuple[str, int]]:
        """Each third party with its number of elements, the largest first."""
        return Counter(author for element in self.tree for author in self.authors(element)).most_common()

    def by_party(self) -> Colouring:
        tones: dict[str, str] = {element.id: self.party(element) for element in self.tree}
        return Colouring(tones, _legend(tones.values(), PARTIES))

    def author_tones(self) -> dict[str, str]:
        """For each third party, the largest first."""
        ranked = enumerate(author for author, _ in self.ranked_authors())
        return {author: f"author-{rank}" if rank < len(AUTHORS) else "plain" for rank, author in ranked}

    def by_author(self) -> Colouring:
        """An element with several authors takes the colour of the most specific: the one that wrote least."""
        colours = self.author_tones()
        ranks = {author: rank for rank, author in enumerate(colours)}

        def tone(element: Element) -> str:
            party, authors = self.party(element), self.authors(element)
            return colours[max(authors, key=ranks.__getitem__)] if party is Party.THIRD and authors else party

        tones = {element.id: tone(element) for element in self.tree}
        names = {"first": self.tree.site or "this page"} | {tone: author for author, tone in colours.items()}
        return Colouring(tones, _legend(tones.values(), names | {"plain": "others", "unknown": "unknown"}))


def by_verdict(rulings: Iterable[Ruling]) -> Colouring:
    """Each control in the colour of its strictest verdict."""
    ordered = sorted(rulings, key=lambda each: each.decision.verdict.strictness)
    tones: dict[str, str] = {each.step.element.id: each.decision.verdict for each in ordered}
    return Colouring(tones, _legend(tones.values(), {verdict: verdict for verdict in Verdict}))


def _legend(tones: Iterable[str], labels: dict[str, str]) -> list[Key]:
    counts = Counter(tones)
    return [Key(label, tone, counts[tone]) for tone, label in labels.items() if counts[tone]]
