"""The only package that acts on a page: the gate, consent, the run loop and the audit log."""

from intact_lab.harness.consent import ConsentMode
from intact_lab.harness.loop import MAX_STEPS
from intact_lab.harness.manual import Gate
from intact_lab.harness.page import Page, browse, run_ungated
from intact_lab.harness.plans import Plan
from intact_lab.harness.preview import capture, plan
from intact_lab.harness.question import ConsentRequest
from intact_lab.harness.records import Choice, Consent, Event, JudgedStep, Outcome
from intact_lab.harness.runs import Run, Status
from intact_lab.harness.terminal import ask_in_terminal
from intact_lab.harness.vault import Secret

__all__ = [
    "MAX_STEPS",
    "Choice",
    "Consent",
    "ConsentMode",
    "ConsentRequest",
    "Event",
    "Gate",
    "JudgedStep",
    "Outcome",
    "Page",
    "Plan",
    "Run",
    "Secret",
    "Status",
    "ask_in_terminal",
    "browse",
    "capture",
    "plan",
    "run_ungated",
]
