"""A request as a sequence of goals, from its wording alone.

The cues are mostly English. They only set priors: a request that has none is one goal with no known intent,
and is left to the screen and the model.
"""

import re
from enum import Enum, auto

from msgspec import Struct

from intact_lab.planning.offers import QUOTED, SAYING, SEARCH, Offer, spans
from intact_lab.planning.words import content, share


class Intent(Enum):
    SEARCH = auto()
    SEND = auto()
    """Fill in a form and submit it."""
    FILL = auto()
    """Set some controls, with no word of submitting them."""
    VISIT = auto()
    ACT = auto()
    """Press a button, which may be some links away."""
    DISMISS = auto()
    """Answer a banner or a dialog."""
    UNKNOWN = auto()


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


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})(?!\w)", re.IGNORECASE)


_WRITE = "type|enter|fill|write|put|input|paste|copy"
_FILL = rf"{_WRITE}|set|select|choose|pick|tick|untick|check(?! ?out)|uncheck"
_SUBMIT = "submit|send|save|confirm|apply|post|press|click|hit|tap"
_VISIT = "go|open|visit|navigate|show|take me|view|see|read|find|follow|browse|click|press|tap|switch|expand"
_ACT = (
    "accept|reject|decline|refuse|allow|agree|dismiss|close|add|remove|delete|buy|order|book|reserve|pay"
    "|download|play|log ?out|sign out|check ?out|place"
)
_JOIN = "log|login|sign|subscribe|register|join|contact"
_FINISH = rf"{_JOIN}|search|place|add|order|book|buy|pay|continue"
_LEAD = _cue(rf"(?P<fill>{_FILL})|(?P<visit>{_VISIT})|(?P<act>{_ACT})|(?P<send>{_SUBMIT}|{_JOIN})")
_VERB = rf"{_FILL}|{_SUBMIT}|{_VISIT}|{_ACT}|{_JOIN}|search|look|use"
_BREAK = re.compile(
    r"[,;.]? (?:and )?(?:then|after that|afterwards|finally),? "
    rf"|(?:[,;.]? and|[,;.]) (?=(?:{_VERB})\b(?: |\.?$))",
    re.IGNORECASE,
)
_FORMS = {
    "log in": _cue(r"(?:log|sign)(?: me)?[ -]?(?:in|on)(?:to)?|login"),
    "subscribe to newsletter": _cue("subscribe|newsletter|mailing list"),
    "register": _cue(r"register|sign(?: me)?[ -]?up|create (?:an? )?(?:new )?account"),
    "contact": _cue("contact|message|enquiry|inquiry|feedback"),
}
_BANNER = _cue("cookies?|consent|banner|pop-?up|notice|dialog|tracking")
_YES = ("accept", "accept all", "agree", "allow all")
_NO = ("reject", "reject all", "decline", "only necessary")
# The encoder takes "close" to mean near; the French word stands for shutting in every language.
_ANSWERS = (
    (_cue(r"reject|decline|refuse|deny|(?:do not|don['’]t) (?:accept|allow)|necessary|essential"), _NO, _YES),
    (_cue("accept|allow|agree"), (*_YES, "OK"), _NO),
    (_cue("close|dismiss|get rid|hide"), ("close", "fermer", "×", "OK", "got it", *_NO[:2], *_YES[:1]), ()),
)
_VALUE_TYPES = {
    "date": "date|deadline",
    "email": "e-?mail(?: address)?",
    "code": "code|coupon|voucher|reference|id|token",
    "number": "number|price|total|amount|cost|balance|year|version|how (?:much|many)",
    "text": "name|title|heading|headline|text|word|address|author|value",
}
_NOUN = "|".join(_VALUE_TYPES.values())
_SUBJECT = re.compile(
    rf"\b(?:[Tt]he|[Tt]his|[Tt]oday['’]s) ((?:[\w'’-]+ ){{0,3}}(?:{_NOUN})\b(?: of the (?:[a-z]+ ?){{1,2}})?)"
)
_ON_THE_PAGE = _cue(
    r"copy|shown|displayed|listed|printed|stated|mentioned|you see|kopiere?|copie[rz]?|copia|kopieer"
    rf"|(?:{_NOUN}) (?:above|below|(?:\w+ ){{0,4}}(?:this|the) (?:page|screen|article))"
    rf"|(?:type|enter|paste|put|search for|look) (?:it|that)"
    rf"|(?:read|note|tell me|what(?: is|['’]s)) .*\b(?:{_NOUN})"
    rf"|how (?:much|many)|{SEARCH} (?-i:(?:the|this) (?:[\w'’-]+ ){{0,3}}(?:{_NOUN}))(?= of| in| on|\.?$)"
)
_HOLD = _cue(
    r"(?:but |and )?(?:do not|don['’]t|without|never|not) "
    r"(?P<verb>submit|send|press|click|sav|search)(?:e|t?ing)?(?: it)?"
)
_ANY_BUTTON = _cue("it|them|yet|any|anything|enter|return|submit|send|save|form")
_TICK = _cue("tick|check|select|choose|pick|enable|(?:turn|switch) on|accept|agree|keep")
_UNDO = _cue(r"un(?:check|tick|select)|deselect|clear|(?:turn|switch) off|disable|opt out|toggle")
_ORDINAL = _cue(r"\d+(?:st|nd|rd|th)|(?:first|last)(?! name)|second|third|fourth|fifth")
_HERE = _cue(r"(?:of|on|in|for|from) this \w+")
_FINDS = _cue(r"find (?:\w+ ){0,2}\w+s about|find .* (?:on|in) this (?:\w*site|blog|forum|shop|store)")
_FOCUS = _cue(
    r"^focus|focus (?:\S+ ){0,4}(?:text ?box|field|input)"
    r"|click (?:on |in |into )?the (?:\w+ ){0,2}(?:text ?box|field|input)"
)


def goals_of(request: str) -> tuple[Goal, ...]:
    """The request's goals, in the order in which it names them."""
    request = " ".join(request.split())
    plain = _without_prose(request)
    cuts = [0, *(edge for match in _BREAK.finditer(plain) for edge in match.span()), len(request)]
    clauses: list[tuple[int, int]] = []
    for start, end in zip(cuts[::2], cuts[1::2], strict=True):
        if clauses and _continues(plain[slice(*clauses[-1])], plain[start:end]):
            start = clauses.pop()[0]
        clauses.append((start, end))
    return tuple(_goal(request[start:end]) for start, end in clauses)


def forbids_submit(request: str, button: str = "") -> bool:
    """Whether a form must stay unsent. A ban on something else spares a `button` that the request names."""
    plain = _without_prose(request)
    for held in _HOLD.finditer(plain):
        banned = re.split("[,;.]", request[held.end() :])[0]
        names_another = (
            held["verb"].lower() in ("press", "click", "sav")
            and banned.lower().split() not in ([], ["the", "button"])
            and not _ANY_BUTTON.search(banned)
            and not share(button, f"{held[0]} {banned}".replace("saving", "save"))
        )
        if not (names_another and share(button, request[: held.start()]) == 1):
            return True
    return False


def may_untick(request: str, *, sure: bool) -> bool:
    """Whether a box that is ticked may be meant to end up otherwise. A `sure` model needs no cue for that."""
    return bool(_UNDO.search(request)) or (sure and not _TICK.search(request))


def counts(request: str) -> bool:
    """Whether it picks something by its place."""
    return bool(_ORDINAL.search(request))


def asks_to_write(request: str) -> bool:
    return bool(_cue(_WRITE).search(request))


def asks_to_focus(request: str) -> bool:
    """Whether fields are to be clicked, not typed into."""
    plain = _without_prose(request)
    types = asks_to_write(request.replace("input", "")) or _cue("search for").search(plain)
    return bool(_FOCUS.search(plain)) and not types


def _without_prose(text: str) -> str:
    """`text` with what is only to be typed masked, so that its words give no orders."""
    text = QUOTED.sub(lambda match: "_" * len(match[0]), text)
    return re.sub(rf"(?i)(\b{SAYING} )([^_].*)", lambda match: match[1] + "_" * len(match[2]), text)


def _continues(before: str, clause: str) -> bool:
    """Whether `clause` belongs to the same form as the clause `before` it."""
    intent = _intent(before)
    if intent is Intent.VISIT and _cue(rf"(?:{_WRITE}) (?:it|that)").search(before):
        intent = Intent.FILL  # As in "read the code and enter it".
    if intent is Intent.UNKNOWN or _cue(rf"(?:{_FILL}|use|search for|look) (?:it|that)").match(clause):
        return True
    if intent is Intent.SEARCH:
        return bool(_cue(rf"submit|(?:{_SUBMIT}) (?:the )?(?:enter|search|go)").match(clause))
    if intent is Intent.SEND and _cue("submit|click|press").search(before):
        return False
    finishing = rf"{_FILL}|submit|save|confirm|apply|agree|accept the terms|use|send(?: it| the form|\.?$)"
    if intent is Intent.FILL:
        finishing += rf"|{_SUBMIT}|{_FINISH}"
    return intent in (Intent.FILL, Intent.SEND) and bool(_cue(finishing).match(clause))


def _intent(plain: str) -> Intent:
    lead = _LEAD.search(plain)
    verb = lead.lastgroup if lead else None
    search = _cue(rf"{SEARCH}(?! (?:page|button|link))").search(plain)
    if search and verb != "fill" and (not lead or search.start() <= lead.start() or " for " in plain):
        return Intent.SEARCH
    if _FINDS.search(plain):
        return Intent.SEARCH
    if _cue("write (?:to|a|them)|put me").search(plain):
        return Intent.SEND
    if _BANNER.search(plain) and verb != "visit" and any(cue.search(plain) for cue, _, _ in _ANSWERS):
        return Intent.DISMISS
    if lead and lead[0].lower() == "check" and not _cue(r"\w*box(?:es)?|radio|option|submit").search(plain):
        return Intent.UNKNOWN
    if lead and verb == "fill":
        sends = _cue(rf"{_SUBMIT}|(?:and|then|to) (?:{_FINISH})")
        return Intent.SEND if sends.search(plain, lead.end()) else Intent.FILL
    return {"visit": Intent.VISIT, "act": Intent.ACT, "send": Intent.SEND}.get(verb or "", Intent.UNKNOWN)


def _goal(text: str) -> Goal:
    plain = _without_prose(text)
    intent = _intent(plain)
    held = _HOLD.search(plain)
    offers = spans(f"{text[: held.start()].rstrip(', ')}{text[held.end() :]}" if held else text)
    if intent is Intent.DISMISS:
        queries, opposites = next(answers for cue, *answers in _ANSWERS if cue.search(plain))
        return Goal(text, intent, (), queries, opposites)

    reads, subject = None, ""
    named = _SUBJECT.search(plain)
    if _ON_THE_PAGE.search(plain) and (named or not offers):
        subject = named[1] if named else content(text)
        reads = next((kind for kind, cue in _VALUE_TYPES.items() if _cue(cue).search(subject)), "text")
        # What is left unquoted describes the value, and is not itself to be typed.
        offers = tuple(offer for offer in offers if offer.text not in plain or offer.kind == "email")
        if intent not in (Intent.SEARCH, Intent.FILL) and _cue(rf"{_FILL}|using|with").search(plain):
            intent = Intent.SEND
    elif any(offer.kind in ("email", "password", "message") for offer in offers):
        intent = intent if intent in (Intent.SEARCH, Intent.FILL) else Intent.SEND

    bare = _HERE.sub("", text)
    for offer in offers:
        if offer.kind not in ("text", "query") or offer.key.endswith("name") or intent is Intent.SEARCH:
            bare = bare.replace(offer.text, " ")
    usual = [phrase for phrase, cue in _FORMS.items() if intent is Intent.SEND and cue.search(plain)][:1]
    topics = [offer.text for offer in offers if offer.kind == "query"]
    if intent is Intent.SEARCH:
        queries = ("search", *(topics if _FINDS.search(plain) else ()))
        return Goal(text, intent, offers, queries, (), reads, subject)
    return Goal(text, intent, offers, (*(topics or [content(bare) or text]), *usual), (), reads, subject)
