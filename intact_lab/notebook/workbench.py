"""The policy workbench: edit a policy, and watch its findings, its tests and a page's verdicts follow."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import traitlets

from intact_lab.bundled import DATASETS
from intact_lab.errors import IntactError, LimitError
from intact_lab.files import StrPath, expanded
from intact_lab.gentree import Element, Operation
from intact_lab.harness import capture
from intact_lab.notebook.colouring import by_verdict
from intact_lab.notebook.listing import TONES, highlighted
from intact_lab.notebook.page_panel import PagePanel, Viewable
from intact_lab.notebook.panel import region
from intact_lab.notebook.policy_file import PolicyFile
from intact_lab.notebook.rendering import handle, render
from intact_lab.notebook.sheet import Mark
from intact_lab.policy import (
    Diagnostic,
    Policy,
    PolicyError,
    Ruling,
    Severity,
    Survey,
    check_source,
    diff,
    format_source,
)

LONG = 8000
"""In a text with more characters, the search for dead and shadowed rules does not hold up an edit."""


class Workbench(PagePanel):
    """Edit a policy against a page, by default the bundled shop.

    `policy` is a `.intact` file, which need not exist yet, the name of a library policy, or a `Policy`.
    """

    source = traitlets.Unicode().tag(sync=True)
    """The text in the editor."""

    _status = region()
    _listing = region()
    _legend = region()
    _problems = region()
    _tests = region()
    _changes = region()

    def __init__(
        self, policy: Policy | StrPath, page: Viewable = DATASETS / "sites" / "shop.example"
    ) -> None:
        self._file = None if isinstance(policy, Policy) else PolicyFile(policy)
        self._saved = self._file.text if self._file else _text_of(policy)
        self.tree = capture(page)
        super().__init__(self.tree)
        self._survey = Survey(self.tree)
        self._searcher, self._drawing = ThreadPoolExecutor(1, "intact-workbench"), threading.Lock()
        self._picked: Element | None = None
        self._rebase(self._saved)
        self._now = self._before
        self._shell = render("workbench.shell")
        self.source = self._saved
        self._check()
        self.observe(self._check, "source")

    @property
    def policy(self) -> Policy:
        """What is in the editor now. With an error in it, this raises `PolicyError`."""
        return Policy.parse(self.source, self._name)

    def save(self, path: StrPath | None = None) -> None:
        """Write the editor's text to the file, or to a new one, which the Save button then uses."""
        if path is not None and (self._file is None or self._file.path != expanded(path).absolute()):
            if (chosen := PolicyFile(path)).path.exists():
                raise IntactError(f"{path} exists: choose another name, or open it in a workbench.")
            self._file = chosen
        if self._file is None:
            raise IntactError('This policy has no file yet: name one with workbench.save("my.intact").')
        self._file.save(self.source)
        self._rebase(self.source)
        self._check()

    def to_html(self) -> str:
        return render("stills.policy", [(self._name, highlighted(self.source.rstrip()))])

    @property
    def _name(self) -> str:
        return self._file.path.name if self._file else "<policy>"

    def _rebase(self, text: str) -> None:
        """Changes are told against this text or, if it has errors, against no policy."""
        self._saved = text
        try:
            self._base = Policy.parse(text, self._name)
        except PolicyError:
            self._base = Policy()
        self._before = self._rulings(self._base)

    def _rulings(self, policy: Policy) -> dict[tuple[str, Operation, bool], Ruling]:
        return {
            (each.step.element.id, each.step.operation, each.step.enter): each
            for each in self._survey.under(policy)
        }

    def _check(self, _change: object = None) -> None:
        with self._drawing, self.hold_sync():
            self._notice, policy, errors = "", None, tuple[Diagnostic, ...]()
            try:
                policy = self.policy
            except PolicyError as error:
                errors = error.diagnostics
            except LimitError as error:
                self._tell(str(error), "deny")
            self._valid = policy is not None
            if policy:
                self._now = self._before if self.source == self._saved else self._rulings(policy)
            self._tests = render("workbench.tests", policy.test() if policy else None)
            self._recolour()
            if self._notice:
                self._status = render("workbench.status", self._name, self.source != self._saved, False)
            elif len(self.source) <= LONG:
                self._report(check_source(self.source, self._name))
            else:
                self._report(errors, "running")
                self._job = self._searcher.submit(self._search, self.source, errors)

    def _search(self, text: str, errors: Sequence[Diagnostic]) -> None:
        if text != self.source:
            return
        findings: Sequence[Diagnostic]
        try:
            findings, failure = check_source(text, self._name), ""
        except Exception as error:  # noqa: BLE001 - nobody reads this thread's result.
            findings, failure = errors, str(error) or repr(error)
        with self._drawing:
            if text == self.source:
                self._report(findings, "failed" if failure else "done")
                if failure:
                    self._tell(failure, "deny")

    def _report(self, findings: Sequence[Diagnostic], search: str = "done") -> None:
        sound = all(each.severity is not Severity.ERROR for each in findings)
        self._status = render("workbench.status", self._name, self.source != self._saved, sound)
        self._listing = highlighted(self.source, findings)
        self._problems = render("workbench.problems", findings, TONES, search)

    def _recolour(self) -> None:
        self._changed = [
            (before.decision, self._now[key])
            for key, before in self._before.items()
            if key in self._now and self._now[key].decision.verdict is not before.decision.verdict
        ]
        tones, self._keys = by_verdict(self._now.values())
        if tones != self._tones or not self._boxes:
            self._paint(tones)
        self._changes = render("workbench.changes", self._changed, None, self._sheet)
        self._describe()

    def _describe(self) -> None:
        picked = self._picked
        steps = [each for each in self._now.values() if picked and each.step.element.id == picked.id]
        self._mark([Mark(picked, handle(picked), self._tones[picked.id], True)] if picked and steps else [])
        self._legend = render("workbench.legend", self._keys, steps, self._valid)

    def _pick(self, element: Element) -> None:
        self._picked = element
        self._describe()

    def _on_select(self, element_id: str) -> None:
        self._pick(self.tree[element_id])

    def _on_format(self, _value: str) -> None:
        self.source = format_source(self.source, self._name)

    def _on_prove(self, _value: str) -> None:
        self._changes = render("workbench.changes", self._changed, diff(self._base, self.policy), self._sheet)

    def _on_save(self, _value: str) -> None:
        self.save(None if self._file else "policy.intact")
        self._tell(f"Saved {self._name}.", "allow")


def _text_of(policy: Policy | StrPath) -> str:
    if not isinstance(policy, Policy) or len(policy.documents) != 1:
        raise IntactError("A workbench edits one policy file at a time.")
    return policy.documents[0].source
