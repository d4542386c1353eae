"""From the browser's stack traces to blame. Only script ids are read: their URLs can be forged."""

import re
from collections import OrderedDict, defaultdict
from collections.abc import Iterable, Iterator

from intact_lab.browser.cdp import Json
from intact_lab.browser.provenance.authorship import (
    MAX_SCRIPTS,
    PARSER,
    UNKNOWN,
    Authorship,
    Blame,
    Code,
    Markup,
    Sites,
    is_served,
)

ASYNC_DEPTH = 40
"""How many asynchronous steps a trace holds."""
_SYNC_DEPTH = 200
"""How many frames V8 keeps of one stack."""
_LOOPING = 4
"""Asynchronous steps after which a trace may be part of a loop that will outgrow its traces."""
_CARRIED_WHOLE = frozenset(
    {"setTimeout", "setInterval", "requestAnimationFrame", "requestIdleCallback", "Promise.then"}
)
_OUTERMOST = re.compile("|on[a-z]+")
"""The name of a script's top level, or of a handler attribute."""

_Step = tuple[tuple[str, int, int], ...]


class Stacks:
    """The scripts of one renderer since its last navigation."""

    def __init__(self, authorship: Authorship) -> None:
        self.codes: dict[tuple[str, str, Markup, frozenset[Code | None]], Code] = {}
        self.evaluator: Blame | None = None
        """The stack that last reached for `eval` or `Function`. The browser names only the last frame."""
        self.concealers: frozenset[Code | None] = frozenset()
        """Who has parsed markup that may hold a closed shadow root, and code in it that nobody saw."""
        self._authorship = authorship
        self._by_id: dict[str, Code] = {}
        self._starts: dict[str, tuple[int, int]] = {}
        self._by_key: defaultdict[str, set[Code]] = defaultdict(set)
        self._groups: OrderedDict[str, frozenset[Code | None]] = OrderedDict()
        """What the keys that the page made up stand for. The one longest unused is first."""
        self._servers: dict[Code | None, Sites] = {}
        self._sites: set[str | None] = set()
        self._constructors: set[tuple[str, str]] = set()
        self._ours: set[str] = set()
        self._isolated: set[str] = set()
        self._loops: defaultdict[_Step, set[Code | None]] = defaultdict(set)

    def ignore(self, script_id: str, *, isolated: bool) -> None:
        """Never blame this script: it is one of ours. No page can call an `isolated` one."""
        self._ours.add(script_id)
        if isolated:
            self._isolated.add(script_id)

    def add(self, parsed: Json, markup: Markup) -> None:
        if len(self._by_id) >= MAX_SCRIPTS:
            return
        url, digest = parsed.get("embedderName", ""), parsed["hash"]
        # Only evaluated code answers for the frame that compiled it: a handler compiles on first use.
        frames = parsed.get("stackTrace", {}).get("callFrames", []) if not url else []
        creators = frozenset(self._codes_of(frames))
        if creators:
            evaluator, self.evaluator = self.evaluator or UNKNOWN, None
            # Otherwise it used a saved reference to `eval`, and its callers were not seen.
            creators |= evaluator.everyone if evaluator.direct in creators else self._doubt(creators)
        key = (url, digest, markup, creators)
        if key not in self.codes:
            self.codes[key] = Code(
                f"s{len(self.codes)}", url, digest, parsed["length"], markup, set(creators), self.concealers
            )
        code = self._by_id[parsed["scriptId"]] = self.codes[key]
        self._starts[parsed["scriptId"]] = (parsed["startLine"] + 1, parsed["startColumn"] + 1)
        if is_served(url):
            self._servers[code] = self._authorship.served_by(url)
            self._sites |= self._servers[code]
        # As `page/stack.js` names it, which cannot see the hash of a script from another origin.
        for name in (f"{digest} {url}", f" {url}"):
            self._by_key[name].add(code)

    def blame_batch(self, trace: Json) -> Blame:
        """For changes that no wrapper saw, in a document that is being parsed."""
        scripted = any(self._codes_of(step["callFrames"]) for step in _steps(trace.get("parent")))
        return UNKNOWN if scripted else PARSER

    def blame(self, trace: Json, signature: str = "\t\t\t", *, shared: bool = False) -> Blame:
        """`signature` is that of `page/stack.js`. A `shared` trace stands for later calls too."""
        start, _, on_stack, carried = signature.split("\t", 3)
        steps = list(_steps(trace))
        frames = [self._unrelayed(step["callFrames"]) for step in steps]
        stacks = [self._codes_of(each) for each in frames]
        ordered = [code for stack in stacks for code in stack]
        everyone = set(ordered)
        everyone |= self._named(carried, everyone)
        carriers = [frame["functionName"] for each in frames[1:] for frame in each if self._carries(frame)]
        everyone |= self._named("\n".join(carriers), everyone)
        if steps and len(steps[0]["callFrames"]) >= _SYNC_DEPTH:
            everyone |= self._named(on_stack, everyone) if on_stack else {None}
        for step in steps[1:]:
            if len(step["callFrames"]) >= _SYNC_DEPTH and not (
                (carried.strip() or carriers) and step["description"] in _CARRIED_WHOLE
            ):
                everyone.add(None)
        whole = self._began_by_itself(start, frames[0] if frames else [])
        if shared and not whole:
            everyone |= self._doubt(everyone)
        whole = whole or self._reaches_origin(frames[1:] if start else frames)
        self._follow_loops(steps[1:], everyone, whole)
        self._note_navigator(steps, stacks)
        direct = (
            ordered[0] if ordered else min(everyone, key=lambda code: code.id if code else "", default=None)
        )
        return Blame(direct, frozenset(everyone - {direct}))

    def sample(self, trace: Json, key: str, signature: str) -> None:
        """A trace with no write. Later signatures may name it by `key`."""
        self._group(key, self.blame(trace, signature).everyone)

    def carry(self, name: str, keys: str) -> None:
        """Our function of this name stands for these keys, wherever a trace shows it."""
        self._group(name, self._named(keys, set()))

    def _group(self, key: str, codes: Iterable[Code | None]) -> None:
        self._groups[key] = frozenset(codes)
        if len(self._groups) > MAX_SCRIPTS:
            self._groups.popitem(last=False)

    def _carries(self, frame: Json) -> bool:
        """Of our functions, only a carrier has a number for a name."""
        return frame["scriptId"] in self._ours and frame["functionName"][:1].isdigit()

    def _began_by_itself(self, start: str, frames: list[Json]) -> bool:
        """Whether a stack has no caller before it, bar those that it carries."""
        kind, *place = start.split(" ")
        if not kind or not frames:
            return False
        script, name = frames[-1]["scriptId"], frames[-1]["functionName"]
        if kind == "constructor":
            self._constructors.add((script, name))
        if not place or script in self._isolated:
            return True
        return bool(_OUTERMOST.fullmatch(name)) and place == [str(n) for n in self._starts.get(script, ())]

    def _reaches_origin(self, steps: list[list[Json]]) -> bool:
        """Whether asynchronous parents lead back to a start. V8 drops old ones without a sign."""
        firsts = [(each[-1]["scriptId"], each[-1]["functionName"]) for each in steps if each]
        if any(script in (self._ours if name == "enters" else self._isolated) for script, name in firsts):
            return True
        return bool(firsts) and (
            firsts[-1] in self._constructors or bool(_OUTERMOST.fullmatch(firsts[-1][1]))
        )

    def _doubt(self, seen: Iterable[Code | None]) -> set[Code | None]:
        """For a caller that left no trace. It matters if another site than those `seen` has run code."""
        known = {site for code in seen if code for site in (*self._servers.get(code, ()), *code.markup.sites)}
        return set() if self._sites <= known else {None}

    def _unrelayed(self, frames: list[Json]) -> list[Json]:
        """Without the wrappers that handed a call on unchanged, as `page/relays.js` marks them."""
        kept, relayed = [], False
        for frame in frames:
            if frame["functionName"] in ("relayed", "offered") and frame["scriptId"] in self._ours:
                relayed = frame["functionName"] == "relayed"
            elif not relayed:
                kept.append(frame)
        return kept

    def _codes_of(self, frames: list[Json]) -> list[Code | None]:
        ids = dict.fromkeys(frame["scriptId"] for frame in frames)
        return [self._by_id.get(id) for id in ids if id not in self._ours]

    def _named(self, keys: str, seen: set[Code | None]) -> set[Code | None]:
        named: set[Code | None] = set()
        for key in filter(None, keys.split("\n")):
            self._note_sender(key)
            fitting = self._by_key.get(key, {None})
            if key == "lost":
                named |= self._doubt(seen | named)
            elif key in self._groups:
                self._groups.move_to_end(key)
                named |= self._groups[key]
            # Several scripts can share a key; the one that the trace shows is the one meant.
            elif seen.isdisjoint(fitting):
                named.update(fitting)
        return named

    def _note_sender(self, key: str) -> None:
        """The origin of a message stands for the code that sent it."""
        if key.startswith("from http") and key not in self._by_key:
            origin = key.removeprefix("from ")
            self._by_key[key].add(Code(origin, f"{origin}/", "", 0, Markup("")))

    def _follow_loops(self, parents: list[Json], everyone: set[Code | None], whole: bool) -> None:
        """A trace that is cut short continues in the earlier traces that went through the same step."""
        if len(parents) < _LOOPING:
            everyone |= set() if whole else self._doubt(everyone)
            return
        places = [
            tuple(
                (frame["scriptId"], frame["lineNumber"], frame["columnNumber"])
                for frame in step["callFrames"]
            )
            for step in parents
        ]
        if len(parents) >= ASYNC_DEPTH or not whole:
            everyone |= self._loops.get(places[-1], self._doubt(everyone))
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
