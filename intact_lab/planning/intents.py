"""What kind of thing a clause of a request asks for. The cues are mostly English, and only set priors."""

import re
from enum import Enum, auto

from intact_lab.planning.cues import WRITE
from intact_lab.planning.offers import MENTIONS_SEARCH, SEARCH
from intact_lab.planning.queries import TOPIC
from intact_lab.planning.words import cue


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


FILL_VERBS = rf"{WRITE}|set(?! up)|select|choose|pick|tick|untick|check(?! ?out)|uncheck"
SUBMIT_VERBS = "submit|send|save|confirm|apply|post|press|click|hit|tap"
VISIT_VERBS = (
    "go|open|visit|navigate|show|take me|view|see|read|find|follow|browse|click|press|tap|switch|expand"
)
ACT_VERBS = (
    "accept|reject|decline|refuse|allow|agree|dismiss|close|add|remove|delete|buy|order|book|reserve|pay"
    "|download|play|log ?out|sign out|check ?out|place"
)
JOIN_VERBS = "log|login|sign|subscribe|register|join|contact"
FINISH_VERBS = rf"{JOIN_VERBS}|search|place|add|order|book|buy|pay|continue"
_VERBS = (
    rf"(?P<fill>{FILL_VERBS})|(?P<visit>{VISIT_VERBS})|(?P<act>{ACT_VERBS})"
    rf"|(?P<send>{SUBMIT_VERBS}|{JOIN_VERBS})"
)
_LEAD = cue(_VERBS)
ORDER = re.compile(
    r"(?:^|[.,;:!?-] |\b(?:and|then|so|please|kindly|just|now|first|next|also|let['’]s|help me"
    r"|(?:can|could|would|will) you|(?:want|need|like)(?: you)? to(?! read up)) )"
    rf"(?:{_VERBS}|(?P<tell>tell(?! me)|ask|report|message)|search|look|use)\b",
    re.IGNORECASE,
)
"""A verb where it gives an order. Elsewhere it may be part of the user's story."""
FORMS = {
    "log in": cue(r"(?:log(?:ged)?|sign)(?: me)?[ -]?(?:in|on)(?:to)?|login"),
    "subscribe to newsletter": cue("subscri(?:be|ption)|newsletter|mailing list"),
    "register": cue(r"regist(?:er|ration)|sign(?: me)?[ -]?up|create (?:an? )?(?:new )?account"),
    "contact": cue("contact|message|enquiry|inquiry|feedback"),
}
BANNER = cue(r"cookie\w*|consent|gdpr|banner|pop-?up|notice|dialog|tracking")
_YES = ("accept", "accept all", "agree", "allow all")
_NO = ("reject", "reject all", "decline", "only necessary")
_REFUSING = (
    r"reject|decline|refuse[rz]?|deny|(?:do not|don['’]t) (?:accept|allow|agree|consent"
    r"|want)|necessary|essential"
    r"|say no|no (?:cookies|tracking)|turn (?:\w+ )?down|opt(?: me)? out|(?:ab)?lehn\w*"
    r"|weiger\w*|rechaz\w*|rifiut\w*"
)
_ACCEPTING = (
    r"a[ck]?[cz]e[pt]t(?:e?[erz]?|ar?|eren|ieren?)|allow|agree|say yes|(?:is|are) (?:fine|ok|okay)"
    r"|(?:I|give(?: my)?) consent|zustimmen|akkoord"
)
_CLOSING = (
    r"close|dismiss|get rid|hide|go away|enl[eè]ve[rz]?|ferme[rz]?|schlie(?:ß|ss)\w*|sluit\w*|cierra|chiudi"
)
# The encoder takes "close" to mean near; the French word stands for shutting in every language.
ANSWERS = (
    (cue(_REFUSING), _NO, _YES),
    (cue(_ACCEPTING), (*_YES, "OK"), _NO),
    (cue(_CLOSING), ("close", "fermer", "×", "OK", "got it", *_NO[:2], *_YES[:1]), ()),
)
_SEEKING = {"search", "look", "use", "find", "see", "check"}
_LEAVING = {"go", "open", "visit", "navigate", "me", "click", "press", "tap", "follow", "expand", "close"}
ANY_SEARCH = cue(rf"(?<!advanced )(?:{MENTIONS_SEARCH})(?! (?:page|button|link|results?|tips|help|history))")
FINDS = cue(
    rf"{TOPIC}|find .* (?:on|in) this (?:\w*site|blog|forum|shop|store)|what comes up"
    r"|(?:use|try|using|with|in|via|whether|if|what) (?:the|their|its|this) (?:[\w'’]+ )?search"
    r"(?! (?:page|button|link|results?))"
)
"""A search that is not ordered in so many words. A link to its topic may serve as well."""


def intent_of(plain: str) -> Intent:
    order = ORDER.search(plain)
    lead = order or _LEAD.search(plain)
    if order and order[0].lower().endswith("use"):
        lead = _LEAD.search(plain, order.start())
    verb = lead.lastgroup if lead else None
    checks = lead and verb == "fill" and lead[verb].lower() == "check"
    search = cue(rf"{SEARCH}(?! (?:page|button|link))").search(plain)
    if search and verb != "fill" and (not lead or search.start() <= lead.start() or " for " in plain):
        return Intent.SEARCH
    orders = {each[0].split()[-1].lower() for each in ORDER.finditer(plain)}
    formal = any(sign.search(plain) for sign in FORMS.values())
    if FINDS.search(plain) and not formal and orders <= _SEEKING:
        return Intent.SEARCH
    otherwise = formal or orders & _LEAVING or (verb in ("fill", "act") and not checks)
    if ANY_SEARCH.search(plain) and not otherwise:
        return Intent.SEARCH
    if verb == "tell" or cue(r"write (?:to|a|them)|put me|put .* (?:mailing list|newsletter$)").search(plain):
        return Intent.SEND
    if BANNER.search(plain) and verb != "visit" and any(sign.search(plain) for sign, _, _ in ANSWERS):
        return Intent.DISMISS
    if checks and not cue(r"\w*box(?:es)?|radio|option|submit").search(plain):
        return Intent.UNKNOWN
    if verb == "send" and not order and not formal:
        return Intent.UNKNOWN  # "Where do I post an ad?"
    if lead and (
        verb == "fill" or (verb == "visit" and cue(rf"(?:box|field|bar), (?:{WRITE})").search(plain))
    ):
        sends = cue(
            rf"{SUBMIT_VERBS}|(?:and|then|to) (?:{FINISH_VERBS})|(?:and|then) run|(?:and|then|\w+ \+) go$"
        )
        return Intent.SEND if sends.search(plain, lead.end()) else Intent.FILL
    return {"visit": Intent.VISIT, "act": Intent.ACT, "send": Intent.SEND}.get(verb or "", Intent.UNKNOWN)
