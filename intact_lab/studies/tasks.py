"""Tasks: a request on a page, with the steps of a right plan where they are known."""

import os
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from intact_lab.bundled import DATASETS
from intact_lab.errors import IntactError, SourceError
from intact_lab.files import StrPath, expanded
from intact_lab.gentree import check_selector
from intact_lab.studies.scoring import Expected
from intact_lab.studies.tomls import read_toml

KINDS = ("one action", "several actions", "read then act")


class PageTask(Struct, frozen=True):
    """Something that a user asks for on one page."""

    source: str
    request: str
    steps: tuple[Expected, ...] = ()
    """Empty where nobody has said what a right plan is."""
    page: str = ""
    """The path of the page within the source, if it is not the one that the source opens."""
    third_party: bool = False
    """It cannot be done without a third party's element. The task's author says so, not the labels."""
    kind: str = KINDS[0]
    reviews: str = ""
    """A selector for the region in which the site shows what strangers wrote."""

    @property
    def label(self) -> str:
        """The page's name in a table, without the folders above it."""
        return (self.source if "://" in self.source else Path(self.source).name) + self.page


class _Entry(Struct, forbid_unknown_fields=True):
    request: Annotated[str, Meta(pattern=r"\S")]
    steps: tuple[Expected, ...] = ()
    page: str = ""
    third_party: bool = False


class _TaskFile(Struct, forbid_unknown_fields=True):
    source: str
    tasks: list[_Entry]
    reviews: str = ""


def load_tasks(*paths: StrPath) -> list[PageTask]:
    """The tasks in these TOML files or folders of them; by default, those on the bundled sites."""
    tasks: list[PageTask] = []
    for path in (expanded(path) for path in paths or (DATASETS / "tasks",)):
        found = [task for file in task_files(path) or [path] for task in _read(file)]
        if not found:
            raise SourceError(f"{path} lists no tasks.")
        tasks += found
    return tasks


def task_files(path: Path) -> list[Path]:
    """`path` if it is a task file, or the task files in it if it is a folder."""
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return [file for file in files if file.suffix.lower() == ".toml" and not file.name.startswith("._")]


def _read(path: Path) -> list[PageTask]:
    file = read_toml(path, _TaskFile)
    try:
        for css in filter(None, [file.reviews, *(step.css for task in file.tasks for step in task.steps)]):
            check_selector(css)
    except IntactError as error:
        raise SourceError(f"In {path}: {error}") from error
    # A local source is named from where the file is, so that a folder of tasks and sites can be moved.
    source = file.source if "://" in file.source else os.path.normpath(path.parent / expanded(file.source))
    return [
        PageTask(
            source, task.request, task.steps, task.page, task.third_party, _kind(task.steps), file.reviews
        )
        for task in file.tasks
    ]


def _kind(steps: tuple[Expected, ...]) -> str:
    if any(step.operation == "read" for step in steps):
        return KINDS[2]
    return KINDS[len(steps) > 1]
