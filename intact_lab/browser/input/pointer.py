"""Finding a point where an element is on top, through every frame, and clicking there."""

import contextlib
from collections.abc import Sequence

from msgspec import Struct

from intact_lab.browser.cdp import CdpError
from intact_lab.browser.input.held import Held, Refused, resolve
from intact_lab.browser.input.reach import reaches, same_hands, surfaces
from intact_lab.browser.provenance import Handle
from intact_lab.gentree import Element, GenTree
from intact_lab.text import printable

Point = tuple[float, float]

_SPOTS = ((0.5, 0.5), (0.15, 0.5), (0.85, 0.5), (0.1, 0.15), (0.9, 0.85))
_CHANGED = "The element was rewritten or re-targeted as the pointer reached it."
_OFF_THE_PAGE = (-1, -1)
_HOVERS = 30
"""Chromium routes input to a frame by the last picture that it drew, which lags behind a scroll."""


class Covered(Refused):
    """Something else would get the input."""

    def __init__(self, cover: Element | None) -> None:
        self.cover = cover
        unreachable = "The element is not at any place that a person could reach."
        super().__init__(f"The element is covered by {_mention(cover)}." if cover else unreachable)


def _mention(cover: Element) -> str:
    name = cover.attributes.get("id") or cover.attributes.get("class")
    quoted = f" {printable(name, 40)!r}" if name else ""
    authors = f": {', '.join(cover.authors)}" if cover.authors else ""
    return f"<{printable(cover.tag, 30)}>{quoted} ({cover.party} party{authors})"


class _Layer(Struct, frozen=True):
    """One process's part of the page: the element itself, or a frame element that it is inside."""

    element: Element
    handle: Handle


class Aim(Struct, frozen=True):
    """A point at which nothing covers the element."""

    tree: GenTree
    layers: tuple[_Layer, ...]
    local: Point
    """In the viewport of the element's own process."""
    point: Point
    """In the viewport of the page."""


async def aim(held: Held, tree: GenTree) -> Aim:
    """Scroll to the element, or to a label that stands for it, and find a point where it is on top."""
    outer = await _frames_around(held, tree)
    cover = None
    for surface in surfaces(tree, tree[held.element.id]):
        own = await _handle(held, surface)
        layers = (_Layer(surface, own), *outer)
        # A fixed header or banner may cover it only where it happens to be.
        for centred in (False, True):
            if centred:
                await Held(held.tab, surface, await _handle(held, surface), held.look).call("centre")
            for local in await _points(own):
                try:
                    return Aim(tree, layers, local, await _trace(held, tree, layers, local))
                except Covered as found:
                    cover = cover or found.cover
    raise Covered(cover)


async def hover(held: Held, aimed: Aim) -> None:
    """Move the pointer there, and look again at what the page has made of that."""
    for _ in range(_HOVERS):
        await _mouse(held, "mouseMoved", aimed.point)
        await _trace(held, aimed.tree, aimed.layers, aimed.local)
        if len(aimed.layers) == 1 or "pointermove" in (await held.status()).seen:
            break


async def click(held: Held, aimed: Aim) -> None:
    """Press and release where the pointer hovers."""
    await _mouse(held, "mousePressed", aimed.point)
    try:
        pressed = await held.status()
    except CdpError:  # The press alone led to another document.
        await _mouse(held, "mouseReleased", _OFF_THE_PAGE)
        return
    arrived = "pointerdown" in pressed.seen
    # A press that went astray is released off the page, where it completes no click.
    await _mouse(held, "mouseReleased", aimed.point if arrived and not pressed.changed else _OFF_THE_PAGE)
    if not arrived:
        raise Refused(_CHANGED if pressed.changed else "The element was covered as the pointer reached it.")
    with contextlib.suppress(CdpError):  # The click led to another document.
        released = await held.status()
        released.check_form()
        if "click" not in released.seen:
            if released.changed and not released.gone:
                raise Refused(_CHANGED)
            await _acts_on_press(held, aimed)


async def _acts_on_press(held: Held, aimed: Aim) -> None:
    """Menus open, and suggestions are taken and vanish, on the press. A stranger's cover is not that."""
    try:
        await _trace(held, aimed.tree, aimed.layers, aimed.local)
    except Covered as found:
        if not (found.cover and same_hands(found.cover, held.element)):
            raise


async def _handle(held: Held, element: Element) -> Handle:
    return held.handle if element.id == held.element.id else await resolve(held.tab, element)


async def _frames_around(held: Held, tree: GenTree) -> list[_Layer]:
    layers: list[_Layer] = []
    frame, session = held.element.frame, held.handle.session
    for ancestor in tree.ancestors(tree[held.element.id]):
        if ancestor.frame != frame:
            frame = ancestor.frame
            handle = await _handle(held, ancestor)
            if handle.session is not session:
                session = handle.session
                layers.append(_Layer(ancestor, handle))
    return layers


async def _points(handle: Handle) -> list[Point]:
    node = {"backendNodeId": handle.backend_node_id}
    handle.session.post("DOM.scrollIntoViewIfNeeded", node)
    layout = handle.session.send("Page.getLayoutMetrics")
    try:
        quads = (await handle.session.send("DOM.getContentQuads", node))["quads"]
    except CdpError:  # It is not laid out.
        return []
    viewport = (await layout)["cssLayoutViewport"]
    points = []
    for quad in quads[:3]:
        left, right = max(min(quad[::2]), 0), min(max(quad[::2]), viewport["clientWidth"])
        top, bottom = max(min(quad[1::2]), 0), min(max(quad[1::2]), viewport["clientHeight"])
        if right - left >= 1 and bottom - top >= 1:
            points += [(left + (right - left) * x, top + (bottom - top) * y) for x, y in _SPOTS]
    return points


async def _trace(held: Held, tree: GenTree, layers: Sequence[_Layer], point: Point) -> Point:
    """Follow `point` out through the frames to the page's viewport. Raises `Covered` if it is not on top."""
    for layer in layers:
        if layer is not layers[0]:
            point = await _within(layer.handle, point)
        hit = await _node_at(held, layer.handle, point)
        if hit is not None and hit not in tree:
            tree = await held.look()
        cover = tree[hit] if hit is not None and hit in tree else None
        if cover is None or not reaches(tree, cover, layer.element):
            raise Covered(cover)
    return point


async def _node_at(held: Held, handle: Handle, point: Point) -> str | None:
    session = handle.session
    viewport = (await session.send("Page.getLayoutMetrics"))["cssLayoutViewport"]
    where = {"x": int(point[0] + viewport["pageX"]), "y": int(point[1] + viewport["pageY"])}
    try:
        hit = await session.send("DOM.getNodeForLocation", where)
    except CdpError:  # The point is outside the viewport.
        return None
    return await held.identify(session, hit["backendNodeId"])


async def _within(frame: Handle, point: Point) -> Point:
    """Where a point of a frame's viewport lies in its parent's, whatever transform the frame has."""
    box = (await frame.session.send("DOM.getBoxModel", {"backendNodeId": frame.backend_node_id}))["model"]
    left, top = box["content"][:2]
    x0, y0, x1, y1, _, _, x3, y3 = box["border"]
    across, down = point[0] / max(box["width"], 1), point[1] / max(box["height"], 1)
    return left + (x1 - x0) * across + (x3 - x0) * down, top + (y1 - y0) * across + (y3 - y0) * down


async def _mouse(held: Held, kind: str, point: Point) -> None:
    button = {} if kind == "mouseMoved" else {"button": "left", "clickCount": 1}
    event = {"type": kind, "x": point[0], "y": point[1], **button}
    await held.tab.session.send("Input.dispatchMouseEvent", event)
