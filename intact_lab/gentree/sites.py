"""Hosts and sites, compared as browsers compare them."""

import re
from functools import cache, lru_cache
from ipaddress import ip_address

import ada_url
from publicsuffixlist import PublicSuffixList

URL_LIMIT = 2048
"""Without it, one long base URL would be copied into every link of a page."""

_USERINFO = re.compile(r"^([a-z][a-z0-9+.-]*://)[^/?#]*@")
# `shop.example:8080` is a host and a port, not a scheme and a path.
_SCHEME = re.compile(r"\s*[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)


def host_of(url_or_host: str) -> str | None:
    """The host in lower case and punycode, without userinfo, port or final dot; `None` if there is none.

    >>> host_of("https://me@BÜCHER.example.:8080/a")
    'xn--bcher-kva.example'
    """
    url = url_or_host if _SCHEME.match(url_or_host) else f"https://{url_or_host.strip()}"
    try:
        parts = ada_url.URL(url)
        if parts.protocol == "blob:":
            parts = ada_url.URL(parts.origin)
    except ValueError:
        return None
    host = parts.hostname.lower().removesuffix(".")
    return host if all(host.split(".")) else None


def site_of(url_or_host: str) -> str | None:
    """The registrable domain, private suffixes included.

    An IP address or a name such as `localhost` is its own site. A bare public suffix is no site,
    but a URL served from one belongs to that exact host, as it does in a browser.

    >>> site_of("https://a.b.shop.co.uk/"), site_of("co.uk"), site_of("https://s3.amazonaws.com/a.js")
    ('shop.co.uk', None, 's3.amazonaws.com')
    """
    host = host_of(url_or_host)
    if host is None:
        return None
    return _registrable(host) or (host if _SCHEME.match(url_or_host) else None)


def origin_of(url: str) -> str | None:
    """The scheme, host and port of a URL; `None` where the origin is opaque or the URL is invalid."""
    origin = ada_url.URL(url).origin if ada_url.check_url(url) else "null"
    return None if origin == "null" else origin


def resolve(base: str, reference: str) -> str | None:
    """The absolute URL, cut at `URL_LIMIT`, that `reference` means under `base`; `None` if it is invalid."""
    try:
        url = ada_url.join_url(base or "about:blank", reference)
    except ValueError:
        return None
    if len(url) > URL_LIMIT:
        # Padded userinfo must not push the host past the cut.
        url = _USERINFO.sub(r"\1", url)[:URL_LIMIT]
    return url


@lru_cache(maxsize=4096)
def _registrable(host: str) -> str | None:
    try:
        ip_address(host.strip("[]"))
    except ValueError:
        suffixes = _suffixes(punycode="xn--" in host)
        if "." not in host and not suffixes.publicsuffix(host, accept_unknown=False):
            return host
        site: str | None = suffixes.privatesuffix(host)
        return site
    return host


@cache
def _suffixes(punycode: bool) -> PublicSuffixList:
    # Encoding the list's international rules is most of the cost of reading it, and few hosts need them.
    return PublicSuffixList(accept_encoded_idn=punycode)
