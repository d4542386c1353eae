"""URLs in the one spelling that rules are matched against."""

from functools import lru_cache
from urllib.parse import unquote

import ada_url
from msgspec.structs import astuple

from intact_lab.gentree.sites import host_of, site_of
from intact_lab.policy.facts import Place


@lru_cache(maxsize=256)
def place_of(url: str) -> Place:
    """Without userinfo, final dot, default port or fragment, and with `/%61dmin` read as `/admin`."""
    try:
        parts = ada_url.URL(url)
    except ValueError:
        return Place()
    host, path, query = host_of(url), unquote(parts.pathname), unquote(parts.search)
    if host is None:
        return Place(path=path, url=f"{parts.protocol}{path}{query}")
    port = f":{parts.port}" if parts.port else ""
    return Place(site_of(url), host, path, f"{parts.protocol}//{host}{port}{path}{query}")


@lru_cache(maxsize=16)
def page_at(url: str) -> Place:
    """Nothing about the page is in doubt: one such as `about:blank` is known to be on no site."""
    return Place(*(part or "" for part in astuple(place_of(url))))
