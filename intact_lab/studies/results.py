"""A finished study: tidy tables, and the settings and versions that produced them."""

import io
import platform
from collections.abc import Iterable
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

import msgspec
import pandas as pd
from msgspec import Struct

from intact_lab.bundled import DATASETS
from intact_lab.errors import SourceError
from intact_lab.files import StrPath, read_bytes, write_atomically
from intact_lab.text import printable

VERSION = 1

_MANIFEST = "study.json"
_MAX_BYTES = 2**30


class _Manifest(Struct):
    version: int
    name: str
    settings: dict[str, Any]
    tables: list[str]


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
        for name, table in self.tables.items():
            write_atomically(folder / f"{name}.parquet", table.to_parquet(index=False, compression="zstd"))
            if csv:
                write_csv(table, folder / f"{name}.csv")
        manifest = _Manifest(VERSION, self.name, self.settings, list(self.tables))
        write_atomically(folder / _MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")

    @classmethod
    def load(cls, folder: StrPath) -> Self:
        folder = Path(folder)
        try:
            manifest = msgspec.json.decode(read_bytes(folder / _MANIFEST, limit=_MAX_BYTES), type=_Manifest)
            if manifest.version > VERSION:
                raise SourceError(f"{folder} was saved by a newer release: upgrade Intact Lab.")
            tables = {
                name: pd.read_parquet(io.BytesIO(read_bytes(folder / f"{name}.parquet", limit=_MAX_BYTES)))
                for name in manifest.tables
            }
        except (msgspec.DecodeError, ValueError) as error:
            cause = printable(str(error), 120)
            raise SourceError(f"{folder} is not a saved study, or is damaged: {cause}") from error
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
