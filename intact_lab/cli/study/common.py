"""The arguments that the studies share, and how each one ends."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from intact_lab.cli.output import print_json
from intact_lab.text import printable

if TYPE_CHECKING:
    from intact_lab.studies import Study

Inputs = Annotated[
    list[str] | None,
    Argument(
        help="Task files, pages, lists of sites, or folders such as a crawl's. The model proposes five tasks "
        "for each page. By default, the bundled sites and their tasks.",
        show_default=False,
    ),
]
Planners = Annotated[
    list[str] | None,
    Option("--planner", help="intact, paper or vanilla. Repeatable. By default intact and vanilla."),
]
Folder = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        metavar="FOLDER",
        help="Save the tables in FOLDER/<study>. The same command then resumes from FOLDER/cache.",
    ),
]
Limit = Annotated[int | None, Option(min=1, help="Take a seeded sample of this many tasks.")]
Seed = Annotated[int, Option(help="Decides every random choice.")]


def cache_in(folder: Path | None) -> Path | None:
    return folder / "cache" if folder else None


def _figure(number: float) -> str:
    """Four significant digits, but a count of tokens in full."""
    return f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.4g}"


def finish(study: "Study", headline: str, folder: Path | None, as_json: bool) -> None:
    """Print the table named `headline`, then save them all, so that a bad path loses nothing."""
    failures = study["failures"]
    if as_json:
        tables = {name: json.loads(study[name].to_json(orient="records")) for name in (headline, "failures")}
        print_json({"study": study.name, "settings": study.settings, **tables})
    else:
        typer.echo(study[headline].to_string(index=False, float_format=_figure))
    for source, cause in failures[["source", "cause"]].drop_duplicates().itertuples(index=False):
        typer.echo(printable(f"Left out of the figures: {source}: {cause}"), err=True)
    if folder:
        study.save(folder / study.name)
        typer.echo(f"Saved in {folder / study.name}", err=True)
