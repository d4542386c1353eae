"""HAR recordings: replaying those of browsers and proxies, and writing our own."""

import base64
import binascii
import codecs
import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from urllib.parse import parse_qsl

import ada_url
import msgspec

from intact_lab.browser.http import TRANSPORT_HEADERS, Request, Response
from intact_lab.errors import SourceError
from intact_lab.files import StrPath, read_bytes, write_atomically
from intact_lab.text import printable

MAX_BYTES = 512 * 2**20

# They would send later requests, or reports, elsewhere than the recording has them.
_DROPPED_HEADERS = TRANSPORT_HEADERS | {"alt-svc", "nel", "report-to", "strict-transport-security"}
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
# Playwright names an attached body by its hash. Any other name could be a file of the user's.
_ATTACHMENT = re.compile(r"[0-9a-f]{40}\.\w+")
_PRIVATE_HEADERS = frozenset({"set-cookie"})


class _Header(msgspec.Struct):
    name: str
    value: str | None = None


class _Content(msgspec.Struct, rename={"mime_type": "mimeType", "file": "_file"}):
    mime_type: str | None = None
    text: str | None = None
    encoding: str | None = None
    file: str = ""


class _Request(msgspec.Struct):
    url: str
    method: str = "GET"


class _Response(msgspec.Struct, rename={"redirect_url": "redirectURL"}):
    status: int | None = None
    headers: list[_Header] | None = None
    content: _Content | None = None
    redirect_url: str | None = None


class _Entry(msgspec.Struct, rename={"resource_type": "_resourceType"}):
    request: _Request
    response: _Response | None = None
    resource_type: str | None = None


class _Log(msgspec.Struct):
    entries: list[_Entry]


class _Har(msgspec.Struct):
    log: _Log


class Recording:
    """Answers requests from a HAR file. Its page is its first HTML document."""

    def __init__(self, path: Path) -> None:
        # By address without scheme or query, which replay cannot always match.
        self._exchanges: defaultdict[str, list[tuple[Request, Response]]] = defaultdict(list)
        self._path = path
        pages = []
        for entry in _entries(path):
            response = entry.response and _replayable(entry.response, path)
            if response and ada_url.check_url(entry.request.url):
                url = ada_url.URL(entry.request.url).href.partition("#")[0]
                self._exchanges[_place(url)].append((Request(url, entry.request.method.upper()), response))
                is_document = (entry.resource_type or "document").lower() in ("document", "other")
                if url.startswith("http") and is_document and response.is_html and not response.redirects:
                    pages.append(url)
        if not pages:
            raise SourceError(f"{path} holds no HTML document: record it again from before the page loads.")
        self.url = pages[0]
        page = self.respond(Request(self.url))
        if not (page and page.body):
            raise SourceError(
                f"{path} lacks the content of its page, {printable(self.url, 100)}: export it with content."
            )

    def paths(self) -> list[Path]:
        """The recording, and the attachments beside it."""
        return [
            self._path,
            *(file for file in self._path.parent.iterdir() if _ATTACHMENT.fullmatch(file.name)),
        ]

    def respond(self, request: Request) -> Response | None:
        """The recorded answer. A script's cache-busting query gets the nearest one; a page's gets none."""
        query = set(parse_qsl(request.url.partition("?")[2]))

        def fits(recorded: Request, response: Response) -> bool:
            if recorded.url == request.url:
                return recorded.method == request.method or request.url == self.url
            if recorded.method != request.method or response.redirects:
                return False
            return request.resource_type != "Document" or recorded.url.endswith(request.url.partition(":")[2])

        def merit(exchange: tuple[Request, Response]) -> tuple[int, ...]:
            # An address that first redirected, or failed, and then answered is replayed as it ended.
            recorded, response = exchange
            return (
                recorded.url == request.url,
                recorded.method == request.method,
                len(query.intersection(parse_qsl(recorded.url.partition("?")[2]))),
                response.status < 300 and bool(response.body),
                not response.redirects,
            )

        fitting = [exchange for exchange in self._exchanges.get(_place(request.url), ()) if fits(*exchange)]
        return max(fitting, key=merit)[1] if fitting else None


def _place(url: str) -> str:
    return url.partition(":")[2].partition("?")[0]


def _entries(path: Path) -> list[_Entry]:
    content = read_bytes(path, limit=MAX_BYTES).removeprefix(codecs.BOM_UTF8)
    try:
        return msgspec.json.decode(content, type=_Har).log.entries
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise SourceError(f"{path} is not a whole HAR recording in UTF-8: {error}.") from error


def _replayable(recorded: _Response, path: Path) -> Response | None:
    """`None` for a request that was aborted or blocked."""
    if not recorded.status or not 200 <= recorded.status < 600:
        return None
    content = recorded.content or _Content()
    headers = [
        (header.name.lower(), line)
        for header in recorded.headers or ()
        if _HEADER_NAME.fullmatch(header.name) and header.name.lower() not in _DROPPED_HEADERS
        for line in (header.value or "").replace("\0", "").splitlines()
    ]
    media_type = dict(headers).get("content-type") or printable(content.mime_type or "")
    if _ATTACHMENT.fullmatch(content.file):
        body = read_bytes(path.with_name(content.file), limit=MAX_BYTES)
    elif (content.encoding or "").lower() == "base64":
        try:
            body = base64.b64decode(content.text or "")
        except (binascii.Error, ValueError) as error:
            raise SourceError(f"{path} has a body that is not the base64 it claims: {error}.") from error
    else:
        # The recorder has decoded it, so the charset that the server named no longer holds.
        body = (content.text or "").encode()
        media_type = media_type and media_type.partition(";")[0] + "; charset=utf-8"
    headers = [header for header in headers if header[0] != "content-type"]
    if media_type:
        headers.append(("content-type", media_type))
    if recorded.redirect_url and "location" not in dict(headers):
        headers.append(("location", printable(recorded.redirect_url)))
    # The replaying browser has no cache for "not modified" to refer to.
    return Response(200 if recorded.status == 304 else recorded.status, tuple(headers), body)


def write_har(path: StrPath, exchanges: Iterable[tuple[Request, Response]]) -> None:
    """Save exchanges for replay. Cookies, request headers and request bodies are left out."""
    now = datetime.now(UTC).isoformat()
    unknown = {"httpVersion": "", "cookies": [], "headersSize": -1, "bodySize": -1}
    entries = [
        {
            "startedDateTime": now,
            "time": 0,
            "cache": {},
            "timings": {"send": 0, "wait": 0, "receive": 0},
            "_resourceType": request.resource_type.lower(),
            "request": {
                **unknown,
                "method": request.method,
                "url": request.url,
                "headers": [],
                "queryString": [],
            },
            "response": {
                **unknown,
                "status": response.status,
                "statusText": "",
                "headers": [
                    _Header(*header) for header in response.headers if header[0] not in _PRIVATE_HEADERS
                ],
                "redirectURL": response.header("location"),
                "content": {
                    "size": len(response.body),
                    "mimeType": response.header("content-type"),
                    "encoding": "base64",
                    "text": response.body,
                },
            },
        }
        for request, response in exchanges
    ]
    creator = {"name": "Intact Lab", "version": version("intact-lab")}
    write_atomically(
        path, msgspec.json.encode({"log": {"version": "1.2", "creator": creator, "entries": entries}})
    )
