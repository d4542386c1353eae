"""Asking each frame for its elements."""

import asyncio
import base64
from collections.abc import Iterator
from dataclasses import dataclass, field

import msgspec

from intact_lab.browser.cdp import CdpError, Json
from intact_lab.browser.provenance.authorship import Blame
from intact_lab.browser.provenance.documents import Document
from intact_lab.browser.provenance.reading import Reading
from intact_lab.errors import LimitError

LIMITS = {"elements": 250_000, "nesting": 1_000, "frames": 500}
_WORDS = {"elements": "elements", "nesting": "levels of nested elements", "frames": "frames"}
_LEVELS_AT_ONCE = 48
"""Chromium refuses to send JSON that is nested much deeper."""

_decode = msgspec.json.Decoder(Reading).decode


def past_limit(limit: str) -> LimitError:
    return LimitError(f"The page has more than {LIMITS[limit]:,} {_WORDS[limit]}, which is the limit.")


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


async def read(frame: Captured, document: Document) -> None:
    reading = await _read_once(frame, document)
    if reading.closed_roots is not None and await _open_declared_roots(document, reading.closed_roots):
        reading = await _read_once(frame, document)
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


async def read_ahead(document: Document) -> None:
    """Do ahead of a reading the part of it that lasts."""
    ledger = document.ledger
    # A reading that starts meanwhile must wait for the closed roots.
    async with ledger.turn:
        while (ahead := _decode((await ledger.ask("readAhead", document.key))["value"])).unread:
            await _supply_sheets(document, ahead.unread)
        if ahead.closed_roots is not None:
            await _open_declared_roots(document, ahead.closed_roots)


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
