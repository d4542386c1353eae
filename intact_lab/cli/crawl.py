from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, echo

from intact_lab.bundled import DATASETS
from intact_lab.cli import options
from intact_lab.cli.output import print_json
from intact_lab.text import printable


def crawl(
    sites: Annotated[
        str,
        Argument(help='A list of URLs (text, CSV or Tranco\'s form), a folder of recordings, or "starter".'),
    ],
    folder: Annotated[Path, Option("--output", "-o", metavar="FOLDER", help="Where trees and tables go.")],
    har: Annotated[bool, Option("--har", help="Also save a recording of each page.")] = False,
    timeout: Annotated[float | None, Option(metavar="SECONDS", help="The most time for each page.")] = None,
    workers: Annotated[
        int | None, Option(help="Pages at a time. By default, one more than the cores.")
    ] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler.")] = None,
    limit: Annotated[int | None, Option(help="Take the first so many sites.")] = None,
    as_json: options.Json = False,
) -> None:
    """Capture many pages. The same command resumes. Exits with 1 if no page was captured."""
    from intact_lab import studies
    from intact_lab.studies.crawling.crawler import TIMEOUT

    listed = DATASETS / "starter-sites.csv" if sites == "starter" and not Path(sites).exists() else sites
    timeout = TIMEOUT if timeout is None else timeout
    study = studies.crawl(
        listed, folder, har=har, timeout=timeout, workers=workers, scheduler=scheduler, limit=limit
    )
    pages, failures = study["pages"], study["failures"]
    if as_json:
        print_json({"pages": pages.to_dict("records"), "failures": failures.to_dict("records")})
    else:
        for source, cause in zip(failures["source"], failures["cause"], strict=True):
            echo(printable(f"Failed: {source}: {cause}"), err=True)
        echo(f"{len(pages):,} captured and {len(failures):,} failed, in {folder}")
    if pages.empty:
        raise Exit(1)
