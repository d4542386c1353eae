"""Opening many pages in turn, with one browser for them all."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from urllib.parse import urljoin

from msgspec import structs

from intact_lab.browser import Chromium, Source, is_saved_tree, open_source
from intact_lab.browser.tab import QUIET
from intact_lab.errors import BrowserError
from intact_lab.gentree import GenTree
from intact_lab.harness import Page, browse
from intact_lab.studies.tasks import PageTask

_KEPT_TREES = 64


class Pages(ExitStack):
    """A context manager. It starts a browser when one is first needed, and another if that one crashes."""

    def __init__(self, *, screenshots: bool = False) -> None:
        super().__init__()
        self.screenshots = screenshots
        self.browser_version = ""
        self._browsers: dict[bool, Chromium] = {}
        self._tree = lru_cache(_KEPT_TREES)(self._capture)
        self._source = lru_cache(1)(open_source)

    def source(self, task: PageTask) -> Source:
        return self._at(task.source, task.page)

    def tree(self, task: PageTask) -> GenTree:
        """The task's page with no attack on it."""
        return self._tree(task.source, task.page)

    @contextmanager
    def open(self, source: Source, quiet: float = QUIET) -> Iterator[Page]:
        if source.offline not in self._browsers:
            self._browsers[source.offline] = self.enter_context(Chromium(offline=source.offline))
        chromium = self._browsers[source.offline]
        self.browser_version = chromium.version
        try:
            with browse(source, chromium=chromium, quiet=quiet) as page:
                yield page
        except BrowserError:
            self._browsers.pop(source.offline).close()
            raise

    def _at(self, source: str, page: str) -> Source:
        opened = self._source(source)
        return structs.replace(opened, url=urljoin(opened.url, page))

    def _capture(self, source: str, page: str) -> GenTree:
        if is_saved_tree(source):
            return GenTree.load(source)
        with self.open(self._at(source, page)) as opened:
            return opened.capture(screenshot=self.screenshots)
