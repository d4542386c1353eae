"""An element as HTML, without what its untrusted descendants wrote."""

from html import escape

from intact_lab.gentree.attribution import Attribution
from intact_lab.gentree.outline import Outline

_VOID = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"}
)


def markup(outline: Outline, attribution: Attribution, top: int, limit: int | None) -> str:
    """The element and the descendants that have no author which it has not, cut at `limit` characters."""
    allowed = attribution.total[top]
    pieces: list[str] = []
    length = 0
    pending: list[str | int] = [top]
    while pending and (limit is None or length < limit):
        item = pending.pop()
        if isinstance(item, str):
            pieces.append(item)
            length += len(item)
            continue
        node, content = outline.nodes[item], reversed(outline.content(item))
        if not attribution.own[item] <= allowed:
            # The site's own elements inside a stranger's wrapper are still the site's own.
            pending += (child for child in content if isinstance(child, int))
            continue
        if node.tag not in _VOID:
            pending.append(f"</{escape(node.tag)}>")
        pending += (escape(child, quote=False) if isinstance(child, str) else child for child in content)
        attributes = "".join(f' {escape(name)}="{escape(value)}"' for name, value in node.attributes.items())
        pending.append(f"<{escape(node.tag)}{attributes}>")
    return "".join(pieces)[:limit]
