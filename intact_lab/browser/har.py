"""The HAR format: reading what browsers and proxies export, and writing our own."""

import base64
import codecs
import contextlib
import hashlib
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from urllib.parse import parse_qsl

import ada_url
import msgspec
from msgspec import Struct, field

from intact_lab.browser.http import (
    HTML_TYPES,
    MAX_BODY_BYTES,
    REDIRECTS,
    TRANSPORT_HEADERS,
    Request,
    Response,
    declared_encoding,
    is_utf8,
)
from intact_lab.browser.surrogates import decode_json
from intact_lab.errors import LimitError, SourceError
from intact_lab.files import StrPath, read_bytes, write_atomically
from intact_lab.text import printable

MAX_BYTES = 512 * 2**20
MAX_ENTRIES = 100_000
MAX_HEADERS = 5_000_000
MAX_HEADER_BYTES = 256 * 2**10
"""Of one response, as in Chromium."""

# Playwright names an attached body by its hash. Any other name could be a file of the user's.
ATTACHMENT = re.compile(r"[0-9a-f]{40}\.\w+")

# They would send later requests, or reports, elsewhere than the recording has them.
_DROPPED_HEADERS = TRANSPORT_HEADERS | {"alt-svc", "nel", "report-to", "strict-transport-security"}
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_PRIVATE_HEADERS = frozenset({"set-cookie"})
_TEXT_TYPE = re.compile(r"text/|script|json|xml", re.IGNORECASE)
_PAGE_PART_TYPE = re.compile(r"script|css|html|json", re.IGNORECASE)
_COMPARED_BYTES = 4096
_CODECS = {"gzip": "gzip", "x-gzip": "gzip", "deflate": "gzip", "br": "brotli", "zstd": "zstd"}


class _Header(Struct, gc=False):
    name: str
    value: str | int | None = None


class _Message(Struct, kw_only=True):
    headers: list[_Header] | None = None

    def header(self, name: str) -> str:
        found = (header for header in self.headers or () if header.name.lower() == name)
        return next((str(header.value or "") for header in found), "")


class _Content(Struct):
    mime_type: str | None = field(default=None, name="mimeType")
    size: float | None = None
    text: str | None = None
    encoding: str | None = None
    file: str | None = field(default=None, name="_file")


class _Posted(Struct):
    text: str | None = None
    file: str | None = field(default=None, name="_file")


class _Request(_Message, dict=True):
    url: str
    method: str = "GET"
    posted: _Posted | None = field(default=None, name="postData")
    digest: str | None = field(default=None, name="_bodySha1")
    """What our own recordings keep in place of the body."""

    @property
    def body(self) -> bytes:
        return (self.posted.text or "").encode() if self.posted else b""

    @cached_property
    def query(self) -> set[tuple[str, str]]:
        return query_of(self.url)

    @cached_property
    def body_words(self) -> set[bytes]:
        return words_of(self.body)

    @cached_property
    def body_digest(self) -> str:
        attached = self.posted and self.posted.file
        return self.digest or (attached or "").partition(".")[0] or digest_of(self.body)


class _Response(_Message):
    status: int | None = None
    content: _Content | None = None
    redirect_url: str | None = field(default=None, name="redirectURL")


class Entry(Struct):
    """One recorded exchange. Its body is decoded only when a page asks for it."""

    request: _Request
    response: _Response | None = None
    started: str | None = field(default=None, name="startedDateTime")
    resource_type: str | None = field(default=None, name="_resourceType")

    @property
    def _answer(self) -> _Response:
        return self.response or _Response()

    @property
    def _content(self) -> _Content:
        return self._answer.content or _Content()

    @property
    def _media_type(self) -> str:
        return printable(self._answer.header("content-type") or self._content.mime_type or "", 1000)

    @property
    def status(self) -> int:
        # The replaying browser has no cache for "not modified" to refer to.
        return 200 if self._answer.status == 304 else self._answer.status or 0

    @property
    def redirects(self) -> bool:
        return self.status in REDIRECTS

    @property
    def attachment(self) -> str:
        """The name of the file beside the recording that holds its body, if one does."""
        name = self._content.file or ""
        return name if ATTACHMENT.fullmatch(name) else ""

    @property
    def has_body(self) -> bool:
        return bool(self._content.text or self.attachment)

    @property
    def is_page(self) -> bool:
        """Whether it could be a top document. Only some recorders note the type, or keep the header."""
        return (
            self.request.url.startswith("http")
            and self._media_type.lower().startswith(HTML_TYPES)
            and not (self.redirects or self.status == 204)
            and (self.resource_type or "document").lower() in ("document", "other")
            and self.request.header("sec-fetch-dest") in ("", "document")
        )

    @property
    def asked_for_html(self) -> bool:
        """A proxy also records what the browser, or another tab, fetches in the background."""
        return "html" in (self.request.header("accept") or "html")

    @property
    def lost_content(self) -> bool:
        """Whether the recorder left out a body that a page is built from."""
        had_body = self.status == 200 and (self._content.size or 0) > 0
        return had_body and not self.has_body and bool(_PAGE_PART_TYPE.search(self._media_type))

    def replayed(self, recording: Path) -> Response:
        undecoded = self._undecoded_text()
        body, media_type = undecoded or self._body(recording), self._media_type
        recorded = self._answer.headers or ()
        too_long = sum(len(header.name) + len(str(header.value)) for header in recorded) > MAX_HEADER_BYTES
        if too_long or len(body) > MAX_BODY_BYTES:
            raise LimitError(
                f"In {recording}, the answer of {printable(self.request.url, 100)} is past the limit of "
                f"{MAX_BODY_BYTES >> 20} MiB, or of {MAX_HEADER_BYTES >> 10} KiB of headers."
            )
        headers = [
            (name, line)
            for header in recorded
            if _HEADER_NAME.fullmatch(name := header.name.lower())
            and name not in _DROPPED_HEADERS
            and name != "content-type"
            for line in str(header.value or "").replace("\0", "").splitlines()
        ]
        if media_type:
            # A recorder that has decoded the text leaves the charset that the server named.
            decoded = not (self._is_base64 or undecoded) and is_utf8(body)
            headers.append(
                ("content-type", f"{media_type.partition(';')[0]}; charset=utf-8" if decoded else media_type)
            )
        if self._answer.redirect_url and not self._answer.header("location"):
            headers.append(("location", printable(self._answer.redirect_url)))
        return Response(self.status, tuple(headers), body)

    @property
    def _is_base64(self) -> bool:
        return (self._content.encoding or "").lower() == "base64"

    def _undecoded_text(self) -> bytes:
        """Where no header names the encoding, Firefox and mitmproxy may write each byte as a character."""
        text = self._content.text or ""
        if text.isascii() or "charset" in self._media_type.lower():
            return b""
        try:
            body = text.encode("latin-1")
        except UnicodeEncodeError:
            return b""
        declared = declared_encoding(body) if self._media_type.lower().startswith(HTML_TYPES) else ""
        return body if (declared and not declared.startswith("utf")) or is_utf8(body) else b""

    def _body(self, recording: Path) -> bytes:
        if self.attachment:
            file = recording.with_name(self.attachment)
            if file.is_symlink() or not file.is_file():
                raise SourceError(f"{recording} needs its attachment {file.name} as a plain file beside it.")
            body = read_bytes(file, limit=MAX_BODY_BYTES)
        elif self._is_base64:
            try:
                body = base64.b64decode(self._content.text or "")
            except ValueError as error:
                raise SourceError(
                    f"{recording} has a body that is not the base64 it claims: {error}."
                ) from error
        else:
            return (self._content.text or "").encode()
        codec = _CODECS.get(self._answer.header("content-encoding").lower())
        packed = codec and _TEXT_TYPE.search(self._media_type) and not is_utf8(body)
        return _unpacked(body, codec) if codec and packed else body


class _Log(Struct):
    entries: list[Entry]


class _Har(Struct):
    log: _Log


def read_har(path: Path) -> list[Entry]:
    """The answered entries, in the order of their requests, with addresses as Chromium spells them."""
    content = read_bytes(path, limit=MAX_BYTES).removeprefix(codecs.BOM_UTF8)
    # Counted before decoding, which is what costs memory. Inside a body, the quotes would be escaped.
    if content.count(b'"request"') > MAX_ENTRIES or content.count(b'"name"') > MAX_HEADERS:
        raise LimitError(f"{path} is past the limit of {MAX_ENTRIES:,} entries or {MAX_HEADERS:,} headers.")
    try:
        entries = decode_json(content, _Har).log.entries
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise SourceError(f"{path} is not a whole HAR recording in UTF-8: {error}.") from error
    entries = [
        entry for entry in entries if 200 <= entry.status < 600 and ada_url.check_url(entry.request.url)
    ]
    for entry in entries:
        entry.request.url = ada_url.normalize_url(entry.request.url).partition("#")[0]
        entry.request.method = entry.request.method.upper()
    # The format leaves sorting to the reader. Without every time, the file's order is all there is.
    with contextlib.suppress(ValueError, TypeError):
        entries = sorted(entries, key=lambda entry: datetime.fromisoformat(entry.started or ""))
    return entries


def digest_of(body: bytes) -> str:
    """The hash by which Playwright names an attachment."""
    return hashlib.sha1(body, usedforsecurity=False).hexdigest()


def words_of(body: bytes) -> set[bytes]:
    return set(re.findall(rb"\w+", body[:_COMPARED_BYTES]))


def query_of(url: str) -> set[tuple[str, str]]:
    return set(parse_qsl(url.partition("?")[2]))


def _unpacked(body: bytes, codec: str) -> bytes:
    """Some proxies keep a body as it was on the wire. Most recorders unpack it and keep the header."""
    import pyarrow

    try:
        return bytes(
            pyarrow.input_stream(pyarrow.py_buffer(body), compression=codec).read(MAX_BODY_BYTES + 1)
        )
    except OSError:
        return body


def write_har(path: StrPath, exchanges: Iterable[tuple[Request, Response]]) -> None:
    """Save exchanges for replay. Cookies and request headers are left out, and request bodies hashed."""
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
                "_bodySha1": digest_of(request.body),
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
