"""The arguments that several commands share."""

import os
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from intact_lab.errors import IntactError

if TYPE_CHECKING:
    from intact_lab.harness import Secret


class Planner(StrEnum):
    INTACT = "intact"
    PAPER = "paper"
    VANILLA = "vanilla"


Source = Annotated[str, Argument(help="A URL, .html file, .har recording, site folder or saved .gentree.")]
Request = Annotated[str, Argument(help="What to do, in plain words.")]
PlannerName = Annotated[Planner, Option("--planner", case_sensitive=False, help="Ours, or a baseline.")]
Policies = Annotated[
    list[str] | None,
    Option("--policy", metavar="FILE", help="A .intact file or a library policy's name. Repeatable."),
]
ModelName = Annotated[
    str | None,
    Option(
        "--model",
        metavar="NAME",
        help="A model of the endpoint at OPENAI_BASE_URL; without one, a hub name or folder to embed.",
    ),
]
Values = Annotated[
    list[str] | None,
    Option("--value", metavar="NAME=TEXT", help="Text that a step can type by its name. Repeatable."),
]
Secrets = Annotated[
    list[str] | None,
    Option(
        "--secret",
        metavar="NAME=VARIABLE[@SITE,...]",
        help="A secret in an environment variable, for the opened site or those listed. Repeatable.",
    ),
]
State = Annotated[Path | None, Option(metavar="FILE", help="A login that Playwright saved.")]
Output = Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Save the result.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]


def named(pairs: list[str] | None, option: str) -> dict[str, str]:
    split = [pair.partition("=") for pair in pairs or ()]
    if not all(name and equals for name, equals, _ in split):
        raise IntactError(f"Write each {option} as NAME=…")
    return {name: text for name, _, text in split}


def secrets_of(pairs: list[str] | None) -> dict[str, "Secret"]:
    """Secrets come from the environment, because other users can read a command line."""
    from intact_lab.harness import Secret

    secrets = {}
    for name, place in named(pairs, "--secret").items():
        variable, _, sites = place.partition("@")
        if not os.environ.get(variable):
            # The variable is not quoted: it may be the secret itself, typed here by mistake.
            raise IntactError(f"--secret {name}= must name an environment variable that is set.")
        secrets[name] = Secret(os.environ[variable], *filter(None, sites.split(",")))
    return secrets
