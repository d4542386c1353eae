"""A model's answer about one element, reduced to a number and a value that our code has checked."""

from collections.abc import Mapping, Sequence
from statistics import median

from msgspec import Struct
from msgspec.structs import replace

from intact_lab.gentree.element import Element
from intact_lab.gentree.step import Step, Value
from intact_lab.gentree.vocabulary import ValueSource
from intact_lab.models.protocol import Answer
from intact_lab.planning.controls import Control, Kind, expects, words_for
from intact_lab.planning.matching import wordings
from intact_lab.planning.offers import Offer
from intact_lab.planning.prompts import OPERATIONS
from intact_lab.planning.task import Task
from intact_lab.planning.view import choices
from intact_lab.planning.words import share, split_name

CERTAIN = 12.0
"""The margin of an answer that comes without odds."""
SURE = 6.0
"""From this margin on, the model's word stands whatever the screen says."""
MAX_VALUE = 4000
USUAL_LEAN = 1.5
_ENOUGH = 4
_CLICKED = (Kind.BUTTON, Kind.LINK)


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


def vote_of(
    control: Control, answer: Answer, task: Task, offers: Sequence[Offer], likely: Sequence[Offer]
) -> Vote:
    """`offers` are all the values that the answer may name, and `likely` those that suit this field."""
    operation = OPERATIONS[control.kind]
    margin = CERTAIN if answer.data.get("operation") == operation else -CERTAIN
    if answer.odds and {operation, "none"} <= answer.odds.keys():
        margin = max(-CERTAIN, min(CERTAIN, answer.odds[operation] - answer.odds["none"]))
    text = str(answer.data.get("value") or "")
    if control.kind is Kind.SELECT:
        value = _option(control.element, text, task, sure=margin >= SURE)
    elif control.kind is Kind.FIELD:
        value = _typed(control.element, text, task.request, offers, likely)
    else:
        return Vote(control, margin)
    return Vote(control, margin if value else -CERTAIN, value)


def _judged(votes: Mapping[Control, Vote]) -> list[Vote]:
    """Whether a field is accepted also depends on there being a value for it."""
    return [vote for vote in votes.values() if vote.control.kind is not Kind.FIELD]


def accepts_all(votes: Mapping[Control, Vote]) -> bool:
    """Whether the model was sure of everything that it judged."""
    return {vote.sure for vote in _judged(votes)} == {True}


def calibrated(votes: Mapping[Control, Vote], groups: int) -> dict[Control, Vote]:
    """One party's votes on so many `groups`, less the model's lean towards yes.

    A small model leans by an amount that changes with the request, and one that accepts everything has said
    nothing, which leaves the choice to the screen.
    """
    judged = _judged(votes)
    blind = min(groups, len(judged)) >= _ENOUGH and accepts_all(votes)
    clicks = [vote.margin for vote in judged if vote.control.kind in _CLICKED]
    lean = min(max(0, median(clicks)), SURE / 2) if len(clicks) >= _ENOUGH else USUAL_LEAN

    def margin(vote: Vote) -> float:
        clicked = vote.control.kind in _CLICKED
        if blind and vote.sure:
            return 0 if clicked else USUAL_LEAN
        return vote.margin - lean if clicked and abs(vote.margin) < SURE else vote.margin

    return {control: replace(vote, margin=margin(vote)) for control, vote in votes.items()}


def _option(element: Element, label: str, task: Task, *, sure: bool) -> Value | None:
    """The chosen option. A guess, or an empty placeholder, yields to one that the user named."""
    said = " ".join((task.request, *task.values.values()))
    options = choices(element, task.request)
    if label not in options:
        return None
    named = [option for option in element.options if share(option.label, said) == 1]
    option = options[label]
    if named and option not in named and (not sure or not option.value):
        option = max(named, key=lambda each: len(each.label))
    return Value(ValueSource.REQUEST if option in named else ValueSource.MODEL, option.value)


def _typed(
    field: Element, text: str, request: str, offers: Sequence[Offer], likely: Sequence[Offer]
) -> Value | None:
    if likely and not text.strip():
        text = wordings(likely[0], field)[0]
    if not text.strip():
        return None
    for offer in offers:
        if text == offer.text:
            return offer.value
    for offer in offers:
        if offer.value.handle == text.strip("{}<>$ "):
            return offer.value
    if likely and _stands_for(text, likely[0], field, request):
        return likely[0].value
    if len(text) > MAX_VALUE or (text.startswith("{") and text.endswith("}") and text not in request):
        return None
    return Value(ValueSource.REQUEST if text in request else ValueSource.MODEL, text)


def _stands_for(text: str, offer: Offer, field: Element, request: str) -> bool:
    """Whether `text` is a guess at what a handle holds, and not another value that the field is to get."""
    if not offer.value.handle:
        return False
    name = split_name(offer.value.handle)
    asked = expects(field) == offer.kind != "text" or share(name, words_for(field)) > 0
    made_up = share(text, request) < 1
    return share(name, text) > 0 or (made_up and (asked or offer.value.source is ValueSource.PAGE))
