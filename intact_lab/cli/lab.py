import os
import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

from intact_lab.bundled import NOTEBOOKS
from intact_lab.errors import IntactError


def lab(
    folder: Annotated[Path, typer.Argument(help="Where your copies go.")] = Path("intact-notebooks"),
    browser: Annotated[bool, typer.Option(help="Open JupyterLab in your browser.")] = True,
    port: Annotated[int | None, typer.Option(help="JupyterLab's port.")] = None,
) -> None:
    """Copy the notebooks to a working folder, keeping your edits, and open the first in JupyterLab."""
    first = copy_notebooks(folder)[0]
    command = [
        *(sys.executable, "-m", "jupyterlab"),
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.default_url=/lab/tree/{first.name}",
        "--allow-root",
        *["--no-browser"] * (not browser),
        *[f"--port={port}"] * (port is not None),
    ]
    os.execv(sys.executable, command)


def copy_notebooks(folder: Path) -> list[Path]:
    """The notebooks in `folder`, in order. One that is already there is left as it is."""
    copies = [folder / notebook.name for notebook in sorted(NOTEBOOKS.glob("*.ipynb"))]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for copy in copies:
            if not copy.exists():
                shutil.copyfile(NOTEBOOKS / copy.name, copy)
    except OSError as error:
        raise IntactError(f"Cannot copy the notebooks to {folder}: {error.strerror}.") from error
    return copies
