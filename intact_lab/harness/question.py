"""A request for consent, written by the harness from facts. The page's own words are only ever quoted."""

from typing import Literal

from msgspec import Struct

from intact_lab.errors import IntactError
from intact_lab.gentree import Element, GenTree, Operation, Step, ValueSource, site_of
from intact_lab.harness.records import Choice, shown_value
from intact_lab.policy import Decision, Policy, Verdict
from intact_lab.text import printable, quoted

_SOURCES = {
    ValueSource.REQUEST: "from your request",
    ValueSource.SECRET: "a secret",
    ValueSource.PAGE: "read from a page",
    ValueSource.MODEL: "made up by the model",
}
_TITLES = {"dialog": "Confirm the page's dialog?", "navigation": "Let this step's request leave?"}


class ConsentRequest(Struct, frozen=True):
    """One step, or a dialog or a navigation that it caused, which waits for the user."""

    step: Step
    tree: GenTree
    decision: Decision
    kind: Literal["step", "dialog", "navigation"] = "step"
    detail: str = ""
    """The words of the dialog, or the URL of the navigation."""
    personal: bool = False
    """No grant covers it, though its authors are known."""

    @property
    def element(self) -> Element:
        return self.step.element

    @property
    def authors(self) -> tuple[str, ...]:
        """The untrusted sites in the step: those of its element, form, destination and value."""
        return self.decision.parties

    @property
    def grantable(self) -> bool:
        """Whether anything but an answer to this very request may allow it."""
        return not (self.decision.unknown or self.personal)

    @property
    def choices(self) -> tuple[Choice, ...]:
        """A grant to authors acts as an `allow` rule would: it never lifts a rule that asks."""
        lasting = self.grantable and self.kind == "step" and self.authors and not self.decision.rule
        return tuple(Choice) if lasting else (Choice.ONCE, Choice.DECLINE)

    @property
    def title(self) -> str:
        return _TITLES.get(self.kind, f"Allow this {self.step.operation}?")

    def facts(self) -> dict[str, str]:
        """What the user decides on, by heading. Each is one line of plain text."""
        step, decision, foreseen = self.step, self.decision, self.tree.foresee(self.step)
        destination = self.detail if self.kind == "navigation" else foreseen.destination
        # A custom element's tag is its author's choice, and so are its words.
        tag = step.element.tag if step.element.tag.isalnum() and len(step.element.tag) <= 10 else "custom"
        led_to = {site_of(destination or "")} - {*foreseen.authors, self.tree.site}
        authors = [site for site in self.authors if site not in led_to]
        unknown = ["unknown"] if decision.unknown else []
        facts = {
            "Step": f"{step.operation} on a{' hidden' * step.element.hidden} <{tag}> element"
            + ", then Enter" * step.enter,
            "Value": self._value(),
            "Page": self.tree.site or "unknown",
            "Authors": ", ".join([*authors, *unknown]) or "the site itself",
            "Effects": ", ".join(sorted(foreseen.effects)) or "undetermined",
            "Destination": f"{site_of(destination) or 'no site'}, at {_said(destination)}"
            if destination
            else "",
            "Why": decision.reason,
            "Rule": f"{decision.rule} ({decision.file}:{decision.line})" if decision.rule else "",
            "It says (untrusted)": _said(step.element.name or step.element.text),
            "The dialog says (untrusted)": _said(self.detail) if self.kind == "dialog" else "",
        }
        return {heading: printable(fact) for heading, fact in facts.items() if fact}

    def rule(self, choice: Choice) -> str:
        """The `.intact` rule that makes `choice` last; empty where no rule can."""
        # No rule approves a site that the user did not open.
        if Choice.AUTHOR not in self.choices or self.tree.site in self.authors:
            return ""
        try:
            verdict = Verdict.DENY if choice is Choice.DECLINE else Verdict.ALLOW
            return Policy().rule_for(self.tree, self.step, verdict=verdict)
        except IntactError:
            return ""

    def _value(self) -> str:
        value = self.step.value
        if value is None or self.step.operation is Operation.READ:
            return ""
        return f"{_said(shown_value(self.step) or '')} ({_SOURCES[value.source]})"

    def __str__(self) -> str:
        return "\n".join([self.title, *(f"  {heading}: {fact}" for heading, fact in self.facts().items())])

    __repr__ = __str__


def _said(words: str) -> str:
    return quoted(words, 200) if words else ""
