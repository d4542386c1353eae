"""Where jobs run: threads that each drive a Chromium, or the workers of a Dask scheduler."""

import logging
import os
import threading
from collections.abc import Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import contextmanager
from typing import TYPE_CHECKING, Protocol

from intact_lab.errors import IntactError
from intact_lab.studies.crawling.visit import Harvest, Job, visit
from intact_lab.text import printable

if TYPE_CHECKING:
    from distributed import Client

PATIENCE = 60.0
"""Seconds that a scheduler may have no workers."""

_RESUME = "Run the same command again to resume."


class Workers(Protocol):
    width: int
    """How many jobs to keep under way."""
    remote: bool

    def start(self, job: Job) -> Future[Harvest]: ...

    def finished(self, running: Collection[Future[Harvest]]) -> set[Future[Harvest]]:
        """Wait until some have finished."""


class _Threads:
    """Python would wait for a pool's threads at exit, so Ctrl-C would take as long as the slowest page."""

    remote = False

    def __init__(self, width: int | None) -> None:
        self.width = width or min(8, (os.cpu_count() or 1) + 1)

    def start(self, job: Job) -> Future[Harvest]:
        future: Future[Harvest] = Future()

        def work() -> None:
            try:
                future.set_result(visit(job))
            except Exception as error:  # noqa: BLE001 - The future carries it to the crawl.
                future.set_exception(error)

        threading.Thread(target=work, name="intact-crawl", daemon=True).start()
        return future

    def finished(self, running: Collection[Future[Harvest]]) -> set[Future[Harvest]]:
        return wait(running, return_when=FIRST_COMPLETED).done


class _Cluster:
    """Dask waits for ever for a scheduler or workers to come back, so this keeps watch."""

    remote = True

    def __init__(self, client: "Client", address: str, width: int | None) -> None:
        self._client = client
        self._address = printable(address)
        self._executor: Executor = client.get_executor(pure=False)
        self._await_workers()
        self.width = width or 2 * sum(client.nthreads().values())

    def start(self, job: Job) -> Future[Harvest]:
        self._check()
        return self._executor.submit(visit, job)

    def finished(self, running: Collection[Future[Harvest]]) -> set[Future[Harvest]]:
        while not (done := wait(running, timeout=1, return_when=FIRST_COMPLETED).done):
            self._await_workers()
        self._check(lost=any(future.cancelled() for future in done))
        return done

    def _await_workers(self) -> None:
        self._check()
        try:
            self._client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError as error:
            raise IntactError(f"The Dask scheduler at {self._address} has no workers. {_RESUME}") from error
        except OSError:
            self._check(lost=True)

    def _check(self, *, lost: bool = False) -> None:
        if lost or self._client.status != "running":
            raise IntactError(f"The Dask scheduler at {self._address} went away. {_RESUME}")


@contextmanager
def open_workers(scheduler: str | None, width: int | None) -> Iterator[Workers]:
    if scheduler is None:
        yield _Threads(width)
        return
    try:
        from distributed import Client
        from distributed.utils import silence_logging_cmgr
    except ImportError as error:
        raise IntactError("A scheduler needs Dask: run `pip install distributed`.") from error
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise IntactError(f"Cannot reach the Dask scheduler at {printable(scheduler)}.") from error
    # Dask logs a traceback for each try at a lost scheduler, which the crawl reports in one line.
    with silence_logging_cmgr(logging.CRITICAL), client:
        yield _Cluster(client, scheduler, width)
