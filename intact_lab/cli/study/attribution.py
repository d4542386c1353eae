from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from intact_lab.bundled import DATASETS
from intact_lab.cli import options
from intact_lab.cli.study import common


def attribution(
    source: Annotated[
        str | None,
        Argument(help="A crawl's folder, or anything that crawl takes. By default, the bundled sites."),
    ] = None,
    folder: Annotated[
        Path | None, Option("--output", "-o", metavar="FOLDER", help="Save the tables in FOLDER/attribution.")
    ] = None,
    table: Annotated[
        Literal["summary", "pages", "categories", "capabilities", "origins", "third_parties", "chains"],
        Option(help="The table to print."),
    ] = "summary",
    as_json: options.Json = False,
) -> None:
    """Compare GenTree's attribution with the browser's."""
    from intact_lab.studies import study_attribution

    common.finish(study_attribution(source or DATASETS / "sites"), table, folder, as_json)
