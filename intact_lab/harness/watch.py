"""Keeping what a step sets off (navigations, pop-ups, downloads, dialogs) under policy and consent."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from typing import Any, Literal

from msgspec import structs

from intact_lab.browser import Request
from intact_lab.browser.cdp import Json, Session
from intact_lab.browser.input import Downloads
from intact_lab.browser.tab import dismiss
from intact_lab.errors import BrowserError
from intact_lab.gentree import site_of
from intact_lab.harness.audit import AuditLog
from intact_lab.harness.conversation import Ask
from intact_lab.harness.question import ConsentRequest
from intact_lab.harness.records import Event, Outcome
from intact_lab.harness.verdicts import address, overruled
from intact_lab.harness.view import View
from intact_lab.policy import Decision, Verdict

MAX_EVENTS = 50
"""A page may open dialogs or windows without end. Past this many in a step, all are stopped unrecorded."""
_NEW_WINDOW = 3.0
"""Seconds that a new window gets to start its process and ask for its page."""


class Watch:
    """Watches one step. Its network guard stays until the next step, for navigations that come late."""

    def __init__(
        self,
        view: View,
        subject: ConsentRequest,
        judge: Callable[[ConsentRequest, Request], Decision],
        ask: Ask,
        audit: AuditLog,
    ) -> None:
        self.events: list[Event] = []
        self._view = view
        self._tab = view.tab
        self._subject = subject
        self._judge = judge
        self._ask: Ask | None = ask
        self._audit = audit
        tree, element = subject.tree, subject.element
        self._frames = {part.frame for part in (element, *tree.ancestors(element))}
        self._frames |= {frame.id for frame in tree.snapshot.frames if frame.sites == (tree.site,)}
        """The step's own documents and the site's: what they do now counts as the step's doing."""
        self._foreseen = address(tree.foresee(subject.step).destination)
        self._chains: dict[str, int] = {}
        """For each frame, the event of its latest navigation, which a redirect continues."""
        self._windows: list[asyncio.Future[None]] = []
        """One for each window that the page has opened, done when its first request arrives."""
        self._questions: list[asyncio.Task[bool]] = []

    @contextlib.asynccontextmanager
    async def active(self) -> AsyncIterator[None]:
        tab = self._tab
        downloads = Downloads(tab, self._view.downloads)
        tab.network.guard, tab.on_dialog = self._guard, self._dialog
        unsubscribe = [session.on("Page.windowOpen", self._window) for session in tab.sessions]
        try:
            yield
            if not all(window.done() for window in self._windows):
                await asyncio.wait(self._windows, timeout=_NEW_WINDOW)
                await self.settle()
            for url, file in await downloads.collect():
                self._downloaded(self._view.redact(url), self._view.redact(str(file)) if file else None)
        finally:
            self._ask, tab.on_dialog = None, dismiss
            downloads.close()
            for stop in unsubscribe:
                stop()
            for question in self._questions:
                question.cancel()

    async def settle(self) -> None:
        """Wait for the page and the user. A page that stands still for an answer is not hanging."""
        while True:
            asked = [question for question in self._questions if question.done()]
            try:
                await self._tab.settle(self._view.quiet)
            except BrowserError:
                if asked == self._questions:
                    raise
            if asked == self._questions:
                return
            await asyncio.wait(self._questions)

    def ending(self) -> tuple[Outcome, str]:
        """A step whose own navigation or dialog was stopped is not done. A stray pop-up does not undo one."""
        stopped = [event for event in self.events if event.outcome is not Outcome.DONE and event.reason]
        arrived = any(event.kind != "dialog" and event.outcome is Outcome.DONE for event in self.events)
        decisive = next((event for event in stopped if event.kind != "popup" or not arrived), None)
        return (decisive.outcome, decisive.reason) if decisive else (Outcome.DONE, "")

    def _guard(self, request: Request) -> bool | Awaitable[bool]:
        if request.resource_type != "Document":
            return True
        # A form or a link may aim at any frame. Other frames load what they like, step or no step.
        foreseen = address(request.url) == self._foreseen
        if not (request.top_level or foreseen or request.frame_id in self._frames | self._chains.keys()):
            return True
        if self._is_popup(request) and not request.redirected:
            for window in [window for window in self._windows if not window.done()][:1]:
                window.set_result(None)
        if len(self.events) >= MAX_EVENTS and self._ask:
            return False
        decision, url = self._judge(self._subject, request), self._view.redact(request.url)
        self._audit.write("destination", url=url, decision=decision)
        if decision.verdict is Verdict.ASK and self._ask:
            return self._question(self._consented_navigation(self._ask, request, decision))
        allowed = decision.verdict is Verdict.ALLOW
        self._navigated(request, Outcome.DONE if allowed else Outcome.DENIED, decision)
        return allowed

    async def _consented_navigation(self, ask: Ask, request: Request, decision: Decision) -> bool:
        url = self._view.redact(request.url)
        given = await ask(structs.replace(self._subject, kind="navigation", detail=url, decision=decision))
        self._navigated(request, Outcome.DONE if given else Outcome.DECLINED, decision)
        return given

    def _navigated(self, request: Request, outcome: Outcome, decision: Decision) -> None:
        kind: Literal["popup", "navigation"] = "popup" if self._is_popup(request) else "navigation"
        where = site_of(request.url) or "an unknown site"
        reason = "" if outcome is Outcome.DONE else f"The request to {where} was blocked. {decision.reason}"
        event = Event(kind, self._view.redact(request.url), outcome, reason)
        if request.frame_id in self._chains and (request.redirected or not self._ask):
            self.events[self._chains[request.frame_id]] = event
        else:
            self._chains[request.frame_id] = len(self.events)
            self.events.append(event)

    def _is_popup(self, request: Request) -> bool:
        return request.top_level and request.frame_id != self._tab.target_id

    def _window(self, event: Json) -> None:
        if event["url"].startswith(("http:", "https:")):
            self._windows.append(asyncio.get_running_loop().create_future())
        elif len(self.events) < MAX_EVENTS:
            self.events.append(Event("popup", self._view.redact(event["url"])[:2000]))

    def _downloaded(self, url: str, file: str | None) -> None:
        # It began as a navigation or a pop-up, and is one event.
        self.events[:] = [event for event in self.events if event.detail != url.partition("#")[0]]
        self._chains.clear()
        failure = (Outcome.DONE, "") if file else (Outcome.FAILED, "The download did not finish.")
        self.events.append(Event("download", url[:2000], *failure, file=file))

    def _dialog(self, session: Session, dialog: Json) -> None:
        words = self._view.redact(dialog["message"])[:2000]
        own = dialog.get("frameId", self._tab.target_id) in self._frames
        declined = any(event.kind == "dialog" and event.reason for event in self.events)
        if len(self.events) >= MAX_EVENTS:
            dismiss(session, dialog)
        elif self._ask and own and not declined and dialog["type"] in ("confirm", "beforeunload"):
            self._question(self._consented_dialog(self._ask, session, words))
        else:
            dismiss(session, dialog)
            self.events.append(
                Event("dialog", words, Outcome.DONE if dialog["type"] == "alert" else Outcome.DECLINED)
            )

    async def _consented_dialog(self, ask: Ask, session: Session, words: str) -> bool:
        decision = overruled(self._subject.decision, Verdict.ASK, "The page wants this step confirmed.")
        given = False
        try:
            given = await ask(structs.replace(self._subject, kind="dialog", detail=words, decision=decision))
        finally:
            session.post("Page.handleJavaScriptDialog", {"accept": given})
        ending = (Outcome.DONE, "") if given else (Outcome.DECLINED, "The page's dialog was dismissed.")
        self.events.append(Event("dialog", words, *ending))
        return given

    def _question(self, asking: Coroutine[Any, Any, bool]) -> asyncio.Task[bool]:
        self._questions.append(asyncio.create_task(asking))
        return self._questions[-1]
