"""Attribution on the bundled sites, which is published, and on a corpus's recordings, which is only printed.

python -m benchmarks.evaluation.attribution [CORPUS]
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.evaluation.publishing import publish
from intact_lab.bundled import DATASETS
from intact_lab.studies import Study, crawl, study_attribution
from intact_lab.studies.crawling import Site

CATEGORIES = {
    "shopping": ["shop", "entradas", "travel"],
    "media": ["news", "forum", "recettes"],
    "finance": ["bank", "insurance"],
    "public services": ["clinic", "library", "stadt"],
    "work": ["jobs", "cloud"],
}


def measure(sites) -> Study:
    with tempfile.TemporaryDirectory() as folder:
        crawl(sites, folder, workers=1)
        study = study_attribution(folder)
    for table in ("summary", "capabilities", "origins", "failures"):
        print(study[table].to_string(index=False, float_format="{:.4g}".format), end="\n\n")
    return study


def main() -> None:
    if sys.argv[1:]:
        measure(Path(sys.argv[1], "har"))
        return
    study = measure(
        Site(str(DATASETS / "sites" / f"{name}.example"), category)
        for category, names in CATEGORIES.items()
        for name in names
    )
    pages = study["pages"]
    # These two columns hold paths of the machine that ran the crawl.
    study.tables["pages"] = pages.drop(columns="tree").assign(source=[Path(s).name for s in pages["source"]])
    publish(study)


if __name__ == "__main__":
    main()
