"""The one gate that every action passes: capability, policy, consent, and a second look before it acts."""

import functools

from msgspec import structs

from intact_lab.browser import Request
from intact_lab.browser.input import (
    Held,
    Refused,
    Stale,
    aim,
    choose,
    click,
    hold,
    press_enter,
    read_back,
    type_text,
)
from intact_lab.errors import IntactError
from intact_lab.files import StrPath
from intact_lab.gentree import GenTree, Operation, Step, Value, ValueSource, site_of
from intact_lab.harness.audit import AuditLog
from intact_lab.harness.changes import change
from intact_lab.harness.consent import Asking, ConsentMode, Consents
from intact_lab.harness.conversation import Ask, converse
from intact_lab.harness.question import ConsentRequest
from intact_lab.harness.records import Choice, JudgedStep, Outcome, shown_value
from intact_lab.harness.vault import Secrets, Vault
from intact_lab.harness.verdicts import is_strangers_field, judge, judge_destination, overruled
from intact_lab.harness.view import View
from intact_lab.harness.watch import Watch
from intact_lab.planning import read_value
from intact_lab.policy import Decision, Policy, Verdict


class GateCore:
    """Judges and runs steps on one page. Grants and a policy's limits last as long as the gate."""

    gated = True

    def __init__(
        self, view: View, policy: Policy, consent: ConsentMode, secrets: Secrets | None, audit: StrPath | None
    ) -> None:
        self.policy = policy
        self.steps: list[JudgedStep] = []
        """Every step that came to the gate. The last may still be under way."""
        self.vault = Vault(secrets, view.home)
        self.audit = AuditLog(audit, view.redact)
        self._view = view
        self._consents = Consents(consent)
        self._approved = set(view.opened)
        self._history: list[Decision] = []
        view.conceal(self.vault.texts)
        self.audit.write("start", url=view.tab.url, policy=repr(policy), consent=self._consents.mode)

    def attempt(self, step: Step, seen: GenTree) -> Asking[JudgedStep]:
        """Put `step`, which was decided on the tree `seen`, through the gate."""
        tree = self.policy.relabel(seen)
        if step.element.id not in tree:
            raise IntactError("The step's element is not in the tree that was given with it.")
        # Labels come from the tree and the vault, whatever the step says of itself.
        step = self.vault.sourced(structs.replace(step, element=tree[step.element.id]), tree)
        decision = self._judge(tree, step)
        # Each stage is on record before it starts, so that an interrupt or a crash leaves the truth.
        self.steps.append(JudgedStep(step, decision, tree.url, shown_value(step)))
        self.audit.write("decision", step=len(self.steps), **self.steps[-1].to_dict())
        request = ConsentRequest(
            step, tree, decision, personal=is_strangers_field(step, self.vault.secret_of(step))
        )
        try:
            if decision.verdict is Verdict.DENY:
                self._record(outcome=Outcome.DENIED, note=decision.reason)
            elif decision.verdict is Verdict.ALLOW or (yield from self._consent(request)):
                self._record(outcome=Outcome.FAILED, note="The step was interrupted.")
                yield from converse(
                    self._view.tab.chromium, functools.partial(self._act, request), self._consent
                )
        except Refused as refusal:
            self._record(outcome=Outcome.FAILED, note=str(refusal), stale=isinstance(refusal, Stale))
        except IntactError as error:
            self._record(outcome=Outcome.FAILED, note=str(error))
            raise
        finally:
            last = self.steps[-1]
            ending = {"outcome": last.outcome, "note": last.note, "value": last.value, "events": last.events}
            self.audit.write("outcome", step=len(self.steps), **ending)
        return self.steps[-1]

    def _judge(self, tree: GenTree, step: Step) -> Decision:
        approved = self._approved | self._view.opened
        return judge(self.policy, tree, step, self._history, approved, self.vault.secret_of(step))

    def _consent(self, request: ConsentRequest) -> Asking[bool]:
        before = self.steps[-1]
        self._record(outcome=Outcome.DECLINED, note="No consent was given.")
        consent = yield from self._consents.obtain(request)
        self.audit.write("consent", step=len(self.steps), **structs.asdict(consent))
        self._record(consents=(*before.consents, consent))
        if consent.choice is Choice.AUTHOR:
            self._approved.add(request.tree.site)
        if request.kind != "step":
            self._record(outcome=before.outcome, note=before.note)
        return consent.given

    async def _act(self, approved: ConsentRequest, ask: Ask) -> None:
        step, tab = approved.step, self._view.tab
        if step.operation is Operation.READ:
            self._read(step, await self._look_again(approved))
            return
        judge = functools.partial(self._judge_request, approved, tuple(self._history))
        watch = Watch(self._view, approved, judge, ask, self.audit)
        try:
            async with watch.active(), hold(tab, step.element) as held:
                # A held element is guarded from inside the page, so this look leaves no gap before the input.
                aimed = await aim(held, await self._look_again(approved))
                # Whatever comes of it, the step has begun, and counts toward a policy's limits.
                self._history.append(approved.decision)
                await (
                    click(held, aimed)
                    if step.operation is Operation.CLICK
                    else self._fill(held, approved, watch)
                )
        finally:
            self._record(events=tuple(watch.events))
        outcome, note = watch.ending()
        self._record(outcome=outcome, note=note)

    async def _look_again(self, approved: ConsentRequest, *, typed: bool = False) -> GenTree:
        step, now = approved.step, self.policy.relabel(await self._view.look())
        if now is approved.tree:
            return now
        difference = change(step, approved.tree, now, typed=typed)
        if not difference:
            again = self._judge(now, structs.replace(step, element=now[step.element.id]))
            if again.verdict is Verdict.ALLOW or again == approved.decision:
                return now
            difference = "The page changed, and with it the verdict on this step."
        raise (Refused if typed else Stale)(difference)

    async def _fill(self, held: Held, approved: ConsentRequest, watch: Watch) -> None:
        step, text = approved.step, self.vault.text_for(approved.step)
        if text is None:
            raise Refused("The step's value is neither a given secret nor one that an earlier step read.")
        await (
            choose(held, text) if step.operation is Operation.SELECT else type_text(held, approved.tree, text)
        )
        await watch.settle()
        await read_back(held, text)
        if step.enter:
            await self._look_again(approved, typed=True)
            await press_enter(held)

    def _read(self, step: Step, tree: GenTree) -> None:
        element = tree[step.element.id]
        text = read_value(step, element.text or element.value or "")
        if text is None:
            raise Refused("The element holds no value of the kind that was wanted.")
        handle = step.value.handle if step.value else None
        self.vault.store(
            Value(ValueSource.PAGE, text, handle, *self.policy.provenance(tree, element)), tree.site
        )
        self._history.append(self.steps[-1].decision)
        self._record(outcome=Outcome.DONE, note="", value=text)

    def _judge_request(
        self, approved: ConsentRequest, history: tuple[Decision, ...], request: Request
    ) -> Decision:
        if self.vault.leaks(site_of(request.url), f"{request.url}\n{request.body.decode(errors='replace')}"):
            return overruled(
                approved.decision, Verdict.DENY, "It carries a secret that is not bound to that site."
            )
        return judge_destination(
            self.policy, approved.tree, approved.step, history, approved.decision, request
        )

    def _record(self, **facts: object) -> None:
        self.steps[-1] = structs.replace(self.steps[-1], **facts)
