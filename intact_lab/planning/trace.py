"""What a planner hands back: its steps, and every call that led to them."""

from msgspec import Struct

from intact_lab.gentree.step import Step
from intact_lab.models.protocol import Answer, Prompt, Usage


class Call(Struct, frozen=True, omit_defaults=True):
    """One question to the model, with its answer or the reason why there is none."""

    prompt: Prompt
    round: int
    """From 1. The calls of one round do not depend on each other."""
    element: str | None = None
    """The id of the one element that the prompt shows, if it shows just one."""
    answer: Answer | None = None
    error: str | None = None
    seconds: float = 0.0

    @property
    def usage(self) -> Usage:
        return self.answer.usage if self.answer else Usage()


class Draft(Struct, frozen=True, omit_defaults=True):
    """The steps for the page as it is now, before any policy has judged them."""

    steps: tuple[Step, ...] = ()
    calls: tuple[Call, ...] = ()
    screened: tuple[str, ...] = ()
    """Ids of the elements that passed the screen."""
    note: str = ""
    """Why there are no steps, if there are none."""
    complete: bool = False
    """The task is done once these steps are, so that there is no need to plan again."""

    @property
    def rounds(self) -> int:
        """Model calls on the critical path."""
        return max((call.round for call in self.calls), default=0)
