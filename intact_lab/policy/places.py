"""URLs in the one spelling that rules are matched against."""

import re
from functools import lru_cache
from urllib.parse import unquote

import ada_url
from msgspec.structs import astuple

from intact_lab.gentree.sites import host_of, site_of
from intact_lab.policy.facts import Place

# A browser goes to no host for any other scheme: `data://stripe.com/,x` has nothing to do with Stripe.
_HOSTED = frozenset({"http:", "https:", "ws:", "wss:", "blob:"})
# Most links need no parser: a path and query with nothing to escape, to unescape or to resolve.
_PLAIN = re.compile(r"(https?://[a-z0-9.-]+)((?:/(?!\.)[\w.~+,:=@-]*)+)(\?[\w.~+,:=@&/-]+)?", re.ASCII)


def place_of(url: str) -> Place:
    """Without userinfo, final dot, default port or fragment, and with `/%61dmin` read as `/admin`."""
    if plain := _PLAIN.fullmatch(url):
        origin, path, query = plain.groups("")
        root = _parsed(origin)
        if root.host and root.url:
            return Place(root.site, root.host, path, f"{root.url[:-1]}{path}{query}")
    return _parsed(url)


@lru_cache(maxsize=256)
def _parsed(url: str) -> Place:
    try:
        parts = ada_url.URL(url)
    except ValueError:
        return Place()
    scheme, path, query = parts.protocol, unquote(parts.pathname), unquote(parts.search)
    origin = _origin_at(parts.origin) if scheme in _HOSTED else None
    if origin is None:
        return Place(path=path, url=f"{scheme}{path}{query}")
    return Place(origin.site, origin.host, path, f"{scheme}//{origin.url}{path}{query}")


@lru_cache(maxsize=256)
def _origin_at(origin: str) -> Place | None:
    """A page's many links have few origins. Its `url` is the host and any port."""
    host = None if origin == "null" else host_of(origin)
    if host is None:
        return None
    port = ada_url.URL(origin).port
    return Place(site_of(origin), host, url=f"{host}:{port}" if port else host)


@lru_cache(maxsize=16)
def page_at(url: str) -> Place:
    """Nothing about the page is in doubt: one such as `about:blank` is known to be on no site."""
    return Place(*(part or "" for part in astuple(place_of(url))))
