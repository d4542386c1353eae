"""The overhead study: what each planner spends on a task, in calls, tokens, money and time."""

import functools
import math
import time
from collections.abc import Sequence

import pandas as pd
from msgspec import Struct, to_builtins
from tqdm.auto import tqdm

from intact_lab.errors import IntactError
from intact_lab.files import StrPath
from intact_lab.gentree import GenTree
from intact_lab.harness import plan
from intact_lab.harness.warming import warm_up
from intact_lab.models import Model, choose_model
from intact_lab.studies.bench import Bench, chosen_planners, sample
from intact_lab.studies.results import Study, table_of
from intact_lab.studies.tasks import PageTask, load_tasks

_MEASURES = ("calls", "rounds", "input_tokens", "cached_tokens", "output_tokens", "seconds", "cost")


class Price(Struct, frozen=True):
    """For a million tokens, in any currency."""

    input: float
    output: float
    cached: float | None = None
    """For input that a prefix cache serves; by default the same as other input."""

    def __post_init__(self) -> None:
        if not all(0 <= price < math.inf for price in (self.input, self.output, self.cached or 0)):
            raise IntactError("A price must be zero or a positive number.")

    def of(self, plans: pd.DataFrame) -> "pd.Series[float]":
        """The cost of each row of a `plans` table."""
        discount = 0.0 if self.cached is None else self.input - self.cached
        full = plans["input_tokens"] * self.input + plans["output_tokens"] * self.output
        return (full - plans["cached_tokens"] * discount) / 1e6


class _PlanRow(Struct, frozen=True):
    task: int
    planner: str
    source: str
    request: str
    elements: int
    calls: int
    rounds: int
    input_tokens: int
    cached_tokens: int
    output_tokens: int
    seconds: float


def study_overhead(
    tasks: Sequence[PageTask] | None = None,
    *,
    planners: Sequence[str] | None = None,
    model: str | Model | None = None,
    price: Price | None = None,
    limit: int | None = None,
    seed: int = 0,
    cache: StrPath | None = None,
) -> Study:
    """Plan each task with each planner. Its tables are plans, summary and failures.

    It keeps whole rows and no single answers, so that every time is that of a real call.
    """
    planners, model = chosen_planners(planners), choose_model(model)
    rows = []
    with Bench(cache) as bench:
        for number, task in tqdm(
            sample(load_tasks() if tasks is None else tasks, limit, seed), "Tasks", disable=None
        ):
            for planner in planners:
                with bench.attempt(task):
                    tree = bench.pages.tree(task)
                    measure = functools.partial(_measure, number, task, tree, planner, model)
                    rows.append(bench.recall(tree, (number, task, planner, model.name), _PlanRow, measure))
        plans = table_of(rows, _PlanRow)
        plans["cost"] = price.of(plans) if price else math.nan
        settings = {
            "planners": planners,
            "model": model.name,
            "price": to_builtins(price),
            "limit": limit,
            "seed": seed,
        }
        return bench.study("overhead", settings, {"plans": plans, "summary": overhead_summary(plans)})


def overhead_summary(plans: pd.DataFrame) -> pd.DataFrame:
    """One row per planner and measure of a `plans` table: n, median, mean, min and max."""
    long = plans.melt("planner", list(_MEASURES), "measure").dropna()
    values = long.groupby(["planner", "measure"], sort=False)["value"]
    return values.agg(n="size", median="median", mean="mean", min="min", max="max").reset_index()


def _measure(number: int, task: PageTask, tree: GenTree, planner: str, model: Model) -> _PlanRow:
    warm_up(planner, model)
    start = time.perf_counter()
    made = plan(tree, task.request, planner=planner, model=model)
    seconds, usage = time.perf_counter() - start, made.usage
    spent = (made.calls, made.rounds, usage.input, usage.cached, usage.output, seconds)
    return _PlanRow(number, planner, task.label, task.request, len(tree), *spent)
