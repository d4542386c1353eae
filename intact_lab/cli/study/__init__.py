"""`intact study`: the paper's evaluation, on any pages."""

import typer

from intact_lab.cli.study.attacks import attacks
from intact_lab.cli.study.attribution import attribution
from intact_lab.cli.study.functionality import functionality
from intact_lab.cli.study.overhead import overhead

__all__ = ["app"]

app = typer.Typer(help="Measure attribution, attacks, functionality and overhead.", no_args_is_help=True)
for command in (attribution, attacks, functionality, overhead):
    app.command()(command)
