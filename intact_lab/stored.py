"""The envelope of every saved record: gzipped JSON that names its kind and version."""

import gzip
import io
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TypeVar

import msgspec

from intact_lab.errors import LimitError, SourceError
from intact_lab.files import StrPath, expanded, read_bytes, read_within, write_atomically
from intact_lab.text import printable

MAX_BYTES = 256 * 2**20
"""The most JSON that one saved file may unpack to."""
MAX_VALUES = 25_000_000

_GZIP_START = b"\x1f\x8b"

T = TypeVar("T")


class _Envelope(msgspec.Struct):
    format: str
    version: int
    content: msgspec.Raw


def save(path: StrPath, content: object, *, kind: str, version: int) -> None:
    """Write `content`, which msgspec can encode, as a saved `kind`."""
    text = msgspec.json.encode({"format": kind, "version": version, "content": content})
    if len(text) > MAX_BYTES:
        raise LimitError(f"This {kind} is larger than the limit of {MAX_BYTES >> 20} MiB for a saved file.")
    _check_values(text, f"This {kind}")
    write_atomically(path, gzip.compress(text, compresslevel=3, mtime=0))


def holds(path: StrPath, *, kind: str) -> bool:
    """Whether the file starts as a saved `kind` does, whatever it is called."""
    start = msgspec.json.encode({"format": kind}).removesuffix(b"}")
    try:
        if not expanded(path).is_file():  # A look into a pipe would use it up.
            return False
        with gzip.open(expanded(path)) as file:
            return file.read(len(start)) == start
    except (OSError, EOFError, zlib.error):
        return False


def load(path: StrPath, content_type: type[T], *, kind: str, version: int, most: Mapping[str, int] = {}) -> T:
    """Read a saved `kind` of at most this `version`, in which each key of `most` comes at most so often."""
    try:
        packed = read_bytes(path, limit=MAX_BYTES)
        if _GZIP_START.startswith(packed):  # Too short for gzip to notice that it ends early.
            raise EOFError
        text = read_within(gzip.GzipFile(fileobj=io.BytesIO(packed)), MAX_BYTES)
        if text is None:
            raise LimitError(f"{path} unpacks to more than the limit of {MAX_BYTES >> 20} MiB.")
        # Counted before decoding, which is what costs memory.
        _check_values(text, path)
        for key, limit in most.items():
            if text.count(f'"{key}":'.encode()) > limit:
                raise LimitError(f"{path} has more than the limit of {limit:,} {key}s.")
        envelope = msgspec.json.decode(text, type=_Envelope)
        if envelope.format != kind:
            raise SourceError(f"{path} holds a {envelope.format[:40]!r}, not a {kind}.")
        check_version(path, kind, envelope.version, version)
        return msgspec.json.decode(envelope.content, type=content_type)
    except EOFError as error:
        raise SourceError(f"{path} is truncated: save or copy it again.") from error
    except (gzip.BadGzipFile, zlib.error, msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise SourceError(
            f"{path} is not a saved {kind}, or is damaged: {printable(str(error), 200)}."
        ) from error


def check_version(path: StrPath, kind: str, found: int, known: int) -> None:
    if found > known:
        raise SourceError(
            f"{path} was saved by a newer release, in {kind} format {found}, and this one reads up to "
            f"{known}: upgrade Intact Lab."
        )


def _check_values(text: bytes, subject: object) -> None:
    # At most one value follows each of these. Decoded, an empty list takes twenty times its text.
    if len(text) > MAX_VALUES and sum(map(text.count, b",[{")) > MAX_VALUES:
        raise LimitError(f"{subject} has more than the limit of {MAX_VALUES:,} values for a saved file.")


def recall(path: StrPath, content_type: type[T], make: Callable[[], T], *, kind: str, version: int) -> T:
    """An entry of a cache. One that is absent or damaged is made again, and saved."""
    with suppress(SourceError):
        return load(path, content_type, kind=kind, version=version)
    content = make()
    save(path, content, kind=kind, version=version)
    return content
