"""Carrying out a step that has passed the gate, if the page is still the one that it passed for."""

import contextlib
from typing import TYPE_CHECKING

from msgspec import structs

from intact_lab.browser.input import Held, Refused, Stale, hold, keyboard, pointer
from intact_lab.gentree import GenTree, Operation, Value, ValueSource
from intact_lab.harness.changes import change
from intact_lab.harness.conversation import Ask
from intact_lab.harness.question import ConsentRequest
from intact_lab.harness.records import Event, Outcome
from intact_lab.harness.watch import Watch
from intact_lab.policy import Verdict

if TYPE_CHECKING:
    from intact_lab.harness.gate import GateCore

_APPROACHES = 4
"""A menu may still be sliding in, or a spinner fading out."""


class Action:
    """One step, on the browser's loop."""

    def __init__(self, gate: "GateCore", passed: ConsentRequest) -> None:
        self.began = False
        self.events: list[Event] = []
        self.read: str | None = None
        self._gate = gate
        self._passed = passed
        self._step = passed.step

    async def perform(self, ask: Ask) -> tuple[Outcome, str]:
        """How the step ended, and why. Raises `Refused` if it cannot run as it was decided."""
        gate = self._gate
        if self._step.operation is Operation.READ:
            self._read(await self._look_again())
            return Outcome.DONE, ""
        watch = Watch(gate.view, self._passed, gate.judge_request, ask, gate.audit)
        self.events = watch.events
        async with watch.active(), hold(gate.view.tab, self._step.element, self._look) as held:
            aimed = await self._approach(held, watch)
            self.began = True
            if self._step.operation is Operation.CLICK:
                await pointer.click(held, aimed)
                await watch.settle()
            else:
                await self._fill(held, aimed.tree, watch)
        return watch.ending()

    async def _approach(self, held: Held, watch: Watch) -> pointer.Aim:
        for _ in range(_APPROACHES - 1):
            with contextlib.suppress(pointer.Covered):
                return await self._aim(held)
            await watch.settle()
        return await self._aim(held)

    async def _aim(self, held: Held) -> pointer.Aim:
        # A held element is guarded from inside the page, so this look leaves no gap before the input.
        aimed = await pointer.aim(held, await self._look_again())
        if self._step.operation is Operation.CLICK:
            await pointer.hover(held, aimed)
        return aimed

    async def _look(self) -> GenTree:
        return self._gate.policy.relabel(await self._gate.view.look())

    async def _look_again(self) -> GenTree:
        step, passed = self._step, self._passed
        now = await self._look()
        if now is passed.tree:
            return now
        difference = change(step, passed.tree, now, typed=self.began)
        if not difference:
            again = self._gate.judge(now, structs.replace(step, element=now[step.element.id]))
            if again.verdict is Verdict.ALLOW or again == passed.decision:
                return now
            difference = "The page changed, and with it the verdict on this step."
        raise (Refused if self.began else Stale)(difference)

    async def _fill(self, held: Held, tree: GenTree, watch: Watch) -> None:
        text = self._gate.vault.text_for(self._step)
        if text is None:
            raise Refused("The step's value is neither a given secret nor one that an earlier step read.")
        if self._step.operation is Operation.SELECT:
            await keyboard.choose(held, text)
        else:
            await keyboard.type_text(held, tree, text)
        await watch.settle()
        await keyboard.read_back(held, text)
        if self._step.enter:
            await self._look_again()
            await keyboard.press_enter(held)
            await watch.settle()

    def _read(self, tree: GenTree) -> None:
        step, element = self._step, tree[self._step.element.id]
        self.read = self._gate.value_read(step, element.text or element.value or "")
        if self.read is None:
            raise Refused("The element holds no value of the kind that was wanted.")
        self.began = True
        party, authors = self._gate.policy.provenance(tree, element)
        value = Value(ValueSource.PAGE, self.read, step.value.handle if step.value else None, party, authors)
        self._gate.vault.store(value, tree.site)
