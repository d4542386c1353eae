"""The Chrome DevTools Protocol over a private pipe, so that no other process can drive the browser."""

import asyncio
import contextlib
import functools
import itertools
import threading
from collections import defaultdict
from collections.abc import Callable
from typing import Any, BinaryIO, TypeVar

import msgspec

from intact_lab.browser.surrogates import decode_json
from intact_lab.errors import BrowserError

T = TypeVar("T")
Json = dict[str, Any]


class CdpError(BrowserError):
    """Chromium refused a command, or its target is gone."""


class _Message(msgspec.Struct, rename="camel"):
    id: int | None = None
    session_id: str = ""
    method: str = ""
    params: msgspec.Raw = msgspec.Raw(b"{}")
    result: msgspec.Raw = msgspec.Raw(b"{}")
    error: Json | None = None


class Session:
    """The commands and events of one target. Use it only on the connection's loop."""

    def __init__(self, connection: "Connection", id: str, parent: "Session | None" = None) -> None:
        self.id = id
        self.parent = parent
        self.connection = connection
        self.fault: str | None = None
        """Why it has closed."""
        self.relay: Callable[[Session, str, msgspec.Raw], None] | None = parent.relay if parent else None
        """Gets every event of this session, and of those that it attaches, undecoded."""
        self._handlers: defaultdict[str, list[Callable[[Json], object]]] = defaultdict(list)
        self._pending: dict[int, tuple[str, type, asyncio.Future[Any]]] = {}

    @property
    def closed(self) -> bool:
        return self.fault is not None

    def send(self, method: str, params: Json | None = None) -> asyncio.Future[Json]:
        """Write the command at once, so that several can be under way before one is awaited."""
        return self.request(method, params, dict)

    def request(self, method: str, params: Json | None, kind: type[T]) -> asyncio.Future[T]:
        """As `send`, with the result decoded straight into `kind`."""
        reply: asyncio.Future[T] = self.connection.loop.create_future()
        # A caller that pipelines stops at the first failure; the others are not worth a log line.
        reply.add_done_callback(lambda done: done.cancelled() or done.exception())
        if self.fault:
            reply.set_exception(CdpError(self.fault))
        else:
            self._pending[self.connection.write(self.id, method, params)] = (method, kind, reply)
        return reply

    def post(self, method: str, params: Json | None = None) -> None:
        """Send a command whose result and failure do not matter."""
        if not self.fault:
            self.connection.write(self.id, method, params)

    def on(self, event: str, handler: Callable[[Json], object]) -> Callable[[], None]:
        """Call `handler` with each such event, until the returned function is called."""
        self._handlers[event].append(handler)
        return functools.partial(self._handlers[event].remove, handler)

    def close(self, fault: str) -> None:
        """Fail every command, under way or later, with this message."""
        self.fault = self.fault or fault
        for _, _, reply in self._pending.values():
            if not reply.done():
                reply.set_exception(CdpError(self.fault))
        self._pending.clear()

    def receive(self, message: _Message) -> None:
        if message.id is None:
            if self.relay:
                self.relay(self, message.method, message.params)
            if handlers := self._handlers.get(message.method):
                params = decode_json(message.params, dict)
                for handler in tuple(handlers):
                    handler(params)
        elif message.id in self._pending:
            method, kind, reply = self._pending.pop(message.id)
            if reply.cancelled():
                return
            if message.error:
                reply.set_exception(CdpError(f"Chromium refused {method}: {message.error['message']}."))
                return
            try:
                reply.set_result(decode_json(message.result, kind))
            except (msgspec.DecodeError, RecursionError) as error:
                reply.set_exception(CdpError(f"Cannot read Chromium's answer to {method}: {error}."))


class Connection:
    """Routes the messages of one browser to its sessions."""

    def __init__(self, loop: asyncio.AbstractEventLoop, commands: BinaryIO, replies: BinaryIO) -> None:
        self.loop = loop
        self.root = Session(self, "")
        self.sessions = {"": self.root}
        self._commands = commands
        self._ids = itertools.count(1)
        threading.Thread(target=self._read, args=(replies,), name="intact-cdp", daemon=True).start()

    def write(self, session_id: str, method: str, params: Json | None) -> int:
        id = next(self._ids)
        message = {"id": id, "method": method, "params": params or {}}
        if session_id:
            message["sessionId"] = session_id
        # The reader reports a browser that has gone.
        with contextlib.suppress(OSError):
            self._commands.write(msgspec.json.encode(message) + b"\0")
            self._commands.flush()
        return id

    def _read(self, replies: BinaryIO) -> None:
        pieces: list[bytes] = []
        with replies, contextlib.suppress(RuntimeError):  # The loop may close first.
            while chunk := replies.read(2**18):
                pieces.append(chunk)
                if b"\0" in chunk:
                    *messages, rest = b"".join(pieces).split(b"\0")
                    pieces = [rest]
                    self.loop.call_soon_threadsafe(self._queue, messages)
            self.loop.call_soon_threadsafe(self._queue, [b""])

    def _queue(self, messages: list[bytes]) -> None:
        # One callback each, so that a handler that fails loses no other message.
        for data in messages:
            self.loop.call_soon(self._route, data)

    def _route(self, data: bytes) -> None:
        if not data:
            self._drop(self.root, "Chromium closed unexpectedly.")
            return
        message = decode_json(data, _Message)
        session = self.sessions.get(message.session_id)
        if session is None:
            return
        if message.method == "Target.attachedToTarget":
            id = decode_json(message.params, dict)["sessionId"]
            self.sessions[id] = Session(self, id, session)
        elif message.method == "Target.detachedFromTarget":
            if child := self.sessions.get(decode_json(message.params, dict)["sessionId"]):
                self._drop(child, "The page or frame was closed.")
        elif message.method == "Inspector.targetCrashed":
            session.close("The page crashed Chromium's renderer: it may be too large or nested too deep.")
        session.receive(message)

    def _drop(self, session: Session, fault: str) -> None:
        for child in [other for other in self.sessions.values() if other.parent is session]:
            self._drop(child, fault)
        del self.sessions[session.id]
        session.close(fault)
