"""Which of the taxonomy's rules apply to each element, given its attributes, listeners and ancestors.

Whenever an ancestor decides an element's labels, the element borrows that ancestor's blame.
"""

from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from intact_lab.gentree import taxonomy
from intact_lab.gentree.attribution import Attribution, Evidence
from intact_lab.gentree.kinds import BLOCKS, FIELDS, ONE_LINE_FIELDS, SUBMITTERS
from intact_lab.gentree.outline import Outline
from intact_lab.gentree.routes import Routes
from intact_lab.gentree.snapshot import Node, Write, WriteKind
from intact_lab.gentree.taxonomy import ATTRIBUTES, ELEMENTS, EVENTS, ROLES, Rule, labels
from intact_lab.gentree.vocabulary import Interaction

_CLICK, _INPUT, _SUBMIT = EVENTS["click"], EVENTS["input"], EVENTS["submit"]
_EDITABLE = ATTRIBUTES["contenteditable"]
_DISABLEABLE = frozenset({*FIELDS, "fieldset", "optgroup", "option"})
_ACTIONS = frozenset({Interaction.CLICK, Interaction.TYPE, Interaction.CHANGE_VALUE})
# React listens for some eighty types on its root; a widget listens for a handful.
_ROOT_EVENT_TYPES = 20


class _Context(Struct, frozen=True, gc=False):
    """What an element's ancestors pass on to it."""

    control: int | None = None
    """The control that it is a part of."""
    passed: tuple[Rule, ...] = ()
    """The rules of that control, if it is a link or an editable region."""
    blockers: tuple[tuple[Rule, int], ...] = ()
    """Each blocking rule with the ancestor that imposes it."""
    listeners: dict[Rule, Evidence] = {}
    """Each kind of listener above it, with its authors; with none if the site has such a listener."""
    unpointed: int | None = None
    """Where `pointer-events: none` began."""


class Capabilities:
    """The rules behind each element's labels, and the control that each part belongs to."""

    def __init__(
        self, outline: Outline, attribution: Attribution, routes: Routes, kinds: list[str], roles: list[str]
    ) -> None:
        self._outline, self._attribution, self._routes = outline, attribution, routes
        self._kinds, self._roles = kinds, roles
        self.rules: list[tuple[Rule, ...]] = [()] * len(kinds)
        self.on_enter: dict[int, tuple[Rule, ...]] = {}
        """For each one-line field of a form, the rules of pressing Enter in it."""
        self.part_of: dict[int, int] = {}
        self.heirs: list[int] = []
        """The parts that have the labels of their control."""
        self.scripted: set[int] = set()
        """Elements that a script, rather than their tag or role, makes into buttons."""
        self._compose()

    def _compose(self) -> None:
        outline, kinds, roles = self._outline, self._kinds, self._roles
        roots = set(outline.roots)
        contexts: list[_Context] = []
        for index, (node, parent) in enumerate(zip(outline.nodes, outline.parents, strict=True)):
            context = self._enter_frame(index, contexts) if index in roots else contexts[parent]
            rules = _attribute_rules(node) if node.attributes else None
            if rule := ELEMENTS.get(kinds[index]):
                rules = [rule, *rules] if rules else [rule]
            if (
                rules is not None
                or context.control is not None
                or node.writes
                or node.style
                or node.delegated
                or roles[index] in ROLES
                or node.tag in ("label", "fieldset", "legend")
            ):
                context = self._apply(index, node, rules or [], context)
            contexts.append(context)

    def _enter_frame(self, root: int, contexts: list[_Context]) -> _Context:
        outline = self._outline
        frame, owner = outline.frames[outline.nodes[root].frame], outline.parents[root]
        blockers: tuple[tuple[Rule, int], ...] = ()
        if owner >= 0:
            blockers = tuple(item for item in contexts[owner].blockers if item[0] is not taxonomy.DISABLED)
            if (sandbox := outline.nodes[owner].attributes.get("sandbox")) is not None:
                tokens = sandbox.lower().replace("-by-user-activation", "").split()
                missing = (rule for token, rule in taxonomy.SANDBOX.items() if token not in tokens)
                blockers = tuple((dict.fromkeys(missing, owner) | dict(blockers)).items())
        return _Context(
            blockers=blockers, listeners=self._listening(root, frame.listens, {})
        )

    def _apply(self, index: int, node: Node, rules: list[Rule], context: _Context) -> _Context:
        """Complete and record an element's rules, and return the context of its children."""
        kind, role = self._kinds[index], self._roles[index]
        if role in ROLES and "role" in node.attributes:
            rules.append(ROLES[role])
        route = self._routes.routes.get(index)
        if route is not None and kind not in ONE_LINE_FIELDS:
            rules += route.rules
        if kind == "label":
            rules.append(taxonomy.LABEL)
        native = bool(rules) and not _ACTIONS.isdisjoint(labels(tuple(rules))[0])

        heard = [write for write in node.writes if write.kind is WriteKind.LISTENS] if node.writes else ()
        if heard or node.attributes:
            rules += self._listener_rules(index, node, heard, native)
        if not native and context.control is None and _CLICK in context.listeners and _CLICK not in rules:
            if self._invites_click(index):
                rules.append(taxonomy.DELEGATE)
                self._attribution.borrow(index, "labels", context.listeners[_CLICK])
        if native and context.listeners and self._is_heard(index, _event_kinds(kind, rules), context):
            rules.append(taxonomy.DELEGATED)

        below = context
        if native or context.control is None:
            scripted = not native and (_CLICK in rules or taxonomy.DELEGATE in rules)
            if scripted and self._is_button_like(index):
                self.scripted.add(index)
            if native or index in self.scripted:
                passes = kind == "a[href]" or _EDITABLE in rules
                below = _Context(
                    index, tuple(rules) * passes, below.blockers, below.listeners, below.unpointed
                )
        elif _CLICK not in rules or not self._holds_own_button(index, context.control):
            self.part_of[index] = context.control
            if context.passed and node.attributes.get("contenteditable") != "false":
                rules += (rule for rule in context.passed if rule not in rules)
                self.heirs.append(index)
        if heard:
            below = replace(below, listeners=self._listening(index, heard, below.listeners))

        below = self._obstruct(index, node, below)
        if rules:
            blockers = self._blockers(index, node, rules, below)
            self.rules[index] = (*rules, *blockers)
            if route is not None and kind in ONE_LINE_FIELDS:
                heard_submit = self._is_heard(index, [_SUBMIT], context)
                self.on_enter[index] = (*route.rules, *[taxonomy.DELEGATED] * heard_submit, *blockers)
        return below

    def _listener_rules(self, index: int, node: Node, heard: Iterable[Write], native: bool) -> list[Rule]:
        inline = [name[2:] for name in node.attributes if name.startswith("on")]
        events = {write.detail for write in heard}
        if not events and not inline:
            return []
        rules = dict.fromkeys(EVENTS.get(event, taxonomy.HANDLER) for event in inline)
        rules |= dict.fromkeys(EVENTS[event] for event in sorted(events) if event in EVENTS)
        if rules and not native:
            whole_page = node.tag in ("html", "body", "form") or len(events) >= _ROOT_EVENT_TYPES
            region = (
                "click" not in inline and self._controls_held(index) > 1 and not self._invites_click(index)
            )
            if whole_page or region:
                return [taxonomy.HANDLER]
        return list(rules)

    def _listening(
        self, index: int, writes: Iterable[Write], above: dict[Rule, Evidence]
    ) -> dict[Rule, Evidence]:
        """`above` with an element's listeners added. One of the site's own makes the others irrelevant."""
        listeners = dict(above)
        for write in writes:
            rule = EVENTS.get(write.detail)
            if rule is not None and listeners.get(rule) != {}:
                blame = self._attribution.of_write(write)
                listeners[rule] = {**dict.fromkeys(blame, index), **listeners.get(rule, {})} if blame else {}
        return listeners

    def _is_heard(self, index: int, kinds: Iterable[Rule], context: _Context) -> bool:
        """Whether an ancestor listens for its events. A stranger's listener changes no label."""
        own, listeners = self._attribution.own[index], context.listeners
        return any(kind in listeners and listeners[kind].keys() <= own for kind in kinds)

    def _invites_click(self, index: int) -> bool:
        """A framework aims clicks at it, or the pointer cursor begins with it."""
        nodes, parent = self._outline.nodes, self._outline.parents[index]
        node = nodes[index]
        if node.delegated and any(
            EVENTS.get(event) is _CLICK for event in node.delegated
        ):
            return True
        pointer = node.style.get("cursor") == "pointer" and node.tag not in ("html", "body")
        return pointer and (parent < 0 or nodes[parent].style.get("cursor") != "pointer")

    def _is_button_like(self, index: int) -> bool:
        """As opposed to a clickable container, whose children keep to themselves."""
        if self._controls_held(index):
            return False
        nodes, makers, own = self._outline.nodes, self._attribution.makers, self._attribution.own[index]
        blocks = (c for c in self._outline.children[index] if nodes[c].tag in BLOCKS and makers(c) <= own)
        return self._invites_click(index) or next(blocks, None) is None

    def _holds_own_button(self, index: int, control: int) -> bool:
        """A scripted button inside another, such as the cross on a chip, is a control of its own."""
        return control in self.scripted or "onclick" in self._outline.nodes[index].attributes

    def _controls_held(self, index: int) -> int:
        """How many controls it holds, up to two. The site's own element counts only the site's own."""
        return self._control_counts[bool(self._attribution.makers(index))].get(index, 0)

    @cached_property
    def _control_counts(self) -> tuple[dict[int, int], dict[int, int]]:
        outline = self._outline
        made_by_site: dict[int, int] = {}
        made_by_anyone: dict[int, int] = {}
        for index, node in enumerate(outline.nodes):
            tagged = node.tag in FIELDS or self._kinds[index] == "a[href]" or self._roles[index] in ROLES
            if (tagged and self._kinds[index] != "input:hidden") or (
                node.style and self._invites_click(index)
            ):
                foreign = self._attribution.makers(index)
                for counts in (made_by_anyone,) if foreign else (made_by_anyone, made_by_site):
                    above = outline.parents[index]
                    while above >= 0 and counts.get(above, 0) < 2:
                        counts[above] = counts.get(above, 0) + 1
                        above = outline.parents[above]
        return made_by_site, made_by_anyone

    def _obstruct(self, index: int, node: Node, context: _Context) -> _Context:
        """The context with whatever this element blocks, for itself and all that it holds."""
        attributes, blockers = node.attributes, context.blockers
        if "inert" in attributes:
            blockers = self._with_blocker(blockers, taxonomy.INERT, index)
        if "disabled" in attributes and node.tag in _DISABLEABLE:
            blockers = self._with_blocker(blockers, taxonomy.DISABLED, index)
        if node.tag == "legend":
            spared = (taxonomy.DISABLED, self._outline.parents[index])
            blockers = tuple(item for item in blockers if item != spared)
        unpointed = None
        if node.style.get("pointer-events") == "none":
            unpointed = index if context.unpointed is None else context.unpointed
        if blockers is context.blockers and unpointed == context.unpointed:
            return context
        return replace(context, blockers=blockers, unpointed=unpointed)

    def _with_blocker(
        self, blockers: tuple[tuple[Rule, int], ...], rule: Rule, index: int
    ) -> tuple[tuple[Rule, int], ...]:
        """One source for each rule is enough: the site's own if there is one, so that none is borrowed."""
        sources = dict(blockers)
        if rule not in sources or self._attribution.steering(sources[rule]):
            sources[rule] = index
        return tuple(sources.items())

    def _blockers(self, index: int, node: Node, rules: list[Rule], context: _Context) -> list[Rule]:
        attribution, found = self._attribution, []
        if "readonly" in node.attributes and node.tag in ("input", "textarea"):
            found.append(taxonomy.READ_ONLY)
        if node.attributes.get("tabindex", "").lstrip().startswith("-"):
            found.append(taxonomy.NO_TAB_STOP)
        imposed = [
            (rule, attribution.steering(source))
            for rule, source in context.blockers
            if rule is not taxonomy.DISABLED or node.tag in _DISABLEABLE
        ]
        if context.unpointed is not None:
            imposed.append((taxonomy.NO_POINTER, attribution.evidence(context.unpointed)))
        for rule, evidence in imposed:
            found.append(rule)
            if evidence and labels((*rules, *found)) != labels((*rules, *found[:-1])):
                attribution.borrow(index, "labels", evidence)
        return found


def _attribute_rules(node: Node) -> list[Rule] | None:
    """The rules of its attributes; `None` if it has no attribute that could matter to its labels."""
    rules = None
    for name, value in node.attributes.items():
        if name in ATTRIBUTES or name == "inert" or name[:2] == "on":
            rules, rule = rules or [], ATTRIBUTES.get(name)
            # A collapsed menu says aria-expanded="false"; for the rest, false turns the attribute off.
            if rule is not None and (value.lower() != "false" or rule is ATTRIBUTES["aria-expanded"]):
                rules.append(rule)
    return rules


def _event_kinds(kind: str, rules: list[Rule]) -> list[Rule]:
    """The kinds of listener that operating a control sets off."""
    if kind in SUBMITTERS:
        return [_CLICK, _SUBMIT]
    if kind in ("input:checkbox", "input:radio"):
        return [_CLICK, _INPUT]
    return (
        [_INPUT]
        if kind in ONE_LINE_FIELDS or kind in ("select", "textarea") or _EDITABLE in rules
        else [_CLICK]
    )
