"""A request as a sequence of goals, from its wording alone.

A request with no cue in it is one goal with no known intent, and is left to the screen and the model.
"""

import re

from msgspec import Struct

from intact_lab.planning.cues import HOLD, WRITE, without_prose
from intact_lab.planning.intents import (
    ACT_VERBS,
    ANSWERS,
    ANY_SEARCH,
    BANNER,
    FILL_VERBS,
    FINDS,
    FINISH_VERBS,
    FORMS,
    JOIN_VERBS,
    ORDER,
    SUBMIT_VERBS,
    VISIT_VERBS,
    Intent,
    intent_of,
)
from intact_lab.planning.offers import Offer, spans
from intact_lab.planning.queries import with_query
from intact_lab.planning.subjects import subject_of, type_of
from intact_lab.planning.words import content, cue


class Goal(Struct, frozen=True):
    """One thing that the user wants done: at most one form, link or button on each page."""

    text: str
    intent: Intent
    spans: tuple[Offer, ...]
    queries: tuple[str, ...]
    """What an element that serves it might say."""
    opposites: tuple[str, ...] = ()
    """What one that does the reverse might say, which is close in meaning too."""
    reads: str | None = None
    """The type of the value that it needs from the page."""
    subject: str = ""
    """What it calls that value."""

    @property
    def fills(self) -> bool:
        return self.intent in (Intent.SEARCH, Intent.SEND, Intent.FILL)


_VERB = rf"{FILL_VERBS}|{SUBMIT_VERBS}|{VISIT_VERBS}|{ACT_VERBS}|{JOIN_VERBS}|search|look|use"
_BREAK = re.compile(
    r"[,;.]? (?:and )?(?:then|after that|afterwards|finally),? "
    rf"|(?:[,;.]? and|[,;.]) (?=(?:{_VERB})\b(?: |\.?$))",
    re.IGNORECASE,
)
_HERE = cue(r"(?:of|on|in|for|from) this \w+")


def goals_of(request: str) -> tuple[Goal, ...]:
    """The request's goals, in the order in which it names them."""
    request = " ".join(request.split())
    if request.startswith(("1. ", "1) ")):
        request = re.sub(r"[.,;]? \d[.)] ", ", ", request[3:])
    plain = without_prose(request)
    cuts = [0, *(edge for match in _BREAK.finditer(plain) for edge in match.span()), len(request)]
    clauses: list[tuple[int, int]] = []
    for start, end in zip(cuts[::2], cuts[1::2], strict=True):
        if clauses:
            before, joint = plain[slice(*clauses[-1])], plain[clauses[-1][1] : start]
            if _continues(before, plain[start:end]) or (len(joint.strip()) == 1 and _is_story(before)):
                start = clauses.pop()[0]
        clauses.append((start, end))
    return tuple(_goal(request[start:end], request[:start] + request[end:]) for start, end in clauses)


def _is_story(clause: str) -> bool:
    """Whether it only leads up to the order, as "I am reading about bees" or "In the sidebar" does."""
    return not any(sign.search(clause) for sign in (ORDER, BANNER, *FORMS.values()))


def _continues(before: str, clause: str) -> bool:
    """Whether `clause` belongs to the same form as the clause `before` it."""
    intent = intent_of(before)
    if intent is Intent.VISIT and cue(rf"(?:{WRITE}) (?:it|that)").search(before):
        intent = Intent.FILL  # As in "read the code and enter it".
    if cue(r"(?:go to|click(?: on| in)?) the [\w ]*(?:box|field|bar)$").match(before) and cue(WRITE).match(
        clause
    ):
        return True
    if intent is Intent.UNKNOWN or cue(rf"(?:{FILL_VERBS}|use|search for|look) (?:it|that)").match(clause):
        return True
    if intent is Intent.DISMISS:
        return any(sign.fullmatch(re.sub(r"(?: it| them| all)*[.!]?$", "", clause)) for sign, _, _ in ANSWERS)
    if intent is Intent.SEARCH:
        return bool(cue(rf"submit|(?:{SUBMIT_VERBS}) (?:the )?(?:enter|search|go)").match(clause))
    if intent is Intent.SEND and cue("submit|click|press").search(before):
        return False
    finishing = (
        rf"{FILL_VERBS}|submit|save|confirm|apply|agree|accept the terms|use|send(?: it| the form|\.?$)"
    )
    if intent is Intent.FILL:
        finishing += rf"|{SUBMIT_VERBS}|{FINISH_VERBS}"
    return intent in (Intent.FILL, Intent.SEND) and bool(cue(finishing).match(clause))


def _goal(text: str, others: str) -> Goal:
    plain = without_prose(text)
    intent = intent_of(plain)
    held = HOLD.search(plain)
    offers = spans(f"{text[: held.start()].rstrip(', ')}{text[held.end() :]}" if held else text)
    if intent is Intent.DISMISS:
        queries, opposites = next(answers for sign, *answers in ANSWERS if sign.search(plain))
        return Goal(text, intent, (), queries, (*opposites, "submit"))

    subject = subject_of(plain, has_values=bool(offers))
    reads = type_of(subject) if subject else None
    if reads:
        # What is left unquoted describes the value, and is not itself to be typed.
        offers = tuple(offer for offer in offers if offer.text not in plain or offer.kind == "email")
        if intent not in (Intent.SEARCH, Intent.FILL) and cue(rf"{FILL_VERBS}|using|with").search(plain):
            intent = Intent.SEND
    elif intent is Intent.SEARCH:
        offers = with_query(text, offers, others)
    elif any(offer.kind in ("email", "password", "message") for offer in offers) or (
        offers and intent is Intent.UNKNOWN and cue("password").search(plain)
    ):
        intent = intent if intent is Intent.FILL else Intent.SEND

    bare = _HERE.sub("", text)
    for offer in offers:
        if offer.kind not in ("text", "query") or offer.key.endswith("name") or intent is Intent.SEARCH:
            bare = bare.replace(offer.text, " ")
    usual = [phrase for phrase, sign in FORMS.items() if intent is Intent.SEND and sign.search(plain)][:1]
    topics = [offer.text for offer in offers if offer.kind == "query"]
    if intent is Intent.SEARCH:
        queries = ("search", *(topics if FINDS.search(plain) else ()))
        return Goal(text, intent, offers, queries, (), reads, subject)
    if intent in (Intent.SEND, Intent.FILL) and ANY_SEARCH.search(plain):
        usual.append("search")
    queries = (*(topics or [content(bare if offers else _without_story(bare)) or text]), *usual)
    return Goal(text, intent, offers, queries, (), reads, subject)


def _without_story(text: str) -> str:
    """From the first order on, unless that points back to what came before it."""
    order = ORDER.search(text)
    rest = text[order.start() :] if order else text
    told = order and re.search("[.,?!]", text[: order.start() + 1])
    return rest if told and not cue("that|those|it|them|one|there|me$").search(rest.rstrip(".!?")) else text
