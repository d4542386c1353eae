"""The crawl: what is left to capture, handed to workers a few pages at a time."""

import functools
import hashlib
import os
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from pathlib import Path

from ada_url import check_url
from msgspec import structs
from tqdm.auto import tqdm

from intact_lab.browser.har import MAX_BYTES
from intact_lab.browser.sources import files_of, is_saved_tree
from intact_lab.errors import IntactError
from intact_lab.files import StrPath, expanded, read_bytes
from intact_lab.studies.crawling.naming import sites_named
from intact_lab.studies.crawling.site_list import Site, read_sites
from intact_lab.studies.crawling.store import Record, Store
from intact_lab.studies.crawling.tables import tables_of
from intact_lab.studies.crawling.visit import Harvest, Job
from intact_lab.studies.crawling.workers import Workers, open_workers
from intact_lab.studies.results import Study, circumstances
from intact_lab.text import printable

TIMEOUT = 60.0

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
    if not timeout > 0 or any(number is not None and number < 1 for number in (workers, limit)):
        raise IntactError("The timeout, the number of workers and the limit must be above zero.")
    store = Store(expanded(folder))
    wanted = list({site.source: site for site in _sites(sites, store, limit)}.values())[:limit]
    for site in wanted:
        _check_name(site)
    records = {record.source: record for record in store.records()}
    _forget_mended(wanted, records, store)
    digests = {site.source: _digest(site) for site in wanted}
    left = _left(wanted, records, digests, store, har)
    if left:
        with open_workers(scheduler, workers) as pool:
            harvests = _harvests(left, Job("", timeout, har), pool)
            for site, harvest in tqdm(
                harvests, "Crawling", len(wanted), initial=len(wanted) - len(left), unit="page"
            ):
                store.add(site, harvest, digests[site.source])
    study = Study("crawl", {"timeout": timeout, "har": har, **circumstances()}, tables_of(store))
    study.save(store.folder)
    return study


def _sites(given: Sites, store: Store, limit: int | None) -> Iterator[Site]:
    for item in [given] if isinstance(given, str | os.PathLike) else given:
        if isinstance(item, Site):
            yield item
            continue
        # The output may be the folder that is crawled, or lie inside it.
        sites = [site for site in sites_named(item, limit) if not store.holds(Path(site.source))]
        if not sites:
            raise IntactError(f"{item} holds only this crawl's own output: choose another folder for it.")
        yield from sites


def _check_name(site: Site) -> None:
    try:
        site.source.encode()
    except UnicodeEncodeError as error:
        raise IntactError(f"Rename {printable(site.source)}: the tables hold only UTF-8 names.") from error


def _digest(site: Site) -> str:
    """Of the names and content of a local source's files. Their times say nothing after `mv` or `unzip`."""
    if site.problem or "://" in site.source:
        return ""
    path, digest = expanded(site.source), hashlib.sha256()
    try:
        for file in sorted(files_of(path)):
            with file.open("rb") as content:
                digest.update(bytes(file) + hashlib.file_digest(content, "sha256").digest())
    except (IntactError, OSError):  # Its capture will tell the cause.
        return "unreadable"
    return digest.hexdigest()


def _left(
    sites: list[Site], records: dict[str, Record], digests: dict[str, str], store: Store, har: bool
) -> list[Site]:
    """The sites that were never tried, then those that failed, have changed or whose files are gone."""
    new, again = [], []
    for site in sites:
        record = records.get(site.source)
        if record is None:
            new.append(site)
        elif not record.census or record.digest != digests[site.source] or _is_lost(site.source, store, har):
            again.append(site)
        elif record.category != site.category:
            store.put(structs.replace(record, category=site.category))
    return new + again


def _is_lost(source: str, store: Store, har: bool) -> bool:
    endings = [".gentree", *[".har"] * (har and not is_saved_tree(source))]
    return not all(store.path(source, ending).exists() for ending in endings)


def _forget_mended(sites: list[Site], records: dict[str, Record], store: Store) -> None:
    """A faulty row or file that the user has since taken away is a failure no longer."""
    listed, faulty_rows = {site.source for site in sites}, functools.cache(_faulty_rows)
    for source, record in records.items():
        if record.census or source in listed:
            continue
        if record.listed_in:
            rows = faulty_rows(Path(os.fsdecode(record.listed_in)))
            remains = rows is None or source in rows
        else:
            is_live = source.lower().startswith(("http://", "https://")) and check_url(source)
            remains = is_live or os.path.lexists(source)
        if not remains:
            store.path(source, ".page").unlink(missing_ok=True)


def _faulty_rows(path: Path) -> set[str] | None:
    """Those of the whole list as it is now, or `None` if it cannot be read."""
    try:
        return {site.source for site in read_sites(path) if site.problem} if path.is_file() else set()
    except (IntactError, OSError):
        return None


def _harvests(sites: list[Site], job: Job, pool: Workers) -> Iterator[tuple[Site, Harvest]]:
    running: dict[Future[Harvest], Site] = {}

    def finished() -> Iterator[tuple[Site, Harvest]]:
        for future in pool.finished(running):
            yield running.pop(future), _outcome(future)

    for site in sites:
        own = structs.replace(job, source=site.source)
        try:
            if site.problem:
                raise IntactError(site.problem)
            if pool.remote and "://" not in site.source:
                own = _packed(own)
        except IntactError as error:
            yield site, Harvest(cause=str(error))
            continue
        running[pool.start(own)] = site
        if len(running) >= pool.width:
            yield from finished()
    while running:
        yield from finished()


def _packed(job: Job) -> Job:
    path = Path(job.source)
    files = {
        file.relative_to(path.parent).as_posix(): read_bytes(file, limit=MAX_BYTES) for file in files_of(path)
    }
    return structs.replace(job, source=path.name, files=files)


def _outcome(future: Future[Harvest]) -> Harvest:
    """Whatever one page does to a worker, the other pages go on. Only a missing browser ends the crawl."""
    error = future.exception()
    if isinstance(error, IntactError):
        raise error
    return Harvest(cause=printable(f"The worker failed: {error!r}", 300)) if error else future.result()
