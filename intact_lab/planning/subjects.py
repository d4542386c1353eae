"""The value on the page that a request refers to, and the texts that look like it."""

import re
from collections.abc import Sequence

from intact_lab.planning.controls import Control
from intact_lab.planning.cues import WRITE
from intact_lab.planning.offers import MENTIONS_SEARCH, SEARCH
from intact_lab.planning.words import content, cue

_TITLE = "title|heading|headline|titre|\\w*titel|überschrift|título|titolo"
_AUTHOR = "author|byline|writer|reporter|journalist|auteur|aut[eo]r[es]?"
_VALUE_TYPES = {
    "date": "date|deadline",
    "email": "e-?mail(?: address)?",
    "code": "code|coupon|voucher|reference|id|token",
    "number": "number|price|total|amount|cost|balance|year|version|how (?:much|many)",
    "text": f"text|word|address|value|{_TITLE}",
    "author": _AUTHOR,
}
_NOUN = "|".join(("name", *_VALUE_TYPES.values()))
_ADJECTIVES = r"(?:(?!(?:the|for|in|into|on|to|and|with|using) )[\w'’-]+ ){0,3}"
_NAMED = re.compile(
    rf"\b(?:(?:[Tt]he|[Tt]his|[Tt]oday['’]s|its|their|his|her|d(?:e[nmr]?|ie|as)|[ei]l|l[ea]) |l['’])"
    rf"({_ADJECTIVES}(?:{_NOUN}|Titel|Überschrift|Autors?)\b(?: of the(?: (?!and\b)[a-z]+){{1,2}})?)"
)
_THIS_PAGE = (
    r"(?:this|the) (?:page|screen|article|story|post)|cet(?:te)? (?:article|page)|d[ie]+[tsz]e?[smr]? "
    r"(?:Artikels?|Seite|pagina)|(?:qu)?est[aeo] (?:artículo|articolo|p[aá]gina)"
)
_ON_THE_PAGE = cue(
    r"copy|shown|displayed|listed|printed|stated|mentioned|you see|kopiere?|copie[rz]?|copia|kopieer"
    rf"|(?:{_NOUN}) (?:above|below|says|(?:\w+ ){{0,4}}(?:{_THIS_PAGE}))|(?:{_THIS_PAGE})['’]s"
    rf"|(?:type|enter|paste|put|use|for|up|search) (?:its|their|his|her) (?:name|title)(?! (?-i:[A-Z_]))"
    rf"|(?:read|note|tell me|what(?: is|['’]s)) .*\b(?:{_NOUN})|how (?:much|many)"
    rf"|{SEARCH} (?-i:(?:the|this) {_ADJECTIVES}(?:{_NOUN}))(?= of| in| on|\.?$)"
    rf"|(?:type|enter|paste|put) (?:it|that|the {_ADJECTIVES}(?:{_TITLE})(?= in| of))"
)
_SEARCH_IT = cue("(?:search(?: for)?|look|returns for) (?:it|that)")
_BARE_TITLE = re.compile(rf"\b(?:[Tt]he|[Tt]his) {_ADJECTIVES}(?:{_TITLE})\b(?!:| (?:of |is )?[A-Z_])")
_USES = cue(
    rf"{WRITE}|{SEARCH}|{MENTIONS_SEARCH}|(?:k|c)opi\w+|look|use|using|with|set|select|choose|pick|read|find|note|get|grab"
    r"|tell|give|shown?|displayed|listed|printed|stated|mentioned|check|wh(?:at|ich|o|en)|how"
)
"""Without one of these, as in "open the print version of this page", nothing is done with a value."""
_BY_WHOM = cue(f"who wrote|{_AUTHOR}")
_PERSON = re.compile(r"(?:\w{2,4} )?(?:[A-ZÀ-Þ][\w.'’-]* ){1,3}[A-ZÀ-Þ][\w'’-]+")
_FOREMOST = cue("first|top|newest|latest|most recent")


def subject_of(plain: str, *, has_values: bool) -> str:
    """What a goal calls the value that it needs from the page, if it needs one."""
    named = _NAMED.search(plain)
    titled = _BARE_TITLE.search(plain) and cue(MENTIONS_SEARCH).search(plain)
    refers = titled or _ON_THE_PAGE.search(plain) or (named and _SEARCH_IT.search(plain))
    if not (refers and _USES.search(plain)) or (has_values and not named):
        return ""
    subject = named[1] if named else content(plain)
    return "author" if _BY_WHOM.search(plain) and subject.split()[-1] == "name" else subject


def type_of(subject: str) -> str:
    return next((kind for kind, nouns in _VALUE_TYPES.items() if cue(nouns).search(subject)), "text")


def likelihood(subject: str, text: Control) -> float:
    """What the markup and the shape of a text add to its score: a title or a name may say anything."""
    element = text.element
    markup = " ".join(element.attributes.get(name, "") for name in ("class", "id", "itemprop", "rel", "href"))
    if cue(_TITLE).search(subject):
        weight = 0.7 if element.tag == "h1" else 0.1 * (element.role == "heading")
        return weight * (1.4 if re.search(_TITLE, markup, re.IGNORECASE) else 1)
    if type_of(subject) == "author" and _PERSON.fullmatch(element.text):
        return 0.3 + 0.5 * bool(re.search(f"{_AUTHOR}|people|profile|staff", markup, re.IGNORECASE))
    return 0.0


def candidates(subject: str, texts: Sequence[Control]) -> list[Control]:
    """Where the first of a series is meant, later ones of the same class or shape are out."""
    if not _FOREMOST.search(subject):
        return list(texts)
    firsts: dict[object, Control] = {}
    for text in texts:
        element = text.element
        shape = element.attributes.get("class") or re.sub(r"\d+", "0", element.text)
        firsts.setdefault((element.tag, element.hidden, shape), text)
    return list(firsts.values())
