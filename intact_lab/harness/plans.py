"""A plan: the steps for a request on one page, each with its verdict, and every model call behind them."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

import msgspec

from intact_lab import stored
from intact_lab.files import StrPath
from intact_lab.gentree import GenTree, SavedTree
from intact_lab.harness.records import JudgedStep
from intact_lab.models.protocol import Usage
from intact_lab.planning import Call

VERSION = 1


class SavedPlan(msgspec.Struct, frozen=True, kw_only=True):
    request: str
    planner: str
    model: str
    tree: SavedTree
    steps: list[JudgedStep]
    trace: tuple[Call, ...]
    screened: tuple[str, ...]
    note: str


@dataclass(repr=False, eq=False, kw_only=True)
class Plan:
    """What would be done, and what the gate would say. Nothing has run."""

    request: str
    planner: str
    model: str
    tree: GenTree
    """The page that was planned on, as the policy labels it."""
    steps: list[JudgedStep] = field(default_factory=list)
    trace: tuple[Call, ...] = ()
    screened: tuple[str, ...] = ()
    """Ids of the elements that passed the screen."""
    note: str = ""
    """Why there are no steps, or why a run ended."""

    _SAVED: ClassVar[tuple[str, type[SavedPlan]]] = ("plan", SavedPlan)

    @property
    def calls(self) -> int:
        return len(self.trace)

    @property
    def rounds(self) -> int:
        """Model calls on the critical path."""
        return max((call.round for call in self.trace), default=0)

    @property
    def usage(self) -> Usage:
        return Usage(
            *map(sum, zip(*(msgspec.structs.astuple(call.usage) for call in self.trace), strict=True))
        )

    def to_dict(self, *, trace: bool = False) -> dict[str, Any]:
        """Plain JSON data. With `trace`, also each call's exact prompt and answer."""
        return {
            "request": self.request,
            "url": self.tree.url,
            "planner": self.planner,
            "model": self.model,
            "steps": [step.to_dict() for step in self.steps],
            "calls": self.calls,
            "rounds": self.rounds,
            "usage": msgspec.structs.asdict(self.usage),
            "note": self.note,
            **({"trace": msgspec.json.decode(msgspec.json.encode(self.trace))} if trace else {}),
        }

    def __repr__(self) -> str:
        return "\n".join([f"<{self._summary()}>", *(f"  {step!r}" for step in self.steps)])

    def _summary(self) -> str:
        return (
            f"Plan for {self.request!r}: {len(self.steps)} steps, {self.calls} calls in {self.rounds} rounds"
        )

    def save(self, path: StrPath) -> None:
        """Write it, with its tree and trace, as one compressed and versioned file."""
        kind, record = self._SAVED
        fields = {name: getattr(self, name) for name in record.__struct_fields__}
        stored.save(path, fields | {"tree": self.tree.saved}, kind=kind, version=VERSION)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        kind, record = cls._SAVED
        saved = stored.load(path, record, kind=kind, version=VERSION, most=SavedTree.MOST)
        fields = msgspec.structs.asdict(saved)
        fields["tree"] = GenTree.restore(saved.tree, path)
        return cls(**fields)
