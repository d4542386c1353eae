"""What a planner is asked to do."""

from msgspec import Struct

from intact_lab.errors import IntactError, LimitError
from intact_lab.gentree.step import Step

MAX_REQUEST = 4000
"""The most characters in a request, which every prompt repeats."""


class Task(Struct, frozen=True):
    """A request, the values that come with it and how far the run has come."""

    request: str
    values: dict[str, str] = {}
    """Named values. The model sees their names only."""
    secrets: tuple[str, ...] = ()
    """The names of the secrets, whose text only the harness knows."""
    log: tuple[Step, ...] = ()
    """The steps done so far. No text of their elements reaches a prompt."""
    declined: tuple[Step, ...] = ()
    """Steps that were declined, denied or failed, and are not to be proposed again."""

    def __post_init__(self) -> None:
        if not self.request.strip():
            raise IntactError("The request is empty: say what should be done on the page.")
        if len(self.request) > MAX_REQUEST:
            raise LimitError(
                f"The request is longer than the limit of {MAX_REQUEST} characters: "
                "pass long text as a named value."
            )
        if both := sorted(self.values.keys() & set(self.secrets)):
            raise IntactError(f"{both[0]!r} names both a value and a secret: rename one of them.")
