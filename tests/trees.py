"""GenTrees from markup, with no browser. Marker attributes stand in for scripts and are stripped:

| `by="ads.example"`            | A script of that site created the element and its subtree; `?` is unknown |
| `changed="ads.example href"`  | It changed that attribute; `text`, `removed` and `moved` name those writes |
| `listens="click"`             | Whoever made the element listens on it; `click@ads.example` names another  |
| `<template shadowrootmode>`   | A shadow root of its parent                                                |
| `<iframe src="...">html`      | The frame's document is written inside it                                  |

An inline `style` counts as computed style, and its `left`, `top`, `width` and `height` as the box.
Markup must close its tags. An element's id is its `id` attribute, if that is unique.
"""

from html.parser import HTMLParser
from itertools import count

from intact_lab.gentree import GenTree, Snapshot, site_of
from intact_lab.gentree.sites import resolve
from intact_lab.gentree.snapshot import Frame, Node, Script, Write, WriteKind

VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
UNRENDERED = {"base", "datalist", "head", "link", "meta", "noscript", "script", "style", "template", "title"}
INHERITED = ("visibility", "pointer-events", "cursor")
BOX = {"left": 10.0, "top": 10.0, "width": 100.0, "height": 20.0}


def tree_of(html, url="https://shop.example/"):
    return GenTree(snapshot_of(html, url))


def snapshot_of(html, url="https://shop.example/"):
    reader = _Reader(url)
    reader.feed(
        html
        if html.lstrip().lower().startswith(("<html", "<!doctype"))
        else f"<html><body>{html}</body></html>"
    )
    reader.close()
    return Snapshot(
        url=url,
        frames=tuple(Frame(**frame) for frame in reader.frames.values()),
        nodes=tuple(Node(**{**node, "texts": tuple(node["texts"])}) for node in reader.nodes),
        scripts=tuple(Script(site, f"https://{site}/script.js", (site,)) for site in sorted(reader.sites)),
        size=(1280, 2000),
    )


class _Open:
    """An open element, and what it passes to its children."""

    def __init__(self, tag, node, frame, host=None, by=None, rendered=True, style=()):
        self.tag, self.node, self.frame, self.host = tag, node, frame, host
        self.by, self.rendered, self.style = by, rendered, dict(style)


class _Reader(HTMLParser):
    def __init__(self, url):
        super().__init__()
        self.site = site_of(url)
        self.frames = {"top": {"id": "top", "url": url, "sites": (self.site,)}}
        self.nodes, self.sites, self.child_counts = [], set(), {}
        self.open = [_Open("", None, "top")]
        # Untrusted elements count apart, so that adding one renames none of the site's own.
        self.numbers = {False: count(1), True: count(1)}

    def set_cdata_mode(self, elem, **options):
        if elem != "iframe":
            super().set_cdata_mode(elem, **options)

    def handle_starttag(self, tag, attrs):
        attributes = {name: value or "" for name, value in attrs}
        above = self.open[-1]
        if tag == "template" and "shadowrootmode" in attributes:
            by = attributes.get("by", above.by)
            self.open.append(
                _Open(tag, above.node, above.frame, above.node["id"], by, above.rendered, above.style)
            )
            return
        by = attributes.pop("by", above.by)
        writes = self.writes(attributes, by)
        declared = (item.split(":", 1) for item in attributes.get("style", "").split(";") if ":" in item)
        style = above.style | {name.strip(): value.strip() for name, value in declared}
        box = tuple(float(str(style.pop(side, size)).removesuffix("px")) for side, size in BOX.items())
        unrendered = tag in UNRENDERED or "hidden" in attributes or attributes.get("type") == "hidden"
        rendered = above.rendered and not unrendered and style.get("display") != "none"
        boxless = tag in ("option", "optgroup", "slot") or style.get("display") == "contents"
        if tag == "slot":
            style["display"] = "contents"
        node_id = attributes.get("id")
        if not node_id or node_id in self.child_counts:
            node_id = f"{'u' if by else 'e'}{next(self.numbers[bool(by)])}"
        secret = attributes.get("type") == "password"
        node = {
            "id": node_id,
            "parent": above.node and above.node["id"],
            "frame": above.frame,
            "tag": tag,
            "attributes": attributes,
            "texts": [],
            "shadow_host": above.host,
            "value": attributes.get("value", "") if tag in ("input", "textarea") and not secret else None,
            "checked": "checked" in attributes or "selected" in attributes,
            "box": box if rendered and not boxless else None,
            "style": style if rendered else {},
            "writes": writes,
        }
        self.nodes.append(node)
        self.child_counts[node_id] = 0
        if above.node:
            self.child_counts[above.node["id"]] += 1
        frame = self.frames[above.frame]
        if tag == "base" and "href" in attributes:
            frame.setdefault("base_url", resolve(frame["url"], attributes["href"]) or "")
        if tag == "iframe":
            url = resolve(frame["url"], attributes.get("src") or "about:blank")
            sites = frame["sites"] if url.startswith("about:") else (site_of(url),)
            self.frames[f"in-{node_id}"] = {
                "id": f"in-{node_id}",
                "url": url,
                "sites": sites,
                "owner": node_id,
            }
            self.open.append(_Open(tag, node, f"in-{node_id}", rendered=rendered))
        elif tag not in VOID:
            passed = {name: style[name] for name in INHERITED if name in style}
            self.open.append(_Open(tag, node, above.frame, above.host, by, rendered, passed))

    def writes(self, attributes, by):
        writes = [Write(WriteKind.CREATED, self.script(by))] if by else []
        if change := attributes.pop("changed", None):
            author, what = change.split()
            kind, detail = (WriteKind(what), "") if what in list(WriteKind) else (WriteKind.CHANGED, what)
            writes.append(Write(kind, self.script(author), detail=detail))
        for listener in attributes.pop("listens", "").split():
            event, _, author = listener.partition("@")
            maker = by or self.frames[self.open[-1].frame]["sites"][0]
            writes.append(Write(WriteKind.LISTENS, self.script(author or maker), detail=event))
        return tuple(writes)

    def script(self, author):
        if author in ("?", None):
            return None
        self.sites.add(author)
        return author

    def handle_startendtag(self, tag, attrs):
        self.handle_starttag(tag, attrs)
        self.handle_endtag(tag)

    def handle_endtag(self, tag):
        for depth in range(len(self.open) - 1, 0, -1) if tag not in VOID else ():
            if self.open[depth].tag == tag:
                del self.open[depth:]
                return

    def handle_data(self, data):
        if node := self.open[-1].node:
            node["texts"].append((self.child_counts[node["id"]], data))
