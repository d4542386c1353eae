"""The crawl: what is left to capture, handed to workers a few pages at a time."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from pathlib import Path

from msgspec import structs
from tqdm.auto import tqdm

from intact_lab.browser.sources import files_of
from intact_lab.errors import IntactError
from intact_lab.files import StrPath, read_bytes
from intact_lab.studies.crawling.site_list import Site, read_sites
from intact_lab.studies.crawling.store import Store
from intact_lab.studies.crawling.tables import tables_of
from intact_lab.studies.crawling.visit import Harvest, Job, visit
from intact_lab.studies.crawling.workers import open_workers
from intact_lab.studies.folders import is_page, pages_in
from intact_lab.studies.results import Study, circumstances
from intact_lab.text import printable

TIMEOUT = 60.0

_MAX_FILE_BYTES = 512 * 2**20

Sites = StrPath | Iterable[StrPath | Site]


def crawl(
    sites: Sites,
    folder: StrPath,
    *,
    har: bool = False,
    timeout: float = TIMEOUT,
    workers: int | None = None,
    scheduler: str | None = None,
    limit: int | None = None,
) -> Study:
    """Capture `sites` (a list's file, a folder of sources, or sources) into `folder`, and return its tables.

    The same call resumes a crawl that was cut off, and tries its failures again.
    """
    if timeout <= 0 or any(number is not None and number < 1 for number in (workers, limit)):
        raise IntactError("The timeout, the number of workers and the limit must be above zero.")
    store = Store(Path(folder).expanduser())
    wanted = list({site.source: site for site in _sites(sites, store.folder, limit)}.values())[:limit]
    left = _left(wanted, store, har)
    with tqdm(desc="Crawling", total=len(wanted), initial=len(wanted) - len(left), unit="page") as progress:
        if left:
            with open_workers(scheduler, workers) as (executor, width):
                job = Job("", timeout, har)
                for site, harvest in _harvests(left, job, executor, width, remote=scheduler is not None):
                    store.add(site, harvest)
                    progress.update()
    study = Study("crawl", {"timeout": timeout, "har": har, **circumstances()}, tables_of(store))
    study.save(store.folder)
    return study


def _sites(given: Sites, output: Path, limit: int | None) -> Iterator[Site]:
    for item in [given] if isinstance(given, str | os.PathLike) else given:
        if isinstance(item, Site):
            yield item
        elif "://" in os.fspath(item):
            yield Site(os.fspath(item))
        elif is_page(path := Path(item).expanduser().resolve()):
            yield Site(str(path))
        elif path.is_dir():
            # The output may lie inside the folder that is crawled.
            for page in pages_in(path):
                if path.is_relative_to(output.resolve()) or not page.is_relative_to(output.resolve()):
                    yield Site(str(page), page.parent.relative_to(path).as_posix().removeprefix("."))
        else:
            yield from read_sites(item, limit)


def _left(sites: list[Site], store: Store, har: bool) -> list[Site]:
    """The sites that were never tried, then those that failed or whose files are gone."""
    records = {record.source: record for record in store.records()}
    new, again = [], []
    for site in sites:
        record = records.get(site.source)
        endings = [".gentree", *[".har"] * (har and not site.source.lower().endswith(".gentree"))]
        if record is None:
            new.append(site)
        elif not record.census or not all(store.path(site.source, ending).exists() for ending in endings):
            again.append(site)
        elif record.category != site.category:
            store.put(structs.replace(record, category=site.category))
    return new + again


def _harvests(
    sites: list[Site], job: Job, executor: Executor, width: int, *, remote: bool
) -> Iterator[tuple[Site, Harvest]]:
    running: dict[Future[Harvest], Site] = {}

    def finished() -> Iterator[tuple[Site, Harvest]]:
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            yield running.pop(future), _outcome(future)

    for site in sites:
        try:
            if site.problem:
                raise IntactError(site.problem)
            own = structs.replace(job, source=site.source)
            running[executor.submit(visit, _packed(own) if remote and "://" not in site.source else own)] = (
                site
            )
        except IntactError as error:
            yield site, Harvest(cause=str(error))
        if len(running) >= width:
            yield from finished()
    while running:
        yield from finished()


def _packed(job: Job) -> Job:
    path = Path(job.source)
    files = {
        file.relative_to(path.parent).as_posix(): read_bytes(file, limit=_MAX_FILE_BYTES)
        for file in files_of(path)
    }
    return structs.replace(job, source=path.name, files=files)


def _outcome(future: Future[Harvest]) -> Harvest:
    """Whatever one page does to a worker, the other pages go on. Only a missing browser ends the crawl."""
    if future.cancelled():
        raise IntactError("The scheduler went away. Run the same command again to resume.")
    error = future.exception()
    if isinstance(error, IntactError):
        raise error
    return Harvest(cause=printable(f"The worker failed: {error!r}", 300)) if error else future.result()
