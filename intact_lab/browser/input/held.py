"""An element that input is about to go to, guarded inside its page by `element.js`."""

import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from pathlib import Path
from typing import Any

import msgspec

from intact_lab.browser.cdp import CdpError, Json, Session
from intact_lab.browser.provenance import Handle
from intact_lab.browser.tab import Tab
from intact_lab.errors import BrowserError, IntactError
from intact_lab.gentree import Element, GenTree

Look = Callable[[], Awaitable[GenTree]]
"""Gives the page as it is now, labelled as the step's own tree is."""

_GROUP = "intact-input"
_OPERATE = Path(__file__).with_name("element.js").read_text(encoding="utf-8")


class Refused(IntactError):
    """The step cannot run as it was decided, and is not forced."""


class Stale(Refused):
    """The page changed after the decision, before any input was sent."""


class Status(msgspec.Struct, frozen=True):
    """What the guard has noticed."""

    seen: tuple[str, ...]
    """The types of the real events that reached the element since the last look."""
    strayed: bool
    """An event was on its way to another element, and was cancelled."""
    gone: bool
    changed: bool
    """The element is gone, was rewritten or leads elsewhere."""
    focused: bool
    invalid: bool

    def check_form(self) -> None:
        if self.invalid:
            raise Refused("The form was not sent: one of its fields is required, or not valid.")


class Held:
    """One element of a tab."""

    def __init__(self, tab: Tab, element: Element, handle: Handle, look: Look) -> None:
        self.tab = tab
        self.element = element
        self.handle = handle
        self.look = look
        self._ids: dict[tuple[Session, int], str | None] = {
            (handle.session, handle.backend_node_id): element.id
        }

    async def identify(self, session: Session, backend_node_id: int) -> str | None:
        """The id of a node that a hit test found. The same few nodes come up again and again."""
        if (session, backend_node_id) not in self._ids:
            self._ids[session, backend_node_id] = await self.tab.recorder.identify(session, backend_node_id)
        return self._ids[session, backend_node_id]

    async def call(self, method: str, *args: object) -> Any:
        """Run one of the functions of `element.js` on it."""
        reply = await self.handle.session.send("Runtime.callFunctionOn", self._invocation(method, *args))
        if "exceptionDetails" in reply:
            raise Refused("The element is no longer part of a page.")
        return reply["result"].get("value")

    async def status(self) -> Status:
        return msgspec.convert(await self.call("status"), Status)

    async def guard(self) -> None:
        # The recorder's reference to the element lasts only until the next capture.
        own = {**self._invocation("hold"), "returnByValue": False, "objectGroup": _GROUP}
        reply = await self.handle.session.send("Runtime.callFunctionOn", own)
        self.handle = self.handle._replace(object_id=reply["result"]["objectId"])

    def release(self) -> None:
        self.handle.session.post("Runtime.callFunctionOn", self._invocation("release"))
        self.handle.session.post("Runtime.releaseObjectGroup", {"objectGroup": _GROUP})

    def _invocation(self, method: str, *args: object) -> Json:
        return {
            "objectId": self.handle.object_id,
            "functionDeclaration": _OPERATE,
            "arguments": [{"value": value} for value in (method, *args)],
            "returnByValue": True,
        }


@contextlib.asynccontextmanager
async def hold(tab: Tab, element: Element, look: Look) -> AsyncIterator[Held]:
    """Until the block ends, cancel real input in the element's document that is not for it as it is now."""
    held = Held(tab, element, await resolve(tab, element), look)
    try:
        await held.guard()
        yield held
    except CdpError as error:
        raise _gone(tab, Refused) from error
    finally:
        held.release()


async def resolve(tab: Tab, element: Element) -> Handle:
    try:
        return await tab.recorder.resolve(element.id)
    except BrowserError as error:
        raise _gone(tab, Stale) from error


def _gone(tab: Tab, refusal: type[Refused]) -> IntactError:
    """Losing an element fails a step; losing the page ends the run."""
    if tab.session.fault:
        return BrowserError(tab.session.fault)
    return refusal("The element was removed or replaced.")
