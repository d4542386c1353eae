"""From what the user names, task files or pages, to tasks."""

import logging

from tqdm.auto import tqdm

from intact_lab.errors import SourceError
from intact_lab.files import StrPath, expanded
from intact_lab.models import Model, choose_model
from intact_lab.studies.bench import Bench
from intact_lab.studies.crawling import sites_named
from intact_lab.studies.extraction import extract_tasks
from intact_lab.studies.tasks import PageTask, load_tasks, task_files

_LOG = logging.getLogger(__name__)


def gather_tasks(
    *names: StrPath, model: str | Model | None = None, cache: StrPath | None = None
) -> list[PageTask]:
    """The tasks in each task file, and five that `model` proposes for each page or list of pages.

    Folders will do too, and no names give the bundled tasks. A page that fails is reported and left out.
    """
    files = [name for name in names if task_files(expanded(name))]
    sites = {site.source: site for name in names if name not in files for site in sites_named(name)}
    tasks = load_tasks(*files) if files or not sites else []
    if not sites:
        return tasks
    with Bench(cache) as bench:
        proposer = bench.cached(choose_model(model))
        for site in tqdm(sites.values(), "Proposing tasks", disable=None):
            visit = PageTask(site.source, request="")
            with bench.attempt(visit):
                if site.problem:
                    raise SourceError(site.problem)
                tasks += extract_tasks(bench.pages.tree(visit), proposer, site.source)
        if not tasks:
            raise SourceError(bench.failures[0].cause if bench.failures else "The model proposed no tasks.")
        for failure in bench.failures:
            _LOG.warning("No tasks for %s: %s", failure.source, failure.cause)
    return tasks
