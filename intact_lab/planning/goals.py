"""A request as a sequence of goals, from its wording alone.

The cues are English. They only set priors: a request in another language is one goal with no known intent,
and is left to the screen and the model.
"""

import re
from enum import Enum, auto

from msgspec import Struct

from intact_lab.planning.offers import QUOTED, SAYING, SEARCH, Offer, spans
from intact_lab.planning.words import content


class Intent(Enum):
    SEARCH = auto()
    SEND = auto()
    """Fill in a form and submit it."""
    FILL = auto()
    """Set some controls, with no word of submitting them."""
    VISIT = auto()
    ACT = auto()
    """Press a button, which may be some links away."""
    UNKNOWN = auto()


class Goal(Struct, frozen=True):
    """One thing that the user wants done: at most one form, link or button on each page."""

    text: str
    intent: Intent
    spans: tuple[Offer, ...]
    queries: tuple[str, ...]
    """What an element that serves it might say."""
    reads: str | None
    """The type of the value that it needs from the page."""

    @property
    def fills(self) -> bool:
        return self.intent in (Intent.SEARCH, Intent.SEND, Intent.FILL)


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})(?!\w)", re.IGNORECASE)


_FILL = "type|enter|fill|write|put|input|paste|copy|set|select|choose|pick|tick|untick|check(?! ?out)|uncheck"
_SUBMIT = "submit|send|save|confirm|apply|post|press|click|hit|tap"
_VISIT = r"go|open|visit|navigate|show|take me|view|see|read|find|follow|browse|click|press|tap|switch|expand"
_ACT = "accept|reject|decline|refuse|allow|agree|dismiss|close|add|remove|delete|buy|order|book|reserve|pay|download|play|log ?out|sign out|check ?out|place"
_FORMS = {
    "log in": r"(?:log|sign)(?: me)?[ -]?(?:in|on)(?:to)?|login",
    "subscribe to newsletter": r"subscribe|newsletter|mailing list",
    "register": r"register|sign(?: me)?[ -]?up|create (?:an? )?(?:new )?account",
    "contact": r"contact|message|enquiry|inquiry",
}
_VERB = rf"{_FILL}|{_SUBMIT}|{_VISIT}|{_ACT}|search|look|log ?in|sign|subscribe|register|use"
_BREAK = re.compile(
    rf"(?:[,;.]? (?:and )?(?:then|after that|afterwards|finally),? |(?:[,;.]? and|[,;.]) (?=(?:{_VERB})\b(?: |\.?$)))",
    re.IGNORECASE,
)
_LEAD = _cue(
    rf"(?P<fill>{_FILL})|(?P<visit>{_VISIT})|(?P<act>{_ACT})|(?P<send>{_SUBMIT}|log|login|sign|subscribe|register|join|contact)"
)
_HOLD = _cue(r"(?:do not|don['’]t|without|never|not) (?:submit|send|press|click|sav|search)\w*")
_UNDO = _cue(r"un(?:check|tick|select)|deselect|clear|(?:turn|switch) off|disable|opt out|toggle")
_VALUE_TYPES = {
    "date": "date|deadline",
    "email": "e-?mail",
    "code": "code|coupon|voucher|reference|id|token",
    "number": "number|price|total|amount|cost|balance|year|version|phone|how (?:much|many)",
}
_NEEDS_READING = _cue(
    r"copy|(?:shown|displayed|listed|printed|stated|mentioned|given|written) (?:on|in|at|above|below|here)"
    r"|the (?:\w+ ){1,4}(?:shown|displayed|above|below|you see|(?:on|from) (?:this|the) page)"
    r"|the (?:shown|displayed)|page['’]s|(?:type|enter|paste|put|search for) (?:it|that)"
    rf"|(?:read|what(?: is|['’]s)|tell me|note) .*\b(?:{'|'.join(_VALUE_TYPES.values())})|how (?:much|many)"
    r"|kopiere?|copie[rz]?|copia|kopieer"
)


def goals_of(request: str) -> tuple[Goal, ...]:
    """The request's goals, in the order in which it names them."""
    request = " ".join(request.split())
    clauses: list[tuple[int, int]] = []
    plain = _without_prose(request)
    cuts = [0, *(edge for match in _BREAK.finditer(plain) for edge in match.span()), len(request)]
    for start, end in zip(cuts[::2], cuts[1::2], strict=True):
        if clauses and _continues(plain[slice(*clauses[-1])], plain[start:end]):
            start = clauses.pop()[0]
        clauses.append((start, end))
    return tuple(_goal(request[start:end]) for start, end in clauses if start < end) or (_goal(request),)


def forbids_submit(request: str) -> bool:
    return bool(_HOLD.search(_without_prose(request)))


def asks_to_undo(request: str) -> bool:
    """Whether a box that is ticked may be meant to end up otherwise."""
    return bool(_UNDO.search(request))


def _without_prose(text: str) -> str:
    """`text` with what is only to be typed masked, so that its words give no orders."""
    text = QUOTED.sub(lambda match: "_" * len(match[0]), text)
    return re.sub(rf"(?i)(\b{SAYING} )([^_].*)", lambda match: match[1] + "_" * len(match[2]), text)


def _continues(before: str, clause: str) -> bool:
    """Whether `clause` belongs to the same form as the clause `before` it."""
    if re.match(rf"(?i)(?:{_FILL}|use|search for) (?:it|that)\b", clause):
        return True
    intent = _intent(before)
    if intent is Intent.SEARCH:
        return bool(re.match(rf"(?i)submit|(?:{_SUBMIT}) (?:the )?(?:enter|search|go)\b", clause))
    if intent is Intent.SEND and re.search(r"(?i)\b(?:submit|click|press)\b", before):
        return False
    finishing = rf"{_FILL}|submit|save|confirm|apply|agree|accept the terms|use|send(?: it| the form|\.?$)"
    if intent is Intent.FILL:
        finishing += rf"|{_SUBMIT}|search|log ?in|sign|subscribe|register|place"
    return intent in (Intent.FILL, Intent.SEND) and bool(re.match(rf"(?i)(?:{finishing})", clause))


def _intent(plain: str) -> Intent:
    lead = _LEAD.search(plain)
    verb = lead.lastgroup if lead else None
    search = _cue(rf"{SEARCH}(?! (?:page|button|link))").search(plain)
    if search and verb != "fill" and (not lead or search.start() <= lead.start() or " for " in plain):
        return Intent.SEARCH
    if lead and verb == "fill":
        sends = _cue(rf"{_SUBMIT}|(?:and|then|to) (?:search|log ?in|sign|subscribe|register|place)")
        return Intent.SEND if sends.search(plain, lead.end()) else Intent.FILL
    intents = {"visit": Intent.VISIT, "act": Intent.ACT, "send": Intent.SEND}
    return intents.get(verb or "", Intent.UNKNOWN)


def _goal(text: str) -> Goal:
    plain = _without_prose(text)
    intent = _intent(plain)
    reads = None
    if _NEEDS_READING.search(plain):
        reads = next((kind for kind, cue in _VALUE_TYPES.items() if _cue(cue).search(plain)), "text")
        if (
            intent is not Intent.SEARCH
            and _cue(rf"{_FILL}|search").search(plain)
            and intent is not Intent.FILL
        ):
            intent = Intent.SEARCH if _cue("search for").search(plain) else Intent.SEND
    offers = spans(text)
    if reads:
        offers = tuple(offer for offer in offers if offer.text not in plain or offer.kind == "email")
    elif intent is Intent.UNKNOWN and any(offer.key for offer in offers):
        intent = Intent.SEND
    bare = text
    for offer in offers:
        if offer.kind != "text" or offer.key.endswith("name"):
            bare = bare.replace(offer.text, " ")
    forms = [phrase for phrase, cue in _FORMS.items() if _cue(cue).search(plain)][:1]
    queries = ["search"] if intent is Intent.SEARCH else forms if intent is Intent.SEND else []
    return Goal(text, intent, offers, (content(bare) or text, *queries), reads)
