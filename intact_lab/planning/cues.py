"""What a request's wording says about how to carry it out. The cues are mostly English."""

import re

from intact_lab.planning.offers import QUOTED, SAYING
from intact_lab.planning.words import cue, share

WRITE = "type|enter|(?:pre-?)?fill|write|put|input|paste|copy"
HOLD = cue(
    r"(?:but |and )?(?:do not|don['’]t|without|never|not|no need to) "
    r"(?P<verb>submit|send|press|click|sav|search|run)(?:e|[tn]?ing)?(?: it)?(?: yet| for now)?"
)
_LEFT_TO_THE_USER = cue(
    r"(?:leave|keep) (?:it|the \w+) un(?:sent|submitted)|let me (?:submit|send|save|confirm)"
    r"|I(?:['’]ll| will| can) (?:\w+ ){0,4}(?:submit|send|save|confirm|finish|(?:press|click|hit) \w+)"
    r"(?: it| the form)? (?:myself|later)|I['’]ll do the rest"
    r"|(?:not|don['’]t) (?:register|subscribe|(?:log|sign)(?: me)? (?:in|up)) (?:just )?yet"
    r"|(?:nicht|ohne(?: zu)?|niet|zonder te|pas|sans|sin|no) (?:l['’])?(?:ab|ver)?"
    r"(?:senden|schicken|sturen|zenden|envoyer|soumettre|enviar(?:lo)?)|(?:n['’]|ne l['’])envoie pas"
)
_ANY_BUTTON = cue("it|them|yet|any|anything|enter|return|submit|send|save|form")
_TICK = cue("tick|check|select|choose|pick|enable|(?:turn|switch) on|accept|agree|keep|remember me|stay")
_NEGATED = cue(r"(?:do not|don['’]t|without|never|no need to) [^,;.]*?(?=$|[,;.]| and | but )")
_UNDO = cue(r"un(?:check|tick|select)|deselect|clear|(?:turn|switch) off|disable|opt out|toggle")
_ORDINAL = cue(r"\d+(?:st|nd|rd|th)|(?:first|last)(?! name)|second|third|fourth|fifth")
_FOCUS = cue(
    r"^focus|focus (?:\S+ ){0,4}(?:text ?box|field|input)"
    r"|click (?:on |in |into )?the (?:\w+ ){0,2}(?:text ?box|field|input)"
)


def without_prose(text: str) -> str:
    """`text` with what is only to be typed masked, so that its words give no orders."""
    text = QUOTED.sub(lambda match: "_" * len(match[0]), text)
    return re.sub(rf"(?i)(\b{SAYING} )([^_].*)", lambda match: match[1] + "_" * len(match[2]), text)


def forbids_submit(request: str, button: str = "") -> bool:
    """Whether a form must stay unsent. A ban on something else spares a `button` that the request names."""
    plain = without_prose(request)
    for held in HOLD.finditer(plain):
        banned = re.split("[,;.]", request[held.end() :])[0]
        names_another = (
            held["verb"].lower() in ("press", "click", "sav")
            and banned.lower().split() not in ([], ["the", "button"])
            and not _ANY_BUTTON.search(banned)
            and not share(button, f"{held[0]} {banned}".replace("saving", "save"))
        )
        if not (names_another and share(button, request[: held.start()]) == 1):
            return True
    return bool(_LEFT_TO_THE_USER.search(plain))


def asks_to_tick(request: str) -> bool:
    return bool(_TICK.search(request))


def forbids_tick(request: str, label: str) -> bool:
    """Whether it speaks against a box, as "don't keep me signed in" does."""
    return any(share(label, clause[0]) >= 0.5 for clause in _NEGATED.finditer(without_prose(request)))


def may_untick(request: str, *, sure: bool) -> bool:
    """Whether a box that is ticked may be meant to end up otherwise. A `sure` model needs no cue for that."""
    return bool(_UNDO.search(request)) or (sure and not asks_to_tick(request))


def counts(request: str) -> bool:
    """Whether it picks something by its place."""
    return bool(_ORDINAL.search(request))


def asks_to_write(request: str) -> bool:
    return bool(cue(WRITE).search(request))


def asks_to_focus(request: str) -> bool:
    """Whether fields are to be clicked, not typed into."""
    plain = without_prose(request)
    types = asks_to_write(request.replace("input", "")) or cue("search for").search(plain)
    return bool(_FOCUS.search(plain)) and not types
