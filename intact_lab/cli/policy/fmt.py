from typing import Annotated

import typer

from intact_lab.cli.policy.arguments import expand
from intact_lab.files import write_atomically
from intact_lab.text import counted, printable


def fmt(
    files: Annotated[list[str], typer.Argument(help="Policy files, or folders of them.")],
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing; exit with 1 if a file would change.")
    ] = False,
) -> None:
    """Rewrite policies in the standard layout. If one has a syntax error, none is changed."""
    from intact_lab.policy import format_source
    from intact_lab.policy.source import read_source

    sources = {path: read_source(path) for path in expand(files)}
    changed = {}
    for path, source in sources.items():
        formatted = format_source(source, path).replace("\n", "\r\n" if "\r\n" in source else "\n")
        formatted = "\ufeff" * source.startswith("\ufeff") + formatted
        if formatted != source:
            changed[path] = formatted
    for path, formatted in changed.items():
        if not check:
            write_atomically(path, formatted.encode())
        print("Would format" if check else "Formatted", printable(path))
    print(f"{counted(len(sources) - len(changed), 'file')} already formatted.")
    raise typer.Exit(1 if check and changed else 0)
