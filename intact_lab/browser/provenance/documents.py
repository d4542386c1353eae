"""The documents of one renderer, and the ledgers that keep their histories."""

import asyncio
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from intact_lab.browser.cdp import CdpError, Json, Session
from intact_lab.browser.chromium import Chromium
from intact_lab.browser.provenance import programs
from intact_lab.browser.provenance.authorship import (
    PARSER,
    UNKNOWN,
    Authorship,
    Blame,
    Code,
    Markup,
    is_served,
)
from intact_lab.browser.provenance.limits import LIMITS
from intact_lab.browser.provenance.stacks import ASYNC_DEPTH, Stacks
from intact_lab.gentree.sites import site_of

WORLD = "intact"
_ASK = (Path(__file__).parent / "ledger" / "ask.js").read_text(encoding="utf-8")
_BACKLOG = 256
"""Traces that are kept before their ledger is told their blames."""


class Ledger:
    """Our side of the ledger in one isolated world."""

    def __init__(self, session: Session, context: int, serial: int) -> None:
        self.session = session
        self.context = context
        self.serial = serial
        self.turn = asyncio.Lock()
        """Held from asking for references until they have been looked up."""
        self._blames = [UNKNOWN]
        self._numbers = {UNKNOWN: 0}
        self._traces: dict[int, int] = {}

    def note(self, trace: int, blame: Blame) -> bool:
        """Returns whether it is time to `hand_over`."""
        if blame not in self._numbers:
            self._numbers[blame] = len(self._blames)
            self._blames.append(blame)
        self._traces[trace] = self._numbers[blame]
        return trace % _BACKLOG == 0

    def blame(self, reference: int) -> Blame:
        return self._blames[self._traces.get(reference, 0) if reference > 0 else -reference]

    async def hand_over(self) -> None:
        """Give the page the blame of each trace, so that both sides can forget the traces."""
        async with self.turn:
            if judged := list(self._traces.items()):
                await self.ask("judge", judged)
            for trace, _ in judged:
                del self._traces[trace]

    async def ask(self, method: str, *arguments: object, objects: tuple[str, ...] = ()) -> Json:
        """Call a method of `ledger/start.js` with values and then remote objects; gives a remote object."""
        values = [{"value": value} for value in (method, *arguments)]
        call = {
            "functionDeclaration": _ASK,
            "executionContextId": self.context,
            "arguments": values + [{"objectId": id} for id in objects],
            "objectGroup": WORLD,
        }
        reply = await self.session.send("Runtime.callFunctionOn", call)
        if details := reply.get("exceptionDetails"):
            cause = details.get("exception", {}).get("description", details["text"])
            raise CdpError(f"The page's ledger could not answer: {cause.splitlines()[0]}")
        result: Json = reply["result"]
        return result

    async def hold(self, backend_node_id: int, context: int | None = None) -> str:
        """The id of a remote object for the node, in this ledger's world or in the given one."""
        node = {"backendNodeId": backend_node_id, "executionContextId": context or self.context}
        return str(
            (await self.session.send("DOM.resolveNode", {**node, "objectGroup": WORLD}))["object"]["objectId"]
        )


@dataclass(eq=False)
class Document:
    """The document that a frame shows now."""

    frame_id: str
    context: int
    """Its own isolated world. Its ledger may be that of a frame above."""
    ledger: Ledger
    key: int
    markup: Markup
    searched: int = -1
    """The count of parsings at the last search for closed shadow roots."""
    owners: dict[str, int] = field(default_factory=dict)
    """The number of the element that holds each of its frames."""


class Renderer:
    """Follows one session's documents and scripts, and blames each trace as it arrives."""

    def __init__(
        self,
        chromium: Chromium,
        session: Session,
        authorship: Authorship,
        serials: Iterator[int],
        oversized: asyncio.Event,
    ):
        """`oversized` is set when a document grows past the limit of elements."""
        self.session = session
        self.documents: dict[str, Document] = {}
        self.stacks = Stacks(authorship)
        self.root: Json = {}
        """Its highest frame, as last reported."""
        self._oversized = oversized
        self._chromium = chromium
        self._authorship = authorship
        self._serials = serials
        self._wrappers_digest = ""
        self._worlds: dict[int, str] = {}
        self._ledgers: dict[int, Ledger] = {}
        self._serving: dict[int, Ledger] = {}
        self._awaited: dict[str, bool] = {}
        """For each frame, whether it has navigated since its last document was born."""
        self.stop = [
            session.on("Page.frameNavigated", self._navigated),
            session.on("Page.frameDetached", lambda event: self._awaited.pop(event["frameId"], None)),
            session.on("Runtime.executionContextCreated", self._context_created),
            session.on("Runtime.executionContextDestroyed", self._context_destroyed),
            session.on("Runtime.executionContextsCleared", self._cleared),
            session.on("Debugger.scriptParsed", self._script_parsed),
            session.on("Runtime.consoleAPICalled", self._heard),
        ]

    def start(self, secret: str) -> asyncio.Future[Any]:
        """Send all that must precede the page's code. A target that waits for its debugger may not answer."""
        wrappers = programs.wrappers(secret)
        self._wrappers_digest = _digest(wrappers)
        post = self.session.post
        post("Runtime.enable")
        post("Debugger.enable", {"maxScriptsCacheSize": 0})
        # A `debugger` statement must not stop the page.
        post("Debugger.setBreakpointsActive", {"active": False})
        post("Debugger.setSkipAllPauses", {"skip": True})
        post("Debugger.setAsyncCallStackDepth", {"maxDepth": ASYNC_DEPTH})
        post("Page.addScriptToEvaluateOnNewDocument", {"source": programs.ledger(secret), "worldName": WORLD})
        return self.session.send("Page.addScriptToEvaluateOnNewDocument", {"source": wrappers})

    @property
    def ledgers(self) -> list[Ledger]:
        return list(self._ledgers.values())

    def _navigated(self, event: Json) -> None:
        frame = event["frame"]
        if frame["id"] == self.root.get("id", frame["id"]):
            self.root = frame
        if "parentId" not in frame:
            self._authorship.forget_writers()
            self._oversized.clear()
        # Only an empty document's context outlives it.
        if document := self.documents.get(frame["id"]):
            document.markup = _markup_of(frame["url"])
        else:
            self._awaited[frame["id"]] = True

    def _succeeded(self, key: int) -> None:
        for document in self.documents.values():
            if document.key == key and document.markup.url == "about:blank":
                # With no navigation, it is the result of a `javascript:` URL, which ran as unnamed code.
                ran = [code for code in self.stacks.codes.values() if code.markup is document.markup]
                unnamed: list[Code | None] = [code for code in ran if not code.url]
                document.markup.replaced_by = Blame(unnamed[0], frozenset(unnamed)) if unnamed else UNKNOWN

    def _context_created(self, event: Json) -> None:
        context = event["context"]
        if context["name"] == WORLD:
            self._worlds[context["id"]] = context["auxData"]["frameId"]

    def _context_destroyed(self, event: Json) -> None:
        context = event["executionContextId"]
        self._ledgers.pop(context, None)
        document = self.documents.get(self._worlds.pop(context, ""))
        if document and document.context == context:
            del self.documents[document.frame_id]

    def _cleared(self, _: Json) -> None:
        # The next document may be in another process, whose ids start again.
        self.stacks = Stacks(self._authorship)
        for known in (self.documents, self._worlds, self._ledgers):
            known.clear()

    def _script_parsed(self, event: Json) -> None:
        world = event.get("executionContextAuxData", {})
        isolated = world.get("type") == "isolated"
        if isolated or event["hash"] == self._wrappers_digest:
            self.stacks.ignore(event["scriptId"], isolated=isolated)
        elif not self._authorship.full and (document := self.documents.get(world.get("frameId", ""))):
            self.stacks.add(event, document.markup)

    def _heard(self, event: Json) -> None:
        context = event["executionContextId"]
        # The page has a console too, but no context in our world.
        if context not in self._worlds:
            return
        trace = event.get("stackTrace", {})
        match [argument.get("value") for argument in event["args"]]:
            case ["call", number, signature]:
                self._note(context, number, self.stacks.blame(trace, signature))
            case ["calls", number, signature]:
                self._note(context, number, self.stacks.blame(trace, signature, shared=True))
            case ["batch", number, _]:
                self._note(context, number, self.stacks.blame_batch(trace))
            case ["markup", number, _]:
                self._note(context, number, PARSER)
            case ["succeeds", key]:
                self._succeeded(key)
            case ["evaluates", signature]:
                self.stacks.evaluator = self.stacks.blame(trace, signature)
            case ["evaluated"]:
                self.stacks.evaluator = None
            case ["conceals"]:
                self.stacks.concealers |= self.stacks.blame(trace).everyone
            case ["size", elements] if elements > LIMITS["elements"]:
                self._oversized.set()
            case ["sample", key, signature]:
                self.stacks.sample(trace, key, signature)
            case ["carries", name, keys]:
                self.stacks.carry(name, keys)
            case ["authored", rows]:
                self._authored(self._ledgers[context], rows)
            case ["serves", key]:
                if context not in self._ledgers:
                    self._ledgers[context] = Ledger(self.session, context, next(self._serials))
                self._serving[key] = self._ledgers[context]
            case ["born", key, url] if key in self._serving:
                self._born(context, key, url, trace)

    def _note(self, context: int, trace: int, blame: Blame) -> None:
        ledger = self._ledgers[context]
        if ledger.note(trace, blame):
            self._chromium.spawn(ledger.hand_over())

    def _authored(self, ledger: Ledger, rows: str) -> None:
        for kind, text, references in msgspec.json.decode(rows, type=list[tuple[str, str, list[int]]]):
            key = _digest(text) if kind == "code" else text
            self._authorship.note_writers(key, map(ledger.blame, references))

    def _born(self, context: int, key: int, url: str, trace: Json) -> None:
        frame_id = self._worlds[context]
        markup = _markup_of(url)
        # A `javascript:` URL replaces a document and keeps its address, with no navigation.
        if trace.get("parent", {}).get("description") == "javascriptURL":
            markup.replaced_by = self.stacks.blame(trace)
        elif not self._awaited.get(frame_id, not is_served(url)):
            markup.replaced_by = UNKNOWN
        self._awaited[frame_id] = False
        self.documents[frame_id] = Document(frame_id, context, self._serving.pop(key), key, markup)


def _markup_of(url: str) -> Markup:
    return Markup(url, frozenset({site_of(url)})) if is_served(url) else Markup(url)


def _digest(code: str) -> str:
    return hashlib.sha256(code.encode()).hexdigest()
