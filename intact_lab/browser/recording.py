"""Replaying a HAR recording: which entry is the page, and which answers each request."""

import logging
from collections import defaultdict
from pathlib import Path

from intact_lab.browser.har import Entry, digest_of, query_of, read_har, words_of
from intact_lab.browser.http import Request, Response, check_markup, file_response
from intact_lab.errors import SourceError
from intact_lab.text import printable

_LOG = logging.getLogger(__name__)


class Recording:
    """Answers requests from a HAR file. Its page is its first HTML document."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._entries = read_har(path)
        # By address without scheme or query, which replay cannot always match.
        self._places: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in self._entries:
            self._places[_place(entry.request.url)].append(entry)
        pages = (entry for entry in self._entries if entry.is_page)
        first = max(pages, key=lambda entry: entry.asked_for_html, default=None)
        if first is None:
            raise SourceError(f"{path} holds no HTML document: record it again from before the page loads.")
        self.url = first.request.url
        page = self.respond(Request(self.url))
        if not (page and page.body):
            raise SourceError(
                f"{path} lacks the content of its page, {printable(self.url, 100)}: export it with content."
            )
        check_markup(page.body, f"The page in {path}")
        self._report_lost_content()

    def _report_lost_content(self) -> None:
        """The page opens without it, but not as it was."""
        lost = {entry.request.url: None for entry in self._entries if entry.lost_content}
        for entry in self._entries:
            if entry.has_body:
                lost.pop(entry.request.url, None)
        if lost:
            example = printable(next(iter(lost)), 100)
            _LOG.warning(
                "%s lacks the content of %d of its files, such as %s.", self._path, len(lost), example
            )

    def paths(self) -> list[Path]:
        """The recording, and the bodies that are attached beside it."""
        attached = {self._path.with_name(entry.attachment) for entry in self._entries if entry.attachment}
        return [self._path, *sorted(file for file in attached if file.is_file() and not file.is_symlink())]

    def respond(self, request: Request) -> Response | None:
        """The recorded answer. A script's cache-busting query gets the nearest one; a page's gets none."""
        query, digest, words = query_of(request.url), digest_of(request.body), words_of(request.body)

        def fits(entry: Entry) -> bool:
            recorded = entry.request
            if recorded.url == request.url:
                return recorded.method == request.method or request.url == self.url
            if recorded.method != request.method or entry.redirects:
                return False
            return request.resource_type != "Document" or recorded.url.endswith(request.url.partition(":")[2])

        def likeness(entry: Entry) -> tuple[int, ...]:
            recorded = entry.request
            return (
                recorded.url == request.url,
                recorded.method == request.method,
                len(query & recorded.query),
                # An API such as GraphQL has one address, and the body says what is wanted.
                recorded.body_digest == digest,
            )

        def merit(entry: Entry) -> tuple[int, ...]:
            # An address that first redirected, or failed, and then answered is replayed as it ended.
            return (
                len(words & entry.request.body_words),
                entry.status < 300 and entry.has_body,
                not entry.redirects,
            )

        # Comparing words costs the most, so it only breaks ties.
        alike = defaultdict(list)
        for entry in filter(fits, self._places.get(_place(request.url), ())):
            alike[likeness(entry)].append(entry)
        if alike:
            return max(alike[max(alike)], key=merit).replayed(self._path)
        if "access-control-request-method" in request.headers:
            # Playwright records no CORS preflight. The answer that follows still has to allow the origin.
            return file_response(request, "text/plain", b"")
        return None


def _place(url: str) -> str:
    return url.partition(":")[2].partition("?")[0]
