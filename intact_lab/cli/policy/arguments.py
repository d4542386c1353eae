"""How the policy commands name their files."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from intact_lab.errors import SourceError

if TYPE_CHECKING:
    from intact_lab.policy import Policy

Files = Annotated[list[str], Argument(help="Policy files, folders of them, or names from the library.")]
Combination = Annotated[
    str, Argument(help="A policy, or several joined by +, such as mine.intact+read-only.")
]


def expand(names: list[str]) -> list[str]:
    """Each folder gives way to the policies under it."""
    files = []
    for name in names:
        if not os.path.isdir(name):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
            files.append(name)
        elif found := sorted(str(path) for path in Path(name).rglob("*") if path.suffix.lower() == ".intact"):
            files += found
        else:
            raise SourceError(f"There is no .intact file in {name}.")
    return list(dict.fromkeys(files))


def combination(name: str) -> "Policy":
    from intact_lab.policy import Policy

    return Policy.load(*expand([name] if os.path.lexists(name) else name.split("+")))
