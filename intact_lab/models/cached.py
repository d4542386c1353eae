"""An on-disk answer cache, so that a long study can be stopped, resumed and repeated."""

import hashlib
from pathlib import Path

import msgspec

from intact_lab import stored
from intact_lab.files import StrPath
from intact_lab.models.protocol import Answer, Model, Prompt

KIND = "answer"
VERSION = 1


class CachedModel:
    """Asks `model` only what it has not answered before. Processes may share one folder.

    A repeated answer keeps its first tokens and seconds, so a resumed study reports the same costs.
    Failed calls are not kept, and prompts are kept only as digests.
    """

    def __init__(self, model: Model, folder: StrPath) -> None:
        self._model = model
        self._folder = Path(folder)

    @property
    def name(self) -> str:
        return self._model.name

    def answer(self, prompt: Prompt) -> Answer:
        digest = hashlib.sha256(msgspec.json.encode((self.name, prompt))).hexdigest()
        path = self._folder / digest[:2] / f"{digest[2:]}.answer"
        return stored.recall(path, Answer, lambda: self._model.answer(prompt), kind=KIND, version=VERSION)
