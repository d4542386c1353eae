"""A study's tables as Parquet files, which may come from anyone."""

import pandas as pd
import pyarrow
from pyarrow.parquet import ParquetFile

from intact_lab.errors import LimitError, SourceError
from intact_lab.files import StrPath, read_bytes, write_atomically
from intact_lab.text import printable

MAX_BYTES = 2**30
"""Of one table, on disk and unpacked."""

_ROWS_AT_A_TIME = 1024
# pandas takes the column types from a description in the file, which it does not check.
_MISDESCRIBED = (ValueError, LookupError, TypeError, AttributeError, AssertionError, RecursionError)


def write_table(table: pd.DataFrame, path: StrPath) -> None:
    write_atomically(path, table.to_parquet(index=False, compression="zstd", write_page_checksum=True))


def read_table(path: StrPath) -> pd.DataFrame:
    content = read_bytes(path, limit=MAX_BYTES)
    try:
        file = ParquetFile(pyarrow.BufferReader(content), page_checksum_verification=True)
        # A repeated value takes no room on disk, so only unpacking shows a table's size.
        batches, size = [], 0
        for batch in file.iter_batches(_ROWS_AT_A_TIME):
            batches.append(batch)
            size += max(batch.nbytes, 8 * batch.num_rows * batch.num_columns)
            if size > MAX_BYTES:
                raise LimitError(f"{path} unpacks to more than the limit of {MAX_BYTES >> 20:,} MiB.")
        whole = pyarrow.Table.from_batches(batches, file.schema_arrow)
        whole.validate(full=True)
        table: pd.DataFrame = whole.to_pandas()
    except (pyarrow.ArrowException, OSError, *_MISDESCRIBED) as error:
        raise SourceError(f"{path} is truncated or damaged: {printable(str(error), 120)}") from error
    return table
