"""The pages that a name stands for: a URL, a local source, a folder of sources or a list of sites."""

import os

from intact_lab.errors import SourceError
from intact_lab.files import StrPath, expanded
from intact_lab.studies.crawling.site_list import Site, read_sites
from intact_lab.studies.folders import is_page, located, pages_in
from intact_lab.text import printable


def sites_named(name: StrPath, limit: int | None = None) -> list[Site]:
    """In a folder, a page's category is its subfolder. `limit` stops the reading of a long list."""
    text, path = os.fspath(name), expanded(name)
    if "://" in text:
        return [Site(text)]
    if not text or not path.exists():
        raise SourceError(
            f"There is no file or folder {printable(text, 200)!r}. For a live page, start with https://."
        )
    whole = located(path)
    if is_page(whole):
        return [Site(str(whole))]
    if whole.is_dir():
        return [
            Site(str(located(page)), "/".join(page.parent.relative_to(whole).parts))
            for page in pages_in(whole)
        ]
    return read_sites(path, limit)
