"""Checking on a real tree that an element can match some selectors and miss the others."""

from collections.abc import Iterator, Set
from typing import Any

from cssselect2 import parser

from intact_lab.gentree import GenTree, Snapshot
from intact_lab.gentree.snapshot import Frame, Node
from intact_lab.policy.givens import Givens
from intact_lab.policy.observe import selected


def realised(givens: Givens, selectors: Set[str]) -> Givens:
    """Build an element for the selectors in `givens`, and replace them with those that it really matches."""
    wanted = sorted(givens.get("element.matches", ()))
    chains = {
        css: list(_compounds(next(parser.parse(css)).parsed_tree))
        for css in (*wanted, *givens.get("element.inside", ()))
    }
    ancestors = [each for css in sorted(chains) for each in chains[css][: -1 if css in wanted else None]]
    parts = [part for css in wanted for part in chains[css][-1]]
    nodes = [_node(depth, each, "div") for depth, each in enumerate([[], *ancestors])]
    nodes.append(_node(len(nodes), parts, givens.get("element.tag", "span")))
    if "element.input_type" in givens:
        nodes[-1].attributes.setdefault("type", givens["element.input_type"])
    tree = GenTree(Snapshot("about:blank", (Frame("", "about:blank", ()),), tuple(nodes)))
    element = tree.elements[-1]
    matched, inside = selected(tree, element, selectors)
    found: Givens = {"element.matches": matched, "element.inside": inside - matched}
    if element.tag != "span":
        found |= {"element.tag": element.tag, "element.input_type": element.input_type}
    return givens | found


def _compounds(selector: Any) -> Iterator[list[Any]]:
    """Outermost first. Every combinator is tried as parent and child."""
    if isinstance(selector, parser.CombinedSelector):
        yield from _compounds(selector.left)
        selector = selector.right
    yield selector.simple_selectors


def _node(depth: int, parts: list[Any], tag: str) -> Node:
    attributes: dict[str, str] = {}
    for part in parts:
        match part:
            case parser.LocalNameSelector():
                tag = part.lower_local_name
            case parser.IDSelector():
                attributes["id"] = part.ident
            case parser.ClassSelector():
                attributes["class"] = f"{attributes.get('class', '')} {part.class_name}"
            case parser.AttributeSelector():
                attributes[part.lower_name] = part.value or ""
    return Node(str(depth), str(depth - 1) if depth else None, "", tag, attributes)
