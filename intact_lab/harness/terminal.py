"""Asking for consent at a terminal."""

import sys

from intact_lab.harness.question import ConsentRequest
from intact_lab.harness.records import Choice

_KEYS = {"y": Choice.ONCE, "yes": Choice.ONCE, "a": Choice.AUTHOR}


def ask_in_terminal(request: ConsentRequest) -> Choice | None:
    """Ask on standard error, which leaves standard output to results. Without a terminal, nobody answers."""
    if not (sys.stdin and sys.stdin.isatty()):
        return None
    lasting = f"[a] allow {', '.join(request.authors)} here for this run  " * (
        Choice.AUTHOR in request.choices
    )
    print(f"\n{request}\n[y] allow once  {lasting}[N] decline: ", end="", file=sys.stderr, flush=True)
    line = sys.stdin.readline()
    choice = _KEYS.get(line.strip().lower(), Choice.DECLINE)
    return None if not line else choice if choice in request.choices else Choice.DECLINE
