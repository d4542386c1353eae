"""Who answers a request for consent. Whatever is not a clear yes is a no."""

from collections.abc import Callable, Generator
from typing import Literal, TypeVar

from intact_lab.errors import IntactError
from intact_lab.harness.question import ConsentRequest
from intact_lab.harness.records import Choice, Consent
from intact_lab.harness.terminal import ask_in_terminal

T = TypeVar("T")

Answer = Choice | str | bool | None
Callback = Callable[[ConsentRequest], Answer]
ConsentMode = Literal["pause", "ask", "deny", "allow"] | Callback
Asking = Generator[ConsentRequest, Answer, T]
"""Work that may pause at a request, and goes on when it is sent the answer."""


class Consents:
    """The grants of one run, and the front end that answers what they do not cover."""

    def __init__(self, mode: ConsentMode) -> None:
        if not callable(mode) and mode not in ("pause", "ask", "deny", "allow"):
            raise IntactError(f"consent must be pause, ask, deny, allow or a function, not {mode!r}.")
        self.mode = "callback" if callable(mode) else mode
        self._callback = mode if callable(mode) else ask_in_terminal if mode == "ask" else None
        self._granted: set[tuple[str | None, str]] = set()

    def obtain(self, request: ConsentRequest) -> Asking[Consent]:
        question, pairs = str(request), {(request.tree.site, author) for author in request.authors}
        if self.mode == "allow" and request.grantable:
            return Consent(question, Choice.ONCE, "blanket")
        if Choice.AUTHOR in request.choices and pairs <= self._granted:
            return Consent(question, Choice.ONCE, "grant")
        answer = (
            self._callback(request) if self._callback else (yield request) if self.mode == "pause" else None
        )
        choice = choice_of(answer)
        if choice is None:
            return Consent(question, Choice.DECLINE, "nobody")
        if choice not in request.choices:
            choice = Choice.ONCE
        if choice is Choice.AUTHOR:
            self._granted |= pairs
        return Consent(question, choice, "user", request.rule(choice))


def choice_of(answer: object) -> Choice | None:
    """The choice that `answer` names: itself, its word, or `True` for once and `False` to decline."""
    if isinstance(answer, bool):
        return Choice.ONCE if answer else Choice.DECLINE
    return next((choice for choice in Choice if isinstance(answer, str) and answer == choice), None)
