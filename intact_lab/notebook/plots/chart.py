"""The look that all figures share, and the two forms that most take."""

import io
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from intact_lab.errors import IntactError
from intact_lab.studies import Study
from intact_lab.text import printable

WIDTH = 6.5
"""Inches: the text width of a one-column paper."""

_STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.linewidth": 0.6,
    "grid.color": "#e5e5e5",
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    # Labels come from pages and site lists, where a dollar sign is only a dollar sign.
    "text.parse_math": False,
    "text.usetex": False,
}


class Chart(Figure):
    """A figure that shows once as a cell's value, and that pyplot does not keep alive."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with matplotlib.rc_context(_STYLE):
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        self.savefig(image := io.BytesIO(), format="png", dpi=220)
        return image.getvalue(), {"width": round(110 * self.get_figwidth())}


@contextmanager
def chart(title: str, height: float, panels: int = 1) -> Iterator[tuple[Figure, list[Axes]]]:
    """A figure with panels side by side, which share their rows and one legend."""
    with matplotlib.rc_context(_STYLE):
        figure = Chart((WIDTH, height), layout="constrained")
        figure.suptitle(printable(title), x=0.008, ha="left", fontsize=9.5, fontweight="bold")
        axes = list(figure.subplots(1, panels, sharey=True, squeeze=False)[0])
        yield figure, axes
        handles = {
            label: each for ax in axes for each, label in zip(*ax.get_legend_handles_labels(), strict=True)
        }
        if handles:
            figure.legend(handles.values(), handles, loc="outside lower center", ncols=len(handles))


def share_chart(
    title: str, panels: Mapping[str, pd.DataFrame], row: str, series: str, colours: Mapping[str, str]
) -> Figure:
    """In each panel, a group of bars for each value of the column `row`, on one scale.

    A table has a `rate`. With `n`, `low` and `high`, its bars also show the sample size and the interval.
    """
    whole = pd.concat(panels.values())
    rows, names = list(whole[row].unique()), [name for name in colours if name in set(whole[series])]
    thickness, longest = 0.8 / len(names), max(float(whole.get("high", whole["rate"]).max()), 0.05)
    with chart(title, 1.3 + len(rows) * (0.08 + 0.115 * len(names)), len(panels)) as (figure, axes):
        for ax, (heading, table) in zip(axes, panels.items(), strict=True):
            for place, name in enumerate(names):
                part, offset = table[table[series] == name], (place + 0.5) * thickness - 0.4
                middles = [rows.index(each) + offset for each in part[row]]
                # The edge leaves a sliver of colour where a share is zero.
                colour = colours[name]
                ax.barh(
                    middles,
                    part["rate"],
                    0.75 * thickness,
                    color=colour,
                    ec=colour,
                    lw=1.5,
                    label=name if middles else None,
                    clip_on=False,
                )
                _label_bars(ax, part, middles)
            name_rows(ax, rows)
            ax.set_xlim(0, longest * (1 + (0.08 + 0.08 * ("n" in table)) * len(panels)))
            ax.set_xticks([tick for tick in ax.get_xticks() if tick <= min(1, ax.get_xlim()[1])])
            ax.xaxis.set_major_formatter(percent)
            ax.set_title(wrapped(heading, len(panels)))
    return figure


def _label_bars(ax: Axes, table: pd.DataFrame, middles: list[float]) -> None:
    if "high" in table:
        ax.hlines(middles, table["low"], table["high"], color="#222", linewidth=0.6)
    for middle, bar in zip(middles, table.to_dict("records"), strict=True):
        share = percent(bar["rate"])
        annotate(
            ax, f"{share} of {bar['n']:,}" if "n" in bar else share, bar.get("high", bar["rate"]), middle
        )


def spread(
    ax: Axes, samples: Mapping[str, "pd.Series[float]"], colours: Mapping[str, str], unit: str
) -> None:
    """A row of points for each sample, with its median marked and written."""
    jitter = np.random.default_rng(0)
    for place, (name, values) in enumerate(samples.items()):
        rows = place + jitter.uniform(-0.17, 0.17, len(values))
        ax.scatter(values, rows, 9, color=colours[name], alpha=0.5, linewidths=0, clip_on=False)
        median = float(values.median())
        ax.vlines(median, place - 0.24, place + 0.24, color="#222", linewidth=1.3)
        annotate(ax, f"{median:,.0f}" if median >= 100 else f"{median:.3g}", median, place - 0.32)
    name_rows(ax, [f"{name} (n = {len(values):,})" for name, values in samples.items()])
    ax.set_xlim(left=0)
    ax.locator_params(axis="x", nbins=4)
    ax.xaxis.set_major_formatter("{x:,g}")
    ax.set_xlabel(unit)


def percent(share: float, _position: object = None) -> str:
    return f"{round(100 * share, 1):g}%"


def wrapped(heading: str, panels: int) -> str:
    return textwrap.fill(printable(heading), 68 // panels, break_on_hyphens=False)


def name_rows(ax: Axes, names: Sequence[object]) -> None:
    ax.set_yticks(range(len(names)), [printable(str(name), 44) for name in names])
    ax.set_ylim(len(names) - 0.5, -0.55)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    ax.grid(axis="x")


def annotate(ax: Axes, words: str, x: float, y: float) -> None:
    ax.annotate(words, (x, y), (3, 0), textcoords="offset points", va="center", fontsize=7, color="#333")


def table_in(study: Study, kind: str, name: str) -> pd.DataFrame:
    """A table with rows, from a study of the right kind."""
    if not isinstance(study, Study) or study.name != kind:
        raise IntactError(f"This plot takes the result of the {kind} study.")
    if study[name].empty:
        raise IntactError(f"There is nothing to plot: the study's {name!r} table has no rows.")
    return study[name]
