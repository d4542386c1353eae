from collections import Counter
from typing import TYPE_CHECKING

import typer

from intact_lab.cli import options
from intact_lab.cli.output import print_json
from intact_lab.errors import IntactError
from intact_lab.text import printable

if TYPE_CHECKING:
    from intact_lab.gentree import GenTree


def capture(
    source: options.Source,
    output: options.Output = None,
    state: options.State = None,
    as_json: options.Json = False,
) -> None:
    """Record who wrote each element of a page and what it can do."""
    from intact_lab import harness

    if output and output.suffix.lower() != ".gentree":
        raise IntactError(f"Name the output {output.stem}.gentree: a saved tree is known by that ending.")
    tree = harness.capture(source, state=state)
    if output:
        tree.save(output)
    if as_json:
        print_json(tree.to_dict())
    else:
        typer.echo(_summary(tree))


def _summary(tree: "GenTree") -> str:
    parties = Counter(element.party.value for element in tree.elements)
    authors = Counter(author for element in tree.elements for author in element.authors)
    lines = [
        printable(tree.url, 200),
        f"{len(tree.elements):,} elements: {parties['first']:,} first party, "
        f"{parties['third']:,} third party, {parties['unknown']:,} unknown",
        *(f"{count:>8,}  by {printable(author)}" for author, count in authors.most_common()),
    ]
    lines += [
        f"Missed a frame: {printable(frame.url, 200)}" for frame in tree.snapshot.frames if frame.missed
    ]
    return "\n".join(lines)
