"""A plan or a run as one HTML file, which loads nothing and runs nothing."""

from intact_lab.files import StrPath, write_atomically
from intact_lab.harness import Plan
from intact_lab.notebook.rendering import render
from intact_lab.notebook.sheet import BAND, Mark, Sheet
from intact_lab.notebook.stops import stops_of


def report(plan: Plan, path: StrPath) -> None:
    """Write the page, the steps with their verdicts and consents, and every model call."""
    sheet = Sheet(plan.tree)
    tones = {element.id: element.party for element in plan.tree}
    marks = [Mark(step.element, str(number), step.verdict) for number, step in enumerate(plan.steps, 1)]
    page = render("report.document", plan, stops_of(plan), sheet, BAND, sheet.shapes(0, tones), tones, marks)
    write_atomically(path, page.encode())
