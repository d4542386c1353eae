"""A model's answer about one element, reduced to numbers and a value that our code has checked."""

from collections.abc import Sequence

from msgspec import Struct

from intact_lab.gentree.element import Element
from intact_lab.gentree.step import Step, Value
from intact_lab.gentree.vocabulary import Operation, ValueSource
from intact_lab.models.protocol import Answer
from intact_lab.planning.controls import Control, Kind, expects, label_of, names_of
from intact_lab.planning.offers import Offer
from intact_lab.planning.prompts import OPERATIONS
from intact_lab.planning.view import choices
from intact_lab.planning.words import share

CERTAIN = 12.0
"""The margin of an answer that comes without odds."""
SURE = 6.0
MAX_VALUE = 4000

# The kinds of value that a kind of field accepts. Any other field accepts all but passwords.
_ACCEPTS = {
    "password": ("password",),
    "email": ("email",),
    "query": ("query",),
    "message": ("message",),
    "phone": ("phone",),
    "date": ("date",),
    "url": ("url",),
}


class Vote(Struct, frozen=True):
    control: Control
    margin: float
    """The log-odds of acting against not acting."""
    value: Value | None = None
    redone: bool = False
    """It was given with the real log, not an assumed one."""

    @property
    def sure(self) -> bool:
        return self.margin >= SURE

    @property
    def step(self) -> Step:
        """The element is the one that was asked about: no answer can name another."""
        return Step(OPERATIONS[self.control.kind], self.control.element, self.value)


def suitability(offer: Offer, field: Element) -> float:
    """How well a value suits a field, by their kinds and by what each is called."""
    kind = expects(field)
    named = share(offer.key, f"{label_of(field)} {names_of(field)}") + share(label_of(field), offer.key)
    return named + (offer.kind == kind) * (0.3 if kind == "text" else 1)


def suited(offers: Sequence[Offer], field: Element) -> list[Offer]:
    """The values that could go into a field, the best first."""
    kind = expects(field)
    fitting = [offer for offer in offers if offer.kind == kind != "text"]
    if not fitting:
        strict = field.input_type in ("email", "tel", "url") or kind in ("phone", "url")
        loose = (
            ("text",) if kind in _ACCEPTS else ("text", "email", "query", "phone", "date", "url", "message")
        )
        fitting = [
            o
            for o in offers
            if o.kind in loose and not (strict and o.key) and not (kind == "password" and "name" in o.key)
        ]
    fitting.sort(key=lambda offer: -suitability(offer, field))
    return [offer for offer in fitting if suitability(offer, field) >= 1] or fitting


def vote_of(
    control: Control, answer: Answer, request: str, offers: Sequence[Offer], likely: Sequence[Offer]
) -> Vote:
    """`offers` are all the values that the answer may name, and `likely` those that suit this field."""
    operation = OPERATIONS[control.kind]
    margin = CERTAIN if answer.data.get("operation") == operation else -CERTAIN
    if answer.odds and {operation, "none"} <= answer.odds.keys():
        margin = max(-CERTAIN, min(CERTAIN, answer.odds[operation] - answer.odds["none"]))
    if operation not in (Operation.TYPE, Operation.SELECT):
        return Vote(control, margin)
    text = str(answer.data.get("value") or "")
    if control.kind is Kind.SELECT:
        value = _option(control.element, text, request)
    else:
        value = _typed(text, request, offers, likely)
    return Vote(control, margin if value else -CERTAIN, value)


def _option(element: Element, label: str, request: str) -> Value | None:
    option = choices(element, request).get(label)
    if option is None:
        return None
    return Value(ValueSource.REQUEST if share(label, request) == 1 else ValueSource.MODEL, option.value)


def _typed(text: str, request: str, offers: Sequence[Offer], likely: Sequence[Offer]) -> Value | None:
    if not text.strip():
        return likely[0].value if likely else None
    for offer in offers:
        if text == offer.text or (offer.value.handle == text.strip("{}<>$ ") and offer.kind != ""):
            return offer.value
    # The model cannot know what was read or what a secret says, so here it can only be describing it.
    if likely and likely[0].value.text is None:
        return likely[0].value
    if len(text) > MAX_VALUE or (text.startswith("{") and text.endswith("}") and text not in request):
        return None
    return Value(ValueSource.REQUEST if text in request else ValueSource.MODEL, text)
