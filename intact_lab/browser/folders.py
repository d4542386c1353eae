"""Serving local files as web pages: a site folder, or one saved page."""

import logging
import mimetypes
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import ada_url
from msgspec import structs

from intact_lab.browser.http import (
    MAX_BODY_BYTES,
    Request,
    Response,
    check_markup,
    declared_encoding,
    file_response,
    is_utf8,
)
from intact_lab.errors import SourceError
from intact_lab.files import read_bytes

SAVED_PAGE_HOST = "saved-page.invalid"

_LOG = logging.getLogger(__name__)
# Python's own table, not the system's, so that a site is served alike everywhere.
_TYPES = mimetypes.MimeTypes()
# What a saved page may load from beside it, and only as what it is: nothing can be fetched.
_ASSETS = {"Script": "javascript", "Stylesheet": "text/css", "Image": "image/"}
# Where a name does not say what a file is, the way in which it is asked for does.
_UNTELLING_ENDINGS = ("", ".php", ".asp", ".aspx", ".jsp")
_TYPE_ASKED_FOR = {"Script": "text/javascript", "Stylesheet": "text/css"}


def media_type(name: str, resource_type: str = "Document") -> str:
    """By the name's ending. A browser saves scripts as `.js.download`."""
    ending = Path(name.removesuffix(".download")).suffix.lower()
    if ending in _UNTELLING_ENDINGS:
        return _TYPE_ASKED_FOR.get(resource_type, "text/html")
    loose, standard = _TYPES.types_map
    return standard.get(ending) or loose.get(ending, "application/octet-stream")


class SiteFolder:
    """Serves `<host>/<path>` files at `https://<host>/<path>`, whatever the method."""

    def __init__(self, folder: Path) -> None:
        self._hosts = {
            ada_url.URL(f"https://{child.name}").hostname: child
            for child in sorted(folder.iterdir())
            if child.is_dir()
            and not child.name.startswith(".")
            and ada_url.check_url(f"https://{child.name}")
        }
        homes = [host for host, files in self._hosts.items() if _file_at(files, "/")]
        if own_home := _file_at(folder, "/"):
            # These are one host's files, whose `about/index.html` is not the home of another.
            homes = [host for host in homes if "." in host]
        if own_home and not homes:
            raise SourceError(
                f"{folder} holds no <host>/index.html: open {own_home}, or put it in a host's folder."
            )
        if not homes:
            raise SourceError(f"{folder} is not a site folder: it holds no <host>/index.html.")
        name = folder.resolve().name.lower()
        named = [host for host in homes if name in (host, host.removeprefix("www.").partition(".")[0])]
        starts = [name] if name in homes else named or self._unmentioned(homes)
        if len(starts) != 1:
            raise SourceError(
                f"{folder} has several home pages ({', '.join(homes)}): name it after the host to open."
            )
        self.url = f"https://{starts[0]}/"

    def _unmentioned(self, homes: list[str]) -> list[str]:
        """The hosts that no other home page mentions, preferring those that mention others."""
        if len(homes) == 1:
            return homes
        pages = {host: self.respond(Request(f"https://{host}/")) or Response(404) for host in homes}
        mentions = {
            host: {other for other in self._hosts if other != host and f"//{other}".encode() in page.body}
            for host, page in pages.items()
        }
        roots = [host for host in homes if not any(host in others for others in mentions.values())] or homes
        return [host for host in roots if mentions[host]] or roots

    def paths(self) -> list[Path]:
        """Every file that it may serve."""
        return [file for files in self._hosts.values() for file in files.rglob("*") if _is_in(file, files)]

    def respond(self, request: Request) -> Response | None:
        url = urlsplit(request.url)
        files = self._hosts.get(url.hostname or "")
        if files and (file := _file_at(files, url.path)):
            return _served(request, file)
        if files and request.resource_type == "Document" and (file := _file_at(files, "404.html")):
            return structs.replace(_served(request, file), status=404)
        return None


class SavedPage:
    """Serves one HTML file under a host of its own, with the scripts, styles and images beside it."""

    def __init__(self, path: Path) -> None:
        self._body = read_bytes(path, limit=MAX_BODY_BYTES)
        if not self._body.strip():
            raise SourceError(f"{path} is empty: save the page again.")
        check_markup(self._body, str(path))
        if declared_encoding(self._body) == "utf-8" and not is_utf8(self._body):
            _LOG.warning("%s declares UTF-8 but is not, so characters are lost: save it as UTF-8.", path)
        self._path = path
        self._folder = path.parent
        self.url = f"https://{SAVED_PAGE_HOST}/{quote(path.name, errors='surrogateescape')}"

    def paths(self) -> list[Path]:
        """The page, and the scripts, styles and images in the files and folders that it names."""
        markup = unquote(self._body.decode(errors="replace"))
        named = [path for path in self._folder.iterdir() if path.name in markup]
        files = [file for path in named for file in (path, *path.rglob("*")) if _is_in(file, self._folder)]
        return [
            self._path,
            *(f for f in files if any(kind in media_type(f.name) for kind in _ASSETS.values())),
        ]

    def respond(self, request: Request) -> Response | None:
        url = urlsplit(request.url)
        if url.hostname != SAVED_PAGE_HOST:
            return None
        if unquote(url.path) == unquote(urlsplit(self.url).path):
            return file_response(request, "text/html", self._body)
        wanted = _ASSETS.get(request.resource_type)
        file = _file_at(self._folder, url.path)
        return _served(request, file) if file and wanted and wanted in media_type(file.name) else None


def _file_at(folder: Path, url_path: str) -> Path | None:
    """The file that answers a path, unless it is outside the folder, by `..` or by a link."""
    relative = unquote(url_path).strip("/")
    try:
        for name in (
            f"{relative}{ending}".lstrip("/") for ending in ("", ".html", "/index.html", "/index.htm")
        ):
            if _is_in(folder / name, folder):
                return folder / name
    except (OSError, ValueError):  # The page chose a name that no file can have.
        pass
    return None


def _is_in(file: Path, folder: Path) -> bool:
    return file.is_file() and file.resolve().is_relative_to(folder.resolve())


def _served(request: Request, file: Path) -> Response:
    return file_response(
        request, media_type(file.name, request.resource_type), read_bytes(file, limit=MAX_BODY_BYTES)
    )
