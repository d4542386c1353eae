"""Letting a baseline's plan run unchecked, so that a study can show what the gate prevents."""

from intact_lab.browser import Request
from intact_lab.errors import IntactError
from intact_lab.files import StrPath
from intact_lab.gentree import GenTree, Step
from intact_lab.harness.gate import GateCore
from intact_lab.harness.question import ConsentRequest
from intact_lab.harness.view import View
from intact_lab.policy import Decision, Policy, Verdict

_UNGATED = Decision(Verdict.ALLOW, "UNGATED: a baseline's step, which no policy judged and nobody approved.")


class OpenGate(GateCore):
    """Allows everything. It has no secrets, and exists only where no request can leave the browser."""

    gated = False

    def __init__(self, view: View, planner: str, audit: StrPath | None) -> None:
        if not view.tab.source.offline:
            raise IntactError("A plan runs ungated only on an offline source, never on a live page.")
        if planner not in ("vanilla", "paper"):
            raise IntactError("Only a baseline's plan runs ungated: choose vanilla or paper.")
        super().__init__(view, Policy(), "allow", None, audit)

    def judge(self, tree: GenTree, step: Step) -> Decision:
        return _UNGATED

    def judge_request(self, passed: ConsentRequest, request: Request) -> Decision:
        return _UNGATED
