"""How much of a page third parties wrote, by GenTree and by the browser's own attribution."""

import tempfile

import pandas as pd

from intact_lab.errors import SourceError
from intact_lab.files import StrPath, expanded
from intact_lab.studies.crawling import crawl
from intact_lab.studies.crawling.census import ORIGINS
from intact_lab.studies.crawling.store import Store
from intact_lab.studies.crawling.tables import COUNTS, tables_of
from intact_lab.studies.results import Study, circumstances


def study_attribution(source: StrPath) -> Study:
    """Statistics over a crawl's folder. Anything else that `crawl` takes is crawled first, and not kept."""
    tables = tables_of(Store(expanded(source)))
    if tables["pages"].empty and tables["failures"].empty:
        with tempfile.TemporaryDirectory(prefix="intact-") as folder:
            tables = crawl(source, folder).tables
    pages, parties = tables["pages"], tables["page_third_parties"]
    if pages.empty:
        raise SourceError(f"No page of {source} was captured. {tables['failures']['cause'].iloc[0]}")
    return Study(
        "attribution",
        {"pages": len(pages), **circumstances()},
        {
            "summary": _summary(pages),
            "pages": _with_shares(pages),
            "categories": _totals(
                pages.assign(category=pages["category"].replace("", "uncategorised")), "category"
            ),
            "capabilities": _totals(tables["page_capabilities"], "capability"),
            "origins": _origins(pages),
            "third_parties": _top(parties, ["site"], len(pages)),
            "chains": _top(parties, ["site", "chain"], len(pages)),
            "failures": tables["failures"],
        },
    )


def _with_shares(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(
        gentree_share=table["gentree"] / table["elements"],
        browser_share=table["browser"] / table["elements"],
        missed_share=table["missed"] / table["gentree"],
    )


def _totals(table: pd.DataFrame, by: str) -> pd.DataFrame:
    counted = table.assign(pages=1, pages_with_missed=table["missed"] > 0)
    return _with_shares(
        counted.groupby(by, sort=False)[["pages", *COUNTS, "pages_with_missed"]].sum().reset_index()
    )


def _summary(pages: pd.DataFrame) -> pd.DataFrame:
    total = pages.sum(numeric_only=True)
    measures = {
        "elements that GenTree gives to third or unknown parties": (total["gentree"], total["elements"]),
        "elements that the browser gives to them": (total["browser"], total["elements"]),
        "untrusted elements that the browser calls first party": (total["missed"], total["gentree"]),
        "script-written elements left unattributed": (total["unattributed"], total["script_written"]),
        "pages with an element that the browser misses": ((pages["missed"] > 0).sum(), len(pages)),
        "pages whose own elements a third party modified": ((pages["modified"] > 0).sum(), len(pages)),
    }
    table = pd.DataFrame(
        [(measure, int(count), int(n)) for measure, (count, n) in measures.items()],
        columns=["measure", "count", "n"],
    )
    return table.assign(rate=table["count"] / table["n"])


def _origins(pages: pd.DataFrame) -> pd.DataFrame:
    counts = pages[list(ORIGINS)]
    table = pd.DataFrame(
        {
            "elements": counts.sum(),
            "share": counts.sum() / counts.to_numpy().sum(),
            "mean_share_of_page": counts.div(pages["gentree"], axis=0).mean(),
            "pages": (counts > 0).sum(),
        }
    )
    return table.rename_axis("origin").reset_index()


def _top(parties: pd.DataFrame, by: list[str], pages: int) -> pd.DataFrame:
    table = parties.assign(pages=1).groupby(by)[["pages", "elements", "missed"]].sum().reset_index()
    ranked = table.sort_values(["pages", "elements"], ascending=False, ignore_index=True, kind="stable")
    return ranked.assign(page_share=ranked["pages"] / pages)
