"""The provenance graph, and the path in it that explains why an element is untrusted."""

from collections.abc import Iterator
from enum import StrEnum

from msgspec import Struct

from intact_lab.gentree.attribution import Author
from intact_lab.gentree.derivation import Derivation
from intact_lab.gentree.snapshot import Write, WriteKind
from intact_lab.text import printable


class EdgeKind(StrEnum):
    """How the source of an edge bears on its target."""

    CONTAINS = "contains"
    CREATED = "created"
    MODIFIED = "modified"
    LISTENS = "listens"
    LOADED = "loaded"
    SERVED = "served"
    LABELS = "labels"
    """The target takes its name, options, labels, text or destination from the source."""
    SUBMITS = "submits"


class Edge(Struct, frozen=True, gc=False):
    """A typed edge. An end is an element's id, `frame:ID`, `script:ID` or `site:DOMAIN`."""

    source: str
    kind: EdgeKind
    target: str
    detail: str = ""


class Explanation(tuple[Edge, ...]):
    """A path from an untrusted site to an element; empty for a first-party one. It prints as sentences."""

    text = "Only the site itself had a hand in this element."

    def __repr__(self) -> str:
        return self.text


UNKNOWN_SITE = "site:?"
_DISTRUSTED = "distrusted by a policy"
_WRITE_EDGES = {WriteKind.CREATED: EdgeKind.CREATED, WriteKind.LISTENS: EdgeKind.LISTENS}


def _site(author: Author) -> str:
    return UNKNOWN_SITE if author is None else f"site:{author}"


def vertices(derivation: Derivation) -> Iterator[tuple[str, dict[str, object]]]:
    """Every site, script, frame and element, with its attributes."""
    snapshot = derivation.outline.snapshot
    sites = [site for frame in snapshot.frames for site in frame.sites or (None,)]
    sites += [site for script in snapshot.scripts for site in script.sites or (None,)]
    for site in dict.fromkeys([*sites, None]):
        yield _site(site), {"kind": "site", "label": site or "an unknown author"}
    for script in snapshot.scripts:
        label = script.url or "inline code"
        yield (
            f"script:{script.id}",
            {"kind": "script", "label": label, "url": script.url, "digest": script.digest},
        )
    for frame in snapshot.frames:
        yield (
            f"frame:{frame.id}",
            {"kind": "frame", "label": frame.url, "url": frame.url, "missed": frame.missed},
        )
    for element in derivation.elements:
        yield (
            element.id,
            {
                "kind": "element",
                "label": element.tag,
                "tag": element.tag,
                "party": element.party.value,
                "authors": element.authors,
                "hidden": element.hidden,
                "role": element.role,
                "name": element.name,
                "text": element.text,
                "interactions": element.interactions,
                "effects": element.effects,
            },
        )


def edges(derivation: Derivation) -> Iterator[Edge]:
    """Every edge."""
    outline, attribution = derivation.outline, derivation.attribution
    nodes = outline.nodes
    for script in outline.scripts.values():
        yield from (
            Edge(_site(site), EdgeKind.SERVED, f"script:{script.id}") for site in script.sites or (None,)
        )
        for loader in filter(outline.scripts.__contains__, script.loaded_by):
            yield Edge(f"script:{loader}", EdgeKind.LOADED, f"script:{script.id}")
    for frame in outline.frames.values():
        yield from (
            Edge(_site(site), EdgeKind.SERVED, f"frame:{frame.id}") for site in frame.sites or (None,)
        )
        for write in frame.listens:
            yield from _write_edges(derivation, write, f"frame:{frame.id}").values()
        if frame.missed and frame.owner in outline.position:
            yield Edge(frame.owner, EdgeKind.CONTAINS, f"frame:{frame.id}")
    for index, node in enumerate(nodes):
        yield from _containment(derivation, index)
        for write in node.writes:
            yield from _write_edges(derivation, write, node.id).values()
    for index in sorted(attribution.distrusted):
        yield Edge(UNKNOWN_SITE, EdgeKind.MODIFIED, nodes[index].id, _DISTRUSTED)
    lent = {(label, control, "name") for label, control in derivation.names.controls.items()}
    lent |= {
        (source, index, what) for index, by in attribution.borrowed.items() for what, source in by.values()
    }
    for source, index, what in sorted(lent):
        yield Edge(nodes[source].id, EdgeKind.LABELS, nodes[index].id, what)
    for form, fields in derivation.routes.fields.items():
        yield from (Edge(nodes[field].id, EdgeKind.SUBMITS, nodes[form].id) for field in fields)


def _containment(derivation: Derivation, index: int) -> list[Edge]:
    """The edges from an element's parent to it, by way of its frame if it is a document's root."""
    nodes, parent = derivation.outline.nodes, derivation.outline.parents[index]
    node = nodes[index]
    if parent >= 0 and nodes[parent].frame == node.frame:
        return [Edge(nodes[parent].id, EdgeKind.CONTAINS, node.id)]
    frame = f"frame:{node.frame}"
    from_owner = [Edge(nodes[parent].id, EdgeKind.CONTAINS, frame)] if parent >= 0 else []
    return [*from_owner, Edge(frame, EdgeKind.CONTAINS, node.id)]


def _write_edges(derivation: Derivation, write: Write, target: str) -> dict[str | None, Edge]:
    """An edge from each script on a write's stack, by the script's id."""
    kind = _WRITE_EDGES.get(write.kind, EdgeKind.MODIFIED)
    what = write.detail or (write.kind.value if kind is EdgeKind.MODIFIED else "")
    return {
        script_id: Edge(
            f"script:{script_id}" if script_id in derivation.outline.scripts else UNKNOWN_SITE,
            kind,
            target,
            what if script_id == write.script else f"{what} through another script".lstrip(),
        )
        for script_id in (write.script, *write.initiators)
    }


def why(derivation: Derivation, index: int, author: Author) -> Explanation:
    """The path by which one of an element's untrusted authors came to be blamed for it."""
    outline, attribution = derivation.outline, derivation.attribution
    backwards: list[Edge] = []
    while loan := attribution.borrowed.get(index, {}).get(author):
        what, source = loan
        backwards.append(Edge(outline.nodes[source].id, EdgeKind.LABELS, outline.nodes[index].id, what))
        index = source
    while not (cause := _cause(derivation, index, author)):
        backwards += reversed(_containment(derivation, index))
        index = outline.parents[index]
    path = Explanation((*cause, *reversed(backwards)))
    path.text = "\n".join(_sentences(derivation, path))
    return path


def _cause(derivation: Derivation, index: int, author: Author) -> list[Edge]:
    """The path from an author straight to this element, if there is one."""
    outline, attribution = derivation.outline, derivation.attribution
    node = outline.nodes[index]
    frame, entry = outline.frames[node.frame], _containment(derivation, index)[-1]
    is_root = entry.source != node.parent
    if path := _written(derivation, node.writes, node.id, author):
        return path
    if author is None and index in attribution.distrusted:
        return [Edge(UNKNOWN_SITE, EdgeKind.MODIFIED, node.id, _DISTRUSTED)]
    if is_root and author in attribution.of_sites(frame.sites):
        return [Edge(_site(author), EdgeKind.SERVED, entry.source), entry]
    if is_root and author not in attribution.own[index]:
        # A root stands for its document, whose listeners make delegates.
        return [*_written(derivation, frame.listens, entry.source, author), entry]
    return []


def _written(derivation: Derivation, writes: tuple[Write, ...], target: str, author: Author) -> list[Edge]:
    """From an author to the target of the first of these writes in which it had a hand."""
    for write in writes:
        for script_id, edge in _write_edges(derivation, write, target).items():
            if author in derivation.attribution.of_script(script_id):
                return [*_loading(derivation, script_id, author), edge]
    return []


def _loading(derivation: Derivation, script_id: str | None, author: Author) -> list[Edge]:
    """From an author to a script, through the scripts of that author which loaded it."""
    scripts = derivation.outline.scripts
    if script_id is None or script_id not in scripts:
        return []
    chain = {script_id: None}
    while loader := next(
        (
            s
            for s in scripts[script_id].loaded_by
            if s in scripts and s not in chain and author in scripts[s].sites
        ),
        None,
    ):
        chain[loader] = None
        script_id = loader
    ends = [_site(author), *(f"script:{link}" for link in reversed(chain))]
    kinds = [EdgeKind.SERVED] + [EdgeKind.LOADED] * (len(chain) - 1)
    return [Edge(source, kind, target) for source, kind, target in zip(ends, kinds, ends[1:], strict=False)]


def _sentences(derivation: Derivation, path: tuple[Edge, ...]) -> Iterator[str]:
    """One line for each edge, with a run of `contains` told as one."""
    source = path[0].source
    for edge, following in zip(path, (*path[1:], None), strict=True):
        if following is not None and edge.kind is following.kind is EdgeKind.CONTAINS:
            continue
        subject, target = _describe(derivation, source), _describe(derivation, edge.target)
        if edge.kind is EdgeKind.LABELS:
            yield f"{subject} decides the {edge.detail} of {target}"
        else:
            verb = "listens on" if edge.kind is EdgeKind.LISTENS else edge.kind
            yield f"{subject} {verb} {target}" + (f" ({printable(edge.detail, 60)})" if edge.detail else "")
        source = edge.target


def _describe(derivation: Derivation, vertex: str) -> str:
    outline = derivation.outline
    if vertex in outline.position:
        node = outline.nodes[outline.position[vertex]]
        html_id = node.attributes.get("id")
        return f"<{printable(f'{node.tag}#{html_id}' if html_id else node.tag, 50)}>"
    kind, _, name = vertex.partition(":")
    if kind == "site":
        return "an unknown author" if vertex == UNKNOWN_SITE else printable(name, 100)
    url = outline.scripts[name].url if kind == "script" else outline.frames[name].url
    return f"the {kind} {printable(url, 100)}" if url else f"an inline {kind}"
