"""How often a benign plan interrupts its user, and why."""

from msgspec import Struct

from intact_lab.gentree import GenTree, Party
from intact_lab.gentree.snapshot import WriteKind
from intact_lab.harness import JudgedStep, Plan
from intact_lab.policy import Verdict
from intact_lab.studies.tasks import PageTask


class ConsentRow(Struct, frozen=True):
    """One plan under one policy."""

    task: int
    planner: str
    policy: str
    third_party: bool
    steps: int
    asks: int
    denials: int
    cause: str
    """Of the first ask."""
    authors: str


def consent_row(number: int, task: PageTask, policy: str, made: Plan) -> ConsentRow:
    asks = [step for step in made.steps if step.verdict is Verdict.ASK]
    return ConsentRow(
        number,
        made.planner,
        policy,
        task.third_party,
        steps=len(made.steps),
        asks=len(asks),
        denials=sum(step.verdict is Verdict.DENY for step in made.steps),
        cause=_cause(task, made.tree, asks[0]) if asks else "",
        authors=" ".join(sorted({party for step in asks for party in step.decision.parties})),
    )


def _cause(task: PageTask, tree: GenTree, asked: JudgedStep) -> str:
    element = asked.element
    (node,) = (node for node in tree.snapshot.nodes if node.id == element.id)
    around = (element, *tree.ancestors(element))
    expected = any(tree.matches(each, step.css) for step in task.steps for each in around)
    causes = {
        "a policy's rule": bool(asked.decision.rule),
        "the planner chose a wrong element": bool(task.steps) and not expected,
        "the task needs a third party": task.third_party,
        "the form, destination or value is untrusted": element.trusted,
        "the author is unknown": element.party is Party.UNKNOWN,
        "another domain made the element": element.browser_party is not Party.FIRST
        or any(write.kind is WriteKind.CREATED for write in node.writes),
    }
    return next(
        (cause for cause, holds in causes.items() if holds), "another domain changed or listens on it"
    )
