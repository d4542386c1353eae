"""Accessible names and options. An element borrows the blame of whatever they are taken from."""

from collections.abc import Iterable, Set

from intact_lab.gentree.attribution import Attribution, Author, Evidence
from intact_lab.gentree.element import Option
from intact_lab.gentree.kinds import FIELDS, NAMED_BY_CONTENT, SILENT, stands_apart
from intact_lab.gentree.outline import Outline
from intact_lab.gentree.snapshot import Node
from intact_lab.gentree.visibility import Visibility

NAME_LIMIT = 300
_MAX_REFERENCES = 32
_MAX_SUGGESTIONS = 100

_LABELABLE = frozenset({*FIELDS, "meter", "output", "progress"})
_CAPTIONS = {"fieldset": "legend", "table": "caption", "figure": "figcaption", "svg": "title"}
_DEFAULT_NAMES = {
    "input:submit": "Submit",
    "input:reset": "Reset",
    "input:button": "",
    "input:image": "Submit",
}
_NAMING = frozenset({"aria-labelledby", "aria-label", "alt", "title", "placeholder", "label"})

# An icon's `title` speaks for it. A field inside a label is what the label names.
_UNSPOKEN = SILENT - {"title"} | {"input"}

_Phrase = tuple[str, Evidence]


class Names:
    """The names, labels and options of a page's elements."""

    def __init__(
        self, outline: Outline, attribution: Attribution, visibility: Visibility, kinds: list[str]
    ) -> None:
        self._outline, self._attribution, self._kinds = outline, attribution, kinds
        self._rendered = visibility.rendered
        self._spoken: dict[int, _Phrase] = {}
        self._lists: dict[int, tuple[tuple[Option, ...], Evidence]] = {}
        self._labels: dict[int, list[int]] = {}
        self.controls: dict[int, int] = {}
        """The control that a click on each label goes to."""
        self._pair_labels()

    def _pair_labels(self) -> None:
        outline, attribution = self._outline, self._attribution
        candidates: dict[int, list[int]] = {}
        around = outline.nearest("label")
        for index in outline.tagged(*_LABELABLE) if around else ():
            if index in around and self._kinds[index] != "input:hidden":
                candidates.setdefault(around[index], []).append(index)
        for label in outline.tagged("label"):
            node = outline.nodes[label]
            named = "for" in node.attributes
            found = outline.holders(node, node.attributes["for"]) if named else candidates.get(label, [])
            if found:
                attribution.borrow(label, "control", attribution.evidence(found[0]))
            # A stranger who gets in first takes the clicks, but not the name of the site's own control.
            intended = next(
                (index for index in found[:_MAX_REFERENCES] if not attribution.steering(index)), None
            )
            for control in dict.fromkeys([*found[:1], intended]):
                if control is not None and outline.nodes[control].tag in _LABELABLE:
                    self._labels.setdefault(control, []).append(label)
                    if control == found[0]:
                        self.controls[label] = control

    def name_all(self, roles: list[str], scripted: Set[int]) -> dict[int, str]:
        """The name of every element that has one."""
        names = {}
        for index, (node, role) in enumerate(zip(self._outline.nodes, roles, strict=True)):
            by_content = role in NAMED_BY_CONTENT or index in scripted or node.tag == "label"
            if (
                by_content
                or node.tag in _LABELABLE
                or node.tag in _CAPTIONS
                or not _NAMING.isdisjoint(node.attributes)
            ):
                names[index] = self._name(index, node, by_content)
        # The phrases take as much memory as the names, and options need few of them.
        self._spoken.clear()
        return names

    def _name(self, index: int, node: Node, by_content: bool) -> str:
        # Each source taints even where an earlier one wins: a person still reads it as the element's words.
        attributes = node.attributes
        referenced = labelled = content = ""
        if "aria-labelledby" in attributes:
            referenced = self._take(index, self.references(node, "aria-labelledby"))
        if index in self._labels:
            labelled = self._take(index, self._labels[index])
        elif node.tag in _CAPTIONS:
            nodes, wanted = self._outline.nodes, _CAPTIONS[node.tag]
            labelled = self._take(
                index, [c for c in self._outline.children[index] if nodes[c].tag == wanted][:1]
            )
        if by_content:
            content, evidence = self._speak(index)
            self._attribution.borrow(index, "name", evidence)
        if (default := _DEFAULT_NAMES.get(self._kinds[index])) is not None:
            content = attributes.get("value", default)
        for candidate in (
            referenced,
            attributes.get("aria-label"),
            labelled,
            attributes.get("alt"),
            attributes.get("label"),
            content,
            attributes.get("title"),
            attributes.get("placeholder"),
        ):
            if candidate and (words := candidate.split()):
                return " ".join(words)[:NAME_LIMIT]
        return ""

    def references(self, node: Node, attribute: str) -> list[int]:
        """The elements that an attribute such as `aria-labelledby` refers to."""
        html_ids = node.attributes.get(attribute, "").split()[:_MAX_REFERENCES]
        return [found[0] for html_id in html_ids if (found := self._outline.holders(node, html_id))]

    def _take(self, index: int, sources: Iterable[int]) -> str:
        phrases = []
        for source in sources:
            phrase, evidence = self._speak(source)
            self._attribution.borrow(index, "name", {**evidence, **self._attribution.evidence(source)})
            phrases.append(_spoken_as(self._outline.nodes[source], phrase))
        return " ".join(phrases)

    def _speak(self, top: int) -> _Phrase:
        """What an element's content says to a screen reader, and the untrusted descendants behind that."""
        spoken, shown_content = self._spoken, self._outline.shown_content
        if top not in spoken:
            order = [(top, shown_content(top))]
            for _, content in order:
                for item in content:
                    if not isinstance(item, str) and item not in spoken:
                        order.append((item, shown_content(item)))
            for index, content in reversed(order):
                spoken[index] = self._join(index, content)
        return spoken[top]

    def _join(self, index: int, content: list[str | int]) -> _Phrase:
        outline, attribution, rendered = self._outline, self._attribution, self._rendered
        pieces = []
        evidence: dict[Author, int] = {}
        is_slot = index in outline.slotted
        for item in content:
            if isinstance(item, str):
                pieces.append(item)
                if is_slot and item.strip():
                    evidence |= attribution.evidence(outline.position[outline.nodes[index].shadow_host or ""])
                continue
            child = outline.nodes[item]
            if child.tag in _UNSPOKEN:
                continue
            phrase, below = self._spoken[item]
            phrase = _spoken_as(child, phrase)
            evidence |= below
            if attribution.own[item]:
                # An empty one matters if it displaces a slot's default, or was the site's and is emptied.
                if not (phrase.strip() or is_slot) and attribution.makers(item):
                    continue
                evidence |= attribution.evidence(item)
            audible = rendered[item] or not rendered[index] or child.tag == "title"
            if audible and child.attributes.get("aria-hidden") != "true":
                pieces.append(f" {phrase} " if stands_apart(child) else phrase)
        text = "".join(pieces)
        if len(text) > NAME_LIMIT:
            text = f" {' '.join(text.split())[:NAME_LIMIT]} "
        return text, evidence

    def options(self) -> dict[int, tuple[Option, ...]]:
        """The enabled choices of every select, and the suggestions of every input with a `list`."""
        outline, found = self._outline, {}
        for index in outline.tagged("select", "input"):
            node = outline.nodes[index]
            for source in [index] if node.tag == "select" else self.references(node, "list"):
                if source not in self._lists:
                    self._lists[source] = self._choices(source)
                options, evidence = self._lists[source]
                found[index] = options if source == index else options[:_MAX_SUGGESTIONS]
                self._attribution.borrow(index, "options", evidence)
        return found

    def _choices(self, source: int) -> tuple[tuple[Option, ...], Evidence]:
        outline = self._outline
        options = []
        evidence = dict(self._attribution.evidence(source))
        pending = (
            outline.children[source][::-1] if outline.nodes[source].tag in ("select", "datalist") else []
        )
        while pending:
            index = pending.pop()
            node = outline.nodes[index]
            evidence |= self._attribution.evidence(index)
            if "disabled" in node.attributes or node.tag in ("select", "datalist"):
                continue
            if node.tag == "option":
                phrase, below = self._speak(index)
                evidence |= below
                text = " ".join(phrase.split())
                options.append(
                    Option(node.attributes.get("value", text), node.attributes.get("label") or text)
                )
            else:
                pending += reversed(outline.children[index])
        return tuple(options), evidence


def _spoken_as(node: Node, content: str) -> str:
    """What an element contributes to the name of another."""
    attributes = node.attributes
    if attributes:
        if stated := attributes.get("aria-label") or attributes.get("alt"):
            return f" {stated[:NAME_LIMIT]} "
        if "title" in attributes and not content.strip():
            return f" {attributes['title'][:NAME_LIMIT]} "
    return content
