"""The `intact` command. Each command imports what it needs when it runs, so that help is quick."""

import atexit
import gc
import io
import sys

import typer

from intact_lab.cli import policy, study
from intact_lab.cli.browser import install_browser
from intact_lab.cli.capture import capture
from intact_lab.cli.crawl import crawl
from intact_lab.cli.demo import demo
from intact_lab.cli.lab import lab
from intact_lab.cli.plan import plan
from intact_lab.cli.run import run
from intact_lab.errors import IntactError

__all__ = ["app", "main"]

app = typer.Typer(
    name="intact",
    help="Keep a browser agent from being hijacked by what a page says.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    # A traceback with locals could show a secret.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (demo, lab, capture, plan, run, crawl, install_browser):
    app.command()(command)
app.add_typer(policy.app, name="policy")
app.add_typer(study.app, name="study")


@app.callback()
def _pace_collection(context: typer.Context) -> None:
    # Imports and one page make many objects and little garbage. Over many pages, it would pile up.
    if context.invoked_subcommand in ("demo", "capture", "plan", "run", "policy"):
        gc.set_threshold(100_000)


def main() -> None:
    # Nothing needs collecting at the exit.
    atexit.register(gc.freeze)
    # A page's text may have characters that the terminal's encoding lacks.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except (IntactError, OSError, MemoryError) as error:
        print("There is not enough memory." if isinstance(error, MemoryError) else error, file=sys.stderr)
        sys.exit(2)
