"""The recorder of one tab."""

import asyncio
import contextlib
import itertools
import secrets
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

from intact_lab.browser.cdp import CdpError, Json, Session
from intact_lab.browser.chromium import Chromium
from intact_lab.browser.provenance.assembly import Assembly, node_id
from intact_lab.browser.provenance.authorship import Authorship, is_served
from intact_lab.browser.provenance.camera import Camera
from intact_lab.browser.provenance.capture import LIMITS, Captured, find_owner, past_limit, read, read_ahead
from intact_lab.browser.provenance.documents import WORLD, Document, Ledger, Renderer
from intact_lab.errors import BrowserError
from intact_lab.gentree.snapshot import Snapshot

PATIENCE = 5.0
"""Seconds that a frame in another process gets to answer before it is listed as missed."""
_ATTEMPTS = 3
_GLANCE = 0.25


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
        self._renderers: list[Renderer] = []
        self._camera = Camera()
        self._wants_pictures: bool | None = None
        """`None` until the first snapshot."""
        self._last: tuple[Snapshot, dict[str, Document | None]] | None = None

    async def attach(self, session: Session) -> None:
        """Instrument the page, or one of its out-of-process frames, before any of its code runs."""
        renderer = Renderer(self._chromium, session, self._authorship, self._serials)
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
        for _ in range(_ATTEMPTS - 1):
            # The page may go on to another document under the question.
            with contextlib.suppress(CdpError):
                return await self._snapshot(sessions, screenshot)
        return await self._snapshot(sessions, screenshot)

    def prepare(self) -> None:
        """Start on what the next snapshot will need. For when the page seems to have gone quiet."""
        self._chromium.spawn(self._prepare())

    async def resolve(self, id: str) -> Handle:
        """The element of the last snapshot that has this id."""
        snapshot, documents = self._last or (None, {})
        frame = next((node.frame for node in snapshot.nodes if node.id == id), "") if snapshot else ""
        document = documents.get(frame)
        with contextlib.suppress(CdpError):
            if document and self._document(frame) is document:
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

    async def quiet_for(self) -> float:
        """Seconds since the last change to the DOM of any frame."""
        times = await self._ask_all("quietFor")
        return min((float(time) for time in times.values() if time is not None), default=float("inf"))

    async def revision(self, sessions: Sequence[Session]) -> Hashable:
        """Equal between two calls only if no element, value, listener or document changed in between."""
        revisions = await self._ask_all("revision")
        documents = tuple(each for renderer in self._live() for each in renderer.documents.values())
        # A frame that did not answer may have changed.
        return object() if None in revisions.values() else (tuple(sessions), documents, *revisions.items())

    def close(self) -> None:
        for renderer in self._renderers:
            for stop in renderer.stop:
                stop()
        self._renderers, self._last = [], None

    def _live(self) -> list[Renderer]:
        return [renderer for renderer in self._renderers if not renderer.session.closed]

    def _ledgers(self) -> list[Ledger]:
        return [ledger for renderer in self._live() for ledger in renderer.ledgers]

    def _document(self, frame_id: str) -> Document | None:
        found = (renderer.documents.get(frame_id) for renderer in reversed(self._live()))
        return next(filter(None, found), None)

    async def _ask_all(self, method: str) -> dict[Ledger, Any]:
        """The page itself may take as long as it likes; a frame in another process cannot hold it up."""

        async def ask(ledger: Ledger) -> Any:
            with contextlib.suppress(CdpError, TimeoutError):
                async with asyncio.timeout(None if ledger.session is self._renderers[0].session else _GLANCE):
                    return (await ledger.ask(method))["value"]
            return None

        ledgers = self._ledgers()
        return dict(zip(ledgers, await asyncio.gather(*map(ask, ledgers)), strict=True))

    async def _prepare(self) -> None:
        if not self._renderers:
            return
        page = self._renderers[0]
        if self._wants_pictures is not False:
            self._camera.expose(page.session, await self._scene())
        if self._wants_pictures is None:
            await asyncio.gather(*map(read_ahead, page.documents.values()), return_exceptions=True)

    async def _scene(self) -> Hashable:
        return tuple((await self._ask_all("scene")).items())

    async def _snapshot(self, sessions: Sequence[Session], screenshot: bool) -> Snapshot:
        page = sessions[0]
        for session in sessions:
            session.post("Runtime.releaseObjectGroup", {"objectGroup": WORLD})
        frames, scene = await asyncio.gather(self._list_frames(sessions), self._scene())
        if len(frames) > LIMITS["frames"]:
            raise past_limit("frames")
        top, documents = frames[0], {frame.frame_id: frame.document for frame in frames}
        if not top.document:
            raise CdpError("The page has no document that can be read.")
        work = [
            asyncio.ensure_future(each)
            for each in (
                self._camera.picture(page, scene) if screenshot else asyncio.sleep(0),
                read(top, top.document),
                *(
                    self._read_frame(frame, documents.get(frame.parent_id or ""), page)
                    for frame in frames[1:]
                ),
            )
        ]
        try:
            image, *_ = await asyncio.gather(*work)
        finally:
            for task in work:
                task.cancel()
        codes = (code for renderer in self._live() for code in renderer.stacks.codes.values())
        loaded = [code for code in codes if is_served(code.url) and code.url != code.markup.url]
        snapshot = Assembly(frames, self._authorship).snapshot(loaded, image)
        self._last = (snapshot, documents)
        return snapshot

    async def _list_frames(self, sessions: Sequence[Session]) -> list[Captured]:
        async def tree_of(session: Session) -> Json:
            try:
                reply = await asyncio.wait_for(session.send("Page.getFrameTree"), PATIENCE)
            except (CdpError, TimeoutError):
                roots = (renderer.root for renderer in self._renderers if renderer.session is session)
                return {"frame": {**root, "unreachableUrl": root["url"]}} if (root := next(roots, {})) else {}
            return dict(reply["frameTree"])

        top = sessions[0].send("Page.getFrameTree")
        trees = await asyncio.gather(*map(tree_of, sessions[1:]))
        frames = {}
        for tree in filter(None, [(await top)["frameTree"], *trees]):
            for frame in _flattened(tree):
                failed = frame.get("unreachableUrl")
                # It shows the browser's own error page, or does not answer.
                document = None if failed and "parentId" in frame else self._document(frame["id"])
                frames[frame["id"]] = Captured(
                    frame["id"], frame.get("parentId"), failed or frame["url"], document
                )
        return list(frames.values())

    async def _read_frame(self, frame: Captured, parent: Document | None, page: Session) -> None:
        with contextlib.suppress(CdpError, TimeoutError):
            if parent:
                async with asyncio.timeout(None if parent.ledger.session is page else PATIENCE):
                    await find_owner(frame, parent)
            if document := frame.document:
                async with asyncio.timeout(None if document.ledger.session is page else PATIENCE):
                    await read(frame, document)


def _flattened(tree: Json) -> Iterator[Json]:
    yield tree["frame"]
    for child in tree.get("childFrames", ()):
        yield from _flattened(child)
