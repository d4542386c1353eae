"""From what the user names, task files or pages, to tasks."""

import logging
import os
from pathlib import Path

from tqdm.auto import tqdm

from intact_lab.errors import SourceError
from intact_lab.files import StrPath
from intact_lab.models import Model, choose_model
from intact_lab.studies.bench import Bench
from intact_lab.studies.extraction import extract_tasks
from intact_lab.studies.tasks import PageTask, load_tasks, task_files

_LOG = logging.getLogger(__name__)

# A crawl's folder may hold a recording and a tree of each page, and only a recording can be attacked.
_PAGE_ENDINGS = ((".har",), (".gentree",), (".html", ".htm"))


def gather_tasks(
    *names: StrPath, model: str | Model | None = None, cache: StrPath | None = None
) -> list[PageTask]:
    """The tasks in each task file, and five that `model` proposes for each page. Folders of either will do.

    With no names, the bundled tasks. A page that gives no tasks is reported and left out.
    """
    files = [name for name in names if task_files(Path(name).expanduser())]
    pages = [page for name in names if name not in files for page in _pages_in(os.fspath(name))]
    tasks = load_tasks(*files) if files or not pages else []
    if not pages:
        return tasks
    with Bench(cache) as bench:
        proposer = bench.cached(choose_model(model))
        for page in tqdm(pages, "Proposing tasks", disable=None):
            visit = PageTask(page, request="")
            with bench.attempt(visit):
                tasks += extract_tasks(bench.pages.tree(visit), proposer, page)
        if not tasks:
            raise SourceError(bench.failures[0].cause if bench.failures else "The model proposed no tasks.")
        for failure in bench.failures:
            _LOG.warning("No tasks for %s: %s", failure.source, failure.cause)
    return tasks


def _pages_in(name: str) -> list[str]:
    folder = Path(name).expanduser()
    if not name or not folder.is_dir() or any(folder.glob("*.*/index.html")):
        return [name]
    if sites := {home.parent.parent for home in folder.glob("*/*.*/index.html")}:
        return sorted(map(str, sites))
    files = sorted(folder.rglob("*"))
    for endings in _PAGE_ENDINGS:
        if pages := [str(file) for file in files if file.suffix.lower() in endings]:
            return pages
    raise SourceError(f"{name} holds no task files, site folders, recordings, saved trees or HTML files.")
