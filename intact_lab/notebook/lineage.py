"""The provenance graph, grouped until a real page is readable: sites, their scripts and frames, and what
those wrote."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from intact_lab.gentree import Edge, EdgeKind, Element, GenTree, Party
from intact_lab.gentree.graph import UNKNOWN_SITE
from intact_lab.notebook.captions import caption
from intact_lab.notebook.rendering import handle

MAX_SITES = 10
MAX_WRITERS = 4
"""Scripts and frames of one site."""
MAX_GROUPS = 3
"""Groups of elements of one site."""

Link = tuple[str, EdgeKind, str]


@dataclass
class Vertex:
    column: int
    """0 for a site, 1 for a script or a frame, 2 for a group of elements."""
    label: str
    site: str
    """The vertex of the site in whose lane it lies."""
    elements: dict[str, Element] = field(default_factory=dict)
    """Those that it has a hand in."""


class Lineage:
    """Elements that the same writers wrote in the same way are one group. Small vertices share one."""

    def __init__(self, tree: GenTree) -> None:
        self._tree = tree
        self._shares = Counter(f"site:{author}" for element in tree for author in element.authors)
        """A group lies in the lane of its most specific author: the one that wrote least."""
        self.vertices: dict[str, Vertex] = {}
        self.links: set[Link] = set()
        for number, (paths, elements) in enumerate(self._groups().items()):
            self._add(f"group:{number}", paths, elements)
        self._add_loaders()
        self._merge(0, MAX_SITES, "sites")
        self._merge(1, MAX_WRITERS, "scripts")
        self._merge(2, MAX_GROUPS, "groups")

    def _groups(self) -> dict[frozenset[tuple[Edge, ...]], list[Element]]:
        groups = defaultdict(list)
        of_element: dict[str | None, frozenset[tuple[Edge, ...]]] = {}
        of_writes: dict[object, frozenset[tuple[Edge, ...]]] = {}
        for element, node in zip(self._tree, self._tree.snapshot.nodes, strict=True):
            if element.trusted:
                continue
            blame, parent = (element.party, element.authors), element.parent and self._tree[element.parent]
            if (
                not node.writes
                and parent
                and (parent.party, parent.authors, parent.frame) == (*blame, node.frame)
            ):
                paths = of_element[parent.id]
            else:
                key = (blame, node.frame, node.writes or element.id)
                paths = of_writes[key] = of_writes.get(key) or frozenset(self._paths(element))
            of_element[element.id] = paths
            groups[paths].append(element)
        return groups

    def _paths(self, element: Element) -> Iterator[tuple[Edge, ...]]:
        """From each author as far as the first element, which is left unnamed."""
        for author in (*element.authors, *[None] * (element.party is Party.UNKNOWN)):
            path = self._tree.why(element, author)
            end = next(n for n, edge in enumerate(path) if edge.target in self._tree)
            yield (*path[:end], Edge(path[end].source, path[end].kind, ""))

    def _add(self, group: str, paths: frozenset[tuple[Edge, ...]], elements: list[Element]) -> None:
        members = {element.id: element for element in elements}
        for path in sorted(paths, key=lambda path: path[0].source):
            for edge in path:
                self._vertex(edge.source, path[0].source).elements |= members
                self.links.add((edge.source, edge.kind, edge.target or group))
        lane = min((path[0].source for path in paths), key=lambda site: (self._shares[site], site))
        self.vertices[group] = Vertex(2, handle(max(elements, key=_prominence)), lane, members)

    def _add_loaders(self) -> None:
        """A tag manager writes nothing itself, yet brings in those who do."""
        scripts = {f"script:{script.id}": script for script in self._tree.snapshot.scripts}
        own = {self._tree.site, *self._tree.trust}
        waiting = [name for name in self.vertices if name in scripts]
        while waiting:
            loaded = waiting.pop()
            for loader in (f"script:{each}" for each in scripts[loaded].loaded_by):
                sites = (
                    [site for site in scripts[loader].sites if site not in own] if loader in scripts else []
                )
                if sites and loader not in self.vertices:
                    site = f"site:{sites[0]}" if sites[0] else UNKNOWN_SITE
                    for name in (site, loader):
                        self._vertex(name, site).elements |= self.vertices[loaded].elements
                    self.links.add((site, EdgeKind.SERVED, loader))
                    waiting.append(loader)
                if sites:
                    self.links.add((loader, EdgeKind.LOADED, loaded))

    def _vertex(self, name: str, site: str) -> Vertex:
        if name not in self.vertices:
            self.vertices[name] = Vertex(int(name != site), caption(self._tree, name).label, site)
        return self.vertices[name]

    def _merge(self, column: int, limit: int, noun: str) -> None:
        """Keep the largest of a column, lane by lane, and let one vertex stand for the rest."""
        lanes, renamed = defaultdict(list), dict[str, str]()
        for name, vertex in sorted(self.vertices.items(), key=lambda each: -len(each[1].elements)):
            if vertex.column == column:
                lanes[vertex.site if column else ""].append(name)
        for lane, names in lanes.items():
            if len(small := names[limit:]) > 1:
                rest = f"rest:{column}:{lane}"
                members = {
                    key: each for name in small for key, each in self.vertices.pop(name).elements.items()
                }
                self.vertices[rest] = Vertex(column, f"{len(small)} more {noun}", lane or rest, members)
                renamed |= dict.fromkeys(small, rest)
        for vertex in self.vertices.values():
            vertex.site = renamed.get(vertex.site, vertex.site)
        links = ((renamed.get(source, source), kind, renamed.get(to, to)) for source, kind, to in self.links)
        self.links = {link for link in links if link[0] != link[2]}


def _prominence(element: Element) -> tuple[bool, float]:
    return not element.hidden, element.box[2] * element.box[3] if element.box else 0
