"""Reasoning about globs: how two relate, and a text that matches some and not others."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any

from intact_lab.policy.analysis.circuit import Bit, Solver
from intact_lab.policy.globs import Glob, matches

# A lone surrogate, which no file can hold: only a star matches it.
_ANYTHING = "\udc00"
_FILLERS = "x0~7qz"


def implies(first: Glob, second: Glob) -> bool:
    """Whatever matches the first matches the second."""
    return matches(second, _ANYTHING.join(first))


def excludes(first: Glob, second: Glob) -> bool:
    """Nothing matches both."""
    if len(first) == 1 or len(second) == 1:
        exact, other = sorted((first, second), key=len)
        return not matches(other, exact[0])
    start, longer_start = sorted((first[0], second[0]), key=len)
    end, longer_end = sorted((first[-1], second[-1]), key=len)
    return not (longer_start.startswith(start) and longer_end.endswith(end))


def specimen(wanted: Sequence[Glob], unwanted: Sequence[Glob], tidy: Callable[[str], str]) -> str:
    """A readable text for these patterns. It is a guess, for the evaluator to confirm."""
    exact = [glob[0] for glob in wanted if len(glob) == 1]
    if exact:
        return exact[0]
    pieces = [max((glob[0] for glob in wanted), key=len, default="")]
    for glob in sorted(wanted, key=lambda glob: -len("".join(glob))):
        if not matches(("", *glob[1:-1], ""), _ANYTHING.join(pieces)):
            pieces += glob[1:-1]
    pieces.append(max((glob[-1] for glob in wanted), key=len, default=""))
    guesses = [tidy(filler.join(pieces)) for filler in (" " if "/" not in pieces[0] else "", *_FILLERS)]
    return next((guess for guess in guesses if fits(guess, wanted, unwanted)), guesses[0])


def fits(text: str, wanted: Sequence[Glob], unwanted: Sequence[Glob]) -> bool:
    return all(matches(glob, text) for glob in wanted) and not any(matches(glob, text) for glob in unwanted)


def constrain(solver: Solver, name: str, globs: Mapping[Glob, Bit], when: Bit, *, folded: bool) -> Any:
    """A Z3 string that, `when` the fact is known, matches exactly the globs whose bits hold."""
    z3, context = solver.z3, solver.context
    text = z3.String(name, context)

    def literal(piece: str) -> Any:
        return z3.Re(z3.StringVal(piece.replace("\\", "\\u{5c}"), context))

    # All the characters that no pattern holds behave alike, so one of them stands for the rest.
    used = {character for glob in globs for piece in glob for character in piece}
    spare = next(
        chr(code) for code in (*map(ord, _FILLERS), *range(0x4E00, 0x2FFFF)) if chr(code) not in used
    )
    letter = z3.Union([literal(character) for character in sorted((used | {spare}) - {" "})])
    anything, space, words = z3.Full(letter.sort()), literal(" "), z3.Plus(letter)
    spaced = z3.Option(z3.Concat(words, z3.Star(z3.Concat(space, words))))
    solver.solver.add(z3.InRe(text, spaced if folded else z3.Star(z3.Union(letter, space))))
    for glob, bit in globs.items():
        expression = reduce(lambda left, right: z3.Concat(left, anything, right), map(literal, glob))
        solver.solver.add(z3.Implies(solver.term(when), solver.term(bit) == z3.InRe(text, expression)))
    return text


def solved_text(solver: Solver, text: Any) -> str:
    escaped = solver.solver.model().eval(text, model_completion=True).as_string()
    return re.sub(r"\\u\{([0-9a-f]+)\}", lambda code: chr(int(code[1], 16)), escaped)
