"""Lists of sites as people keep them: plain text, a spreadsheet's CSV, or Tranco's `rank,domain`."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from msgspec import Struct, structs

from intact_lab.errors import SourceError
from intact_lab.files import StrPath, expanded, read_text
from intact_lab.studies.crawling.rows import SAMPLE, Row, rows_of, separator_of, source_in
from intact_lab.text import printable, quoted

MAX_BYTES = 64 * 2**20

# Where a header has several, the earliest here is taken.
_ADDRESS_TITLES = ("url", "urls", "link", "website", "domain", "domains", "host", "address", "site", "sites")
_CATEGORY_TITLES = ("category", "categories", "topic", "sector", "type", "group")
_NUMBER = re.compile(r"[\d\s.,%#+-]*")


class Site(Struct, frozen=True):
    """One page to capture."""

    source: str
    """A URL, or the absolute path of a local source."""
    category: str = ""
    problem: str = ""
    """Why its row of the list names no page."""
    listed_in: str = ""
    """With a problem, the absolute path of that list."""


def read_sites(path: StrPath, limit: int | None = None) -> list[Site]:
    """The first `limit` distinct sites of a list, in order."""
    path = expanded(path)
    try:
        return _distinct(_listed(read_text(path, limit=MAX_BYTES), path), path, limit)
    except csv.Error as error:
        raise SourceError(f"{path} is not a list of sites: {error}.") from error


def _listed(text: str, path: Path) -> Iterator[tuple[int, Site]]:
    """Each row's line and site."""
    separator = separator_of(text, path)
    sample = list(islice(rows_of(text, separator), SAMPLE))
    sources = {row.line: [source_in(cell, path.parent) for cell in row.cells] for row in sample}
    header = _header([row for row in sample[:10] if not any(sources[row.line])], separator)
    data = [row for row in sample if row.line > header.line and any(sources[row.line])]
    if not data:
        raise SourceError(f"{path} lists no sites: give one URL or domain on each line.")
    counts = Counter(at for row in data for at, source in enumerate(sources[row.line]) if source)
    titled = [at for at in _columns(header, _ADDRESS_TITLES) if counts[at]]
    address = max(titled or counts, key=counts.__getitem__)
    category = _category_column(header, data, address, path)
    # Without a header, whatever comes before the first address is a title.
    start = header.line + 1 if header.cells else data[0].line
    stray_quote = text.count('"') % 2
    for row in rows_of(text, separator):
        if row.line < start or row.cells == header.cells:
            continue
        if stray_quote and (swallowed := sum(cell.count("\n") for cell in row.cells)):
            raise SourceError(f"Line {row.line - swallowed} of {path} opens a quote that it does not close.")
        source = source_in(row.cell(address), path.parent)
        problem = "" if source else f"Line {row.line} of {path.name} names no URL, domain or existing file."
        topic = " ".join(row.cell(category).split())
        listed_in = "" if source else str(path.resolve())
        yield row.line, Site(source or " ".join(row.cells).strip(), topic, problem, listed_in)


def _columns(row: Row, titles: tuple[str, ...]) -> list[int]:
    cells = [cell.casefold() for cell in row.cells]
    return [cells.index(title) for title in titles if title in cells]


def _header(rows: list[Row], separator: str | None) -> Row:
    """The row that titles the most columns, or an empty one. "Sites" alone above a table is its title."""
    least = 2 if separator else 1
    headers = [row for row in rows if _columns(row, _ADDRESS_TITLES) and sum(map(bool, row.cells)) >= least]
    if not separator:
        headers = [row for row in headers if not row.cell(1) or _columns(row, _CATEGORY_TITLES)]
    return max(
        headers, key=lambda row: len(_columns(row, _ADDRESS_TITLES + _CATEGORY_TITLES)), default=Row(0, [])
    )


def _category_column(header: Row, data: list[Row], address: int, path: Path) -> int | None:
    if sum(map(bool, header.cells)) > 1:
        return next(iter(_columns(header, _CATEGORY_TITLES)), None)
    worded = {at for row in data for at, cell in enumerate(row.cells) if not _NUMBER.fullmatch(cell)}
    worded.discard(address)
    if len(worded) > 1:
        raise SourceError(
            f"{path} has several columns that could be the category: head them url and category."
        )
    return min(worded, default=None)


def _distinct(listed: Iterator[tuple[int, Site]], path: Path, limit: int | None) -> list[Site]:
    spellings: dict[str, str] = {}
    sites: dict[str, Site] = {}
    for line, site in listed:
        category = spellings.setdefault(site.category.casefold(), site.category)
        earlier = sites[site.source].category if site.source in sites else ""
        if earlier and category and category != earlier:
            raise SourceError(
                printable(
                    f"Line {line} of {path} files {site.source[:200]} under {quoted(category, 60)}, "
                    f"and an earlier line under {quoted(earlier, 60)}: keep one."
                )
            )
        sites[site.source] = structs.replace(site, category=earlier or category)
        if len(sites) == limit:
            break
    return list(sites.values())
