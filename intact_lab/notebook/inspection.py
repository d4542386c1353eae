"""Everything that the inspector says about one element."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from intact_lab.gentree import (
    Edge,
    EdgeKind,
    Element,
    Explanation,
    GenTree,
    Operation,
    Party,
    Step,
    Value,
    ValueSource,
    affords,
)
from intact_lab.notebook.captions import Caption, caption
from intact_lab.notebook.rendering import render
from intact_lab.policy import Policy

_MARKUP = 1500
_VALUED = (Operation.TYPE, Operation.SELECT)


def inspect(tree: GenTree, element: Element, policy: Policy) -> str:
    """Markup, provenance paths, capabilities with their rules, and the verdict on each operation."""
    paths = [tree.why(element)] * (element.party is Party.UNKNOWN)
    paths += [tree.why(element, author) for author in element.authors]
    steps = [
        Step(operation, element, Value(ValueSource.REQUEST) if operation in _VALUED else None)
        for operation in Operation
        if affords(element, operation)
    ]
    steps += [
        replace(step, enter=True)
        for step in steps
        if step.operation is Operation.TYPE and element.destination
    ]
    verdicts = defaultdict(list)
    for step in steps:
        verdicts[policy.decide(tree, step)].append(step)
    markup = tree.markup(element, _MARKUP)
    return render(
        "inspector.inspector",
        element,
        ancestors=tree.ancestors(element)[:5][::-1],
        markup=markup + "…" * (len(markup) == _MARKUP),
        paths=[list(_hops(tree, path)) for path in paths],
        rules=tree.rules(element),
        verdicts=verdicts,
    )


def _hops(tree: GenTree, path: Explanation) -> Iterator[tuple[Edge | None, Caption]]:
    """The author, then each edge with where it leads. A run of `contains` is told as one."""
    yield None, caption(tree, path[0].source)
    for edge, following in zip(path, (*path[1:], None), strict=True):
        if not (following and edge.kind is following.kind is EdgeKind.CONTAINS):
            yield edge, caption(tree, edge.target)
