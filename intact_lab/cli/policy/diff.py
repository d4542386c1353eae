from intact_lab.cli import options
from intact_lab.cli.output import print_json
from intact_lab.cli.policy.arguments import Combination, combination
from intact_lab.cli.policy.output import evidence
from intact_lab.text import printable


def diff(a: Combination, b: Combination, as_json: options.Json = False) -> None:
    """Show what changes from A to B: the statements, and a step that gets looser or stricter."""
    from msgspec import to_builtins

    from intact_lab import policy

    found = policy.diff(combination(a), combination(b))
    if as_json:
        print_json({"summary": found.summary, **to_builtins(found)})
        return
    for sign, statements in (("-", found.removed), ("+", found.added)):
        for statement in statements:
            print(sign, printable(statement))
    print(found.summary)
    for way, proof, names in (
        ("looser", found.never_looser, (b, a)),
        ("stricter", found.never_stricter, (a, b)),
    ):
        if not proof:
            heading = f"{b} is {way} on:" if proof.counterexample else f"Undecided whether {b} is ever {way}:"
            print(f"\n{printable(heading)}\n{evidence(proof, *names)}")
