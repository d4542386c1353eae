"""Decisions and proofs at a terminal."""

from typing import TYPE_CHECKING

from intact_lab.text import counted, printable

if TYPE_CHECKING:
    from intact_lab.policy import Decision, Proof


def describe(decision: "Decision") -> str:
    return printable(str(decision))


def evidence(proof: "Proof", looser: str, stricter: str) -> str:
    """The counterexample of a refuted proof, or the obstacle to an undecided one."""
    found = proof.counterexample
    if found is None:
        return f"  {printable(proof.obstacle)}"
    history = (
        f"  # after {counted(found.repeats, 'such step')}, so a limit is used up" if found.repeats else ""
    )
    return (
        f"  {printable(found.step)}{history}\n"
        f"    {printable(looser)} says {describe(found.looser)}\n"
        f"    {printable(stricter)} says {describe(found.stricter)}"
    )
