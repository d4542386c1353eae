"""Where a page comes from: a URL, an HTML file, a HAR recording or a site folder."""

import html
import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit
from urllib.request import url2pathname

import ada_url
from msgspec import Struct, structs

from intact_lab import stored
from intact_lab.browser.folders import SavedPage, SiteFolder, media_type
from intact_lab.browser.http import Request, Response, file_response
from intact_lab.browser.recording import Recording
from intact_lab.errors import SourceError
from intact_lab.files import StrPath, expanded
from intact_lab.text import printable

PAGE_ENDINGS = (".html", ".htm", ".xhtml")
_KINDS = "a URL, an .html file, a .har recording, a site folder or a saved .gentree"


class Source(Struct, frozen=True):
    """A page to open, and what answers its requests."""

    url: str
    replay: Callable[[Request], Response | None] | None = None
    """`None` for a live page, which the network answers."""
    files: dict[str, bytes] = {}
    scripts: tuple[str, ...] = ()

    @property
    def offline(self) -> bool:
        return self.replay is not None

    def with_overlay(self, files: Mapping[str, bytes | str], scripts: Iterable[str] = ()) -> Self:
        """The same page with more `files`, by URL, and a tag for each of `scripts` in its top document."""
        bodies = {
            ada_url.normalize_url(url): body.encode() if isinstance(body, str) else body
            for url, body in files.items()
        }
        return structs.replace(self, files=self.files | bodies, scripts=(*self.scripts, *scripts))

    def respond(self, request: Request) -> Response | None:
        """The answer from the overlay or the replay, if either has one."""
        address = request.url.partition("?")[0]
        body = self.files.get(request.url, self.files.get(address))
        if body is not None:
            return file_response(request, media_type(urlsplit(address).path, request.resource_type), body)
        return self.replay(request) if self.replay else None

    def with_script_tags(self, page: Response) -> Response:
        """The parser puts whatever follows the end of a document at the end of its body."""
        tags = "".join(f'<script src="{html.escape(url)}"></script>' for url in self.scripts)
        return structs.replace(page, body=page.body + tags.encode()) if page.is_html else page


def is_saved_tree(source: object) -> bool:
    """Whether `source` names a saved tree, by its ending or its content. It needs no browser."""
    if not isinstance(source, str | os.PathLike) or _is_url(os.fspath(source)):
        return False
    return Path(source).suffix.lower() == ".gentree" or stored.holds(source, kind="gentree")


def open_source(source: Source | StrPath) -> Source:
    """Check that a source can be read, without starting a browser or touching the network."""
    if isinstance(source, Source):
        return source
    text = os.fspath(source)
    if _is_url(text):
        if not ada_url.check_url(text):
            raise SourceError(f"{printable(text, 100)} is not a valid URL.")
        return Source(ada_url.normalize_url(text))
    if not text.strip():
        raise SourceError(f"The source is empty: give {_KINDS}.")
    if text.lower().startswith("file:"):
        text = url2pathname(urlsplit(text).path)
    try:
        files = _local(expanded(text), text)
    except OSError as error:
        raise SourceError(f"Cannot read {printable(text, 200)}: {error.strerror}.") from error
    return Source(files.url, files.respond)


def files_of(path: Path) -> list[Path]:
    """The files that another machine needs in order to open a local source."""
    return [path] if is_saved_tree(path) else _local(path, str(path)).paths()


def _is_url(text: str) -> bool:
    return text.strip().lower().startswith(("http://", "https://"))


def _local(path: Path, text: str) -> SiteFolder | Recording | SavedPage:
    suffix = path.suffix.lower()
    if path.is_dir():
        return SiteFolder(path)
    if is_saved_tree(path):
        raise SourceError(
            f"{text} is a saved tree: it can be inspected and planned on, but nothing runs in it."
        )
    if suffix == ".har":
        return Recording(path)
    if suffix in PAGE_ENDINGS:
        return SavedPage(path)
    if suffix == ".zip" and path.exists():
        raise SourceError(
            f"{printable(text, 200)} is an archive: unpack it, and open the recording or folder inside."
        )
    if path.exists() or re.match(r"\w{2,}:(?!\d)", text):
        raise SourceError(f"Cannot open {printable(text, 200)}: a source is {_KINDS}.")
    raise SourceError(
        f"There is no file or folder {printable(text, 200)}. For a live page, start with https:// or http://."
    )
