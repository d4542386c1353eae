"""Reading the TOML files in which users list tasks and wordings."""

from typing import TypeVar

import msgspec

from intact_lab.errors import SourceError
from intact_lab.files import StrPath, read_text
from intact_lab.text import printable

MAX_BYTES = 16 * 2**20

T = TypeVar("T")


def read_toml(path: StrPath, content_type: type[T]) -> T:
    """The file's content, or an error that says where it departs from `content_type`."""
    try:
        return msgspec.toml.decode(read_text(path, limit=MAX_BYTES), type=content_type)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise SourceError(f"Cannot read {path}: {printable(str(error), 200)}.") from error
