"""Which element a Playwright locator stands for.

Playwright gives a node no public id, and a script that looked for it would run where the page can lie to it.
But to measure a node, Playwright sends Chromium its reference, and that passes through our bridge.
"""

import asyncio
import inspect
from typing import Protocol, runtime_checkable

from intact_lab.browser.cdp import Json, Session
from intact_lab.browser.tab import Tab
from intact_lab.errors import IntactError

_Measured = tuple[asyncio.Future[Json], asyncio.Future[Json]]


@runtime_checkable
class Locator(Protocol):
    """Playwright's `Locator` or `ElementHandle`."""

    def bounding_box(self) -> object: ...


def element_id(tab: Tab, locator: Locator) -> str:
    """Playwright waits for the element, and raises its own error unless exactly one matches."""
    if inspect.iscoroutinefunction(locator.bounding_box):
        raise IntactError(
            "The gate blocks, so it cannot use a locator of the async API: give a CSS selector."
        )
    measured: list[_Measured] = []

    def overhear(session: Session, command: Json) -> None:
        # Later ones measure the frames around it.
        if command["method"] == "DOM.getBoxModel" and not measured:
            node = session.send("DOM.describeNode", command["params"])
            measured.append((session.send("Target.getTargetInfo"), node))

    tab.bridge_listeners.append(overhear)
    try:
        locator.bounding_box()
    finally:
        tab.bridge_listeners.remove(overhear)
    found = tab.chromium.run(_identify(tab, *measured[0])) if measured else None
    if found is None:
        raise IntactError(
            "The locator is not in this page: connect Playwright to page.playwright_endpoint()."
        )
    return found


async def _identify(tab: Tab, target: asyncio.Future[Json], node: asyncio.Future[Json]) -> str | None:
    """A node's number holds only within its own process, which Playwright reaches by another session."""
    wanted = (await target)["targetInfo"]["targetId"]
    for session in tab.sessions:
        if (await session.send("Target.getTargetInfo"))["targetInfo"]["targetId"] == wanted:
            return await tab.recorder.identify(session, (await node)["node"]["backendNodeId"])
    return None
