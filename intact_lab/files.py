"""Reading and writing users' files: clear errors on the way in, nothing half-written on the way out."""

import io
import os
import secrets
from pathlib import Path
from typing import Literal

from intact_lab.errors import IntactError, LimitError, SourceError

StrPath = str | os.PathLike[str]


def expanded(path: StrPath) -> Path:
    """With `~` spelled out. `Path.expanduser` would fail on a name such as `~draft.html`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def read_bytes(path: StrPath, *, limit: int) -> bytes:
    """The file's content, refused when it is longer than `limit` bytes."""
    try:
        with expanded(path).open("rb") as file:
            content = None if os.fstat(file.fileno()).st_size > limit else read_within(file, limit)
    except OSError as error:
        raise SourceError(f"Cannot read {path}: {error.strerror}.") from error
    if content is None:
        raise LimitError(f"{path} is larger than the limit of {limit / 2**20:g} MiB.")
    return content


def read_text(path: StrPath, *, limit: int, encoding: Literal["utf-8-sig", "utf-8"] = "utf-8-sig") -> str:
    """The file's text, by default without its byte order mark."""
    try:
        return read_bytes(path, limit=limit).decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise SourceError(f"{path}:{line}: this is not UTF-8 text; save the file as UTF-8.") from error


def read_within(stream: io.BufferedIOBase, limit: int) -> bytes | None:
    """All of `stream`, or `None` past `limit`. One `read(limit)` would reserve that much for any file."""
    content = io.BytesIO()
    while chunk := stream.read(2**20):
        content.write(chunk)
        if content.tell() > limit:
            return None
    return content.getvalue()


def write_atomically(path: StrPath, content: bytes) -> None:
    """Replace the file in one step, so that a crash leaves the old content or the new."""
    named = expanded(path)
    target = Path(os.path.realpath(named))
    draft = target.parent / f".{secrets.token_hex(8)}.part"
    try:
        if named.exists() and not named.is_file():
            # A pipe, or a device such as /dev/null, must be written to and never replaced.
            named.write_bytes(content)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise IntactError(f"Cannot write {path}: {error.strerror}.") from error
