"""CSS selectors over an outline.

A selector is evaluated for all elements at once, so that time stays linear however deep or wide the page.
Combinators see through shadow roots and frames: a region is all that appears inside it.
"""

from collections.abc import Callable, Iterable, Set
from itertools import pairwise
from typing import Any

from cssselect2 import parser
from tinycss2.nth import parse_nth

from intact_lab.errors import IntactError
from intact_lab.gentree.outline import Outline
from intact_lab.gentree.snapshot import Node, Snapshot
from intact_lab.text import printable

_OPERATORS: dict[str | None, Callable[[str, str], bool]] = {
    None: lambda actual, wanted: True,
    "=": lambda actual, wanted: actual == wanted,
    "~=": lambda actual, wanted: wanted in actual.split(),
    "|=": lambda actual, wanted: actual == wanted or actual.startswith(f"{wanted}-"),
    "^=": lambda actual, wanted: bool(wanted) and actual.startswith(wanted),
    "$=": lambda actual, wanted: bool(wanted) and actual.endswith(wanted),
    "*=": lambda actual, wanted: bool(wanted) and wanted in actual,
}
_CASELESS_ATTRIBUTES = frozenset({"type", "method", "rel", "target", "lang", "dir", "enctype", "http-equiv"})

_STATES: dict[str, Callable[[Node], bool]] = {
    "root": lambda node: node.tag == "html",
    "link": lambda node: node.tag in ("a", "area") and "href" in node.attributes,
    "any-link": lambda node: node.tag in ("a", "area") and "href" in node.attributes,
    "checked": lambda node: node.checked,
    "disabled": lambda node: "disabled" in node.attributes,
    "required": lambda node: "required" in node.attributes,
}


def check_selector(css: str) -> None:
    """Raise an `IntactError` that says what is wrong, unless `css` is a supported selector."""
    select(Outline(Snapshot("", (), ())), css)


def select(outline: Outline, css: str) -> Set[int]:
    """The positions of the elements that match."""
    try:
        return _Matcher(outline).any_of(_parsed(css))
    except parser.SelectorError as error:
        cause = str(error.args[-1])
        raise IntactError(
            f'"{printable(css, 80)}" is not a valid CSS selector: {printable(cause, 160)}.'
        ) from error
    except (RecursionError, ValueError) as error:  # Python refuses to read a number of thousands of digits.
        raise IntactError(f'The CSS selector "{printable(css, 80)}" has too many parts or digits.') from error


def _parsed(css: str) -> list[Any]:
    try:
        return list(parser.parse(css))
    except AttributeError as error:  # The parser reads past the end of one such as `a|`.
        raise parser.SelectorError("it stops short") from error


def _formula(tokens: list[Any]) -> tuple[int, int] | None:
    try:
        formula: tuple[int, int] | None = parse_nth(tokens)
    except (StopIteration, AttributeError):  # It too reads past the end, of one such as `2n +`.
        return None
    return formula


class _Matcher:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._everything = range(len(outline.nodes))

    def any_of(self, selectors: Iterable[Any]) -> set[int]:
        found: set[int] = set()
        for selector in selectors:
            if selector.pseudo_element:
                raise parser.SelectorError("a pseudo-element is not an element")
            found |= self._match(selector.parsed_tree)
        return found

    def _where(self, test: Callable[[Node], bool]) -> set[int]:
        return {index for index, node in enumerate(self._outline.nodes) if test(node)}

    def _match(self, selector: Any) -> set[int]:
        # The parser forgives a broken list inside :is() or :has(), and a policy would then match nothing.
        if getattr(selector, "selector_list", None) == []:
            raise parser.SelectorError("a pseudo-class has no valid selector between its parentheses")
        match selector:
            case parser.CombinedSelector():
                return self._follow(self._match(selector.left), selector.combinator) & self._match(
                    selector.right
                )
            case parser.CompoundSelector():
                parts = [self._match(part) for part in selector.simple_selectors]
                return set.intersection(*parts) if parts else set(self._everything)
            case parser.LocalNameSelector():
                return set(self._outline.tagged(selector.lower_local_name))
            case parser.IDSelector():
                return self._where(lambda node: node.attributes.get("id") == selector.ident)
            case parser.ClassSelector():
                return self._where(
                    lambda node: selector.class_name in node.attributes.get("class", "").split()
                )
            case parser.AttributeSelector():
                return self._where(lambda node: _has_attribute(node, selector))
            case parser.NegationSelector():
                return set(self._everything) - self.any_of(selector.selector_list)
            case parser.MatchesAnySelector() | parser.SpecificityAdjustmentSelector():
                return self.any_of(selector.selector_list)
            case parser.RelationalSelector():
                return set().union(*map(self._having, selector.selector_list))
            case parser.PseudoClassSelector():
                return self._pseudo_class(selector.name)
            case parser.FunctionalPseudoClassSelector() if selector.name.startswith("nth-"):
                return self._nth(selector.name.removeprefix("nth-"), _formula(selector.arguments))
        raise parser.SelectorError(f"{selector!r} is not supported")

    def _follow(self, start: Set[int], combinator: str, backwards: bool = False) -> set[int]:
        """The elements that a combinator leads to from any of `start` or, backwards, comes from."""
        outline = self._outline
        if combinator in " >":
            links = [(parent, index) for index, parent in enumerate(outline.parents) if parent >= 0]
        else:
            links = [pair for row in outline.children for pair in pairwise(row)]
        if backwards:
            links = [(later, earlier) for earlier, later in reversed(links)]
        reached: set[int] = set()
        for source, target in links:
            if source in start or (combinator in " ~" and source in reached):
                reached.add(target)
        return reached

    def _having(self, relative: Any) -> set[int]:
        selector, reached = relative.selector.parsed_tree, set(self._everything)
        while isinstance(selector, parser.CombinedSelector):
            reached = self._follow(reached & self._match(selector.right), selector.combinator, backwards=True)
            selector = selector.left
        return self._follow(reached & self._match(selector), relative.combinator, backwards=True)

    def _pseudo_class(self, name: str) -> set[int]:
        place, _, among = name.partition("-")
        if name in _STATES:
            return self._where(_STATES[name])
        if name == "empty":
            return {index for index in self._everything if not self._outline.content(index)}
        if place not in ("first", "last", "only") or among not in ("child", "of-type"):
            raise parser.SelectorError(f":{name} is not supported")
        first, last = self._nth(among, (0, 1)), self._nth(f"last-{among}", (0, 1))
        return {"first": first, "last": last, "only": first & last}[place]

    def _nth(self, among: str, formula: tuple[int, int] | None) -> set[int]:
        if formula is None or among.removeprefix("last-") not in ("child", "of-type"):
            raise parser.SelectorError(f":nth-{among}() needs a position such as 2, odd or 3n+1")
        step, offset = formula
        found = set()
        for row in self._outline.children:
            counts: dict[str, int] = {}
            for index in reversed(row) if among.startswith("last-") else row:
                group = self._outline.nodes[index].tag if among.endswith("of-type") else ""
                counts[group] = counts.get(group, 0) + 1
                distance = counts[group] - offset
                if distance == 0 or (step and distance % step == 0 and distance // step > 0):
                    found.add(index)
        return found


def _has_attribute(node: Node, selector: Any) -> bool:
    actual = node.attributes.get(selector.lower_name, node.attributes.get(selector.name))
    if actual is None:
        return False
    wanted, sensitive = selector.value or "", selector.case_sensitive
    if sensitive is False or (sensitive is None and selector.lower_name in _CASELESS_ATTRIBUTES):
        actual, wanted = actual.lower(), wanted.lower()
    return _OPERATORS[selector.operator](actual, wanted)
