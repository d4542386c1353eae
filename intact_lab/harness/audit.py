"""The audit log: one JSON object a line, appended and on disk before the harness goes on."""

import os
import uuid
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

import msgspec

from intact_lab.errors import IntactError
from intact_lab.files import StrPath, expanded

VERSION = 1


class AuditLog:
    """Writes to `path`, or nowhere without one. An entry that cannot be written stops the step."""

    def __init__(self, path: StrPath | None, redact: Callable[[str], str]) -> None:
        self._path = expanded(path).absolute() if path is not None else None
        self._redact = redact
        self._run = uuid.uuid4().hex[:12]

    def write(self, event: str, **facts: object) -> None:
        if self._path is None:
            return
        time = datetime.now(UTC).isoformat(timespec="milliseconds")
        entry = {"version": VERSION, "time": time, "run": self._run, "event": event}
        line = msgspec.json.encode(entry | self._clean(msgspec.to_builtins(facts))) + b"\n"
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with open(self._path, "a+b", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                # A line that an earlier crash tore must not swallow this one.
                file.seek(max(file.tell() - 1, 0))
                file.write(line if file.read() in (b"", b"\n") else b"\n" + line)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise IntactError(
                f"Cannot write the audit log {self._path}: {error.strerror or error}."
            ) from error

    def _clean(self, fact: Any) -> Any:
        if isinstance(fact, dict):
            return {key: self._clean(part) for key, part in fact.items()}
        if isinstance(fact, list | tuple):
            return [self._clean(part) for part in fact]
        return self._redact(fact) if isinstance(fact, str) else fact
