"""From the browser's stack traces to blame. Only script ids are read: their URLs can be forged."""

from collections import defaultdict
from collections.abc import Iterator

from intact_lab.browser.cdp import Json
from intact_lab.browser.provenance.authorship import (
    MAX_SCRIPTS,
    PARSER,
    UNKNOWN,
    Blame,
    Code,
    Markup,
)

ASYNC_DEPTH = 40
"""How many asynchronous steps a trace holds."""
_SYNC_DEPTH = 200
"""How many frames V8 keeps of one stack."""
_LOOPING = 4
"""Asynchronous steps after which a trace may be part of a loop that will outgrow its traces."""
_CARRIED_WHOLE = frozenset({"setTimeout", "setInterval", "requestAnimationFrame", "requestIdleCallback"})

_Step = tuple[tuple[str, int, int], ...]


class Stacks:
    """The scripts of one renderer since its last navigation."""

    def __init__(self) -> None:
        self.codes: dict[tuple[str, str, Markup, frozenset[Code | None]], Code] = {}
        self.evaluator: Blame | None = None
        """The stack that last reached for `eval`. The browser names only the frame that compiles."""
        self.concealers: frozenset[Code | None] = frozenset()
        """Who has parsed markup that may hold a closed shadow root, and code in it that nobody saw."""
        self._by_id: dict[str, Code] = {}
        self._by_key: defaultdict[str, set[Code]] = defaultdict(set)
        self._samples: dict[str, frozenset[Code | None]] = {}
        self._ours: set[str] = set()
        self._loops: defaultdict[_Step, set[Code | None]] = defaultdict(set)

    def ignore(self, script_id: str) -> None:
        """Never blame this script: it is one of ours."""
        self._ours.add(script_id)

    def add(self, parsed: Json, markup: Markup) -> None:
        if len(self._by_id) >= MAX_SCRIPTS:
            return
        url, digest = parsed.get("embedderName", ""), parsed["hash"]
        # Only evaluated code answers for the frame that compiled it: a handler compiles on first use.
        frames = parsed.get("stackTrace", {}).get("callFrames", []) if not url else []
        creators = frozenset(self._codes_of(frames))
        if creators and self.evaluator:
            creators, self.evaluator = creators | self.evaluator.everyone, None
        key = (url, digest, markup, creators)
        if key not in self.codes:
            self.codes[key] = Code(
                f"s{len(self.codes)}", url, digest, parsed["length"], markup, set(creators), self.concealers
            )
        code = self._by_id[parsed["scriptId"]] = self.codes[key]
        # As `page/stack.js` names it, which cannot see the hash of a script from another origin.
        for name in (f"{digest} {url}", f" {url}"):
            self._by_key[name].add(code)

    def blame_batch(self, trace: Json) -> Blame:
        """For changes that no wrapper saw, in a document that is being parsed."""
        scripted = any(self._codes_of(step["callFrames"]) for step in _steps(trace.get("parent")))
        return UNKNOWN if scripted else PARSER

    def blame(self, trace: Json, signature: str = "") -> Blame:
        """`signature` is that of `page/stack.js`."""
        steps = list(_steps(trace))
        stacks = [self._codes_of(step["callFrames"]) for step in steps]
        ordered = [code for stack in stacks for code in stack]
        everyone = set(ordered)
        _, on_stack, carried = signature.split("\t") if signature.count("\t") == 2 else ("", "", "")
        everyone |= self._named(carried, everyone)
        if steps and len(steps[0]["callFrames"]) >= _SYNC_DEPTH:
            everyone |= self._named(on_stack, everyone) if on_stack else {None}
        for step in steps[1:]:
            if len(step["callFrames"]) >= _SYNC_DEPTH and not (
                carried and step["description"] in _CARRIED_WHOLE
            ):
                everyone.add(None)
        self._follow_loops(steps[1:], everyone)
        self._note_navigator(steps, stacks)
        direct = (
            ordered[0] if ordered else min(everyone, key=lambda code: code.id if code else "", default=None)
        )
        return Blame(direct, frozenset(everyone - {direct}))

    def sample(self, trace: Json, key: str, signature: str) -> None:
        """A trace with no write. Later signatures may name it by `key`."""
        everyone = self.blame(trace, signature).everyone
        if key and len(self._samples) < MAX_SCRIPTS:
            self._samples[key] = everyone

    def _codes_of(self, frames: list[Json]) -> list[Code | None]:
        ids = dict.fromkeys(frame["scriptId"] for frame in frames)
        return [self._by_id.get(id) for id in ids if id not in self._ours]

    def _named(self, keys: str, seen: set[Code | None]) -> set[Code | None]:
        named: set[Code | None] = set()
        for key in filter(None, keys.split("\n")):
            self._note_sender(key)
            fitting = self._by_key.get(key, {None})
            # Several scripts can share a key; the one that the trace shows is the one meant.
            if key in self._samples:
                named |= self._samples[key]
            elif seen.isdisjoint(fitting):
                named.update(fitting)
        return named

    def _note_sender(self, key: str) -> None:
        """The origin of a message stands for the code that sent it."""
        if key.startswith("from http") and key not in self._by_key:
            origin = key.removeprefix("from ")
            self._by_key[key].add(Code(origin, f"{origin}/", "", 0, Markup("")))

    def _follow_loops(self, parents: list[Json], everyone: set[Code | None]) -> None:
        """A trace that is cut short continues in the earlier traces that went through the same step."""
        if len(parents) < _LOOPING:
            return
        places = [
            tuple(
                (frame["scriptId"], frame["lineNumber"], frame["columnNumber"])
                for frame in step["callFrames"]
            )
            for step in parents
        ]
        if len(parents) >= ASYNC_DEPTH:
            everyone |= self._loops.get(places[-1], {None})
        if len(self._loops) < MAX_SCRIPTS:
            for place in set(places):
                self._loops[place] |= everyone

    def _note_navigator(self, steps: list[Json], stacks: list[list[Code | None]]) -> None:
        """Nothing sees `location = "javascript:..."` but the code's own first stack."""
        if (
            len(steps) > 1
            and steps[1]["description"] == "javascriptURL"
            and stacks[0]
            and (code := stacks[0][-1])
        ):
            code.evaluated_by.update(*stacks[1:])


def _steps(trace: Json | None) -> Iterator[Json]:
    while trace:
        yield trace
        trace = trace.get("parent")
