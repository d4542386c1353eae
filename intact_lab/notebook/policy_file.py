"""The file behind a workbench. Saving never replaces text that the workbench has not seen."""

import codecs

from intact_lab.errors import IntactError
from intact_lab.files import StrPath, expanded, read_bytes, write_atomically
from intact_lab.policy.source import MAX_BYTES, locate, normalised, read_source

_NEW = 'policy "My policy" for user\n\n'


class PolicyFile:
    """A path that need not exist yet. The name of a library policy stands for a copy in this folder."""

    def __init__(self, path: StrPath) -> None:
        library = locate(path)
        self.path = expanded(path if library == path else f"{path}.intact").absolute()
        self._on_disk = self._read()
        origin = self.path if self._on_disk is not None else library if library != path else None
        self.text = normalised(read_source(origin), str(origin)) if origin else _NEW

    def save(self, text: str) -> None:
        """Keeps the file's own line endings and byte order mark."""
        if self._read() not in (self._on_disk, None):
            raise IntactError(
                f"{self.path.name} has changed on disk since it was opened, so it was left as it is. "
                "Keep your edit with workbench.save(another_path)."
            )
        before = self._on_disk or b""
        content = text.replace("\n", "\r\n" if b"\r\n" in before else "\n").encode()
        content = codecs.BOM_UTF8 * before.startswith(codecs.BOM_UTF8) + content
        write_atomically(self.path, content)
        self._on_disk, self.text = content, text

    def _read(self) -> bytes | None:
        return read_bytes(self.path, limit=MAX_BYTES) if self.path.exists() else None
