"""Running work on the browser's thread while its questions are answered on the caller's."""

import asyncio
import queue
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

from intact_lab.browser import Chromium
from intact_lab.browser.tab import UNANSWERED
from intact_lab.errors import STOPPED_ANSWERING, BrowserError
from intact_lab.harness.consent import Asking
from intact_lab.harness.question import ConsentRequest

T = TypeVar("T")
Ask = Callable[[ConsentRequest], Awaitable[bool]]

PATIENCE = UNANSWERED + 10
"""Seconds that a step may take, not counting the user's own time."""


def converse(
    chromium: Chromium,
    work: Callable[[Ask], Coroutine[Any, Any, T]],
    answer: Callable[[ConsentRequest], Asking[bool]],
) -> Asking[T]:
    """The result of `work`, whose `ask` waits for `answer`. An interrupt or an error cancels the work."""
    questions: queue.SimpleQueue[tuple[ConsentRequest, Future[bool]] | None] = queue.SimpleQueue()

    async def ask(request: ConsentRequest) -> bool:
        reply: Future[bool] = Future()
        questions.put((request, reply))
        return await asyncio.wrap_future(reply)

    result = chromium.submit(work(ask))
    result.add_done_callback(lambda _: questions.put(None))
    try:
        while question := questions.get(timeout=PATIENCE):
            request, reply = question
            if reply.set_running_or_notify_cancel():
                reply.set_result((yield from answer(request)))
        if result.cancelled():
            raise BrowserError("The browser was closed.")
        return result.result()
    except queue.Empty:
        raise BrowserError(STOPPED_ANSWERING) from None
    finally:
        result.cancel()
