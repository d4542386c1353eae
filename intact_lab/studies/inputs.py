"""From what the user names, task files or pages, to tasks."""

import logging
import os

from tqdm.auto import tqdm

from intact_lab.errors import SourceError
from intact_lab.files import StrPath, expanded
from intact_lab.models import Model, choose_model
from intact_lab.studies.bench import Bench
from intact_lab.studies.crawling.site_list import read_sites
from intact_lab.studies.extraction import extract_tasks
from intact_lab.studies.folders import is_page, pages_in
from intact_lab.studies.tasks import PageTask, load_tasks, task_files

_LOG = logging.getLogger(__name__)
_LISTS = (".txt", ".csv", ".tsv")


def gather_tasks(
    *names: StrPath, model: str | Model | None = None, cache: StrPath | None = None
) -> list[PageTask]:
    """The tasks in each task file, and five that `model` proposes for each page or list of pages.

    Folders will do too, and no names give the bundled tasks. A page that fails is reported and left out.
    """
    files = [name for name in names if task_files(expanded(name))]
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
    path = expanded(name)
    if path.is_file() and path.suffix.lower() in _LISTS:
        return [site.source for site in read_sites(path)]
    return list(map(str, pages_in(path))) if name and path.is_dir() and not is_page(path) else [name]
