"""Boolean formulas, shared where they are equal, and the Z3 solver that decides them.

They are written as SMT-LIB text, which Z3 reads many times faster than its Python API builds terms.
"""

from collections.abc import Iterable, Sequence
from typing import Any

Bit = int
"""A variable or a gate. Its negation is `-bit`."""

YES: Bit = 1
NO: Bit = -1

TIMEOUT_SECONDS = 10
"""For one question to Z3."""
_TOGETHER = 64


class Undecided(Exception):
    """Z3 gave no answer."""


class Circuit:
    """Variables, gates over them, and what is required of both."""

    def __init__(self) -> None:
        self._gates: dict[frozenset[Bit], Bit] = {}
        self._count = YES
        self._lines = ["(declare-const b1 Bool)(assert b1)"]

    def all(self, bits: Iterable[Bit]) -> Bit:
        inputs = frozenset(bits) - {YES}
        if len(inputs) <= 1:
            return next(iter(inputs), YES)
        if NO in inputs:
            return NO
        if inputs not in self._gates:
            self._gates[inputs] = gate = self.variable()
            self._lines.append(f"(assert (= b{gate} (and {_spelled(inputs)})))")
        return self._gates[inputs]

    def any(self, bits: Iterable[Bit]) -> Bit:
        return -self.all(-bit for bit in bits)

    def require(self, *alternatives: Bit) -> None:
        self._lines.append(f"(assert (or {_spelled(alternatives)}))")

    def at_most_one(self, bits: Sequence[Bit]) -> None:
        if len(bits) > 1:
            self._lines.append(f"(assert ((_ at-most 1) {_spelled(bits)}))")

    def smt(self) -> str:
        return "\n".join(self._lines)

    def variable(self) -> Bit:
        self._count += 1
        self._lines.append(f"(declare-const b{self._count} Bool)")
        return self._count


def _spelled(bits: Iterable[Bit]) -> str:
    return " ".join(f"b{bit}" if bit > 0 else f"(not b{-bit})" for bit in bits)


class Solver:
    """Z3, loaded with a finished circuit. With `strings`, it also takes constraints on text."""

    def __init__(self, circuit: Circuit, *, strings: bool = False) -> None:
        # Z3 is loaded only by the commands that reason, and each solver has its own context for threads.
        import z3

        self.z3, self.context = z3, z3.Context()
        self.solver = (
            z3.SimpleSolver(ctx=self.context) if strings else z3.SolverFor("QF_FD", ctx=self.context)
        )
        self.solver.set(timeout=TIMEOUT_SECONDS * 1000)
        self.solver.from_string(circuit.smt())
        self._terms: dict[Bit, Any] = {}

    def term(self, bit: Bit) -> Any:
        if bit not in self._terms:
            z3 = self.z3
            self._terms[bit] = z3.Bool(f"b{bit}", self.context) if bit > 0 else z3.Not(self.term(-bit))
        return self._terms[bit]

    def add(self, *bits: Bit) -> None:
        self.solver.add(*map(self.term, bits))

    def possible(self, *bits: Bit) -> bool:
        answer = self.solver.check(*map(self.term, bits))
        if answer == self.z3.unknown:
            raise Undecided(self.solver.reason_unknown())
        return bool(answer == self.z3.sat)

    def settle(self, wishes: Sequence[Bit]) -> set[Bit]:
        """After a `possible` that held: grant each wish in turn if it still can be. Returns what holds."""
        settled: set[Bit] = set()
        # Nearly all can be, so they are asked for together, and split where that fails.
        pending = [wishes[at : at + _TOGETHER] for at in reversed(range(0, len(wishes), _TOGETHER))]
        while pending:
            asked = [wish for wish in pending.pop() if wish not in settled and -wish not in settled]
            if not asked or self.possible(*asked):
                holding = asked
            elif half := len(asked) // 2:
                pending += asked[half:], asked[:half]
                continue
            else:
                holding = [-asked[0]]
            settled.update(holding)
            self.add(*holding)
        return settled
