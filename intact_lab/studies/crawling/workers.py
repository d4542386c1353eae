"""Where jobs run: threads that each drive a Chromium, or the workers of a Dask scheduler."""

import os
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager

from intact_lab.errors import IntactError
from intact_lab.text import printable


@contextmanager
def open_workers(scheduler: str | None, workers: int | None) -> Iterator[tuple[Executor, int]]:
    """An executor, and how many jobs to keep under way on it."""
    if scheduler is None:
        count = workers or min(8, (os.cpu_count() or 1) + 1)
        pool = ThreadPoolExecutor(count, "intact-crawl")
        try:
            yield pool, count
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise IntactError("A scheduler needs Dask: run `pip install distributed`.") from error
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise IntactError(f"Cannot reach the Dask scheduler at {printable(scheduler)}.") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=60)
        except TimeoutError as error:
            raise IntactError(f"The Dask scheduler at {printable(scheduler)} has no workers.") from error
        yield client.get_executor(pure=False), workers or 2 * sum(client.nthreads().values())
