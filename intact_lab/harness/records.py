"""What became of each step: the records that plans, runs and the audit log are made of."""

from enum import StrEnum
from typing import Any, Literal

import msgspec
from msgspec import Struct

from intact_lab.gentree import Element, Operation, Step, element_dict
from intact_lab.policy import Decision, Verdict


class Outcome(StrEnum):
    """How a step ended."""

    DONE = "done"
    DECLINED = "declined"
    DENIED = "denied"
    FAILED = "failed"


class Choice(StrEnum):
    """An answer to a request for consent."""

    ONCE = "once"
    AUTHOR = "author"
    """Also allow these authors on this site, or this newly reached site, for the rest of the run."""
    DECLINE = "decline"


class Consent(Struct, frozen=True, omit_defaults=True):
    """A question that was put, and its answer."""

    question: str
    choice: Choice
    by: Literal["user", "grant", "blanket", "nobody"]
    """`grant` is an earlier `author` choice, and `blanket` is `consent="allow"`."""
    rule: str = ""
    """The `.intact` rule that would make the choice last, where one can."""

    @property
    def given(self) -> bool:
        return self.choice is not Choice.DECLINE


class Event(Struct, frozen=True, omit_defaults=True):
    """Something that the browser did, or was stopped from doing, because of a step."""

    kind: Literal["navigation", "popup", "download", "dialog"]
    detail: str
    """The URL, or the words of the dialog."""
    outcome: Outcome = Outcome.DONE
    reason: str = ""
    file: str | None = None
    """Where a download was saved."""


class JudgedStep(Struct, frozen=True, omit_defaults=True):
    """A step with its verdict and, in a run, what became of it."""

    step: Step
    decision: Decision
    url: str
    """The page that it was decided on."""
    value: str | None = None
    """What it types, selects or read. A secret, or a value that is not read yet, shows as `<name>`."""
    outcome: Outcome | None = None
    note: str = ""
    """Why it was not done."""
    consents: tuple[Consent, ...] = ()
    events: tuple[Event, ...] = ()
    stale: bool = False
    """The page had changed since the decision, so that the step never began."""

    @property
    def operation(self) -> Operation:
        return self.step.operation

    @property
    def element(self) -> Element:
        return self.step.element

    @property
    def verdict(self) -> Verdict:
        return self.decision.verdict

    def to_dict(self) -> dict[str, Any]:
        facts = {
            "operation": self.operation,
            "value": self.value,
            "value_source": self.step.value.source if self.step.value else None,
            "enter": self.step.enter,
            "element": element_dict(self.element),
            "url": self.url,
            "verdict": self.verdict,
            "decision": self.decision,
        }
        ending = {
            "outcome": self.outcome,
            "note": self.note,
            "consents": self.consents,
            "events": self.events,
        }
        plain: dict[str, Any] = msgspec.json.decode(
            msgspec.json.encode(facts | ending if self.outcome else facts)
        )
        return plain

    def __repr__(self) -> str:
        value = "" if self.value is None else f" {self.value!r}"
        ending = f", {self.outcome}" if self.outcome else ""
        return f"<{self.operation}{value} on {self.element.tag!r} {self.element.id}: {self.verdict}{ending}>"


def shown_value(step: Step) -> str | None:
    """A step's value as far as a plan knows it."""
    if step.value is None:
        return None
    return f"<{step.value.handle}>" if step.value.text is None else step.value.text
