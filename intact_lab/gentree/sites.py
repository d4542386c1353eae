"""Hosts and sites, compared as browsers compare them."""

import re
from functools import cache, lru_cache
from ipaddress import ip_address

import ada_url
from publicsuffixlist import PublicSuffixList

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
    """The absolute URL that `reference` means in a document whose base is `base`, if it is valid."""
    try:
        return ada_url.join_url(base, reference)
    except ValueError:
        return ada_url.normalize_url(reference) if ada_url.check_url(reference) else None


@lru_cache(maxsize=4096)
def _registrable(host: str) -> str | None:
    try:
        ip_address(host.strip("[]"))
    except ValueError:
        if "." not in host and not _suffixes().publicsuffix(host, accept_unknown=False):
            return host
        site: str | None = _suffixes().privatesuffix(host)
        return site
    return host


@cache
def _suffixes() -> PublicSuffixList:
    return PublicSuffixList()
