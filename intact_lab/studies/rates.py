"""Shares of a sample, each with its size and a confidence interval."""

from collections.abc import Mapping, Sequence
from statistics import NormalDist

import pandas as pd

_Z = NormalDist().inv_cdf(0.975)

COLUMNS = ("measure", "count", "n", "rate", "low", "high")


def wilson(count: int, n: int) -> tuple[float, float]:
    """The 95% Wilson score interval, which stays honest at 0 of `n` and for small samples.

    >>> [round(bound, 3) for bound in wilson(0, 1000)]
    [0.0, 0.004]
    """
    if not n:
        return 0.0, 1.0
    centre = count + _Z**2 / 2
    spread = _Z * (count * (n - count) / n + _Z**2 / 4) ** 0.5
    low, high = ((centre + side * spread) / (n + _Z**2) for side in (-1, 1))
    return (low if count else 0.0), (high if count < n else 1.0)


def rates(table: pd.DataFrame, by: Sequence[str], measures: Mapping[str, "pd.Series[bool]"]) -> pd.DataFrame:
    """One row per group and measure. A measure is a truth value per row; rows that lack one do not count."""
    rows = []
    for group, members in table.groupby(list(by), sort=False):
        for measure, truths in measures.items():
            sample = truths.reindex(members.index).dropna()
            count, n = int(sample.sum()), len(sample)
            if n:
                rows.append((*group, measure, count, n, count / n, *wilson(count, n)))
    return pd.DataFrame(rows, columns=[*by, *COLUMNS])
