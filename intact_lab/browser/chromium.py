"""A running Chromium, driven from a thread of its own so that calls block alike in scripts and kernels."""

import asyncio
import contextlib
import threading
import weakref
from collections.abc import Callable, Coroutine
from concurrent.futures import CancelledError, Future
from typing import Any, Self, TypeVar

from intact_lab.browser.cdp import CdpError, Connection, Session
from intact_lab.browser.process import Process
from intact_lab.errors import STOPPED_ANSWERING, BrowserError

T = TypeVar("T")


class Chromium:
    """One browser. It shows one tab at a time, each with fresh storage, and can be reused for many.

    An `offline` one can reach no network by any route; it is the only kind that replays a source.
    """

    def __init__(self, *, offline: bool, headed: bool = False) -> None:
        self.offline = offline
        self.headed = headed
        self.busy = False
        """A tab is open."""
        self.process = Process(offline=offline, headed=headed)
        self._loop = asyncio.new_event_loop()
        self._tasks: set[asyncio.Task[None]] = set()
        self.root: Session = Connection(self._loop, self.process.commands, self.process.replies).root
        thread = threading.Thread(
            target=_serve, args=(self._loop, self.process), name="intact-browser", daemon=True
        )
        thread.start()
        self._stop = weakref.finalize(self, _stop, self._loop, self.process)
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(self.close)
            self.version = self.run(self._greet(), timeout=60)
            on_failure.pop_all()

    async def _greet(self) -> str:
        try:
            return str((await self.root.send("Browser.getVersion"))["product"])
        except CdpError as error:
            raise BrowserError(f"Chromium did not start: {self.process.complaint()}") from error

    def submit(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        """From any thread, start `work` on the browser's loop."""
        if self.closed:
            work.close()
            raise BrowserError("The browser is closed.")
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def run(
        self,
        work: Coroutine[Any, Any, T],
        timeout: float | None = 180,
        meanwhile: Callable[[], object] | None = None,
    ) -> T:
        """Run `work` on the browser's loop and `meanwhile` here, and wait. An interrupt cancels the work."""
        result = self.submit(work)
        try:
            if meanwhile:
                meanwhile()
            return result.result(timeout)
        except TimeoutError as error:
            raise BrowserError(STOPPED_ANSWERING) from error
        except CancelledError as error:
            raise BrowserError("The browser was closed.") from error
        finally:
            result.cancel()

    def spawn(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[None]:
        """From the loop, start background work that ends quietly if its target goes away."""

        async def quietly() -> None:
            with contextlib.suppress(CdpError):
                await work

        task = self._loop.create_task(quietly())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        # Work that is cancelled before it starts would warn that it was never awaited.
        task.add_done_callback(lambda _: work.close())
        return task

    @property
    def closed(self) -> bool:
        return not self._stop.alive

    def close(self) -> None:
        self._stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _serve(loop: asyncio.AbstractEventLoop, process: Process) -> None:
    # The runner cancels what is left and closes the loop.
    with contextlib.suppress(OSError), process.commands, asyncio.Runner(loop_factory=lambda: loop) as runner:
        runner.get_loop().run_forever()


def _stop(loop: asyncio.AbstractEventLoop, process: Process) -> None:
    process.kill()
    loop.call_soon_threadsafe(loop.stop)
