"""What a string or a bare word means, given the fact that it is compared with."""

import re
from urllib.parse import unquote as percent_decode

from lark import Token

from intact_lab.errors import IntactError
from intact_lab.gentree import check_selector, host_of, site_of
from intact_lab.policy.diagnostics import Mistake, suggest
from intact_lab.policy.globs import Glob, fold
from intact_lab.policy.schema import FACTS, VOCABULARY, Kind
from intact_lab.policy.syntax import quote, span, unquote

_BARE_HOST = re.compile(r"(?:https?://)?([^/\\?#*\s,;\"]+)/?", re.IGNORECASE)
_ORIGIN = re.compile(r"([a-z]+)://([^/*?#]+)(?=/|$)", re.IGNORECASE)
_PORT = re.compile(r":\d+$")
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def literal(fact: str, token: Token) -> str:
    """The value in the spelling that `fact` has at run time."""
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
    if not text:
        raise Mistake(span(token), "This pattern is empty.", f'To test for nothing, write {fact} = "".')
    # The bars keep a space at either end, as in `contains " buy "`.
    text = (
        fold(f"|{text}|")[1:-1]
        if kind is Kind.TEXT
        else _url(text)
        if kind is Kind.URL
        else percent_decode(text)
    )
    match operator:
        case "contains":
            return ("", text, "")
        case "starts with":
            return (text, "")
        case "ends with":
            return ("", text)
        case _:
            return tuple(re.split(r"\*+", text))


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
    words = ("true", "false") if FACTS[fact] is Kind.FLAG else VOCABULARY.get(fact)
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
