"""Requests and responses, as sources, the guard and recordings see them."""

import re

from msgspec import Struct

from intact_lab.errors import SourceError

MAX_BODY_BYTES = 64 * 2**20
"""The largest body that is replayed. In base64 it still fits in one message to Chromium."""
REDIRECTS = frozenset({301, 302, 303, 307, 308})
HTML_TYPES = ("text/html", "application/xhtml")
TRANSPORT_HEADERS = frozenset({"content-encoding", "content-length", "transfer-encoding"})
"""They describe bytes on the wire, which a body that we hold no longer is."""

# What the MIME Sniffing standard calls binary data bytes, unless UTF-16's byte order mark comes first.
_BINARY = re.compile(rb"(?!\xff\xfe|\xfe\xff).*?[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f]", re.DOTALL)
_DECLARATION = re.compile(rb"""<meta[^>]*charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)


class Request(Struct, frozen=True):
    """A request that has not left the browser yet."""

    url: str
    """Without its fragment."""
    method: str = "GET"
    headers: dict[str, str] = {}
    """By lower-case name."""
    body: bytes = b""
    resource_type: str = "Document"
    """As DevTools names it: `Document`, `Script`, `XHR`…"""
    frame_id: str = ""
    top_level: bool = False
    """It loads the document of the page or of a pop-up, not of a frame."""
    redirected: bool = False


class Response(Struct, frozen=True):
    status: int
    headers: tuple[tuple[str, str], ...] = ()
    """With lower-case names."""
    body: bytes = b""

    def header(self, name: str) -> str:
        return next((value for key, value in self.headers if key == name), "")

    @property
    def redirects(self) -> bool:
        return self.status in REDIRECTS

    @property
    def is_html(self) -> bool:
        return self.header("content-type").lower().startswith(HTML_TYPES)


def is_utf8(body: bytes) -> bool:
    try:
        # ISO-2022-JP has only ASCII bytes, and is known by its escape.
        return "\x1b$" not in body.decode()
    except UnicodeDecodeError:
        return False


def declared_encoding(markup: bytes) -> str:
    """What a `<meta>` names in the first 1,024 bytes, where the HTML standard has browsers look."""
    found = _DECLARATION.search(markup[:1024])
    return found[1].decode().lower() if found else ""


def check_markup(body: bytes, subject: str) -> None:
    """Chromium would show an archive or an image that is called HTML as a page of noise."""
    if _BINARY.match(body[:512]) and not is_utf8(body):
        raise SourceError(f"{subject} is binary data, not HTML.")


def file_response(request: Request, media_type: str, body: bytes) -> Response:
    """A file as a static host would serve it, to any origin."""
    # A saved page is often UTF-8 whatever its markup says. Chromium works out any other encoding itself.
    if is_utf8(body):
        media_type += "; charset=utf-8"
    headers = {
        "content-type": media_type,
        "access-control-allow-origin": request.headers.get("origin", "*"),
        "access-control-allow-credentials": "true",
        "access-control-allow-methods": request.headers.get("access-control-request-method", "*"),
        "access-control-allow-headers": request.headers.get("access-control-request-headers", "*"),
    }
    return Response(200, tuple(headers.items()), body)
