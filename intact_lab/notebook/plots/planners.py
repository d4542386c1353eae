"""Figures of what a planner costs its user: questions, time, tokens and money."""

import pandas as pd
from matplotlib.figure import Figure

from intact_lab.notebook.palette import TONES
from intact_lab.notebook.plots.chart import chart, share_chart, spread, table_in
from intact_lab.studies import Price, Study

_TASKS = {"asks": "All tasks", "asks, needing no third party": "Tasks that need no third party"}


def consent_burden(study: Study) -> Figure:
    """The share of benign tasks that ask for consent, under each policy of a functionality study."""
    rates = table_in(study, "functionality", "rates")
    asks = rates[rates["measure"].isin(_TASKS)].replace({"policy": {"none": "no policy"}})
    panels = {_TASKS[str(measure)]: part for measure, part in asks.groupby("measure", sort=False)}
    return share_chart(
        f"Benign tasks that ask for consent ({_models(study)})", panels, "policy", "planner", TONES
    )


def latency(study: Study) -> Figure:
    """Each task's time, calls and calls on the critical path, from an overhead study."""
    units = {"seconds": "Seconds", "calls": "Model calls", "rounds": "Calls on the critical path"}
    return _spreads("Latency", study, table_in(study, "overhead", "plans"), units)


def cost(study: Study, price: Price | None = None) -> Figure:
    """Each task's tokens and, at `price` or at the study's own, its cost."""
    plans = table_in(study, "overhead", "plans")
    plans = plans.assign(cost=1000 * (price.of(plans) if price else plans["cost"]))
    units = {"input_tokens": "Input tokens", "output_tokens": "Output tokens"}
    priced = {"cost": "Cost of 1,000 such tasks"} if plans["cost"].notna().any() else {}
    return _spreads("Cost", study, plans, units | priced)


def _spreads(subject: str, study: Study, plans: pd.DataFrame, units: dict[str, str]) -> Figure:
    planners = plans.groupby("planner", sort=False)
    title = f"{subject} per task, with medians ({_models(study)})"
    with chart(title, 0.9 + 0.5 * planners.ngroups, len(units)) as (figure, axes):
        for ax, (column, unit) in zip(axes, units.items(), strict=True):
            spread(ax, {str(planner): own[column] for planner, own in planners}, TONES, unit)
    return figure


def _models(study: Study) -> str:
    """A study that was joined from several runs keeps the settings of each."""
    runs = [study.settings] if "model" in study.settings else study.settings.values()
    return ", ".join(sorted({run["model"].rpartition("/")[2] for run in runs}))
