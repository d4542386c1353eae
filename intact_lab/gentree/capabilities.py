"""Composition: which of the taxonomy's rules apply to each element, and which control it is a part of."""

from functools import lru_cache

from intact_lab.gentree import taxonomy
from intact_lab.gentree.attribution import Attribution
from intact_lab.gentree.kinds import ONE_LINE_FIELDS, SUBMITTERS
from intact_lab.gentree.listeners import CLICK, INPUT, SUBMIT, Listeners
from intact_lab.gentree.obstacles import Obstacles
from intact_lab.gentree.outline import Outline
from intact_lab.gentree.routes import Routes
from intact_lab.gentree.snapshot import Node
from intact_lab.gentree.taxonomy import ATTRIBUTES, ELEMENTS, ROLES, Rule, labels
from intact_lab.gentree.vocabulary import Interaction

_EDITABLE = ATTRIBUTES["contenteditable"]
# For these, "false" is a state. It turns any other attribute off.
_STATES = ("aria-expanded", "aria-pressed")


class Capabilities:
    """The rules behind each element's labels."""

    def __init__(
        self, outline: Outline, attribution: Attribution, routes: Routes, kinds: list[str], roles: list[str]
    ) -> None:
        self._routes, self._kinds, self._roles = routes.routes, kinds, roles
        self._attribution = attribution
        self._listeners = Listeners(outline, attribution, roles)
        self._obstacles = Obstacles(outline, attribution)
        self._passed_down: dict[int, tuple[Rule, ...]] = {}
        self.rules: list[tuple[Rule, ...]] = [()] * len(kinds)
        self.on_enter: dict[int, tuple[Rule, ...]] = {}
        """For each one-line field of a form, the rules of pressing Enter in it."""
        self.part_of: dict[int, int] = {}
        self.heirs: list[int] = []
        """The parts on which a click is a click on their control."""
        self.scripted: set[int] = set()
        """Elements that a script, rather than their tag or role, makes into buttons."""

        roots, listened = set(outline.roots), self._listeners.events
        notable = {name for name in outline.attribute_names if name in ATTRIBUTES or name.startswith("on")}
        self._handlers = notable - ATTRIBUTES.keys()
        notable.add("role")
        controls: list[int | None] = []
        for index, (node, parent) in enumerate(zip(outline.nodes, outline.shown_in, strict=True)):
            control = None if index in roots else controls[parent]
            plain = notable.isdisjoint(node.attributes) and index not in listened and not node.delegated
            if not plain or control is not None or kinds[index] in ELEMENTS or "cursor" in node.style:
                control = self._compose(index, node, control, plain)
            controls.append(control)

    def _compose(self, index: int, node: Node, around: int | None, plain: bool) -> int | None:
        """Record the rules of an element inside the control `around`; return the control of its children."""
        kind, listeners = self._kinds[index], self._listeners
        rules: tuple[Rule, ...] = (ELEMENTS[kind],) if kind in ELEMENTS else ()
        if not plain:
            rules += _declared(node, self._roles[index])
        if index in self._routes and kind in ONE_LINE_FIELDS:
            heard = (taxonomy.DELEGATED,) * listeners.is_heard(index, [SUBMIT])
            self.on_enter[index] = self._obstacles.apply(index, self._routes[index].rules + heard)
        elif index in self._routes:
            rules += self._routes[index].rules

        events = _events_of(rules, kind) if rules else ()
        by_script: list[Rule] = []
        if index in listeners.events or not (plain or self._handlers.isdisjoint(node.attributes)):
            by_script = listeners.own_rules(index, is_control=bool(events))
        if events and not by_script and listeners.is_heard(index, events):
            by_script.append(taxonomy.DELEGATED)
        elif not events and CLICK not in by_script and listeners.is_delegate(index):
            by_script.append(taxonomy.DELEGATE)
        rules += tuple(by_script)
        clickable = CLICK in by_script or taxonomy.DELEGATE in by_script

        control, own = around, self._attribution.own
        if around is not None and own[index] and (events or clickable):
            # Even with nothing to say, it can take a click that was meant for the control around it.
            self._attribution.borrow(around, "labels", self._attribution.evidence(index))
        if events:
            control = index
            if kind == "a[href]" or _EDITABLE in rules:
                self._passed_down[index] = rules
        elif clickable and (around is None or around in self.scripted):
            if listeners.is_button_like(index):
                control = index
                self.scripted.add(index)
        elif around is not None:
            if is_heir := clickable or around in self._passed_down:
                rules += tuple(rule for rule in self._passed_down.get(around, ()) if rule not in rules)
                self.heirs.append(index)
            if is_heir or own[around] <= own[index]:
                self.part_of[index] = around
        if rules:
            self.rules[index] = self._obstacles.apply(index, rules)
        return control


def _declared(node: Node, role: str) -> tuple[Rule, ...]:
    """The rules that its `role` and other attributes add."""
    rules = [ROLES[role]] if role in ROLES and "role" in node.attributes else []
    for name, value in node.attributes.items():
        if name in ATTRIBUTES and (name in _STATES or value.lower() != "false"):
            rules.append(ATTRIBUTES[name])
    return tuple(rules)


@lru_cache(maxsize=1024)
def _events_of(rules: tuple[Rule, ...], kind: str) -> tuple[Rule, ...]:
    """The kinds of listener that operating it sets off; none unless its markup alone makes it a control."""
    interactions, _ = labels(rules)
    if Interaction.TYPE in interactions or Interaction.CHANGE_VALUE in interactions:
        return (INPUT,)
    if Interaction.CLICK not in interactions:
        return ()
    if kind in SUBMITTERS:
        return CLICK, SUBMIT
    return (CLICK, INPUT) if kind.startswith("input:") else (CLICK,)
