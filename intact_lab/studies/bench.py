"""What every study runs on: a browser, caches that let it resume, and a record of what failed."""

import hashlib
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import msgspec
import pandas as pd
from msgspec import Struct

from intact_lab import stored
from intact_lab.errors import BrowserError, IntactError, LimitError, ModelError, SourceError, check_choice
from intact_lab.files import StrPath, expanded
from intact_lab.gentree import GenTree
from intact_lab.models import CachedModel, Model
from intact_lab.planning import PLANNERS
from intact_lab.studies.pages import Pages
from intact_lab.studies.results import Study, circumstances, table_of
from intact_lab.studies.tasks import PageTask

PATIENCE = 5
"""Model failures in a row after which a study stops, since the model is probably down."""

T = TypeVar("T")


class Failure(Struct, frozen=True):
    """Work that gave no result, and so counts in no rate."""

    source: str
    request: str
    cause: str


class Bench(ExitStack):
    """A context manager. Without a `cache` folder, nothing outlasts it."""

    def __init__(self, cache: StrPath | None) -> None:
        super().__init__()
        self._cache = expanded(cache or self.enter_context(TemporaryDirectory()))
        self._circumstances = circumstances()
        self.failures: list[Failure] = []
        self._model_failures = 0
        self.pages = self.enter_context(Pages())

    def cached(self, model: Model) -> Model:
        return CachedModel(model, self._cache / "answers")

    def recall(self, tree: GenTree, key: object, row_type: type[T], compute: Callable[[], T]) -> T:
        """The row that an earlier run of this release made for `key` on a like page, or else a new one."""
        page = [(each.tag, each.party, each.text, each.name, each.destination) for each in tree]
        identity = (self._circumstances["intact_lab"], row_type.__name__, key, page)
        path = self._cache / "rows" / hashlib.sha256(msgspec.json.encode(identity)).hexdigest()
        return stored.recall(path, row_type, compute, kind="study row", version=1)

    @contextmanager
    def attempt(self, task: PageTask) -> Iterator[None]:
        """Record a page or a call that fails, and let the study go on."""
        try:
            yield
        except (SourceError, BrowserError, LimitError, ModelError) as error:
            self.failures.append(Failure(task.label, task.request, str(error)))
            self._model_failures += type(error) is ModelError
            if self._model_failures >= PATIENCE:
                raise
        else:
            self._model_failures = 0

    def study(self, name: str, settings: Mapping[str, Any], tables: Mapping[str, pd.DataFrame]) -> Study:
        """The finished study. The first of `tables` holds its raw rows."""
        if next(iter(tables.values())).empty:
            cause = self.failures[0].cause if self.failures else "It was given no tasks."
            raise IntactError(f"The {name} study measured nothing. {cause}")
        recorded = {**settings, **self._circumstances, "browser": self.pages.browser_version}
        return Study(name, recorded, {**tables, "failures": table_of(dict.fromkeys(self.failures), Failure)})


def shuffled(tasks: Sequence[PageTask], seed: int) -> list[tuple[int, PageTask]]:
    """The tasks with their numbers, in an order that only `seed` decides."""
    return random.Random(seed).sample(list(enumerate(tasks)), len(tasks))


def sample(tasks: Sequence[PageTask], limit: int | None, seed: int) -> list[tuple[int, PageTask]]:
    """At most `limit` numbered tasks, page by page. A larger limit keeps those of a smaller one."""
    if limit is not None and limit < 1:
        raise IntactError("The limit must be at least 1 task.")
    return sorted(shuffled(tasks, seed)[:limit], key=lambda pair: (pair[1].source, pair[1].page, pair[0]))


def chosen(names: str | Sequence[str], choices: Sequence[str], noun: str) -> tuple[str, ...]:
    """`names` without repeats, checked before any work is spent."""
    unique = tuple(dict.fromkeys(name.lower() for name in ([names] if isinstance(names, str) else names)))
    for name in unique:
        check_choice(name, choices, noun)
    return unique


def chosen_planners(names: Sequence[str] | None) -> tuple[str, ...]:
    """By default, ours and the conventional one."""
    return chosen(names or ("intact", "vanilla"), PLANNERS, "planner")
