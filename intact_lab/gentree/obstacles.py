"""What blocks an element's labels: its own attributes, or a disabled, inert or sandboxed ancestor."""

from intact_lab.gentree import taxonomy
from intact_lab.gentree.attribution import Attribution
from intact_lab.gentree.kinds import FIELDS
from intact_lab.gentree.outline import Outline
from intact_lab.gentree.taxonomy import Rule, labels

_DISABLEABLE = frozenset({*FIELDS, "fieldset", "optgroup", "option"})

_Imposed = dict[Rule, int]
"""Each blocking rule in force, with the element that imposes it."""


class Obstacles:
    """The blocking rules in force at each element."""

    def __init__(self, outline: Outline, attribution: Attribution) -> None:
        self._outline, self._attribution = outline, attribution
        self._imposed: list[_Imposed] = []
        roots = set(outline.roots)
        for index, (node, parent) in enumerate(zip(outline.nodes, outline.shown_in, strict=True)):
            imposed = self._in_frame(parent) if index in roots else self._imposed[parent]
            attributes = node.attributes
            if imposed or "inert" in attributes or "disabled" in attributes or "pointer-events" in node.style:
                imposed = self._at(index, imposed)
            self._imposed.append(imposed)

    def _in_frame(self, owner: int) -> _Imposed:
        if owner < 0:
            return {}
        imposed = self._imposed[owner]
        if (sandbox := self._outline.nodes[owner].attributes.get("sandbox")) is not None:
            tokens = sandbox.lower().replace("-by-user-activation", "").split()
            for token, rule in taxonomy.SANDBOX.items():
                if token not in tokens:
                    imposed = self._imposing(imposed, rule, owner)
        return _without(imposed, taxonomy.DISABLED)

    def _at(self, index: int, imposed: _Imposed) -> _Imposed:
        node = self._outline.nodes[index]
        if node.tag == "legend" and imposed.get(taxonomy.DISABLED) == self._outline.parents[index]:
            imposed = _without(imposed, taxonomy.DISABLED)
        if "disabled" in node.attributes and node.tag in _DISABLEABLE:
            imposed = self._imposing(imposed, taxonomy.DISABLED, index)
        if "inert" in node.attributes:
            imposed = self._imposing(imposed, taxonomy.INERT, index)
        # The style is computed, so it stands on every descendant that does not undo it.
        if node.style.get("pointer-events") != "none":
            return _without(imposed, taxonomy.NO_POINTER)
        return imposed if taxonomy.NO_POINTER in imposed else {**imposed, taxonomy.NO_POINTER: index}

    def _imposing(self, imposed: _Imposed, rule: Rule, index: int) -> _Imposed:
        """One source for each rule is enough: the site's own if there is one, so that nothing is borrowed."""
        if rule in imposed and not self._attribution.steering(imposed[rule]):
            return imposed
        return {**imposed, rule: index}

    def apply(self, index: int, rules: tuple[Rule, ...]) -> tuple[Rule, ...]:
        """`rules` and those that block them. Losing a label to an untrusted ancestor taints the element."""
        node, attribution = self._outline.nodes[index], self._attribution
        if "readonly" in node.attributes and node.tag in ("input", "textarea"):
            rules += (taxonomy.READ_ONLY,)
        if "tabindex" in node.attributes and node.attributes["tabindex"].lstrip().startswith("-"):
            rules += (taxonomy.NO_TAB_STOP,)
        for rule, source in self._imposed[index].items():
            if rule is taxonomy.DISABLED and node.tag not in _DISABLEABLE:
                continue
            if labels((*rules, rule)) != labels(rules):
                rules += (rule,)
                blamed = attribution.evidence if rule is taxonomy.NO_POINTER else attribution.steering
                attribution.borrow(index, "labels", blamed(source))
        return rules


def _without(imposed: _Imposed, rule: Rule) -> _Imposed:
    return (
        {kept: source for kept, source in imposed.items() if kept is not rule} if rule in imposed else imposed
    )
