"""Asking each frame for its elements."""

import asyncio
import base64
import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import msgspec

from intact_lab.browser.cdp import CdpError, Json, Session
from intact_lab.browser.provenance.authorship import Blame
from intact_lab.browser.provenance.documents import Document, Renderer
from intact_lab.browser.provenance.limits import LIMITS, past_limit
from intact_lab.browser.provenance.reading import Reading

PATIENCE = 5.0
"""Seconds that a frame in another process gets to answer before it is listed as missed."""

_PICTURE = {"format": "jpeg", "quality": 70, "optimizeForSpeed": True}
_LEVELS_AT_ONCE = 48
"""Chromium refuses to send JSON that is nested much deeper."""

_decode = msgspec.json.Decoder(Reading).decode


@dataclass
class Captured:
    """One frame. Without a reading, it vanished or did not answer."""

    frame_id: str
    parent_id: str | None
    url: str
    document: Document | None
    owner: int = 0
    """The number of its frame element in the parent's document."""
    reading: Reading | None = None
    blames: dict[int, Blame] = field(default_factory=dict)
    """For each reference in the reading."""


async def capture(renderers: Sequence[Renderer], screenshot: bool) -> tuple[list[Captured], bytes | None]:
    """Every frame, the top one first, and a picture of the viewport. The page's own renderer comes first."""
    page = renderers[0].session
    frames = await _list_frames(renderers)
    if len(frames) > LIMITS["frames"]:
        raise past_limit("frames")
    top, documents = frames[0], {frame.frame_id: frame.document for frame in frames}
    if not top.document:
        raise CdpError("The page has no document that can be read.")
    picture = asyncio.ensure_future(_photograph(page) if screenshot else asyncio.sleep(0))
    inner = (_read_inner(frame, documents.get(frame.parent_id or ""), page) for frame in frames[1:])
    work = [picture, *map(asyncio.ensure_future, (_read(top, top.document), *inner))]
    try:
        await asyncio.gather(*work)
    finally:
        for task in work:
            task.cancel()
    return frames, picture.result()


async def _photograph(page: Session) -> bytes | None:
    """`None` if the browser draws nothing, as in a minimised window."""
    with contextlib.suppress(CdpError, TimeoutError):
        async with asyncio.timeout(2 * PATIENCE):
            return base64.b64decode((await page.send("Page.captureScreenshot", _PICTURE))["data"])
    return None


async def _list_frames(renderers: Sequence[Renderer]) -> list[Captured]:
    page, frames = renderers[0].session, {}

    async def tree_of(renderer: Renderer) -> Json:
        try:
            async with _patience(renderer.session, page):
                return dict((await renderer.session.send("Page.getFrameTree"))["frameTree"])
        except (CdpError, TimeoutError):
            if renderer.session is page:
                raise
            return (
                {"frame": {**renderer.root, "unreachableUrl": renderer.root["url"]}} if renderer.root else {}
            )

    for renderer, tree in zip(renderers, await asyncio.gather(*map(tree_of, renderers)), strict=True):
        for frame in _flattened(tree) if tree else ():
            id, parent, failed = frame["id"], frame.get("parentId"), frame.get("unreachableUrl")
            # It shows the browser's own error page, or does not answer.
            document = None if failed and parent else renderer.documents.get(id)
            frames[id] = Captured(id, parent, failed or frame["url"], document)
    return list(frames.values())


def _flattened(tree: Json) -> Iterator[Json]:
    yield tree["frame"]
    for child in tree.get("childFrames", ()):
        yield from _flattened(child)


def _patience(session: Session, page: Session) -> asyncio.Timeout:
    return asyncio.timeout(None if session is page else PATIENCE)


async def _read_inner(frame: Captured, parent: Document | None, page: Session) -> None:
    with contextlib.suppress(CdpError, TimeoutError):
        if parent:
            async with _patience(parent.ledger.session, page):
                await find_owner(frame, parent)
        if frame.document:
            async with _patience(frame.document.ledger.session, page):
                await _read(frame, frame.document)


async def _read(frame: Captured, document: Document) -> None:
    reading = await _read_once(frame, document)
    parsings = reading.parsings
    # A copy of a closed root is as hidden as one that markup declares.
    may_hide = parsings != document.searched or reading.closed_roots
    if may_hide and await _open_declared_roots(document, reading.closed_roots):
        reading = await _read_once(frame, document)
    document.searched = -1 if parsings is None else parsings
    frame.reading = reading


async def _read_once(frame: Captured, document: Document) -> Reading:
    ledger = document.ledger
    while True:
        async with ledger.turn:
            text = (await ledger.ask("read", document.key, LIMITS))["value"]
            reading = _decode(text)
            references = {each for past in reading.pasts for write in past for each in write[1::2]}
            frame.blames = {each: ledger.blame(each) for each in references if isinstance(each, int)}
        if reading.excess:
            raise past_limit(reading.excess)
        if not reading.unread:
            return reading
        await _supply_sheets(document, reading.unread)


async def _supply_sheets(document: Document, urls: tuple[str, ...]) -> None:
    """A page may not read the stylesheets of other origins, but the browser still holds their text."""

    async def sheet(url: str) -> tuple[str, str | None]:
        try:
            found = await document.ledger.session.send(
                "Page.getResourceContent", {"frameId": document.frame_id, "url": url}
            )
        except CdpError as error:
            # One that never loaded generates nothing.
            return url, "" if "No resource with given URL" in str(error) else None
        text = found["content"]
        return url, base64.b64decode(text).decode(errors="replace") if found["base64Encoded"] else text

    await document.ledger.ask("supplySheets", await asyncio.gather(*map(sheet, urls)))


async def _open_declared_roots(document: Document, known: int) -> bool:
    """Hand the ledger the closed shadow roots that markup declared, which no script can reach."""
    ledger, session = document.ledger, document.ledger.session
    top = {"objectId": (await ledger.ask("document", document.key))["objectId"]}
    markup = await session.send("DOM.getOuterHTML", {**top, "includeShadowDOM": True})
    if markup["outerHTML"].count('<template shadowrootmode="closed"') <= known:
        return False
    waiting = [top]
    while waiting:
        described = await session.send(
            "DOM.describeNode", {**waiting.pop(), "depth": _LEVELS_AT_ONCE, "pierce": True}
        )
        for node in _below(described["node"]):
            if node.get("shadowRootType") == "closed":
                await ledger.ask("reach", objects=(await ledger.hold(node["backendNodeId"]),))
            if node.get("childNodeCount") and "children" not in node:
                waiting.append({"backendNodeId": node["backendNodeId"]})
    return True


def _below(node: Json) -> Iterator[Json]:
    yield node
    for child in (*node.get("shadowRoots", ()), *node.get("children", ())):
        if child.get("shadowRootType") != "user-agent":
            yield from _below(child)


async def find_owner(frame: Captured, parent: Document) -> None:
    if frame.frame_id not in parent.owners:
        ledger = parent.ledger
        owner = await ledger.session.send("DOM.getFrameOwner", {"frameId": frame.frame_id})
        number = await ledger.ask("identify", objects=(await ledger.hold(owner["backendNodeId"]),))
        parent.owners[frame.frame_id] = number["value"]
    frame.owner = parent.owners[frame.frame_id]
