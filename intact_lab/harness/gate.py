"""The one gate that every action passes: capability, then policy, then consent.

What it lets through goes to `action.py`, which looks at the page again before any input is sent.
"""

from msgspec import structs

from intact_lab.browser import Request
from intact_lab.browser.input import Refused, Stale
from intact_lab.errors import IntactError
from intact_lab.files import StrPath
from intact_lab.gentree import GenTree, Step, site_of
from intact_lab.harness.action import Action
from intact_lab.harness.audit import AuditLog
from intact_lab.harness.consent import Asking, ConsentMode, Consents
from intact_lab.harness.conversation import converse
from intact_lab.harness.question import ConsentRequest
from intact_lab.harness.records import Choice, JudgedStep, Outcome, shown_value
from intact_lab.harness.vault import Secrets, Vault
from intact_lab.harness.verdicts import is_strangers_field, judge, judge_destination, overruled
from intact_lab.harness.view import View
from intact_lab.planning import read_value
from intact_lab.policy import Decision, Policy, Verdict


class GateCore:
    """Judges and runs steps on one page. Grants and a policy's limits last as long as the gate."""

    gated = True

    def __init__(
        self, view: View, policy: Policy, consent: ConsentMode, secrets: Secrets | None, audit: StrPath | None
    ) -> None:
        self.view = view
        self.policy = policy
        self.steps: list[JudgedStep] = []
        """Every step that came to the gate. The last may still be under way."""
        self.vault = Vault(secrets, view.home)
        self.audit = AuditLog(audit, view.redact)
        self._consents = Consents(consent)
        self._approved: set[str | None] = set()
        self._history: list[Decision] = []
        view.conceal(self.vault.texts)
        self.audit.write("start", url=view.tab.url, policy=repr(policy), consent=self._consents.mode)

    def attempt(self, step: Step, seen: GenTree) -> Asking[JudgedStep]:
        """Put `step`, which was decided on the tree `seen`, through the gate."""
        tree = self.policy.relabel(seen)
        # Labels come from the tree and the vault, whatever the step says of itself.
        step = self.vault.sourced(structs.replace(step, element=tree[step.element.id]), tree)
        decision = self.judge(tree, step)
        personal = is_strangers_field(step, self.vault.secret_of(step))
        request = ConsentRequest(step, tree, decision, personal=personal)
        self.steps.append(JudgedStep(step, decision, tree.url, shown_value(step)))
        self.audit.write("decision", step=len(self.steps), **self.steps[-1].to_dict())
        try:
            if decision.verdict is Verdict.DENY:
                self._record(outcome=Outcome.DENIED, note=decision.reason)
            elif decision.verdict is Verdict.ALLOW or (yield from self._consent(request)):
                yield from self._act(request)
        finally:
            last = self.steps[-1]
            ending = {"outcome": last.outcome, "note": last.note, "value": last.value, "events": last.events}
            self.audit.write("outcome", step=len(self.steps), **ending)
        return self.steps[-1]

    def judge(self, tree: GenTree, step: Step) -> Decision:
        """The verdict that `step` would get now. Nothing runs, and nobody is asked."""
        approved = self._approved | self.view.opened
        return judge(self.policy, tree, step, self._history, approved, self.vault.secret_of(step))

    def judge_request(self, passed: ConsentRequest, request: Request) -> Decision:
        """The verdict on a navigation that a step set off, before its request leaves."""
        if self.vault.leaks(site_of(request.url), f"{request.url}\n{request.body.decode(errors='replace')}"):
            return overruled(passed.decision, Verdict.DENY, "It carries a secret that is not bound there.")
        return judge_destination(
            self.policy, passed.tree, passed.step, self._history, passed.decision, request
        )

    def value_read(self, step: Step, text: str) -> str | None:
        """What a read keeps of its element's text."""
        return read_value(step, text)

    def _consent(self, request: ConsentRequest) -> Asking[bool]:
        before = self.steps[-1]
        # Each stage is on record before it starts, so that an interrupt or a crash leaves the truth.
        self._record(outcome=Outcome.DECLINED, note="No consent was given.")
        consent = yield from self._consents.obtain(request)
        self.audit.write("consent", step=len(self.steps), **structs.asdict(consent))
        self._record(consents=(*before.consents, consent))
        if consent.choice is Choice.AUTHOR:
            self._approved.add(request.tree.site)
        if request.kind != "step":
            self._record(outcome=before.outcome, note=before.note)
        return consent.given

    def _act(self, passed: ConsentRequest) -> Asking[None]:
        self._record(outcome=Outcome.FAILED, note="The step was interrupted.")
        action = Action(self, passed)
        try:
            outcome, note = yield from converse(self.view.tab.chromium, action.perform, self._consent)
            self._record(outcome=outcome, note=note, value=action.read or self.steps[-1].value)
        except IntactError as error:
            self._record(outcome=Outcome.FAILED, note=str(error), stale=isinstance(error, Stale))
            if not isinstance(error, Refused):
                raise
        finally:
            self._record(events=tuple(action.events))
            # Whatever came of it, a step that began counts toward a policy's limits.
            if action.began:
                self._history.append(passed.decision)

    def _record(self, **facts: object) -> None:
        self.steps[-1] = structs.replace(self.steps[-1], **facts)
