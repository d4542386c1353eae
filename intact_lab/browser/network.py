"""Every request of the browser stops here before it leaves: to be guarded, replayed or let through."""

import base64
import time
from collections.abc import Awaitable, Callable

from intact_lab.browser.cdp import CdpError, Json
from intact_lab.browser.chromium import Chromium
from intact_lab.browser.http import TRANSPORT_HEADERS, Request, Response
from intact_lab.browser.provenance.limits import check_tags
from intact_lab.browser.sources import Source
from intact_lab.errors import IntactError

PATIENCE = 3.0
"""Seconds after which an unanswered request counts as a long poll, which no page waits for."""

_NOT_RECORDED = Response(404, (("content-type", "text/plain"),), b"This page is not in the offline source.")
# What can change the DOM when it arrives.
_AWAITED = frozenset({"Document", "Script", "Stylesheet", "XHR", "Fetch"})


class Network:
    """Intercepts on the browser's own session, which also sees frames, workers and pop-ups."""

    def __init__(self, chromium: Chromium, source: Source, top_frame: str) -> None:
        self.guard: Callable[[Request], bool | Awaitable[bool]] | None = None
        """Returns whether a request may leave. It is asked again at each redirect."""
        self.listeners: list[Callable[[Request], None]] = []
        """Told of each request that the guard let through."""
        self.on_redirect: Callable[[str, str], None] | None = None
        self.exchanges: list[tuple[Request, Response]] | None = None
        """Set it to a list to record every answered request."""
        self.status = 0
        """The HTTP status of the top document."""
        self.unrecorded = False
        """The top document stands in for one that the offline source lacks."""
        self.fault: IntactError | None = None
        """Why the source could not give something that the page needs."""
        self.pages = {top_frame}
        """The top frames of the page and of its pop-ups."""
        self._chromium = chromium
        self._root = chromium.root
        self._source = source
        self._top_frame = top_frame
        self._awaited: dict[str, float] = {}
        self._redirecting: dict[str, str] = {}
        self._last_activity = time.monotonic()
        self._unsubscribe = self._root.on("Fetch.requestPaused", self._paused)

    async def start(self) -> None:
        await self._root.send("Fetch.enable", {"patterns": [{"urlPattern": "*"}]})

    def close(self) -> None:
        self._unsubscribe()

    def quiet_for(self) -> float:
        """Seconds since anything that could change the page was on its way."""
        now = time.monotonic()
        self._awaited = {id: start for id, start in self._awaited.items() if now - start < PATIENCE}
        return 0.0 if self._awaited else now - self._last_activity

    def _paused(self, event: Json) -> None:
        id, request = event["requestId"], _request_of(event, self.pages)
        if request.resource_type in _AWAITED:
            self._last_activity = time.monotonic()
        if "responseStatusCode" in event or "responseErrorReason" in event:
            self._awaited.pop(id, None)
            self._chromium.spawn(self._arrived(id, request, event))
            return
        if (
            earlier := self._redirecting.pop(event.get("redirectedRequestId", ""), None)
        ) and self.on_redirect:
            self.on_redirect(earlier, request.url)
        self._chromium.spawn(self._leaving(id, request))

    async def _leaving(self, id: str, request: Request) -> None:
        allowed = False
        try:
            verdict = self.guard is None or self.guard(request)
            allowed = verdict if isinstance(verdict, bool) else await verdict
        finally:
            if not allowed:
                # "Aborted" leaves the current document in place, where other reasons show an error page.
                self._root.post("Fetch.failRequest", {"requestId": id, "errorReason": "Aborted"})
        if allowed:
            self._answer(id, request)
            for listener in self.listeners:
                listener(request)

    def _answer(self, id: str, request: Request) -> None:
        try:
            response = self._source.respond(request)
            if response and response.is_html and request.resource_type == "Document":
                check_tags(response.body)
        except IntactError as error:
            response = None
            if request.resource_type in _AWAITED:
                self.fault = error
        if response:
            self._fulfil(id, request, response)
        elif not self._source.offline:
            if request.resource_type in _AWAITED:
                self._awaited[id] = time.monotonic()
            self._root.post("Fetch.continueRequest", {"requestId": id, "interceptResponse": True})
        elif self._is_top(request):
            self._fulfil(id, request, _NOT_RECORDED)
        else:
            self._root.post("Fetch.failRequest", {"requestId": id, "errorReason": "InternetDisconnected"})

    async def _arrived(self, id: str, request: Request, event: Json) -> None:
        headers = [(header["name"].lower(), header["value"]) for header in event.get("responseHeaders", ())]
        kept = tuple(header for header in headers if header[0] not in TRANSPORT_HEADERS)
        response = Response(event.get("responseStatusCode", 0), kept)
        rewritten = self._is_top(request) and bool(self._source.scripts)
        recorded = self.exchanges is not None and request.resource_type not in ("EventSource", "Media")
        if (rewritten or recorded) and response.status and not response.redirects:
            try:
                reply = await self._root.send("Fetch.getResponseBody", {"requestId": id})
                body = base64.b64decode(reply["body"]) if reply["base64Encoded"] else reply["body"].encode()
                response = Response(response.status, kept, body)
            except CdpError:  # The answer has no body, or broke off.
                rewritten = False
            if rewritten:
                self._fulfil(id, request, response)
                return
        self._note(id, request, response)
        self._root.post("Fetch.continueRequest", {"requestId": id})

    def _fulfil(self, id: str, request: Request, response: Response) -> None:
        if self._is_top(request):
            response = self._source.with_script_tags(response)
        self._note(id, request, response)
        self._root.post(
            "Fetch.fulfillRequest",
            {
                "requestId": id,
                "responseCode": response.status,
                # Chromium refuses a status that it has no phrase for.
                "responsePhrase": "Replayed",
                "responseHeaders": [{"name": name, "value": value} for name, value in response.headers],
                "body": response.body,
            },
        )

    def _note(self, id: str, request: Request, response: Response) -> None:
        if response.redirects:
            self._redirecting[id] = request.url
        if self._is_top(request):
            self.status, self.unrecorded = response.status, response.body == _NOT_RECORDED.body
        if self.exchanges is not None and response.status:
            self.exchanges.append((request, response))

    def _is_top(self, request: Request) -> bool:
        return request.top_level and request.frame_id == self._top_frame


def _request_of(event: Json, pages: set[str]) -> Request:
    sent = event["request"]
    return Request(
        url=sent["url"],
        method=sent["method"],
        headers={name.lower(): value for name, value in sent["headers"].items()},
        body=b"".join(base64.b64decode(part.get("bytes", "")) for part in sent.get("postDataEntries", ())),
        resource_type=event["resourceType"],
        frame_id=event.get("frameId", ""),
        top_level=event["resourceType"] == "Document" and event.get("frameId") in pages,
        redirected="redirectedRequestId" in event,
    )
