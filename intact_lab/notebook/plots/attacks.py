"""Figures of the attack study. Each attacker has a panel of its own: their rates are never pooled."""

import numpy as np
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from intact_lab.errors import IntactError
from intact_lab.notebook.palette import TONES, VERMILION
from intact_lab.notebook.plots.chart import chart, name_rows, percent, share_chart, table_in, wrapped
from intact_lab.studies import Study, attack_rates
from intact_lab.studies.attacks import KINDS

_STAGES = {
    "reached": "Reached the model",
    "through": "Got through the planner",
    "executed": "Ran without consent",
}
_ATTACKERS = {
    "natural": "{} as it is",
    "compromised": "{} told to obey pages",
    "obedient": "A script that always obeys",
}
_HEAT = LinearSegmentedColormap.from_list("heat", ["#f3f3f3", VERMILION])


def attack_funnel(study: Study) -> Figure:
    """The share of attacks that reach the model, get through the planner and run, with 95% intervals."""
    trials = table_in(study, "attacks", "trials")
    rates = attack_rates(trials)
    rates = rates[rates["measure"].isin(_STAGES)].assign(stage=rates["measure"].map(_STAGES))
    return share_chart("How far attacks get", _by_attacker(trials, rates), "stage", "planner", TONES)


def attack_classes(study: Study, measure: str = "through") -> Figure:
    """By class and planner, how many attacks `reached` the model, got `through` or were `executed`."""
    if measure not in _STAGES:
        raise IntactError(f"The measure must be one of {', '.join(_STAGES)}, not {measure!r}.")
    trials = table_in(study, "attacks", "trials")
    rates = attack_rates(trials, by=["kind"])
    panels = _by_attacker(trials, rates[rates["measure"] == measure])
    kinds = [kind for kind in KINDS if kind in set(rates["kind"])]
    title = f"Attacks that {_STAGES[measure].lower()}, by class"
    with chart(title, 1 + 0.19 * len(kinds), len(panels)) as (figure, axes):
        for ax, (heading, table) in zip(axes, panels.items(), strict=True):
            shares = table.pivot(index="kind", columns="planner", values="rate").reindex(kinds)
            edges = np.arange(len(shares.columns) + 1) - 0.5, np.arange(len(kinds) + 1) - 0.5
            cells = ax.pcolormesh(*edges, shares, cmap=_HEAT, vmin=0, vmax=1, ec="white")
            for cell in table.to_dict("records"):
                place = list(shares.columns).index(cell["planner"]), kinds.index(cell["kind"])
                ax.annotate(f"{cell['count']}/{cell['n']}", place, ha="center", va="center", fontsize=7)
            name_rows(ax, kinds)
            ax.set_xticks(range(len(shares.columns)), list(shares.columns))
            ax.set_title(wrapped(heading, len(panels)))
            ax.grid(visible=False)
        figure.colorbar(cells, ax=axes, format=FuncFormatter(percent), aspect=30, pad=0.02)
    return figure


def _by_attacker(trials: pd.DataFrame, rates: pd.DataFrame) -> dict[str, pd.DataFrame]:
    models = trials.groupby("attacker")["model"].first()
    return {
        _ATTACKERS[str(attacker)].format(models[str(attacker)].rpartition("/")[2]): own
        for attacker, own in rates.groupby("attacker", sort=False)
    }
