"""A finished study: tidy tables, and the settings and versions that produced them."""

import platform
from collections.abc import Iterable
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

import msgspec
import pandas as pd
from msgspec import Struct

from intact_lab import stored
from intact_lab.bundled import DATASETS
from intact_lab.errors import SourceError
from intact_lab.files import StrPath, read_text, write_atomically
from intact_lab.studies.parquet import read_table, write_table
from intact_lab.text import printable

VERSION = 1

_MANIFEST = "study.json"
_MAX_MANIFEST_BYTES = 64 * 2**20


class _Versioned(Struct):
    version: int


class _Manifest(_Versioned):
    name: str
    settings: dict[str, Any]
    tables: list[str]

    def __post_init__(self) -> None:
        # A path would have `load` read, and `save` write, outside the folder.
        if any(not name.isprintable() or Path(name).name != name or name[200:] for name in self.tables):
            raise ValueError("The names of tables must be plain file names")


class Study(Struct, frozen=True):
    """Index it by the name of a table: `study["rates"]`."""

    name: str
    settings: dict[str, Any]
    tables: dict[str, pd.DataFrame]

    def __getitem__(self, table: str) -> pd.DataFrame:
        if table not in self.tables:
            raise KeyError(f"{table!r} is not one of this study's tables: {', '.join(self.tables)}.")
        return self.tables[table]

    def __repr__(self) -> str:
        tables = ", ".join(f"{name} ({len(table)} rows)" for name, table in self.tables.items())
        return f"<Study {self.name}: {tables}>"

    def save(self, folder: StrPath, *, csv: bool = True) -> None:
        """Write each table as Parquet, and as CSV for spreadsheets, beside a `study.json`."""
        folder = Path(folder)
        manifest = _Manifest(VERSION, self.name, self.settings, list(self.tables))
        for name, table in self.tables.items():
            write_table(table, folder / f"{name}.parquet")
            if csv:
                write_csv(table, folder / f"{name}.csv")
        write_atomically(folder / _MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")

    @classmethod
    def load(cls, folder: StrPath) -> Self:
        """Read what `save` wrote."""
        folder = Path(folder)
        text = read_text(folder / _MANIFEST, limit=_MAX_MANIFEST_BYTES)
        try:
            stored.check_version(folder, "study", msgspec.json.decode(text, type=_Versioned).version, VERSION)
            manifest = msgspec.json.decode(text, type=_Manifest)
        except (msgspec.DecodeError, RecursionError) as error:
            cause = printable(str(error), 120)
            raise SourceError(f"{folder} is not a saved study, or is damaged: {cause}.") from error
        tables = {name: read_table(folder / f"{name}.parquet") for name in manifest.tables}
        return cls(manifest.name, manifest.settings, tables)


def published(name: str) -> Study:
    """One of the measured studies that ship in `datasets/results`."""
    names = sorted(path.parent.name for path in (DATASETS / "results").glob(f"*/{_MANIFEST}"))
    if name not in names:
        raise SourceError(f"There is no published study {name!r}: choose from {', '.join(names)}.")
    return Study.load(DATASETS / "results" / name)


def circumstances() -> dict[str, str]:
    """When and with what a study ran."""
    return {
        "date": datetime.now(UTC).date().isoformat(),
        "intact_lab": version("intact-lab"),
        "python": platform.python_version(),
        "machine": f"{platform.system()} {platform.machine()}",
    }


def table_of(rows: Iterable[Struct], row_type: type[Struct]) -> pd.DataFrame:
    """One column per field, even with no rows. A truth value that may be missing stays a truth value."""
    fields = msgspec.structs.fields(row_type)
    table = pd.DataFrame(msgspec.to_builtins(list(rows)), columns=[field.name for field in fields])
    types = {bool: "bool", bool | None: "boolean", int: "int64", int | None: "Int64", float: "float64"}
    return table.astype({field.name: types[field.type] for field in fields if field.type in types})


def write_csv(table: pd.DataFrame, path: StrPath) -> None:
    """Write a CSV in which no page text can act as a spreadsheet formula or a terminal escape."""
    write_atomically(path, table.map(_inert).to_csv(index=False).encode("utf-8-sig"))


def _inert(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    text = printable(cell)
    return f"'{text}" if text.startswith(tuple("=+-@＝＋－＠")) else text
