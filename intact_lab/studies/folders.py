"""Finding the pages in a folder."""

from collections.abc import Iterator
from pathlib import Path

from intact_lab.browser.har import ATTACHMENT
from intact_lab.browser.sources import PAGE_ENDINGS, is_saved_tree
from intact_lab.errors import SourceError


def is_page(path: Path) -> bool:
    """Whether `path` is one source: a recording, an HTML file, a saved tree or a site folder."""
    if not path.is_dir():
        return path.suffix.lower() in (".har", *PAGE_ENDINGS) or is_saved_tree(path)
    return any(path.glob("*.*/index.htm*")) and not _has_recordings(path)


def located(path: Path) -> Path:
    """A source's one absolute name. A linked file keeps its own, since its target may have no ending."""
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def pages_in(folder: Path) -> list[Path]:
    """The sources in `folder` and below it. A page that is there in two forms is listed once."""
    try:
        pages = list(_walk(folder))
    except OSError as error:
        raise SourceError(f"Cannot read {error.filename}: {error.strerror}.") from error
    if not pages:
        raise SourceError(f"{folder} holds no recordings, HTML files, saved trees or site folders.")
    # Only the other form can be opened again. A crawl keeps the two in neighbouring folders.
    openable = {(page.parent, page.stem) for page in pages if not is_saved_tree(page)}
    openable |= {
        (parent.with_name("trees"), stem) for parent, stem in openable if parent.name == "recordings"
    }
    return [page for page in pages if not (is_saved_tree(page) and (page.parent, page.stem) in openable)]


def _walk(folder: Path) -> Iterator[Path]:
    paths, recorded = sorted(folder.iterdir()), _has_recordings(folder)
    saved = {path.stem for path in paths if path.suffix.lower() in PAGE_ENDINGS}
    for path in paths:
        is_assets = path.name.endswith("_files") and path.name.removesuffix("_files") in saved
        is_attached = recorded and ATTACHMENT.fullmatch(path.name) and path.suffix != ".har"
        if path.name.startswith(".") or is_assets or is_attached:
            continue
        if is_page(path):
            yield path
        # An earlier crawl of this folder would double its pages.
        elif path.is_dir() and not path.is_symlink() and not any(path.glob("records/*.page")):
            yield from _walk(path)


def _has_recordings(folder: Path) -> bool:
    return any(folder.glob("*.[hH][aA][rR]"))
