"""The recorder of one tab."""

import asyncio
import contextlib
import itertools
import math
import secrets
import time
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from msgspec.structs import replace

from intact_lab.browser.cdp import CdpError, Session
from intact_lab.browser.chromium import Chromium
from intact_lab.browser.provenance.assembly import Assembly, node_id
from intact_lab.browser.provenance.authorship import Authorship, is_served
from intact_lab.browser.provenance.capture import capture
from intact_lab.browser.provenance.documents import WORLD, Document, Ledger, Renderer
from intact_lab.browser.provenance.limits import past_limit
from intact_lab.errors import BrowserError, IntactError
from intact_lab.gentree.snapshot import Snapshot

FRESH = 2.0
"""Seconds for which a snapshot that was taken ahead is used, if the page shows no sign of change."""
_ATTEMPTS = 3
_GLANCE = 0.25


class _Taken(NamedTuple):
    snapshot: Snapshot
    documents: dict[str, Document | None]


@dataclass
class _Ahead:
    """A snapshot that nobody has asked for yet, and the scene that it was begun in."""

    task: asyncio.Task[None] = field(init=False)
    scene: Hashable | None = None
    taken: _Taken | None = None
    expires: float = math.inf


class Handle(NamedTuple):
    """A live element."""

    session: Session
    backend_node_id: int
    frame_id: str
    object_id: str
    """In the isolated world of its frame. It is released at the next snapshot."""


class Recorder:
    """Instruments every frame of a tab, and takes its snapshots. Use it on the browser's loop."""

    def __init__(self, chromium: Chromium) -> None:
        self._chromium = chromium
        self._secret = secrets.token_hex(20)
        self._authorship = Authorship()
        self._serials = itertools.count(1)
        self._oversized = asyncio.Event()
        self._renderers: list[Renderer] = []
        self._wants_pictures: bool | None = None
        """`None` until the first snapshot."""
        self._ahead: _Ahead | None = None
        self._last: _Taken | None = None

    async def attach(self, session: Session) -> None:
        """Instrument the page, or one of its out-of-process frames, before any of its code runs."""
        renderer = Renderer(self._chromium, session, self._authorship, self._serials, self._oversized)
        self._renderers = [*self._live(), renderer]
        started = renderer.start(self._secret)
        if session.parent is self._chromium.root:
            await started

    def note_redirect(self, from_url: str, to_url: str) -> None:
        self._authorship.note_redirect(from_url, to_url)

    async def snapshot(self, sessions: Sequence[Session], screenshot: bool) -> Snapshot:
        """`sessions` has the page's own first."""
        if not self._renderers:
            raise BrowserError("This page was opened without instrumentation, so it cannot be captured.")
        self._wants_pictures = self._wants_pictures or screenshot
        taken = await self._taken_ahead(sessions)
        if not taken or (screenshot and not taken.snapshot.screenshot):
            taken = await self._take_patiently(sessions, screenshot)
        for session in sessions:
            session.post("Runtime.releaseObjectGroup", {"objectGroup": WORLD})
        self._last = taken
        return taken.snapshot if screenshot else replace(taken.snapshot, screenshot=None)

    def prepare(self, sessions: Sequence[Session]) -> None:
        """Start a snapshot in the time that is spent making sure that the page has gone quiet."""
        if self._renderers and (not self._ahead or self._ahead.task.done()):
            self._ahead = self._ahead or _Ahead()
            self._ahead.task = self._chromium.spawn(self._take_ahead(self._ahead, sessions))

    async def resolve(self, id: str) -> Handle:
        """The element of the last snapshot that has this id."""
        snapshot, documents = self._last or (None, {})
        frame = next((node.frame for node in snapshot.nodes if node.id == id), "") if snapshot else ""
        document = documents.get(frame)
        with contextlib.suppress(CdpError):
            if document and any(each.documents.get(frame) is document for each in self._live()):
                ledger = document.ledger
                element = await ledger.ask("element", document.key, int(id.rpartition("-")[2]))
                if "objectId" in element:
                    found = await ledger.session.send("DOM.describeNode", {"objectId": element["objectId"]})
                    backend = found["node"]["backendNodeId"]
                    return Handle(
                        ledger.session, backend, frame, await ledger.hold(backend, document.context)
                    )
        raise BrowserError("The element is no longer on the page.")

    async def identify(self, session: Session, backend_node_id: int) -> str | None:
        """The id of the element that is this node, or that holds it."""
        for ledger in self._ledgers():
            with contextlib.suppress(CdpError):
                if ledger.session is session:
                    number = await ledger.ask("identify", objects=(await ledger.hold(backend_node_id),))
                    if number.get("value"):
                        return node_id(ledger.serial, number["value"])
        return None

    def check_size(self) -> None:
        """Refuse a page that has outgrown the limit, without waiting for the rest of it."""
        if self._oversized.is_set():
            self._oversized.clear()
            raise past_limit("elements")

    async def quiet_for(self) -> float:
        """Seconds since the last change to the DOM of any frame."""
        # A page cannot answer until its script has ended, which may be long after it has passed the limit.
        answers = asyncio.ensure_future(self._ask_all("quietFor"))
        oversized = asyncio.ensure_future(self._oversized.wait())
        try:
            await asyncio.wait((answers, oversized), return_when=asyncio.FIRST_COMPLETED)
            self.check_size()
            times = await answers
        finally:
            answers.cancel()
            oversized.cancel()
        return min((float(each) for each in times.values() if each is not None), default=float("inf"))

    async def revision(self, sessions: Sequence[Session]) -> Hashable:
        """Equal between two calls only if no element, value, listener or document changed in between."""
        # A frame that did not answer may have changed.
        return await self._state("revision", sessions) or object()

    def close(self) -> None:
        for renderer in self._renderers:
            for stop in renderer.stop:
                stop()
        if self._ahead:
            self._ahead.task.cancel()
        self._renderers, self._ahead, self._last = [], None, None

    def _live(self) -> list[Renderer]:
        return [renderer for renderer in self._renderers if not renderer.session.closed]

    def _ledgers(self) -> list[Ledger]:
        return [ledger for renderer in self._live() for ledger in renderer.ledgers]

    async def _ask_all(self, method: str) -> dict[Ledger, Any]:
        """The page itself may take as long as it likes; a frame in another process cannot hold it up."""

        async def ask(ledger: Ledger) -> Any:
            with contextlib.suppress(CdpError, TimeoutError):
                async with asyncio.timeout(None if ledger.session is self._renderers[0].session else _GLANCE):
                    return (await ledger.ask(method)).get("value")
            return None

        ledgers = self._ledgers()
        return dict(zip(ledgers, await asyncio.gather(*map(ask, ledgers)), strict=True))

    async def _state(self, method: str, sessions: Sequence[Session]) -> Hashable | None:
        answers = await self._ask_all(method)
        documents = tuple(each for renderer in self._live() for each in renderer.documents.values())
        return None if None in answers.values() else (tuple(sessions), documents, *answers.items())

    async def _take_ahead(self, ahead: _Ahead, sessions: Sequence[Session]) -> None:
        scene = await self._state("scene", sessions)
        if scene == ahead.scene and time.monotonic() + FRESH / 2 < ahead.expires:
            return
        ahead.scene, ahead.taken, ahead.expires = scene, None, math.inf
        # Whoever asks for a snapshot will meet the fault again, if it is still there.
        with contextlib.suppress(IntactError):
            if ahead.scene:
                ahead.taken = await self._take(sessions, self._wants_pictures is not False)
                ahead.expires = time.monotonic() + FRESH

    async def _taken_ahead(self, sessions: Sequence[Session]) -> _Taken | None:
        ahead, self._ahead = self._ahead, None
        if not ahead:
            return None
        try:
            scene = await self._state("scene", sessions)
            if scene != ahead.scene or time.monotonic() > ahead.expires:
                return None
            await ahead.task
            return ahead.taken if scene == ahead.scene else None
        finally:
            ahead.task.cancel()

    async def _take_patiently(self, sessions: Sequence[Session], screenshot: bool) -> _Taken:
        for _ in range(_ATTEMPTS - 1):
            # The page may go on to another document under the question.
            with contextlib.suppress(CdpError):
                return await self._take(sessions, screenshot)
        return await self._take(sessions, screenshot)

    async def _take(self, sessions: Sequence[Session], screenshot: bool) -> _Taken:
        renderers = [renderer for renderer in self._renderers if renderer.session in sessions]
        frames, image = await capture(renderers, screenshot)
        codes = (code for renderer in renderers for code in renderer.stacks.codes.values())
        loaded = [code for code in codes if is_served(code.url) and code.url != code.markup.url]
        snapshot = Assembly(frames, self._authorship).snapshot(loaded, image)
        return _Taken(snapshot, {frame.frame_id: frame.document for frame in frames})
