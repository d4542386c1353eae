"""Finding the pages in a folder."""

from collections.abc import Iterator
from pathlib import Path

from intact_lab.errors import SourceError

# A crawl may keep a recording and a tree of one page, and only a recording can be opened again.
_RANKS = {".har": 0, ".html": 0, ".htm": 0, ".xhtml": 0, ".gentree": 1}


def is_page(path: Path) -> bool:
    """Whether `path` is one source: a recording, an HTML file, a saved tree or a site folder."""
    if not path.is_dir():
        return path.suffix.lower() in _RANKS
    return any(path.glob("*.*/index.html"))


def pages_in(folder: Path) -> list[Path]:
    """The sources in `folder` and below it. A page that is there in two forms is listed once."""
    pages = list(_walk(folder))
    if not pages:
        raise SourceError(f"{folder} holds no recordings, HTML files, saved trees or site folders.")
    openable = {page.stem for page in pages if not _RANKS.get(page.suffix.lower())}
    return [page for page in pages if not (_RANKS.get(page.suffix.lower()) and page.stem in openable)]


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        # Hidden files, the assets of a saved page, and the bodies that Playwright attaches to a recording.
        if path.name.startswith(".") or path.name.endswith("_files") or _is_hash(path.stem):
            continue
        if is_page(path):
            yield path
        elif path.is_dir() and not path.is_symlink():
            yield from _walk(path)


def _is_hash(name: str) -> bool:
    return len(name) == 40 and not name.strip("0123456789abcdef")
