"""The `%%intact` cell magic."""

import re
from typing import Any

from IPython.core.error import UsageError
from IPython.display import display

from intact_lab.notebook.listing import TONES, highlighted
from intact_lab.notebook.rendering import render
from intact_lab.notebook.workbench import Workbench
from intact_lab.policy import Policy, Severity, check_source

_LINE = re.compile(r"(?P<name>[^\W\d]\w*)?\s*(?:--on[\s=]+(?P<page>\w+))?")


def run_cell(line: str, cell: str, namespace: dict[str, Any]) -> Workbench | None:
    """A cell with an error or a failing test stops the notebook, so that no later cell runs unguarded."""
    if not (options := _LINE.fullmatch(line.strip())):
        raise UsageError("Write %%intact [NAME] [--on PAGE], where NAME and PAGE are variables.")
    name, page = options["name"] or "policy", options["page"]
    if page and page not in namespace:
        raise UsageError(f"There is no variable {page!r} to take the page from.")
    findings = check_source(cell, f"<{name}>")
    broken = any(finding.severity is Severity.ERROR for finding in findings)
    policy = None if broken else Policy.parse(cell, f"<{name}>")
    tests = policy.test() if policy else None
    passed = tests is not None and tests.passed
    if not (page and passed):
        listing = highlighted(cell.rstrip(), findings)
        html = render("workbench.cell", name, policy, listing, findings, TONES, tests)
        display({"text/html": html, "text/plain": "\n".join(map(str, findings or [policy]))}, raw=True)
    if policy is None or not passed:
        raise UsageError(
            f"The policy has {'errors' if broken else 'a failing test'}, so `{name}` was not set."
        )
    namespace[name] = policy
    return Workbench(policy, namespace[page]) if page else None
