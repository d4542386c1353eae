"""A tab as the harness may see it: with every secret taken out, and recaptured only when it has changed."""

from collections.abc import Hashable
from pathlib import Path

from intact_lab.browser import Tab
from intact_lab.gentree import GenTree, redact, site_of


class View:
    """What the gates of one page share."""

    def __init__(self, tab: Tab, downloads: Path, quiet: float) -> None:
        self.tab = tab
        self.downloads = downloads
        self.quiet = quiet
        """Seconds of stillness after which a step has had its effect."""
        self.home = site_of(tab.source.url)
        self.opened = {self.home} - {None}
        """The sites that the user opened, to which trust is pinned."""
        self._secrets: set[str] = set()
        self._latest: tuple[Hashable, GenTree] | None = None

    def conceal(self, secrets: list[str]) -> None:
        """Keep `secrets` out of every later tree: the page may echo one long after it was typed."""
        if not self._secrets.issuperset(secrets):
            self._secrets.update(secrets)
            self._latest = None

    def redact(self, text: str) -> str:
        return redact(text, self._secrets)

    async def capture(self, *, screenshot: bool) -> GenTree:
        revision = await self.tab.recorder.revision(self.tab.sessions)
        tree = GenTree(await self.tab.capture(screenshot=screenshot)).redacted(self._secrets)
        self._latest = revision, tree
        return tree

    async def look(self) -> GenTree:
        """The page as it is now: the latest tree itself, if no script has touched the page since."""
        if self._latest and self._latest[0] == await self.tab.recorder.revision(self.tab.sessions):
            return self._latest[1]
        return await self.capture(screenshot=False)
