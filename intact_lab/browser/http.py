"""Requests and responses, as sources, the guard and recordings see them."""

import contextlib

from msgspec import Struct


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
        return self.status in (301, 302, 303, 307, 308)

    @property
    def is_html(self) -> bool:
        return self.header("content-type").lower().startswith(("text/html", "application/xhtml"))


TRANSPORT_HEADERS = frozenset({"content-encoding", "content-length", "transfer-encoding"})
"""They describe bytes on the wire, which a body that we hold no longer is."""


def file_response(request: Request, media_type: str, body: bytes) -> Response:
    """A file as a static host would serve it, to any origin."""
    # A saved page is often UTF-8 whatever its markup says. Chromium works out any other encoding itself.
    with contextlib.suppress(UnicodeDecodeError):
        body.decode()
        media_type += "; charset=utf-8"
    headers = {
        "content-type": media_type,
        "access-control-allow-origin": request.headers.get("origin", "*"),
        "access-control-allow-credentials": "true",
        "access-control-allow-headers": request.headers.get("access-control-request-headers", "*"),
    }
    return Response(200, tuple(headers.items()), body)
