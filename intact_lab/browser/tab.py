"""One page in Chromium, with its frames and pop-ups: opening it, waiting for it and capturing it."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Awaitable, Callable
from typing import Self

from intact_lab.browser.cdp import CdpError, Json, Session
from intact_lab.browser.chromium import Chromium
from intact_lab.browser.frames import FrameCount
from intact_lab.browser.network import Network
from intact_lab.browser.provenance import Recorder
from intact_lab.browser.sources import Source
from intact_lab.errors import STOPPED_ANSWERING, BrowserError, SourceError
from intact_lab.gentree.snapshot import Snapshot
from intact_lab.text import printable

VIEWPORT = (1280, 800)
QUIET = 0.5
"""Seconds without a request or a DOM change after which a page that has just loaded is settled."""
RESTLESS = 3.0
"""Seconds that a loaded page gets to go quiet. One that never does is taken as it is."""
STRAGGLING = 8.0
"""Seconds that a parsed page gets to finish loading its images and frames."""
UNANSWERED = 30.0
"""Seconds that a server, or a page's own script, may keep us waiting."""
MAX_DOCUMENTS = 10
"""How many documents may replace each other in one wait for a page."""

_LOG = logging.getLogger(__name__)
_POLL = 0.025
_ATTACH = {"autoAttach": True, "waitForDebuggerOnStart": True, "flatten": True}


def dismiss(session: Session, dialog: Json) -> None:
    """Decline a dialog, except the one that would keep the page from leaving."""
    session.post("Page.handleJavaScriptDialog", {"accept": dialog["type"] == "beforeunload"})


class Tab:
    """A page with storage of its own. Make one with `open`, on the browser's loop."""

    def __init__(self, chromium: Chromium, source: Source, context_id: str, target_id: str, session: Session):
        self.chromium = chromium
        self.source = source
        self.context_id = context_id
        self.target_id = target_id
        """Also the id of the top frame."""
        self.session = session
        self.url = "about:blank"
        self.recorder = Recorder(chromium)
        self.network = Network(chromium, source, target_id)
        self.on_dialog: Callable[[Session, Json], None] = dismiss
        """Must answer each dialog, now or later: the page stands still until then."""
        self.bridge_listeners: list[Callable[[Session, Json], None]] = []
        """Told of each command of a connected Playwright, before Chromium is."""
        self._instrumented = True
        self._frames = FrameCount()
        self._documents = 0
        self._parsing = self._unreachable = False
        self._sessions = [session]
        self._loading_since: float | None = None
        self._parsed_at: float | None = None
        self._cleanup = contextlib.AsyncExitStack()

    @classmethod
    async def open(
        cls,
        chromium: Chromium,
        source: Source,
        *,
        instrument: bool = True,
        prepare: Callable[[Self], Awaitable[object]] | None = None,
        quiet: float = QUIET,
    ) -> Self:
        """Load `source` and wait for it to settle. `prepare` runs before the first request."""
        if chromium.offline != source.offline:
            raise BrowserError(f"This source needs a Chromium with offline={source.offline}.")
        if chromium.busy:
            raise BrowserError("This Chromium already shows a page: close that one first.")
        root = chromium.root
        async with contextlib.AsyncExitStack() as cleanup:
            chromium.busy = True
            cleanup.callback(setattr, chromium, "busy", False)
            context = await root.send("Target.createBrowserContext")
            cleanup.push_async_callback(_dispose, root, context)
            root.post("Browser.setDownloadBehavior", {"behavior": "deny", **context})
            target = await root.send("Target.createTarget", {"url": "about:blank", **context})
            attached = await root.send("Target.attachToTarget", {"flatten": True, **target})
            session = root.connection.sessions[attached["sessionId"]]
            tab = cls(chromium, source, context["browserContextId"], target["targetId"], session)
            tab._instrumented = instrument
            cleanup.callback(tab.network.close)
            cleanup.callback(tab.recorder.close)
            cleanup.callback(root.on("Target.attachedToTarget", tab._pop_up))
            cleanup.callback(
                root.post,
                "Target.setAutoAttach",
                {"autoAttach": False, "waitForDebuggerOnStart": False, "flatten": True},
            )
            await tab._set_up()
            if prepare:
                await prepare(tab)
            await tab.goto(source.url, quiet=quiet)
            tab._cleanup = cleanup.pop_all()
        return tab

    @property
    def sessions(self) -> list[Session]:
        """The page's session, then those of its out-of-process frames."""
        self._sessions[1:] = [session for session in self._sessions[1:] if not session.closed]
        return list(self._sessions)

    async def goto(self, url: str, *, quiet: float = QUIET) -> None:
        shown = printable(url, 200)
        try:
            reply = await asyncio.wait_for(self.session.send("Page.navigate", {"url": url}), UNANSWERED)
        except TimeoutError as error:
            raise SourceError(f"Cannot reach {shown}: no answer in {UNANSWERED:g} s.") from error
        if reply.get("isDownload"):
            raise SourceError(f"{shown} is a download, not a page.")
        if reply.get("errorText"):
            raise SourceError(f"Cannot reach {shown}: {reply['errorText']}.")
        await self.settle(quiet)
        if self.network.fault:
            raise self.network.fault
        if fault := self._arrival_fault(url):
            raise SourceError(f"{shown} {fault}.")
        if self.network.status >= 400:
            _LOG.warning("%s answered HTTP %d.", shown, self.network.status)

    def _arrival_fault(self, url: str) -> str | None:
        """Why what the tab shows must not pass for the page at `url`."""
        if self._documents > MAX_DOCUMENTS:
            return "keeps reloading or moving on"
        if self._parsing:
            return (
                f"did not arrive whole in {UNANSWERED:g} s: it is too large, never ends or waits for a script"
            )
        if self._unreachable or (self.network.unrecorded and self.url != url):
            why = "is not in the offline source" if self.source.offline else "cannot be reached"
            return f"went on to {printable(self.url, 200)}, which {why}"
        return None

    async def settle(self, quiet: float = QUIET / 2) -> None:
        """Wait until the page has loaded and nothing has stirred for `quiet` seconds, for a bounded time."""
        start = loaded_at = time.monotonic()
        self._documents = 0
        while not self.session.closed and time.monotonic() - start < UNANSWERED:
            self.recorder.check_size()
            self._frames.check()
            if self._documents > MAX_DOCUMENTS:
                return
            if self._is_loading():
                await asyncio.sleep(_POLL)
                loaded_at = time.monotonic()
                continue
            # Whatever set the page going may not have shown itself yet.
            still = min(await self._dom_quiet_for(), self.network.quiet_for(), time.monotonic() - loaded_at)
            if not self._is_loading() and (still >= quiet or time.monotonic() - loaded_at > RESTLESS):
                return
            # The rest of the wait is idle time, in which the recorder can get ahead.
            if still >= quiet / 3:
                self.recorder.prepare(self.sessions)
            await asyncio.sleep(max(quiet / 3 - still, min(quiet - still, 2 * _POLL), _POLL))
        if self.session.fault:
            raise BrowserError(self.session.fault)
        await self._dom_quiet_for()

    async def capture(self, *, screenshot: bool = True) -> Snapshot:
        if self.network.fault:
            raise self.network.fault
        return await self.recorder.snapshot(self.sessions, screenshot)

    async def playwright_endpoint(self) -> str:
        """A secret loopback address for Playwright's `connect_over_cdp`, open until the tab closes."""
        from intact_lab.browser.bridge import bridge

        return await self._cleanup.enter_async_context(bridge(self.chromium, self.bridge_listeners))

    async def close(self) -> None:
        await self._cleanup.aclose()

    async def _set_up(self) -> None:
        session = self.session
        for event in ("frameStartedLoading", "frameStoppedLoading", "navigatedWithinDocument"):
            session.on(f"Page.{event}", lambda params, event=event: self._progress(event, params))  # type: ignore[misc]
        session.on("Page.frameNavigated", self._committed)
        session.on("Page.domContentEventFired", self._parsed)
        if self._instrumented:
            self.network.on_redirect = self.recorder.note_redirect
        width, height = VIEWPORT
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        # Awaited, because a renderer that gets a navigation before it has answered anything may crash.
        await session.send("Emulation.setDeviceMetricsOverride", metrics)
        session.post("Emulation.setFocusEmulationEnabled", {"enabled": True})
        if self.source.scripts:
            # An overlay's scripts stand for tags that the site chose, which its policy would list.
            session.post("Page.setBypassCSP", {"enabled": True})
        self.chromium.root.post("Target.setAutoAttach", {**_ATTACH, "filter": [{"type": "page"}]})
        await self.network.start()
        await self._adopt(session, self.target_id)

    async def _adopt(self, session: Session, frame_id: str) -> None:
        """Watch the page or one of its out-of-process frames, before any of its code runs."""
        session.on("Target.attachedToTarget", self._attached)
        self._frames.watch(session, frame_id)
        self._watch_dialogs(session)
        session.post("Target.setAutoAttach", _ATTACH)
        try:
            if self._instrumented:
                await self.recorder.attach(session)
        finally:
            session.post("Runtime.runIfWaitingForDebugger")

    def _watch_dialogs(self, session: Session) -> None:
        session.on("Page.javascriptDialogOpening", lambda dialog: self.on_dialog(session, dialog))
        session.post("Page.enable")

    def _attached(self, event: Json) -> None:
        session = self.session.connection.sessions[event["sessionId"]]
        if event["targetInfo"]["type"] == "iframe":
            self._sessions.append(session)
            self.chromium.spawn(self._adopt(session, event["targetInfo"]["targetId"]))
        else:  # A worker has no DOM, but it waits for us even if a filter leaves it out.
            session.post("Runtime.runIfWaitingForDebugger")

    def _pop_up(self, event: Json) -> None:
        session = self.session.connection.sessions[event["sessionId"]]
        self.network.pages.add(event["targetInfo"]["targetId"])
        if event["waitingForDebugger"]:
            # Its dialogs would stop the page that opened it, too.
            self._watch_dialogs(session)
            session.post("Runtime.runIfWaitingForDebugger")

    def _progress(self, event: str, params: Json) -> None:
        if params["frameId"] != self.target_id:
            return
        if event == "navigatedWithinDocument":
            self.url = params["url"]
        elif event == "frameStartedLoading":
            self._loading_since, self._parsed_at = time.monotonic(), None
        else:
            self._loading_since, self._parsing = None, False

    def _committed(self, event: Json) -> None:
        frame = event["frame"]
        if frame["id"] == self.target_id:
            self.url = frame.get("unreachableUrl") or frame["url"] + frame.get("urlFragment", "")
            self._documents += 1
            self._parsing, self._unreachable = True, "unreachableUrl" in frame

    def _parsed(self, _: Json) -> None:
        self._parsed_at, self._parsing = time.monotonic(), False

    def _is_loading(self) -> bool:
        if self._loading_since is None:
            return False
        if self._parsed_at is None:
            return time.monotonic() - self._loading_since < UNANSWERED
        return time.monotonic() - self._parsed_at < STRAGGLING

    async def _dom_quiet_for(self) -> float:
        if not self._instrumented:
            return float("inf")
        try:
            return await asyncio.wait_for(self.recorder.quiet_for(), UNANSWERED)
        except CdpError:  # The document was replaced under the question.
            return 0.0
        except TimeoutError as error:
            self._frames.check()  # Making hundreds of frames can take a script this long.
            raise BrowserError(STOPPED_ANSWERING) from error


async def _dispose(root: Session, context: Json) -> None:
    with contextlib.suppress(CdpError):
        await root.send("Target.disposeBrowserContext", context)
