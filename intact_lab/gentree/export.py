"""A tree as plain data, a DataFrame or GraphML."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

from msgspec.structs import asdict

from intact_lab.gentree.element import Element
from intact_lab.gentree.graph import Edge
from intact_lab.gentree.snapshot import Snapshot
from intact_lab.text import printable

if TYPE_CHECKING:
    import networkx
    import pandas


def element_dict(element: Element) -> dict[str, Any]:
    """An element as plain JSON data, with every key present and its labels sorted."""
    return asdict(element) | {
        "attributes": dict(element.attributes),
        "party": element.party.value,
        "browser_party": element.browser_party.value,
        "authors": list(element.authors),
        "interactions": sorted(label.value for label in element.interactions),
        "effects": sorted(label.value for label in element.effects),
        "options": [asdict(option) for option in element.options],
        "box": element.box and list(element.box),
    }


def to_dict(snapshot: Snapshot, site: str | None, elements: Sequence[Element]) -> dict[str, Any]:
    """A page as plain JSON data."""
    return {
        "url": snapshot.url,
        "site": site,
        "elements": [element_dict(element) for element in elements],
        "frames": [
            {"id": frame.id, "url": frame.url, "owner": frame.owner, "missed": frame.missed}
            for frame in snapshot.frames
        ],
        "scripts": [
            {
                "id": script.id,
                "url": script.url,
                "sites": list(script.sites),
                "digest": script.digest,
                "loaded_by": list(script.loaded_by),
            }
            for script in snapshot.scripts
        ],
    }


def to_frame(elements: Sequence[Element]) -> "pandas.DataFrame":
    """One row for each element. Unprintable characters are spelled out, since frames get printed."""
    import pandas

    rows = (
        [printable(cell) if isinstance(cell, str) else cell for cell in element_dict(element).values()]
        for element in elements
    )
    return pandas.DataFrame(rows, columns=Element.__struct_fields__)


def to_graph(
    vertices: Iterable[tuple[str, dict[str, object]]], edges: Iterable[Edge]
) -> "networkx.MultiDiGraph[str]":
    """A graph whose nodes and edges each have a `kind`."""
    import networkx

    graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    graph.add_nodes_from(vertices)
    for edge in edges:
        graph.add_edge(edge.source, edge.target, kind=edge.kind.value, detail=edge.detail)
    return graph


def to_graphml(vertices: Iterable[tuple[str, dict[str, object]]], edges: Iterable[Edge]) -> str:
    """The graph as GraphML, with sets as words and with the characters that XML forbids spelled out.

    networkx's writer builds a second tree of the whole document, which costs a gigabyte on a large page.
    """
    keys = {("edge", "kind"): "string", ("edge", "detail"): "string"}
    body = []
    for vertex, data in vertices:
        keys |= {("node", name): "boolean" if isinstance(v, bool) else "string" for name, v in data.items()}
        body.append(f'<node id="{_xml(vertex)}">{_data("node", data)}</node>')
    for edge in edges:
        details = _data("edge", {"kind": edge.kind, "detail": edge.detail})
        body.append(f'<edge source="{_xml(edge.source)}" target="{_xml(edge.target)}">{details}</edge>')
    return "\n".join(
        [
            '<?xml version="1.0" encoding="utf-8"?>',
            '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
            *(
                f'<key id="{owner}-{name}" for="{owner}" attr.name="{name}" attr.type="{type_name}"/>'
                for (owner, name), type_name in keys.items()
            ),
            '<graph edgedefault="directed">',
            *body,
            "</graph></graphml>\n",
        ]
    )


def _data(owner: str, data: dict[str, object]) -> str:
    words = ((name, _xml(value)) for name, value in data.items())
    return "".join(f'<data key="{owner}-{name}">{text}</data>' for name, text in words if text)


def _xml(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return escape(printable(" ".join(sorted(value)) if isinstance(value, tuple | frozenset) else str(value)))
