"""A worker's job: capture one page. All that it needs and makes travels with it, so no disk is shared."""

import asyncio
import tempfile
import time
from pathlib import Path

from msgspec import Struct

from intact_lab.browser import Chromium, Source, Tab, is_saved_tree, open_source
from intact_lab.browser.har import write_har
from intact_lab.errors import BrowserError, IntactError, SourceError
from intact_lab.gentree import GenTree, Snapshot
from intact_lab.studies.crawling.census import Census, census_of


class Job(Struct, frozen=True):
    source: str
    timeout: float
    har: bool
    files: dict[str, bytes] = {}
    """A local source's files, by relative path, for a worker on another machine."""


class Harvest(Struct, frozen=True):
    census: Census | None = None
    cause: str = ""
    """Why there is no census."""
    seconds: float = 0.0
    files: dict[str, bytes] = {}
    """The saved tree and the recording, by ending."""


class NoBrowserError(BrowserError):
    """Chromium does not start, which is no fault of one page's and ends the crawl."""


def visit(job: Job) -> Harvest:
    start = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="intact-") as scratch:
        given, made = Path(scratch, "given"), Path(scratch, "page")
        for name, content in job.files.items():
            (given / name).parent.mkdir(parents=True, exist_ok=True)
            (given / name).write_bytes(content)
        try:
            tree = _tree(str(given / job.source) if job.files else job.source, job, made.with_suffix(".har"))
            tree.save(made.with_suffix(".gentree"))
        except NoBrowserError:
            raise
        except IntactError as error:
            return Harvest(cause=str(error).replace(f"{given}/", ""), seconds=time.monotonic() - start)
        files = {file.suffix: file.read_bytes() for file in Path(scratch).glob("page.*")}
    return Harvest(census_of(tree), seconds=time.monotonic() - start, files=files)


def _tree(name: str, job: Job, har: Path) -> GenTree:
    if is_saved_tree(name):
        return GenTree.load(name)
    source = open_source(name)
    # A browser for each page costs a fraction of a second. No page can then slow, crash or bloat the next.
    try:
        chromium = Chromium(offline=source.offline)
    except BrowserError as error:
        raise NoBrowserError(str(error)) from error
    with chromium:
        return GenTree(chromium.run(_capture(chromium, source, job, har), timeout=None))


async def _capture(chromium: Chromium, source: Source, job: Job, har: Path) -> Snapshot:
    async def record(tab: Tab) -> None:
        tab.network.exchanges = [] if job.har else None

    try:
        async with asyncio.timeout(job.timeout):
            tab = await Tab.open(chromium, source, prepare=record)
            if tab.network.status >= 400:
                raise SourceError(f"The server answered HTTP {tab.network.status}.")
            snapshot = await tab.capture()
    except TimeoutError as error:
        raise SourceError(f"Timed out after {job.timeout:g} s.") from error
    if tab.network.exchanges:
        write_har(har, tab.network.exchanges)
    return snapshot
