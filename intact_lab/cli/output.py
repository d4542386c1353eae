"""Plans and runs at a terminal. Whatever a page wrote goes through `printable`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from intact_lab.text import printable, quoted

if TYPE_CHECKING:
    from intact_lab.gentree import Element
    from intact_lab.harness import JudgedStep, Plan


def print_json(content: dict[str, Any]) -> None:
    # ASCII alone, so that no control character of a page's reaches a terminal.
    typer.echo(json.dumps(content))


def describe_element(element: "Element") -> str:
    words = element.name or element.text
    authors = ", ".join(element.authors)
    by = {"first": "first party", "third": f"third party: {authors}"}.get(element.party, "unknown author")
    return f"<{printable(element.tag, 30)}>{f' {quoted(words, 60)}' if words else ''} ({printable(by)})"


def describe_action(step: "JudgedStep") -> str:
    value = "" if step.value is None else f" {quoted(step.value, 60)}{' + Enter' * step.step.enter} in"
    return f"{step.operation}{value} {describe_element(step.element)}"


def report(result: "Plan", *, as_json: bool, output: Path | None) -> None:
    """Print a plan or a run, and save it. Neither a bad path nor a closed pipe loses the other."""
    try:
        if as_json:
            print_json(result.to_dict())
        else:
            typer.echo("\n".join(_lines(result)))
    finally:
        if output:
            result.save(output)


def _lines(result: "Plan") -> list[str]:
    from intact_lab.harness import Run

    lines = []
    for number, step in enumerate(result.steps, 1):
        lines.append(f"{number}. {describe_action(step)}")
        reason = printable(f"{step.decision.reason} [{step.decision.grounds}]")
        lines.append(f"   {_coloured(step.verdict)}: {reason}")
        if step.outcome:
            lines.append(f"   {_coloured(step.outcome)}{': ' * bool(step.note)}{printable(step.note)}")
        lines += [
            f"   {event.kind} {event.outcome}: {quoted(event.file or event.detail, 200)}"
            for event in step.events
        ]
    ending = f"{_coloured(result.status)}. " if isinstance(result, Run) else ""
    if ending or result.note:
        lines.append(ending + printable(result.note))
    return [
        *lines,
        f"{result.planner} on {result.model}: {result.calls} calls, {result.rounds} on the critical path",
    ]


def _coloured(word: str) -> str:
    colour = {"allow": "green", "done": "green", "ask": "yellow", "declined": "yellow"}.get(word, "red")
    return typer.style(word, fg=colour, bold=True)
