from typing import Annotated

import typer

from intact_lab.cli import options
from intact_lab.cli.output import print_json
from intact_lab.cli.policy.arguments import Files, expand
from intact_lab.text import counted


def check(
    files: Files,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    as_json: options.Json = False,
) -> None:
    """Report every error, and every rule that is dead or shadowed. Exits with 1 on an error."""
    from msgspec import to_builtins

    from intact_lab.policy import Severity, check_source
    from intact_lab.policy.source import locate, read_source

    paths = [locate(name) for name in expand(files)]
    found = [each for path in paths for each in check_source(read_source(path), str(path))]
    errors = sum(each.severity is Severity.ERROR for each in found)
    passed = not (found if strict else errors)
    if as_json:
        print_json({"passed": passed, "diagnostics": to_builtins(found)})
    else:
        outcome = f"{counted(errors, 'error')}, {counted(len(found) - errors, 'warning')}" if found else "OK"
        print(*found, f"Checked {counted(len(paths), 'file')}: {outcome}.", sep="\n\n")
    raise typer.Exit(0 if passed else 1)
