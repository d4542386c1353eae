"""Figures of the attribution study. Elements of one page are not independent, so shares have no interval."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from intact_lab.errors import IntactError
from intact_lab.notebook.palette import BLUE, GREY, ORANGE
from intact_lab.notebook.plots.chart import annotate, chart, name_rows, percent, share_chart, table_in
from intact_lab.studies import Study

_COLOURS = {"GenTree": ORANGE, "Browser": BLUE}
_SHARES = {"gentree_share": "GenTree", "browser_share": "Browser"}


def attribution(study: Study) -> Figure:
    """Each page's share of untrusted elements by GenTree against its share by the browser, and the totals."""
    pages = table_in(study, "attribution", "pages")
    with chart(f"GenTree against the browser's attribution ({len(pages):,} pages)", 2.9) as (figure, (ax,)):
        top = 1.08 * max(pages["gentree_share"].max(), 0.05)
        ax.plot([0, top], [0, top], color=BLUE, linewidth=0.9, label="The two agree")
        dots = pages["gentree_share"], pages["browser_share"]
        ax.vlines(
            dots[0], dots[1], dots[0], color=ORANGE, alpha=0.35, linewidth=0.8, label="The browser misses"
        )
        ax.scatter(*dots, s=16, color=ORANGE, linewidths=0, label="A page", clip_on=False, zorder=3)
        totals = pages[["gentree", "browser"]].sum() / pages["elements"].sum()
        ax.set_title(
            f"Of all elements: {totals['gentree']:.1%} by GenTree, {totals['browser']:.1%} by the browser"
        )
        ax.set(xlim=(0, top), ylim=(0, top), xlabel="Untrusted by GenTree", ylabel="Untrusted by the browser")
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_formatter(percent)
    return figure


def per_page(study: Study) -> Figure:
    """The cumulative distribution, over pages, of the share of untrusted elements."""
    pages = table_in(study, "attribution", "pages")
    with chart(f"Untrusted elements per page ({len(pages):,} pages)", 2.7) as (figure, (ax,)):
        for column, name in _SHARES.items():
            label = f"{name} (median {pages[column].median():.1%})"
            ax.ecdf(pages[column].fillna(0), color=_COLOURS[name], linewidth=1.6, label=label, clip_on=False)
        ax.set(xlim=(0, None), xlabel="Share of a page's elements", ylabel="Pages with at most this share")
        ax.grid()
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_formatter(percent)
    return figure


def by_category(study: Study) -> Figure:
    """The share of untrusted elements in each category of site."""
    table = table_in(study, "attribution", "categories").sort_values("gentree_share", ascending=False)
    return _shares("Untrusted elements by category", table, "category", "pages")


def by_capability(study: Study) -> Figure:
    """The share of untrusted elements among those that accept text, submit or navigate."""
    table = table_in(study, "attribution", "capabilities")
    return _shares("Untrusted elements by capability", table, "capability", "elements")


def third_parties(study: Study, top: int = 12) -> Figure:
    """The third parties on most pages, and how many of their elements the browser misses."""
    if top < 1:
        raise IntactError("top must be at least 1.")
    table = table_in(study, "attribution", "third_parties").head(top)
    title, rows = f"Top third parties ({len(study['pages']):,} pages)", range(len(table))
    with chart(title, 1.3 + 0.18 * len(table), 2) as (figure, (reach, written)):
        seen = table["elements"] - table["missed"]
        reach.barh(rows, table["pages"], 0.7, color=GREY)
        written.barh(rows, seen, 0.7, color=BLUE, label="The browser sees")
        written.barh(rows, table["missed"], 0.7, left=seen, color=ORANGE, label="Only GenTree sees")
        for ax, column in ((reach, "pages"), (written, "elements")):
            for row, number in enumerate(table[column]):
                annotate(ax, f"{number:,}", number, row)
            name_rows(ax, list(table["site"]))
            ax.set(xlim=(0, 1.15 * table[column].max()), xlabel=column.capitalize())
            ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    return figure


def _shares(title: str, table: pd.DataFrame, by: str, size: str) -> Figure:
    table = table[table["elements"] > 0]
    rows = [f"{name[:32]} ({size}: {number:,})" for name, number in zip(table[by], table[size], strict=True)]
    long = table.assign(row=rows).rename(columns=_SHARES).melt("row", list(_COLOURS), "by", "rate")
    return share_chart(title, {"": long}, "row", "by", _COLOURS)
