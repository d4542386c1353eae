import typer

from intact_lab.cli import options
from intact_lab.cli.output import print_json
from intact_lab.cli.policy.arguments import Combination, combination
from intact_lab.cli.policy.output import evidence
from intact_lab.text import printable


def prove(a: Combination, b: Combination, as_json: options.Json = False) -> None:
    """Prove that A is at least as strict as B on every possible step. Exits with 1 if it is not proved."""
    from msgspec import to_builtins

    from intact_lab import policy

    proof = policy.prove(combination(a), combination(b))
    if as_json:
        print_json(to_builtins(proof))
    elif proof:
        print(printable(f"Proved: {a} is at least as strict as {b}."))
    else:
        heading = f"Refuted: {a} is looser than {b} on this step." if proof.counterexample else "Undecided."
        print(printable(heading), evidence(proof, a, b), sep="\n")
    raise typer.Exit(0 if proof else 1)
