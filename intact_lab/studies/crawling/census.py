"""One page's attribution in numbers: all that the statistics need, so that they never open a tree."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Annotated

from msgspec import Meta, Struct

from intact_lab.gentree import Effect, Element, GenTree, Interaction, Party, site_of
from intact_lab.gentree.attribution import Attribution
from intact_lab.gentree.outline import MAX_ELEMENTS, Outline
from intact_lab.gentree.snapshot import Script, WriteKind

CAPABILITIES: dict[str, Callable[[Element], bool]] = {
    "all": lambda element: True,
    "text-accepting": lambda element: Interaction.TYPE in element.interactions,
    "submitting": lambda element: Effect.SUBMIT in element.effects,
    "navigating": lambda element: not element.effects.isdisjoint({Effect.NAVIGATE, Effect.NAVIGATE_FRAME}),
}
ORIGINS = ("framed", "created", "modified", "borrowed")
"""Why an element is untrusted, each only if no earlier one holds: its document, its maker, a later write,
or the elements that give it its name or destination."""

Count = Annotated[int, Meta(ge=0, le=MAX_ELEMENTS)]


class Tally(Struct, frozen=True):
    """Of some elements, those that GenTree and the browser do not give to the first party."""

    elements: Count
    gentree: Count
    browser: Count
    missed: Count
    """Untrusted for GenTree, first party for the browser."""


class ThirdParty(Struct, frozen=True):
    site: str
    elements: Count
    missed: Count
    chain: tuple[str, ...]
    """The sites whose scripts brought it into the page, outermost first."""


class Census(Struct, frozen=True):
    url: str
    tallies: dict[str, Tally]
    """By capability."""
    origins: dict[str, Count]
    script_written: Count
    unattributed: Count
    """Script-written elements of unknown authorship."""
    third_parties: tuple[ThirdParty, ...]

    def __post_init__(self) -> None:
        if "all" not in self.tallies:
            raise ValueError("The tally of all elements is missing")


def census_of(tree: GenTree) -> Census:
    tree = tree.original
    written = [
        element for element, node in zip(tree.elements, tree.snapshot.nodes, strict=True) if node.writes
    ]
    return Census(
        url=tree.url,
        tallies={name: _tally(list(filter(has, tree.elements))) for name, has in CAPABILITIES.items()},
        origins=dict(Counter(_origins(tree))),
        script_written=len(written),
        unattributed=sum(element.party is Party.UNKNOWN for element in written),
        third_parties=tuple(_third_parties(tree)),
    )


def _tally(elements: list[Element]) -> Tally:
    kinds = Counter((element.trusted, element.browser_party is Party.FIRST) for element in elements)
    missed, framed = kinds[False, True], kinds[False, False]
    return Tally(len(elements), missed + framed, framed + kinds[True, False], missed)


def _origins(tree: GenTree) -> Iterator[str]:
    attribution = Attribution(Outline(tree.snapshot), set(filter(None, [tree.site])), set())
    for index, element in enumerate(tree.elements):
        if not element.trusted:
            tests = (
                element.browser_party is not Party.FIRST,
                attribution.makers(index),
                attribution.own[index],
            )
            yield ORIGINS[next((rank for rank, holds in enumerate(tests) if holds), -1)]


def _third_parties(tree: GenTree) -> Iterator[ThirdParty]:
    written: dict[str, list[Element]] = {}
    for element in tree.elements:
        for author in element.authors:
            written.setdefault(author, []).append(element)
    scripts = {script.id: script for script in tree.snapshot.scripts}
    entries = _entry_scripts(tree, scripts)
    for site, elements in written.items():
        loaders = dict.fromkeys(reversed(list(_sites_behind(entries.get(site), scripts))))
        chain = tuple(loader for loader in loaders if loader not in (site, tree.site))
        yield ThirdParty(site, len(elements), _tally(elements).missed, chain)


def _entry_scripts(tree: GenTree, scripts: dict[str, Script]) -> dict[str | None, Script]:
    """For each site, the script that made its frame, or else its own first script."""
    entries = {site_of(script.url): script for script in reversed(scripts.values()) if script.url}
    nodes = {node.id: node for node in tree.snapshot.nodes if node.writes}
    for frame in tree.snapshot.frames:
        writes = nodes[frame.owner].writes if frame.owner in nodes else ()
        maker = next((write.script for write in writes if write.kind is WriteKind.CREATED), None)
        site = site_of(frame.url)
        if maker in scripts and site_of(scripts[maker].url) != site:
            entries[site] = scripts[maker]
    return entries


def _sites_behind(script: Script | None, scripts: dict[str, Script]) -> Iterator[str]:
    seen = set()
    while script and script.id not in seen:
        seen.add(script.id)
        if site := site_of(script.url):
            yield site
        script = scripts.get(script.loaded_by[0]) if script.loaded_by else None
