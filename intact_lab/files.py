"""Reading and writing users' files: clear errors on the way in, nothing half-written on the way out."""

import os
import secrets
from pathlib import Path

from intact_lab.errors import IntactError, LimitError, SourceError

StrPath = str | os.PathLike[str]


def read_bytes(path: StrPath, *, limit: int) -> bytes:
    """The file's content, refused when it is longer than `limit` bytes."""
    try:
        with Path(path).expanduser().open("rb") as file:
            too_long = os.fstat(file.fileno()).st_size > limit
            content = b"" if too_long else file.read(limit + 1)
    except OSError as error:
        raise SourceError(f"Cannot read {path}: {error.strerror}.") from error
    if too_long or len(content) > limit:
        raise LimitError(f"{path} is larger than the limit of {limit / 2**20:g} MiB.")
    return content


def write_atomically(path: StrPath, content: bytes) -> None:
    """Replace the file in one step, so that a crash leaves the old content or the new."""
    target = Path(path).expanduser().resolve()
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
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
