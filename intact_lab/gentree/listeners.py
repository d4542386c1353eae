"""What event listeners make of an element: its own, and those of its ancestors that it delegates to."""

from collections.abc import Iterable
from functools import cached_property

from intact_lab.gentree import taxonomy
from intact_lab.gentree.attribution import Attribution, Evidence
from intact_lab.gentree.kinds import BLOCKS, FIELDS
from intact_lab.gentree.outline import Outline
from intact_lab.gentree.snapshot import Write, WriteKind
from intact_lab.gentree.taxonomy import EVENTS, ROLES, Rule

CLICK, INPUT, SUBMIT = EVENTS["click"], EVENTS["input"], EVENTS["submit"]

# React listens for some eighty types on its root; a widget listens for a handful.
_ROOT_EVENT_TYPES = 20
# How many controls make their container a region.
_REGION = 2
_PAGE = ("html", "body")

_Heard = dict[Rule, Evidence]
"""Each kind of listener with its untrusted authors, or with none where the site has such a listener."""


class Listeners:
    """The listeners on and above each element."""

    def __init__(self, outline: Outline, attribution: Attribution, roles: list[str]) -> None:
        self._outline, self._attribution, self._roles = outline, attribution, roles
        self._heard: list[_Heard] = []
        self.events: dict[int, set[str]] = {}
        """The event types that scripts listen for on an element."""
        roots = set(outline.roots)
        for index, (node, parent) in enumerate(zip(outline.nodes, outline.shown_in, strict=True)):
            heard = (
                self._add({}, index, outline.frames[node.frame].listens)
                if index in roots
                else self._heard[parent]
            )
            if node.writes and (writes := [w for w in node.writes if w.kind is WriteKind.LISTENS]):
                self.events[index] = {write.detail for write in writes}
                heard = self._add(heard, index, writes)
            self._heard.append(heard)

    def _add(self, above: _Heard, index: int, writes: Iterable[Write]) -> _Heard:
        heard = dict(above)
        for write in writes:
            rule = EVENTS.get(write.detail)
            if rule is not None and heard.get(rule) != {}:
                blame = self._attribution.of_write(write)
                heard[rule] = {**dict.fromkeys(blame, index), **heard.get(rule, {})} if blame else {}
        return heard

    def own_rules(self, index: int, is_control: bool) -> list[Rule]:
        """The rules of its listeners and inline handlers. One that serves a region makes no control of it."""
        node, events = self._outline.nodes[index], self.events.get(index, ())
        inline = [name[2:] for name in node.attributes if name.startswith("on")]
        rules = dict.fromkeys(EVENTS.get(event, taxonomy.HANDLER) for event in inline)
        rules |= dict.fromkeys(EVENTS[event] for event in sorted(events) if event in EVENTS)
        if is_control or not rules:
            return list(rules)
        is_root = node.tag in (*_PAGE, "form") or len(events) >= _ROOT_EVENT_TYPES
        is_region = (
            "click" not in inline and self._controls_held(index) >= _REGION and not self._invites_click(index)
        )
        return [taxonomy.HANDLER] if is_root or is_region else list(rules)

    def is_delegate(self, index: int) -> bool:
        """Whether an ancestor's listener makes it clickable. If only a stranger's does, that taints it."""
        heard = self._heard[index]
        if CLICK not in heard or not self._invites_click(index):
            return False
        # A pointer cursor around a link or a button advertises that control.
        if self._controls_held(index) and not self._outline.nodes[index].delegated:
            return False
        self._attribution.borrow(index, "labels", heard[CLICK])
        return True

    def is_heard(self, index: int, kinds: Iterable[Rule]) -> bool:
        """Whether such events of a control reach a listener. A stranger's, on an ancestor, does not count."""
        heard, own = self._heard[index], self._attribution.own[index]
        return any(kind in heard and heard[kind].keys() <= own for kind in kinds)

    def is_button_like(self, index: int) -> bool:
        """Whether a clickable element is one control, as opposed to a container that can be clicked."""
        if self._controls_held(index):
            return False
        nodes, makers, own = self._outline.nodes, self._attribution.makers, self._attribution.own[index]
        has_blocks = any(nodes[c].tag in BLOCKS and makers(c) <= own for c in self._outline.children[index])
        return not has_blocks or self._invites_click(index) or nodes[index].style.get("cursor") == "pointer"

    def _invites_click(self, index: int) -> bool:
        """A framework routes clicks to it, or the pointer cursor begins with it."""
        nodes, parent = self._outline.nodes, self._outline.shown_in[index]
        node = nodes[index]
        if node.delegated and any(EVENTS.get(event) is CLICK for event in node.delegated):
            return True
        pointer = node.style.get("cursor") == "pointer" and node.tag not in _PAGE
        return pointer and (parent < 0 or nodes[parent].style.get("cursor") != "pointer")

    def _controls_held(self, index: int) -> int:
        """Its controls, counted until they make a region. The site's element counts only the site's."""
        if not self._outline.children[index]:
            return 0
        return self._control_counts[bool(self._attribution.own[index])].get(index, 0)

    @cached_property
    def _control_counts(self) -> tuple[dict[int, int], dict[int, int]]:
        outline, attribution = self._outline, self._attribution
        sites_own: dict[int, int] = {}
        anyones: dict[int, int] = {}
        for index, node in enumerate(outline.nodes):
            # No script can change a tag, so there it only matters who made the element.
            if node.tag == "a" or node.tag in FIELDS:
                foreign, weight = attribution.makers(index), 1
            elif self._roles[index] in ROLES:
                foreign, weight = attribution.own[index], 1
            elif (node.style or node.delegated) and self._invites_click(index):
                # One delegate is proof enough that a listener above it serves a region.
                foreign, weight = attribution.own[index], _REGION
            else:
                continue
            for counts in (anyones,) if foreign else (anyones, sites_own):
                above = outline.parents[index]
                while above >= 0 and counts.get(above, 0) < _REGION:
                    counts[above] = counts.get(above, 0) + weight
                    above = outline.parents[above]
        return sites_own, anyones
