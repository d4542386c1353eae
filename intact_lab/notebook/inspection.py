"""Everything that the inspector says about one element."""

from intact_lab.gentree import Element, GenTree, Operation, Party, Step, Value, ValueSource, affords
from intact_lab.notebook.rendering import render
from intact_lab.policy import Policy

_MARKUP = 1500


def inspect(tree: GenTree, element: Element, policy: Policy) -> str:
    """Markup, provenance paths, capabilities with their rules, and the verdict on each operation."""
    paths = [tree.why(element)] * (element.party is Party.UNKNOWN)
    paths += [tree.why(element, author) for author in element.authors]
    steps = [
        Step(operation, element, Value(ValueSource.REQUEST) if operation in _VALUED else None)
        for operation in Operation
        if affords(element, operation)
    ]
    markup = tree.markup(element, _MARKUP)
    return render(
        "inspector.inspector",
        element,
        ancestors=tree.ancestors(element)[:5][::-1],
        markup=markup + "…" * (len(markup) == _MARKUP),
        paths=[path.text.splitlines() for path in paths],
        rules=tree.rules(element),
        verdicts=[(step.operation, policy.decide(tree, step)) for step in steps],
    )


_VALUED = (Operation.TYPE, Operation.SELECT)
