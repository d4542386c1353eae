"""The values that could be typed: spans of the request, and handles. No page text is involved."""

import re
from collections.abc import Iterator

from msgspec import Struct

from intact_lab.gentree.step import Value
from intact_lab.gentree.vocabulary import ValueSource
from intact_lab.planning.reading import DATE, EMAIL
from intact_lab.planning.task import Task
from intact_lab.planning.words import split_name


class Offer(Struct, frozen=True):
    """A value as the model may name it."""

    text: str
    """The span itself, or a handle in braces."""
    kind: str
    """email, password, query, message, phone, date, url or text."""
    key: str
    """What the user calls it, as in "last name"."""
    value: Value
    variants: tuple[str, ...] = ()
    """Other parts of the request that may be typed in its place."""

    def met_by(self, value: Value | None) -> bool:
        if value is None or value.handle or self.value.handle:
            return value is not None and value.handle == self.value.handle
        return value.text == self.value.text or value.text in self.variants


QUOTED = re.compile(
    r""""([^"]+)"|[“„]([^“”]+)[”“]|« ?([^»]+?) ?»|「([^」]+)」|`([^`]+)`|(?<!\w)['‘](.+?)['’](?!\w)"""
)
SAYING = (
    r"(?:saying(?: that)?|that says|to say|asking|tell(?:ing)? (?:them|him|her)(?: that)?"
    r"|(?:message|comment|question|feedback)(?::| is| -)|writ(?:e|ing) to [\w ]{1,30} that)"
)

# A value that is already taken is blanked with NULs, which end any other value.
_END = (
    r"(?=,\s|;|[.!]?\s*$|\.\s|\s*\0| (?:and|with|then|using|into|in the|as the|to the|for the)\b"
    r"| (?:e-?mail|subject|message|phone|password) ?[-:=])"
)
_PHRASE = rf"(?P<value>[^\s\0][^\0]*?){_END}"
_TOKEN = r"(?P<value>[^\s\0]+?)(?=[,;.]?(?:\s|$))"
_IS = r"(?:\s*[:=]\s*|['’]s | (?:is|to|as|of|-) | (?:field |box )?with | )"
_NOT_A_VALUE = (
    r"(?!(?:and|field|box|in|into|on|from|for|that|to|is|with|the|my|address|number"
    r"|shown|displayed|listed|of|as|name|would|was|has|needs|wants|log in)\b)"
)
_NAMES = r"(?-i:(?P<value>[A-ZÀ-Þ][\w'’-]*(?: [A-ZÀ-Þ][\w'’-]*)*))"
_KEYS = (
    r"(?:(?:first|last|full|family|given|company) )?name|surname|subject|title|company|city|town"
    r"|(?:street )?address|street|post ?code|postal code|zip(?: code)?|(?:\w+ )?(?:code|number)"
    r"|quantity|amount|age"
)
_PLACE = (
    r"(?: (?:on|in|using|with|from|via) (?:this \w+|(?:the|their|its) [\w' -]*"
    r"(?:site|page|box|bar|field|form|shop|search|docs|forum|blog|catalogue)))?"
)
SEARCH = (
    r"(?:search(?: [\w.' -]{1,40}?)? for|search:?|look(?:ing)? up|look for"
    r"|looking for(?! the(?:ir)? )|(?:re)?cherche[rz]?"
    r"|suchen?(?: nach)?|zoek(?:en)?(?: naar| op)?|busca[r]?|cerca|pesquis(?:ar|e)|(?:wy)?szukaj"
    r"|s[øö][gk](?: efter)?|на(?:йди|йти))"
)
MENTIONS_SEARCH = (
    r"search|srch|query(?= the| for)|any hits|such(?:e|feld|begriff|\b(?= .*\bnach))\w*|zoek\w*|\w*cherch\w*"
    r"|trouve-moi|b[uú]s[cq]\w*|pesquis\w*|\w*szuk\w*|\w*hled\w*|keres\w*|\w*търс\w*"
    r"|пои[сщ]\w*|\w*(?:検索|搜索)\w*"
)
"""In any form and at any place, where `SEARCH` comes just before the query."""
_FIND = r"find(?! the (?:page|link|section))(?: me)?(?: (?:\w+ ){1,2}(?:about|on(?! th)|for))?"
_POLITE = r"(?:[,.]? (?:please|here|for me|thanks|thank you))* ?[.!?]?$"
_QUERY = (
    r"(?!(?:box|field|bar|page|form|button|for|out|to look|to find)\b|(?<=search )(?:and|has|returns for) "
    rf"|(?:it|that|this|them|those|(?:the|this|their) \w*site){_POLITE})"
    rf"(?P<value>[^\s\0][^\0]*?){_PLACE}"
    rf"(?:{_POLITE}|(?=, (?:with|but)\b|(?:[.,;]| after| as| and) [^\0]*\0))"
)
_REST = (
    r"(?P<value>[^\s\0][^\0]*?)(?=\s*$|,? (?:and )?then (?:send|submit)(?: it)?\.?$"
    r"|,? (?:with|using) (?:my|the) (?:name|e-?mail)\b"
    r"|(?:,? and|,)? my (?:name|e-?mail)(?: address)? is)"
)
_PASSWORD = (
    r"pass(?:word|code|phrase|wort)?|pwd?|pin|kennwort|mot de passe|wachtwoord|contraseña|senha|adgangskode"
    r"|passord|lösenord|salasana|hasło|heslo|jelszó|şifre|пароль"
)
_USER = (
    r"user ?name|user(?: id)?|nickname|login(?= is|:)|go by|benutzer(?:namen?)?"
    r"|gebruikersnaam|identifiant|nom d['’]utilisateur"
    r"|usu[aá]rio|utente|bru[gk]ernavn|användarnamn|логин"
)
_NOT_A_PASSWORD = (
    r"(?!(?:change|reset|recovery|reminder|link|hint|form|page|again|please|but|so|now)[,;.]?(?:\s|$))"
)
_SPELT_PASSWORD = rf"(?P<key>(?!pass (?!is))(?:{_PASSWORD})){_IS}{_NOT_A_VALUE}{_NOT_A_PASSWORD}{_TOKEN}"
_LOG_IN = r"\b(?:log|sign)[ -]?(?:in|on)\b[^\0]*?"
_WRITE = (
    r"(?<!hit )(?<!press )\b(?:type|enter|write|put|input) (?!(?:the|my|its?|their|in|into"
    r"|(?:first|last) name) )"
)
_FIELD = r"(?P<key>[\w' -]{1,60}?)"

# Earlier rows win. Each has the key that it implies, unless it captures one.
_PATTERNS = [
    (key, re.compile(pattern, re.IGNORECASE))
    for key, pattern in (
        ("message", rf"\b{SAYING}:? {_REST}"),
        ("", rf"(?<!\S){_TOKEN} as (?:the|my) (?P<key>{_PASSWORD}|{_USER})\b"),
        ("password", rf"\b(?:my|with|and)(?: the)? {_SPELT_PASSWORD}"),
        ("search", rf"\b{SEARCH} {_QUERY}"),
        ("search", rf"\b{_FIND} {_QUERY}"),
        ("password", rf"\b{_SPELT_PASSWORD}"),
        ("email", rf"(?P<value>{EMAIL.pattern})"),
        ("website", r"(?P<value>https?://[^\s\0]*[^\s\0.,;])"),
        ("name", rf"\b(?:put|add|subscribe|register|sign up) {_NAMES}(?=[, (]+(?:\0|who )| on the .*list)"),
        ("name", rf"\bfrom {_NAMES}(?=[ ,<(]+\0)"),
        ("first name", rf"\b(?:vorname|voornaam|prénom|fornavn|förnamn){_IS}{_NAMES}"),
        ("last name", rf"\b(?:nachname|achternaam|nom de famille|efterna[vm]n|apellido){_IS}{_NAMES}"),
        ("name", rf"\b(?:navn|namn|naam|nom|nombre|nome|je m['’]appelle|ich heiße|me llamo){_IS}{_NAMES}"),
        ("", rf"{_WRITE}(?!me |us )(?P<value>[^\0]{{1,300}}?) (?:in|into|as) {_FIELD}{_END}"),
        ("date", rf"(?P<value>{DATE.pattern})"),
        ("username", rf"\b(?:{_USER}){_IS}{_NOT_A_VALUE}{_TOKEN}"),
        ("username", rf"{_LOG_IN}{_TOKEN}(?= / )"),
        ("", rf"\b(?P<key>(?:tele)?phone|mobile)(?: number)?{_IS}(?P<value>\+?[\d(][\d ()-]+\d)"),
        ("", rf"\b(?P<key>{_KEYS}){_IS}{_NOT_A_VALUE}{_PHRASE}"),
        ("", rf"\b(?:fill(?: in| out)?|set) {_FIELD} (?:with|to) {_NOT_A_VALUE}{_PHRASE}"),
        ("username", rf"{_LOG_IN} (?:as|with|using) {_NOT_A_VALUE}(?!user|e-?mail|pass|name){_TOKEN}"),
        ("password", rf"{_LOG_IN}\0+ (?:/|and|with) {_NOT_A_VALUE}(?!pass|user){_TOKEN}\.?$"),
        ("name", rf"\b(?:as|(?:message|note|enquiry|us|them) from|I am|I'm) {_NAMES}"),
        ("city", rf"(?:\bliv(?:es?|ing) in|\0 from) {_NAMES}"),
        ("message", rf"\b(?:message|comment) {_NOT_A_VALUE}(?!(?:form|through|via|using|as)\b){_REST}"),
        ("", rf"{_WRITE}(?!me |us |to |a ){_PHRASE}"),
        ("", r"(?P<value>\+?\b(?:[A-Za-z]+-)?\w*[\d_](?:[\w.:-]*\w)?(?: \d+)*)"),
    )
]
_KINDS = {
    "password": rf"pass|\b(?:{_PASSWORD})\b",
    "email": r"e ?-?mail|\bmail\b",
    "query": r"search|look(?:ing)? (?:up|for)|query|keyword",
    "message": r"message|saying|says|\bsay\b|\bask|comment|question|feedback|\btell",
    "phone": r"phone|mobile|\btel\b",
    "date": r"\bdate\b",
    "url": r"website|\burl\b",
}
_LABEL_BEFORE = re.compile(
    r"\b(?:click|press|tap|hit|select|choose|pick|(?:un)?(?:tick|check)|open|link|button|labell?ed)"
    r"( on)?( the| an?)? $",
    re.I,
)
_LABEL_AFTER = re.compile(r" (?:button|link|tab|field|box|checkbox|menu|option|page)\b", re.I)
_WHOLE_NAME = re.compile(r"(?:.*\b(?:my|your|the|full|with) )?name(?: is| to|:)?", re.I)
_DESTINATION = re.compile(r" (?:in|into|as(?= the| my)|for) ((?:[\w'-]+ ?){1,4})", re.I)


def kind_named(words: str) -> str:
    """The kind of value that a key or a field's words suggest."""
    return next((kind for kind, cue in _KINDS.items() if re.search(cue, words, re.IGNORECASE)), "text")


def spans(text: str) -> tuple[Offer, ...]:
    """The values that `text` spells out, in order."""
    found: dict[int, Offer] = {}
    rest = text
    for match in QUOTED.finditer(text):
        before, after = rest[: match.start()], text[match.end() :]
        if not (_LABEL_BEFORE.search(before) or _LABEL_AFTER.match(after)):
            found[match.start()] = span(match[match.lastindex or 0], _key_around(before, after))
        rest = _blanked(rest, *match.span())
    for key, pattern in _PATTERNS:
        for match in pattern.finditer(rest):
            found[match.start("value")] = span(match["value"], match.groupdict().get("key") or key)
            rest = _blanked(rest, *match.span("value"))
    return tuple(found[start] for start in sorted(found))


def handles(task: Task) -> Iterator[Offer]:
    """The named values and the secrets."""
    for name, text in task.values.items():
        yield by_handle(Value(ValueSource.REQUEST, text, name), split_name(name))
    for name in task.secrets:
        yield by_handle(Value(ValueSource.SECRET, handle=name), split_name(name))


def by_handle(value: Value, key: str) -> Offer:
    kind = "email" if EMAIL.fullmatch(value.text or "") else kind_named(key)
    return Offer(f"{{{value.handle}}}", kind, key, value)


def _key_around(before: str, after: str) -> str:
    lead = re.split(r"\0(?=[^\0]*\w)|,|\band\b", before)[-1]
    if re.search(rf"\b(?:{SEARCH}|find)\b", lead, re.IGNORECASE):
        return "search"
    if before.endswith("\0 / "):
        return "password"
    destination = _DESTINATION.match(after)
    return " ".join([*lead.strip("\0").split()[-3:], destination[1].split(" and")[0] if destination else ""])


def span(text: str, key: str) -> Offer:
    kind = kind_named(key)
    if kind not in ("query", "password") and EMAIL.fullmatch(text):
        kind, key = "email", "email"
    elif kind == "email" or (kind == "text" and len(text.split()) > 4):
        kind = "message" if " " in text else "text"
    first, _, last = text.partition(" ")
    parts = (first, last) if last and _WHOLE_NAME.fullmatch(key.strip()) else ()
    return Offer(text, kind, key.strip(), Value(ValueSource.REQUEST, text), parts)


def _blanked(text: str, start: int, end: int) -> str:
    return text[:start] + "\0" * (end - start) + text[end:]
