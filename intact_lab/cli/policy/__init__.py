"""`intact policy`: the commands for policy authors."""

import typer

from intact_lab.cli.policy.check import check
from intact_lab.cli.policy.diff import diff
from intact_lab.cli.policy.explain import explain
from intact_lab.cli.policy.fmt import fmt
from intact_lab.cli.policy.prove import prove
from intact_lab.cli.policy.test import test

__all__ = ["app"]

app = typer.Typer(
    help="Check, format, test, explain, compare and prove .intact policies.", no_args_is_help=True
)
for command in (check, fmt, test, explain, diff, prove):
    app.command()(command)
