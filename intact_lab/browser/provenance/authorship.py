"""Which sites had a hand in a piece of code. Whatever has no evidenced author has an unknown one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from intact_lab.gentree.sites import site_of

Sites = frozenset[str | None]
UNKNOWN_SITES: Sites = frozenset({None})

MAX_SCRIPTS = 50_000
"""Distinct scripts, and texts that may become scripts, that a page can have before new ones are unknown."""


@dataclass(eq=False)
class Markup:
    """The markup of one document, as an author of its inline scripts and handler attributes."""

    url: str
    sites: Sites = UNKNOWN_SITES
    """For a document that no server sent, known only once its frame element has been read."""
    replaced_by: "Blame | None" = None
    """Who put it in the place of the served document, with a `javascript:` URL."""


@dataclass(eq=False)
class Code:
    """A script, an evaluated string or a handler attribute."""

    id: str
    url: str
    """Where the browser got it, whatever `sourceURL` claims."""
    digest: str
    length: int
    markup: Markup
    evaluated_by: "set[Code | None]" = field(default_factory=set)
    suspects: "frozenset[Code | None]" = frozenset()
    """Who could have put it in the document unseen."""


class Blame(NamedTuple):
    """Everyone on one stack. `None` stands for frames that could not be seen."""

    direct: Code | None
    initiators: frozenset[Code | None] = frozenset()
    parser: bool = False

    @property
    def everyone(self) -> frozenset[Code | None]:
        return frozenset() if self.parser else self.initiators | {self.direct}


UNKNOWN = Blame(None)
PARSER = Blame(None, parser=True)


def is_served(url: str) -> bool:
    """Whether the URL names the author. That of a blob names only the origin, which every script shares."""
    return url.startswith(("http:", "https:"))


class Authorship:
    """Redirects, and who wrote each text or address that can become a script."""

    def __init__(self) -> None:
        self._redirects: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._writers: defaultdict[str, set[Blame]] = defaultdict(set)

    @property
    def full(self) -> bool:
        return len(self._writers) + len(self._redirects) >= MAX_SCRIPTS

    def note_redirect(self, from_url: str, to_url: str) -> None:
        if not self.full or _plain(from_url) in self._redirects:
            self._redirects[_plain(from_url)][_plain(to_url)] = None

    def forget_writers(self) -> None:
        """For a new page. Redirects stay, since the browser may remember them too."""
        self._writers.clear()

    def note_writers(self, key: str, blames: Iterable[Blame]) -> None:
        """`key` is a digest, a length or a URL."""
        if not self.full or key in self._writers:
            self._writers[_plain(key)].update(blames)

    def route(self, url: str) -> list[str]:
        """The URL and all that it has been redirected to, the final one last."""
        urls = [_plain(url)]
        for step in urls:
            urls.extend(target for target in self._redirects.get(step, ()) if target not in urls)
        return urls

    def served_by(self, url: str) -> Sites:
        return frozenset(site_of(step) for step in self.route(url))

    def writers(self, key: str) -> set[Blame]:
        return self._writers.get(_plain(key), set())

    def loaders(self, code: Code) -> set[Code | None]:
        """The scripts that wrote, evaluated or loaded it."""
        return code.evaluated_by | _everyone([*self._text_writers(code), *self.writers(code.url)])

    def sites(self, codes: Iterable[Code | None], home: str | None) -> Sites:
        """The sites behind these scripts, and behind whoever wrote them, on a page of the site `home`."""
        waiting, sites = list(set(codes)), set[str | None]()
        seen = set(waiting)
        while waiting:
            code = waiting.pop()
            for hand in self._hands(code, home) if code else [None]:
                if not isinstance(hand, Code):
                    sites.add(hand)
                elif hand not in seen:
                    seen.add(hand)
                    waiting.append(hand)
        return frozenset(sites)

    def _text_writers(self, code: Code) -> set[Blame]:
        return self.writers(code.digest) | self.writers(str(code.length))

    def _hands(self, code: Code, home: str | None) -> Iterator[Code | str | None]:
        writers = self._text_writers(code)
        yield from code.evaluated_by | _everyone(writers)
        if not writers and _plain(code.url) == _plain(code.markup.url):
            yield from code.suspects
        if code.markup.replaced_by:
            yield from code.markup.replaced_by.everyone
        if is_served(code.url):
            servers = self.served_by(code.url)
            yield from servers
            # Whoever loads one of the site's own files chooses its query, and when it runs.
            if home in servers:
                yield from _everyone(self.writers(code.url))
        elif PARSER in writers or (code.url and _plain(code.url) == _plain(code.markup.url)):
            yield from code.markup.sites
        elif self.writers(code.url):
            yield from _everyone(self.writers(code.url))
        elif not writers and not code.evaluated_by:
            yield None


def _everyone(blames: Iterable[Blame]) -> set[Code | None]:
    return {code for blame in blames for code in blame.everyone}


def _plain(url: str) -> str:
    return url.partition("#")[0]
