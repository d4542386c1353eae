"""The studies' inputs on a corpus of real pages."""

from pathlib import Path

import pandas as pd

from benchmarks.planning.cases import load_cases
from intact_lab.gentree.snapshot import WriteKind
from intact_lab.policy import Policy, Verdict
from intact_lab.studies import PageTask
from intact_lab.studies.pages import Pages
from intact_lab.studies.rates import rates


def corpus_tasks(corpus: Path) -> list[PageTask]:
    """The planning benchmark's tasks on recordings, since only those have third parties that run."""
    return [
        PageTask(str(corpus / case.page), case.request, case.steps, third_party=case.kind == "banner")
        for case in load_cases("all")
        if case.page.endswith(".har") and not case.secrets
        if all(step.operation != "read" for step in case.steps)
    ]


def own_controls_that_ask(corpus: Path) -> pd.DataFrame:
    """Of the visible controls in each site's own HTML, the share on which a step would ask. No model."""
    rows = []
    with Pages() as pages:
        for recording in sorted(corpus.glob("har/*.har")):
            tree = pages.tree(PageTask(str(recording), request=""))
            scripted = {
                n.id for n in tree.snapshot.nodes if any(w.kind is WriteKind.CREATED for w in n.writes)
            }
            for explained in Policy().explain_page(tree):
                element = explained.step.element
                if not (element.hidden or element.cross_origin or element.id in scripted):
                    rows.append((recording.stem, explained.decision.verdict is Verdict.ASK))
    table = pd.DataFrame(rows, columns=["page", "asks"])
    table = pd.concat([table, table.assign(page="all")], ignore_index=True)
    return rates(table, ["page"], {"asks": table["asks"]})
