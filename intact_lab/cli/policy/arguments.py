"""How the policy commands name their files."""

import os
from collections.abc import Iterator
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
        elif found := sorted(_policies_under(Path(name))):
            files += found
        else:
            raise SourceError(f"There is no .intact file in {name}.")
    return list(dict.fromkeys(files))


def _policies_under(folder: Path) -> Iterator[str]:
    """Hidden ones are left out: JupyterLab keeps an old copy of each file in `.ipynb_checkpoints`."""
    for path in folder.rglob("*"):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.suffix.lower() == ".intact" and not hidden and not path.is_dir():
            yield str(path)


def combination(name: str) -> "Policy":
    from intact_lab.policy import Policy

    return Policy.load(*expand([name] if os.path.lexists(name) else name.split("+")))
