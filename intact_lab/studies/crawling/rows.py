"""The rows of a list of sites, whichever separator it has, and the source that a cell names."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import ada_url

from intact_lab.studies.folders import located

SAMPLE = 200
"""The rows from which the separator and the columns are worked out."""

_SEPARATORS = "\t;,|"
_LOOPBACK = r"(?:[\w-]+\.)*localhost|\d+(?:\.\d+){3}"
_DOMAIN = re.compile(
    rf"(?:(?P<local>{_LOOPBACK})|(?:[\w-]+\.)+[^\W\d_][\w-]+\.?)(?::\d+)?(?:[/?#]\S*)?", re.I
)
_FILE = re.compile(r"[^/]*\.(har|x?html?|gentree)", re.I)
# "#" alone titles the column of ranks, and "#N/A" or "#REF!" is a spreadsheet's cell.
_COMMENT = re.compile(rf"\s*#(?!(?:N/A|[A-Z/0]+[!?])?[{_SEPARATORS}])")


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def source_in(cell: str, folder: Path) -> str | None:
    """The URL that a cell names, or the local source, relative to `folder`."""
    if not cell or "\0" in cell or "\n" in cell:
        return None
    if not re.match(r"https?://", cell, re.I):
        is_file = _FILE.fullmatch(cell)
        if (is_file or "/" in cell) and len(cell.encode()) < 255 and (folder / cell).exists():
            return str(located(folder / cell))
        if is_file or not (domain := _DOMAIN.fullmatch(cell)):
            return None
        cell = f"{'http' if domain['local'] else 'https'}://{cell}"
    return ada_url.normalize_url(cell) if ada_url.check_url(cell) else None


def separator_of(text: str, path: Path) -> str | None:
    """The one that splits the most rows into an address and more. `None` for plain text."""

    def rows_split_by(separator: str) -> int:
        sample = [row.cells for row in islice(rows_of(text, separator), SAMPLE)]
        listed = [cells for cells in sample if any(source_in(cell, path.parent) for cell in cells)]
        split = [cells for cells in listed if len(cells) > 1]
        # An address may hold the separator: in its query, or on only some of the lines.
        whole = all(source_in(separator.join(cells), path.parent) for cells in split)
        doubtful = len(split) < len(listed) or all("?" in cells[0] for cells in split)
        return 0 if whole and doubtful and path.suffix.lower() != ".csv" else len(split)

    counts = {separator: rows_split_by(separator) for separator in _SEPARATORS}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else None


def rows_of(text: str, separator: str | None) -> Iterator[Row]:
    """Those that are neither empty nor comments. Plain text has two cells: a word, and the rest."""
    lines = ("" if _COMMENT.match(line) else line for line in io.StringIO(text, newline=None))
    reader = csv.reader(lines, delimiter=separator or " ", skipinitialspace=True)
    for cells in reader:
        if separator is None and cells:
            cells = [cells[0], " ".join(cells[1:]).partition("#")[0]]
        if any(cells := [cell.strip() for cell in cells]):
            yield Row(reader.line_num, cells)
