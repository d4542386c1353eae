"""Lets a user's own Playwright script drive our Chromium, through a loopback socket with a secret path."""

import asyncio
import contextlib
import functools
import secrets
from collections.abc import AsyncIterator, Callable, Sequence
from http import HTTPStatus

import msgspec
from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

from intact_lab.browser.cdp import Json, Session
from intact_lab.browser.chromium import Chromium

Listeners = Sequence[Callable[[Session, Json], None]]


@contextlib.asynccontextmanager
async def bridge(chromium: Chromium, listeners: Listeners) -> AsyncIterator[str]:
    """Yields the address for `connect_over_cdp`. Whoever knows it can act without the gate."""
    path = f"/{secrets.token_hex(24)}"

    def admit(client: ServerConnection, request: Request) -> Response | None:
        known = secrets.compare_digest(request.path.encode(errors="replace"), path.encode())
        return None if known else client.respond(HTTPStatus.NOT_FOUND, "")

    handler = functools.partial(_relay, chromium, listeners)
    # Every page sends an origin; Playwright sends none.
    async with serve(
        handler, "127.0.0.1", 0, process_request=admit, origins=[None], max_size=None, ping_interval=None
    ) as server:
        yield f"ws://127.0.0.1:{next(iter(server.sockets)).getsockname()[1]}{path}"


async def _relay(chromium: Chromium, listeners: Listeners, client: ServerConnection) -> None:
    """Give the client a browser session of its own, which it takes for the root."""
    root, sessions = chromium.root, chromium.root.connection.sessions
    own = sessions[(await root.send("Target.attachToBrowserTarget"))["sessionId"]]
    outbox: asyncio.Queue[Json] = asyncio.Queue()

    def put(session: Session, message: Json) -> None:
        outbox.put_nowait(message if session is own else {**message, "sessionId": session.id})

    def reply(session: Session, id: int, done: asyncio.Future[msgspec.Raw]) -> None:
        failure = done.exception()
        outcome = (
            {"error": {"code": -32000, "message": str(failure)}} if failure else {"result": done.result()}
        )
        put(session, {"id": id, **outcome})

    async def deliver() -> None:
        with contextlib.suppress(ConnectionClosed):
            while True:
                await client.send(msgspec.json.encode(await outbox.get()), text=True)

    def event(session: Session, method: str, params: msgspec.Raw) -> None:
        # A reply's callback waits one turn of the loop, so an event must too, to keep their order.
        root.connection.loop.call_soon(put, session, {"method": method, "params": params})

    own.relay = event
    delivery = chromium.spawn(deliver())
    try:
        with contextlib.suppress(ConnectionClosed):
            async for text in client:
                command = msgspec.json.decode(text)
                if session := sessions.get(command.get("sessionId") or own.id):
                    for listener in tuple(listeners):
                        listener(session, command)
                    answer = session.request(command["method"], command.get("params"), msgspec.Raw)
                    answer.add_done_callback(functools.partial(reply, session, command["id"]))
    finally:
        delivery.cancel()
        root.post("Target.detachFromTarget", {"sessionId": own.id})
