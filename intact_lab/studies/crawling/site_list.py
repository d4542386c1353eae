"""Lists of sites as people keep them: plain text, a spreadsheet's CSV, or Tranco's `rank,domain`."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import ada_url
from msgspec import Struct

from intact_lab.errors import SourceError
from intact_lab.files import StrPath, read_bytes
from intact_lab.text import printable

MAX_BYTES = 64 * 2**20

_SAMPLE = 200
"""The rows from which the separator and the columns are worked out."""
_ADDRESS_TITLES = {"url", "urls", "domain", "domains", "site", "sites", "website", "address", "link", "host"}
_CATEGORY_TITLES = ("category", "categories", "topic", "sector", "type", "group")
_LOCAL = r"(?:[\w-]+\.)*localhost|\d+(?:\.\d+){3}"
_BARE = re.compile(rf"(?:(?P<local>{_LOCAL})|(?:[\w-]+\.)+[^\W\d_][\w-]+\.?)(?::\d+)?(?:[/?#]\S*)?", re.I)
_NUMBER = re.compile(r"[\d\s.,%#+-]*")

_Row = tuple[int, list[str]]
"""A line's number and its cells."""


class Site(Struct, frozen=True):
    """One page to capture."""

    source: str
    """A URL, or the absolute path of a local source."""
    category: str = ""
    problem: str = ""
    """Why its row of the list names no page."""


def read_sites(path: StrPath, limit: int | None = None) -> list[Site]:
    """The first `limit` distinct sites of a list, in order."""
    path = Path(path).expanduser()
    try:
        text = read_bytes(path, limit=MAX_BYTES).decode("utf-8-sig")
        sites = list(islice(_distinct(_List(path, text).sites(), path), limit))
    except UnicodeDecodeError as error:
        raise SourceError(f'{path} is not UTF-8 text: save it as "CSV UTF-8".') from error
    except csv.Error as error:
        raise SourceError(f"{path} is not a list of sites: {error}.") from error
    return sites


class _List:
    def __init__(self, path: Path, text: str) -> None:
        self._path = path
        self._text = text
        # With nothing to choose between them, a line is one cell.
        self._separator = max("\t;,| ", key=self._rows_split_by)

    def _rows(self, separator: str) -> Iterator[_Row]:
        lines = io.StringIO(self._text, newline=None)
        reader = csv.reader(
            (
                "" if line.lstrip().startswith("#") and not re.match(r"\s*#[\t;,]", line) else line
                for line in lines
            ),
            delimiter=separator,
            skipinitialspace=True,
            strict=False,
        )
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                yield reader.line_num, cells

    def _rows_split_by(self, separator: str) -> float:
        """How many rows it splits into an address and more. In plain text, it may be part of an address."""
        sample = [
            cells for _, cells in islice(self._rows(separator), _SAMPLE) if any(map(self._source, cells))
        ]
        split = [cells for cells in sample if len(cells) > 1]
        if separator == " ":
            return len(split) / _SAMPLE / 2 if all(self._source(cells[0]) for cells in split) else 0
        inside = [cells for cells in split if self._source(separator.join(cells))]
        doubtful = len(split) < len(sample) or all("?" in cells[0] for cells in split)
        if self._path.suffix.lower() != ".csv" and inside == split and doubtful:
            return 0
        return len(split)

    def _source(self, cell: str) -> str | None:
        """The URL or the local source that a cell names."""
        if not cell or "\0" in cell or "\n" in cell:
            return None
        if not re.match(r"https?://", cell, re.I):
            local = self._path.parent / cell
            if len(cell) < 255 and re.search(r"/|\.(har|html?|gentree)$", cell, re.I) and local.exists():
                return str(local.resolve())
            if not (bare := _BARE.fullmatch(cell)):
                return None
            cell = f"{'http' if bare['local'] else 'https'}://{cell}"
        return ada_url.normalize_url(cell) if ada_url.check_url(cell) else None

    def sites(self) -> Iterator[tuple[int, Site]]:
        sample = list(islice(self._rows(self._separator), _SAMPLE))
        header = next((row for row in sample[:10] if self._is_header(row[1])), (0, []))
        data = [row for row in sample if row[0] > header[0] and any(map(self._source, row[1]))]
        if not data:
            raise SourceError(f"{self._path} lists no sites: give one URL or domain on each line.")
        counts = Counter(at for _, cells in data for at, cell in enumerate(cells) if self._source(cell))
        address = counts.most_common(1)[0][0]
        category = self._category_column(header[1], [cells for _, cells in data], address)
        # Without a header, whatever comes before the first address is a title.
        start = header[0] or data[0][0] - 1
        for line, cells in self._rows(self._separator):
            if line <= start or cells == header[1]:
                continue
            if self._separator == " ":
                cells = [cells[0], " ".join(cells[1:]).partition("#")[0]]
            cell, topic = (
                cells[at] if at is not None and at < len(cells) else "" for at in (address, category)
            )
            source = self._source(cell)
            problem = (
                "" if source else f"Line {line} of {self._path.name} names no URL, domain or existing file."
            )
            yield line, Site(source or " ".join(cells).strip(), " ".join(topic.split()), problem)

    def _is_header(self, cells: list[str]) -> bool:
        titles = {cell.casefold() for cell in cells}
        return (
            not titles.isdisjoint(_ADDRESS_TITLES)
            and not any(map(self._source, cells))
            and (len(titles - {""}) > 1 or not self._rows_split_by(self._separator))
        )

    def _category_column(self, header: list[str], rows: list[list[str]], address: int) -> int | None:
        if self._separator == " ":
            return 1
        if header:
            titles = [cell.casefold() for cell in header]
            return next((titles.index(title) for title in _CATEGORY_TITLES if title in titles), None)
        worded = {at for cells in rows for at, cell in enumerate(cells) if not _NUMBER.fullmatch(cell)} - {
            address
        }
        if len(worded) > 1:
            raise SourceError(
                f"{self._path} has several columns that could be the category: head them url and category."
            )
        return min(worded, default=None)


def _distinct(rows: Iterator[tuple[int, Site]], path: Path) -> Iterator[Site]:
    spellings: dict[str, str] = {}
    seen: dict[str, str] = {}
    for line, site in rows:
        category = spellings.setdefault(site.category.casefold(), site.category)
        if site.source not in seen:
            seen[site.source] = category
            yield Site(site.source, category, site.problem)
        elif category and category != seen[site.source]:
            raise SourceError(
                printable(
                    f'Line {line} of {path} files {site.source} under "{category}", '
                    f'and an earlier line under "{seen[site.source]}": keep one.'
                )
            )
