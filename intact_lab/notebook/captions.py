"""Short names for the vertices of the provenance graph."""

from typing import NamedTuple

from intact_lab.gentree import GenTree
from intact_lab.gentree.graph import UNKNOWN_SITE
from intact_lab.notebook.rendering import handle


class Caption(NamedTuple):
    label: str
    url: str = ""


def caption(tree: GenTree, vertex: str) -> Caption:
    """A site's domain, an element's handle, or the file name of a script or a frame."""
    if vertex in tree:
        return Caption(handle(tree[vertex]))
    kind, _, name = vertex.partition(":")
    if kind == "site":
        return Caption("unknown author" if vertex == UNKNOWN_SITE else name)
    records = tree.snapshot.scripts if kind == "script" else tree.snapshot.frames
    url = next(record.url for record in records if record.id == name)
    return Caption(url.partition("?")[0].rstrip("/").rpartition("/")[2] or f"inline {kind}", url)
