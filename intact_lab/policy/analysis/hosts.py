"""A finite set of hosts that has a stand-in for every host, as far as some policies can tell them apart."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count, islice
from pathlib import Path

from publicsuffixlist import PSLFILE

from intact_lab.gentree import host_of, site_of
from intact_lab.policy.conditions import Atom, Like, OneOf
from intact_lab.policy.givens import PLAIN_SITE
from intact_lab.policy.globs import Glob
from intact_lab.policy.schema import FACTS, Kind


def stand_ins(comparisons: Iterable[Atom], sites: Iterable[str]) -> dict[str, str]:
    """Hosts, each with its site: all that are named, and two unnamed ones wherever any could be."""
    named, wild, by_host = {PLAIN_SITE, *sites}, set(), False
    for atom in comparisons:
        kind = FACTS.get(atom.fact)
        by_host |= kind in (Kind.HOST, Kind.URL)
        if isinstance(atom, OneOf) and kind in (Kind.SITE, Kind.HOST):
            named |= atom.values
        elif isinstance(atom, Like) and kind in (Kind.SITE, Kind.HOST):
            named |= {glob[-1].lstrip(".") for glob in atom.globs}
            wild |= {glob[-1].lstrip(".") for glob in atom.globs if len(glob) > 1}
        elif isinstance(atom, Like) and kind is Kind.URL:
            named |= set(filter(None, map(fixed_host, atom.globs)))
    # Under a wildcard, a public suffix such as s3.amazonaws.com starts sites of its own.
    roots = {"example", *wild, *_suffixes_under(wild)}
    if by_host:
        roots |= {_site(host) for host in named}
    hosts = named | {host for root in roots for host in unnamed(root, named)}
    if by_host:
        hosts |= {sub for host in hosts - named if _site(host) == host for sub in unnamed(host, named)}
    return {host: _site(host) for host in sorted(hosts) if host_of(host)}


def unnamed(root: str, named: set[str]) -> Iterator[str]:
    """Two hosts just under `root` that no rule names."""
    hosts = (f"other{number if number > 1 else ''}.{root}" for number in count(1))
    return islice((host for host in hosts if host not in named), 2)


def fixed_host(glob: Glob) -> str | None:
    """The host of every URL that matches, if the pattern leaves no choice."""
    scheme, _, rest = glob[0].partition("://")
    return host_of(f"https://{rest.partition('/')[0]}") if scheme.isalpha() and "/" in rest else None


def _site(host: str) -> str:
    return site_of(f"https://{host}") or host


def _suffixes_under(wild: set[str]) -> Iterable[str]:
    """One public suffix for each set of wildcards that has any under it."""
    chosen: dict[frozenset[str], str] = {}
    for rule in _suffix_rules() if wild else ():
        labels = rule.split(".")
        above = frozenset(wild.intersection(".".join(labels[start:]) for start in range(1, len(labels))))
        if above:
            chosen.setdefault(above, rule)
    return chosen.values()


@cache
def _suffix_rules() -> list[str]:
    lines = Path(PSLFILE).read_text(encoding="utf-8").splitlines()
    rules = (line.replace("*", "any") for line in lines if line and not line.startswith(("//", "!")))
    return [rule if rule.isascii() else host_of(rule) or rule for rule in rules]
