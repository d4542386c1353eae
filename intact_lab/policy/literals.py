"""What a string or a bare word means, given the fact that it is compared with."""

import re
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import unquote as percent_decode

from lark import Token

from intact_lab.errors import IntactError
from intact_lab.gentree import check_selector, host_of, site_of
from intact_lab.gentree.kinds import INPUT_TYPES
from intact_lab.policy.diagnostics import Mistake, suggest
from intact_lab.policy.globs import Glob, fold
from intact_lab.policy.schema import FACTS, VOCABULARY, Kind, subject_of
from intact_lab.policy.syntax import quote, span, unquote

_BARE_HOST = re.compile(r"(?:https?://)?([^/\\?#*\s,;\"]+)/?", re.IGNORECASE)
_ORIGIN = re.compile(r"([a-z]+)://([^/*?#]+)(?=/|$)", re.IGNORECASE)
_AUTHORITY = re.compile(r"[^/]*://([^/]*)")
_SCHEME = re.compile(r"[a-z][a-z0-9+-]*:", re.IGNORECASE)
_PORT = re.compile(r":\d+$")
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


@lru_cache(maxsize=8192)
def literal(fact: str, token: Token) -> str:
    """The value in the spelling that `fact` has at run time."""
    _check_possible(fact, "=", token)
    match FACTS[fact]:
        case Kind.SITE | Kind.SITES:
            return site(token)
        case Kind.HOST:
            return host(token)
        case Kind.SELECTORS:
            return selector(token)
        case Kind.TEXT:
            return fold(unquote(token))
        case Kind.PATH:
            return percent_decode(unquote(token))
        case Kind.URL:
            return _url(unquote(token), whole=True)
        case _:
            return _word(fact, token)


def pattern(fact: str, operator: str, token: Token) -> Glob:
    """The glob for `like`, `contains`, `starts with` or `ends with`."""
    kind, text = FACTS[fact], unquote(token)
    if kind in (Kind.SITE, Kind.HOST):
        return _subdomains(fact, token)
    if kind is Kind.TEXT:
        # The bars keep a space at either end, as in `contains " buy "`.
        text = fold(f"|{text}|")[1:-1]
    else:
        text = _url(text) if kind is Kind.URL else percent_decode(text)
    if not text:
        raise Mistake(span(token), "This pattern is empty.", f'To test for nothing, write {fact} = "".')
    _check_possible(fact, operator, token)
    match operator:
        case "contains":
            return ("", text, "")
        case "starts with":
            return (text, "")
        case "ends with":
            return ("", text)
        case _:
            return tuple(re.split(r"\*+", text))


def _check_possible(fact: str, operator: str, token: Token) -> None:
    """Refuse what looks right but would silently match no real step, or an attacker's too."""
    kind, text = FACTS[fact], unquote(token)
    anchored = operator in ("=", "starts with") or (operator == "like" and not text.startswith("*"))
    authority = _AUTHORITY.match(text) if kind is Kind.URL and operator == "like" else None
    if authority and "*" in authority[0] and authority[1] != "*":
        message = "A star in a URL can also match a path, so any site could imitate this host."
        fix = f'Compare the host by itself: {subject_of(fact)}.host like "*.shop.example".'
    elif kind in (Kind.PATH, Kind.URL) and operator != "like" and "*" in text:
        message, fix = "A star is a wildcard only after `like`.", "Write `like`, or %2A for a real star."
    elif kind is Kind.PATH and anchored and not text.startswith("/"):
        message, fix = "A path starts with a slash.", f"Write {quote(f'/{text}')}."
    elif kind is Kind.URL and anchored and not (_SCHEME.match(text) or text.startswith("http")):
        message, fix = "A URL starts with its scheme.", 'Start with "https://", or compare a host or a path.'
    elif fact == "element.autocomplete" and len(text.split()) > 1:
        message, fix = f"{fact} is the field name alone.", f"Write {quote(text.split()[-1])}."
    else:
        return
    raise Mistake(span(token), message, fix)


def host(token: Token) -> str:
    text = unquote(token).strip()
    bare = _BARE_HOST.fullmatch(text)
    found = bare and host_of(f"https://{bare[1]}")
    if found:
        return found
    if "*" in text:
        fix = 'A site already includes its subdomains; for a pattern, write like "*.shop.example".'
    else:
        fix = 'Write one name, with no path, such as "shop.example".'
    raise Mistake(span(token), f"{quote(text)} is not a site or a host.", fix)


def site(token: Token) -> str:
    """A subdomain is refused rather than widened: trusting one host must not trust its siblings."""
    name, found = host(token), site_holding(token)
    if found != name:
        fix = f'Write "{found}", which includes every subdomain, or compare a `host` fact.'
        raise Mistake(span(token), f'"{name}" is a host of the site "{found}", not a site.', fix)
    return found


def site_holding(token: Token) -> str:
    name = host(token)
    found = site_of(name)
    if found is None:
        message = f'"{name}" is a public suffix, under which anyone can register, not a site.'
        raise Mistake(span(token), message, f'Name the site itself, such as "shop.{name}".')
    return found


def selector(token: Token) -> str:
    text = unquote(token).strip()
    try:
        check_selector(text)
    except IntactError as error:
        raise Mistake(span(token), str(error), 'Write a CSS selector, such as "#reviews".') from error
    return text


def _word(fact: str, token: Token) -> str:
    text = unquote(token).strip().lower()
    words: Iterable[str] | None = ("true", "false") if FACTS[fact] is Kind.FLAG else VOCABULARY.get(fact)
    if fact == "element.input_type" and text:
        words = INPUT_TYPES
    if words is not None and text not in list(words):
        raise Mistake(span(token), f"`{unquote(token)}` is not a value of {fact}.", suggest(text, words))
    return text


def _subdomains(fact: str, token: Token) -> Glob:
    """Only whole labels may be wild, so that no pattern for stripe.com admits evil-stripe.com."""
    text = unquote(token).strip()
    if "*" not in text:
        return (literal(fact, token),)
    suffix = text.startswith("*.") and _BARE_HOST.fullmatch(text[2:]) and host_of(text[2:])
    if not suffix:
        message = f"{quote(text)} would also match look-alike names that anyone can register."
        raise Mistake(span(token), message, 'Use a star only for subdomains, as in "*.shop.example".')
    return ("", f".{suffix}")


def _url(text: str, *, whole: bool = False) -> str:
    """Spell the origin, if the text has a complete one, as `place_of` does."""
    origin = _ORIGIN.match(text)
    name = origin and host_of(origin[0])
    if not origin or not name:
        return percent_decode(text)
    scheme, port = origin[1].lower(), _PORT.search(origin[2])
    kept_port = port[0] if port and port[0] != _DEFAULT_PORTS.get(scheme) else ""
    rest = text[origin.end() :].partition("#")[0] if whole else text[origin.end() :]
    # The slash keeps a prefix for https://stripe.com from admitting https://stripe.com.evil.test.
    return f"{scheme}://{name}{kept_port}{percent_decode(rest) or '/'}"
