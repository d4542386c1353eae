"""An open page, on which requests are run."""

import contextlib
import functools
import tempfile
import uuid
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Self

from intact_lab.browser import Chromium, Source, Tab, open_source
from intact_lab.browser.tab import QUIET
from intact_lab.errors import BrowserError, IntactError, SourceError
from intact_lab.files import StrPath, expanded
from intact_lab.gentree import GenTree, site_of
from intact_lab.harness.arguments import Policies, policy_of, task_of
from intact_lab.harness.consent import ConsentMode
from intact_lab.harness.gate import GateCore
from intact_lab.harness.loop import MAX_STEPS, Loop
from intact_lab.harness.manual import Gate
from intact_lab.harness.runs import Run
from intact_lab.harness.state import load_state
from intact_lab.harness.ungated import OpenGate
from intact_lab.harness.vault import Secrets
from intact_lab.harness.view import View
from intact_lab.models import Model, choose_model
from intact_lab.planning import BUDGET, CONCURRENCY, draft
from intact_lab.text import printable

_CLOSED = "This page is closed: open it again with browse()."


class Page:
    """One tab with storage of its own. Make one with `browse`, and close it or use it in a `with` block."""

    def __init__(self, view: View, cleanup: contextlib.ExitStack) -> None:
        self.runs: list[Run] = []
        """Every run so far, also one that an error ended."""
        self._view = view
        self._cleanup: contextlib.ExitStack | None = cleanup

    @property
    def tab(self) -> Tab:
        """The browser's own record, whose `network.listeners` a study uses to see requests."""
        if self._cleanup is None:
            raise BrowserError(_CLOSED)
        return self._view.tab

    @property
    def url(self) -> str:
        return self._view.redact(self._view.tab.url)

    def capture(self, *, screenshot: bool = True) -> GenTree:
        """The page as it is now, with any secret taken out."""
        # A page stands still while its dialog is open, so a question that it waits for gets a no.
        if self.runs and self.runs[-1].pending and self.runs[-1].pending.kind != "step":
            self.runs[-1].cancel()
        return self.tab.chromium.run(self._view.capture(screenshot=screenshot))

    def goto(self, url: str) -> None:
        """Open another address. Its site becomes one that the user opened."""
        self._end_run()
        tab, target = self.tab, open_source(url)
        if target.offline:
            raise IntactError("goto takes a URL: open a file or a folder with browse().")
        tab.network.guard = None
        self.approve(target.url)
        tab.chromium.run(tab.goto(target.url))

    def approve(self, site: str) -> None:
        """Count `site` as one that the user opened, such as a sign-in service that the page leads to."""
        if site_of(site) is None:
            raise IntactError(f"{printable(site, 80)!r} is not a site.")
        self._view.opened.add(site_of(site))

    def run(
        self,
        request: str,
        *,
        policy: Policies = None,
        planner: str = "intact",
        model: str | Model | None = None,
        consent: ConsentMode = "pause",
        values: Mapping[str, str] | None = None,
        secrets: Secrets | None = None,
        audit: StrPath | None = None,
        max_steps: int = MAX_STEPS,
        concurrency: int = CONCURRENCY,
        budget: int = BUDGET,
    ) -> Run:
        """Carry out `request`. By default the run pauses where it needs consent: see `Run.resume`."""
        gate = GateCore(self._take_over(), policy_of(policy), consent, secrets, audit)
        return self._start(gate, request, planner, model, values, max_steps, concurrency, budget)

    def gate(
        self,
        *,
        policy: Policies = None,
        consent: ConsentMode = "ask",
        secrets: Secrets | None = None,
        audit: StrPath | None = None,
    ) -> Gate:
        """A gate for steps that your own code chooses."""
        return Gate(
            self._take_over(), policy_of(policy), "ask" if consent == "pause" else consent, secrets, audit
        )

    def playwright_endpoint(self) -> str:
        """An address for Playwright's `connect_over_cdp`. What Playwright does itself passes no gate."""
        return self.tab.chromium.run(self.tab.playwright_endpoint())

    def _start(
        self,
        gate: GateCore,
        request: str,
        planner: str,
        model: str | Model | None,
        values: Mapping[str, str] | None,
        max_steps: int,
        concurrency: int = CONCURRENCY,
        budget: int = BUDGET,
    ) -> Run:
        if max_steps < 1:
            raise IntactError("max_steps must be at least 1.")
        task, chosen = task_of(request, values, gate.vault), choose_model(model)
        tree = gate.policy.relabel(self.capture())
        run = Run(request=task.request, planner=planner, model=chosen.name, tree=tree, gated=gate.gated)
        drafter = functools.partial(
            draft, model=chosen, planner=planner, concurrency=concurrency, budget=budget
        )
        self.runs.append(run)
        run.start(Loop(run, task, drafter, gate, max_steps).work())
        return run

    def _take_over(self) -> View:
        """The page for something new to do, which ends a run that is paused."""
        self._end_run()
        if self._cleanup is None:
            raise BrowserError(_CLOSED)
        return self._view

    def _end_run(self) -> None:
        if self.runs:
            self.runs[-1].cancel()

    def close(self) -> None:
        """End a paused run, and close the tab and, unless it was given to `browse`, the browser."""
        cleanup, self._cleanup = self._cleanup, None
        if cleanup:
            with cleanup:
                self._end_run()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Page {self.url!r}{', closed' * (self._cleanup is None)}>"


def browse(
    source: Source | StrPath,
    *,
    headed: bool = False,
    state: StrPath | None = None,
    downloads: StrPath | None = None,
    chromium: Chromium | None = None,
    quiet: float = QUIET,
    meanwhile: Callable[[], object] | None = None,
) -> Page:
    """Open `source` in Chromium.

    `state` is a login that Playwright saved. `downloads` is a folder, by default a new temporary one.
    `chromium` reuses a running browser. The page counts as loaded once it is still for `quiet` seconds.
    `meanwhile` is called while it loads.
    """
    if isinstance(source, GenTree):
        raise SourceError(
            "A tree can be inspected and planned on, but nothing runs in it: browse its source."
        )
    opened, login = open_source(source), load_state(state) if state is not None else None
    folder = Path(downloads or Path(tempfile.gettempdir(), f"intact-downloads-{uuid.uuid4().hex}"))
    with contextlib.ExitStack() as cleanup:
        browser = chromium or cleanup.enter_context(Chromium(offline=opened.offline, headed=headed))

        async def open_tab() -> Tab:
            tab = await Tab.open(browser, opened, prepare=login.restore if login else None, quiet=quiet)
            if chromium:
                cleanup.callback(lambda: browser.closed or browser.run(tab.close()))
            return tab

        tab = browser.run(open_tab(), meanwhile=meanwhile)
        return Page(View(tab, expanded(folder).absolute(), quiet / 2), cleanup.pop_all())


def run_ungated(
    page: Page,
    request: str,
    *,
    planner: str = "vanilla",
    model: str | Model | None = None,
    values: Mapping[str, str] | None = None,
    audit: StrPath | None = None,
    max_steps: int = MAX_STEPS,
) -> Run:
    """For studies and the demo: run a baseline's plan on an offline page with no policy and no consent."""
    return page._start(
        OpenGate(page._take_over(), planner, audit), request, planner, model, values, max_steps
    )
