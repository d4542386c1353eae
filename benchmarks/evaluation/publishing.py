"""Folding a run into datasets/results, where planners and attackers have samples of different sizes."""

import pandas as pd

from intact_lab.bundled import DATASETS
from intact_lab.studies import Study, attack_rates, overhead_summary

_PARTS = {"attacks": ["attacker", "planner"], "overhead": ["planner"]}
"""The columns that tell one run's rows from another's."""


def publish(study: Study) -> None:
    folder = DATASETS / "results" / study.name
    if study.name in _PARTS:
        study = _merged(Study.load(folder) if folder.exists() else Study(study.name, {}, {}), study)
    study.save(folder, csv=False)


def _merged(old: Study, new: Study) -> Study:
    columns = _PARTS[new.name]
    raw = ["trials", "elements"] if new.name == "attacks" else ["plans"]
    parts = set(new[raw[0]][columns].agg(" ".join, axis=1))
    tables = {}
    for name in raw:
        kept = [old[name][~old[name][columns].agg(" ".join, axis=1).isin(parts)]] if old.tables else []
        tables[name] = pd.concat([*kept, new[name]]).sort_values(columns, kind="stable", ignore_index=True)
    if new.name == "attacks":
        tables["rates"] = attack_rates(tables["trials"])
    else:
        tables["summary"] = overhead_summary(tables["plans"])
    settings = old.settings | dict.fromkeys(sorted(parts), new.settings | {"failures": len(new["failures"])})
    return Study(new.name, settings, tables)
