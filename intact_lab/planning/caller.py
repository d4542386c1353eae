"""The one way in which planners call a model: in rounds, within limits and on the record."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from msgspec import Struct

from intact_lab.errors import IntactError, LimitError, ModelError
from intact_lab.models.protocol import Model, Prompt
from intact_lab.planning.trace import Call

CONCURRENCY = 16
BUDGET = 400


class Question(Struct, frozen=True):
    """A prompt that is waiting for its round."""

    prompt: Prompt
    element: str | None = None
    untrusted: bool = False
    """It shows untrusted content, which may neither spend the budget nor end the plan by failing."""


class Caller:
    """Asks at most `concurrency` questions at a time and `budget` in all, and keeps each in `calls`."""

    def __init__(self, model: Model, concurrency: int = CONCURRENCY, budget: int = BUDGET) -> None:
        if concurrency < 1 or budget < 1:
            raise IntactError("The concurrency and the budget of calls must each be at least 1.")
        self.calls: tuple[Call, ...] = ()
        self.left = budget
        self._budget = budget
        self._model = model
        self._concurrency = concurrency

    def ask(self, questions: Sequence[Question]) -> list[Call]:
        """Run one round. A failed call raises `ModelError`, unless its question is untrusted."""
        from tqdm.auto import tqdm

        cost = sum(not question.untrusted for question in questions)
        if cost > self.left:
            raise LimitError(f"The plan needs more than its budget of {self._budget} model calls.")
        self.left -= cost
        number = self.calls[-1].round + 1 if self.calls else 1
        pool = ThreadPoolExecutor(self._concurrency, thread_name_prefix="intact-call")
        try:
            answers = pool.map(lambda question: self._call(question, number), questions)
            calls = list(
                tqdm(answers, "Asking the model", len(questions), leave=False, delay=2, disable=None)
            )
        finally:
            # After a failure or Ctrl-C, nobody should wait for answers that will not be used.
            pool.shutdown(wait=False, cancel_futures=True)
        self.calls += tuple(calls)
        return calls

    def _call(self, question: Question, number: int) -> Call:
        start = time.perf_counter()
        answer, failure = None, None
        try:
            answer = self._model.answer(question.prompt)
        except ModelError as error:
            if not question.untrusted:
                raise
            failure = str(error)
        return Call(question.prompt, number, question.element, answer, failure, time.perf_counter() - start)
