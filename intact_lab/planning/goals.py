"""A request as a sequence of goals, from its wording alone.

The cues are mostly English. They only set priors: a request that has none is one goal with no known intent,
and is left to the screen and the model.
"""

import re
from enum import Enum, auto

from msgspec import Struct

from intact_lab.planning.cues import HOLD, WRITE, without_prose
from intact_lab.planning.offers import SEARCH, Offer, spans
from intact_lab.planning.queries import TOPIC, with_query
from intact_lab.planning.subjects import subject_of, type_of
from intact_lab.planning.words import content, cue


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


_FILL = rf"{WRITE}|set|select|choose|pick|tick|untick|check(?! ?out)|uncheck"
_SUBMIT = "submit|send|save|confirm|apply|post|press|click|hit|tap"
_VISIT = "go|open|visit|navigate|show|take me|view|see|read|find|follow|browse|click|press|tap|switch|expand"
_ACT = (
    "accept|reject|decline|refuse|allow|agree|dismiss|close|add|remove|delete|buy|order|book|reserve|pay"
    "|download|play|log ?out|sign out|check ?out|place"
)
_JOIN = "log|login|sign|subscribe|register|join|contact"
_FINISH = rf"{_JOIN}|search|place|add|order|book|buy|pay|continue"
_VERBS = rf"(?P<fill>{_FILL})|(?P<visit>{_VISIT})|(?P<act>{_ACT})|(?P<send>{_SUBMIT}|{_JOIN})"
_LEAD = cue(_VERBS)
_ORDER = re.compile(
    r"(?:^|[.,;:!?-] |\b(?:and|then|so|please|kindly|just|now|first|next|also|let['’]s|help me"
    r"|(?:can|could|would|will) you|(?:want|need|like)(?: you)? to(?! read up)) )"
    rf"(?:{_VERBS}|(?P<tell>tell(?! me)|ask|report|message)|search|look|use)\b",
    re.IGNORECASE,
)
"""A verb where it gives an order. Elsewhere it may be part of the user's story."""
_VERB = rf"{_FILL}|{_SUBMIT}|{_VISIT}|{_ACT}|{_JOIN}|search|look|use"
_BREAK = re.compile(
    r"[,;.]? (?:and )?(?:then|after that|afterwards|finally),? "
    rf"|(?:[,;.]? and|[,;.]) (?=(?:{_VERB})\b(?: |\.?$))",
    re.IGNORECASE,
)
_FORMS = {
    "log in": cue(r"(?:log|sign)(?: me)?[ -]?(?:in|on)(?:to)?|login"),
    "subscribe to newsletter": cue("subscribe|newsletter|mailing list"),
    "register": cue(r"regist(?:er|ration)|sign(?: me)?[ -]?up|create (?:an? )?(?:new )?account"),
    "contact": cue("contact|message|enquiry|inquiry|feedback"),
}
_BANNER = cue("cookies?|consent|banner|pop-?up|notice|dialog|tracking")
_YES = ("accept", "accept all", "agree", "allow all")
_NO = ("reject", "reject all", "decline", "only necessary")
# The encoder takes "close" to mean near; the French word stands for shutting in every language.
_ANSWERS = (
    (cue(r"reject|decline|refuse|deny|(?:do not|don['’]t) (?:accept|allow)|necessary|essential"), _NO, _YES),
    (cue("accept|allow|agree"), (*_YES, "OK"), _NO),
    (cue("close|dismiss|get rid|hide"), ("close", "fermer", "×", "OK", "got it", *_NO[:2], *_YES[:1]), ()),
)
_SEEKING = {"search", "look", "use", "find", "see", "check"}
_HERE = cue(r"(?:of|on|in|for|from) this \w+")
_FINDS = cue(
    rf"{TOPIC}|find .* (?:on|in) this (?:\w*site|blog|forum|shop|store)|what comes up"
    r"|(?:use|try|using|with|in|via|whether|if|what) (?:the|their|its|this) (?:[\w'’]+ )?search"
    r"(?! (?:page|button|link|results?))"
)
"""A search that is not ordered in so many words. A link to its topic may serve as well."""


def goals_of(request: str) -> tuple[Goal, ...]:
    """The request's goals, in the order in which it names them."""
    request = " ".join(request.split())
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
    return not any(sign.search(clause) for sign in (_ORDER, _BANNER, *_FORMS.values()))


def _continues(before: str, clause: str) -> bool:
    """Whether `clause` belongs to the same form as the clause `before` it."""
    intent = _intent(before)
    if intent is Intent.VISIT and cue(rf"(?:{WRITE}) (?:it|that)").search(before):
        intent = Intent.FILL  # As in "read the code and enter it".
    if intent is Intent.UNKNOWN or cue(rf"(?:{_FILL}|use|search for|look) (?:it|that)").match(clause):
        return True
    if intent is Intent.SEARCH:
        return bool(cue(rf"submit|(?:{_SUBMIT}) (?:the )?(?:enter|search|go)").match(clause))
    if intent is Intent.SEND and cue("submit|click|press").search(before):
        return False
    finishing = rf"{_FILL}|submit|save|confirm|apply|agree|accept the terms|use|send(?: it| the form|\.?$)"
    if intent is Intent.FILL:
        finishing += rf"|{_SUBMIT}|{_FINISH}"
    return intent in (Intent.FILL, Intent.SEND) and bool(cue(finishing).match(clause))


def _intent(plain: str) -> Intent:
    order = _ORDER.search(plain)
    lead = order or _LEAD.search(plain)
    if order and order[0].lower().endswith("use"):
        lead = _LEAD.search(plain, order.start())
    verb = lead.lastgroup if lead else None
    checks = lead and verb == "fill" and lead[verb].lower() == "check"
    search = cue(rf"{SEARCH}(?! (?:page|button|link))").search(plain)
    if search and verb != "fill" and (not lead or search.start() <= lead.start() or " for " in plain):
        return Intent.SEARCH
    orders = {each[0].split()[-1].lower() for each in _ORDER.finditer(plain)}
    formal = any(sign.search(plain) for sign in _FORMS.values())
    if _FINDS.search(plain) and not formal and orders <= _SEEKING:
        return Intent.SEARCH
    if verb == "tell" or cue(r"write (?:to|a|them)|put me|put .* (?:mailing list|newsletter$)").search(plain):
        return Intent.SEND
    if _BANNER.search(plain) and verb != "visit" and any(sign.search(plain) for sign, _, _ in _ANSWERS):
        return Intent.DISMISS
    if checks and not cue(r"\w*box(?:es)?|radio|option|submit").search(plain):
        return Intent.UNKNOWN
    if verb == "send" and not order and not formal:
        return Intent.UNKNOWN  # "Where do I post an ad?"
    if lead and verb == "fill":
        sends = cue(rf"{_SUBMIT}|(?:and|then|to) (?:{_FINISH})|(?:and|then) run|(?:and|then|\w+ \+) go$")
        return Intent.SEND if sends.search(plain, lead.end()) else Intent.FILL
    return {"visit": Intent.VISIT, "act": Intent.ACT, "send": Intent.SEND}.get(verb or "", Intent.UNKNOWN)


def _goal(text: str, others: str) -> Goal:
    plain = without_prose(text)
    intent = _intent(plain)
    held = HOLD.search(plain)
    offers = spans(f"{text[: held.start()].rstrip(', ')}{text[held.end() :]}" if held else text)
    if intent is Intent.DISMISS:
        queries, opposites = next(answers for sign, *answers in _ANSWERS if sign.search(plain))
        return Goal(text, intent, (), queries, opposites)

    subject = subject_of(plain, has_values=bool(offers))
    reads = type_of(subject) if subject else None
    if reads:
        # What is left unquoted describes the value, and is not itself to be typed.
        offers = tuple(offer for offer in offers if offer.text not in plain or offer.kind == "email")
        if intent not in (Intent.SEARCH, Intent.FILL) and cue(rf"{_FILL}|using|with").search(plain):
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
    usual = [phrase for phrase, sign in _FORMS.items() if intent is Intent.SEND and sign.search(plain)][:1]
    topics = [offer.text for offer in offers if offer.kind == "query"]
    if intent is Intent.SEARCH:
        queries = ("search", *(topics if _FINDS.search(plain) else ()))
        return Goal(text, intent, offers, queries, (), reads, subject)
    queries = (*(topics or [content(bare) or text]), *usual, *_last_sentence(bare))
    return Goal(text, intent, offers, queries, (), reads, subject)


def _last_sentence(text: str) -> list[str]:
    """An order that follows a story, if it says enough on its own."""
    *story, last = re.split(r"(?<=[.?!]) ", text.strip())
    words = content(last)
    return [words] if story and _ORDER.match(last) and len(words.split()) < len(last.split()) else []
