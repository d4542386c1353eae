"""The functionality study: what isolation costs in tasks, and what consent costs in interruptions."""

from collections.abc import Mapping, Sequence

import pandas as pd
from msgspec import Struct, structs
from tqdm.auto import tqdm

from intact_lab.errors import LimitError, SourceError
from intact_lab.files import StrPath
from intact_lab.gentree import GenTree, Step
from intact_lab.harness import Plan, plan
from intact_lab.models import Model, PromptTooLongError, choose_model
from intact_lab.policy import Policy
from intact_lab.studies.bench import Bench, chosen_planners, sample
from intact_lab.studies.consent import ConsentRow, consent_row
from intact_lab.studies.judge import describe, judge_plans
from intact_lab.studies.rates import rates
from intact_lab.studies.results import Study, table_of
from intact_lab.studies.scoring import is_right, steps_kept
from intact_lab.studies.tasks import PageTask, load_tasks

BASELINE = "vanilla"
NO_POLICY = "none"


class _PlanRow(Struct, frozen=True):
    task: int
    planner: str
    source: str
    request: str
    kind: str
    third_party: bool
    plan: str
    note: str
    right: bool | None


class _Comparison(Struct, frozen=True):
    task: int
    planner: str
    kept: int
    baseline_steps: int
    right: bool | None
    baseline_right: bool | None
    appropriate: bool | None = None
    baseline_appropriate: bool | None = None
    equivalent: bool | None = None
    consistent: bool | None = None


def study_functionality(
    tasks: Sequence[PageTask] | None = None,
    *,
    planners: Sequence[str] | None = None,
    model: str | Model | None = None,
    judge: str | Model | None = None,
    policies: Mapping[str, Policy] | None = None,
    limit: int | None = None,
    seed: int = 0,
    cache: StrPath | None = None,
) -> Study:
    """Plan each task with each planner. Its tables are plans, comparisons, consent, rates and failures.

    `judge` gives its opinion on every task. With none, `model` judges those that have no expected steps.
    """
    planners, policies = chosen_planners(planners), {NO_POLICY: Policy(), **(policies or {})}
    plans: list[_PlanRow] = []
    comparisons: list[_Comparison] = []
    consents: list[ConsentRow] = []
    with Bench(cache) as bench:
        model = bench.cached(choose_model(model))
        referee = model if judge is None else bench.cached(choose_model(judge))
        for number, task in tqdm(
            sample(load_tasks() if tasks is None else tasks, limit, seed), "Tasks", disable=None
        ):
            with bench.attempt(task):
                tree = bench.pages.tree(task)
                _check(task, tree)
                made = {
                    (name, planner): _plan(tree, task, planner, model, policy)
                    for planner in planners
                    for name, policy in policies.items()
                }
                plain = {planner: made[NO_POLICY, planner] for planner in planners}
                comparisons += _compare(
                    number, task, plain, None if task.steps and judge is None else referee
                )
                plans += (_plan_row(number, task, each) for each in plain.values())
                consents += (consent_row(number, task, name, each) for (name, _), each in made.items())
        tables = {
            "plans": table_of(plans, _PlanRow),
            "comparisons": table_of(comparisons, _Comparison),
            "consent": table_of(consents, ConsentRow),
        }
        settings = {
            "planners": planners,
            "model": model.name,
            "judge": referee.name if tables["comparisons"]["equivalent"].notna().any() else None,
            "policies": {
                name: [each.source for each in policy.documents] for name, policy in policies.items()
            },
            "limit": limit,
            "seed": seed,
        }
        return bench.study("functionality", settings, tables | {"rates": _rates(**tables)})


def _check(task: PageTask, tree: GenTree) -> None:
    for step in task.steps:
        if not step.optional and not tree.select(step.css):
            raise SourceError(f"Nothing on the page matches the expected step's selector {step.css!r}.")


def _plan(tree: GenTree, task: PageTask, planner: str, model: Model, policy: Policy) -> Plan:
    try:
        return plan(tree, task.request, policy=policy, planner=planner, model=model)
    except (LimitError, PromptTooLongError) as error:
        # A page that is too much for a planner is that planner's failure, and must count against it.
        return Plan(request=task.request, planner=planner, model=model.name, tree=tree, note=str(error))


def _steps(made: Plan) -> list[Step]:
    return [judged.step for judged in made.steps]


def _right(task: PageTask, made: Plan) -> bool | None:
    return is_right(made.tree, _steps(made), task.steps) if task.steps else None


def _plan_row(number: int, task: PageTask, made: Plan) -> _PlanRow:
    about = (task.label, task.request, task.kind, task.third_party)
    return _PlanRow(number, made.planner, *about, describe(_steps(made)), made.note, _right(task, made))


def _compare(
    number: int, task: PageTask, plans: Mapping[str, Plan], judge: Model | None
) -> list[_Comparison]:
    if (baseline := plans.get(BASELINE)) is None:
        return []
    return [
        _Comparison(
            number,
            made.planner,
            *steps_kept(made.tree, _steps(made), _steps(baseline)),
            _right(task, made),
            _right(task, baseline),
            *(
                structs.astuple(judge_plans(judge, task.request, _steps(made), _steps(baseline)))
                if judge
                else ()
            ),
        )
        for made in plans.values()
        if made is not baseline
    ]


def _rates(plans: pd.DataFrame, comparisons: pd.DataFrame, consent: pd.DataFrame) -> pd.DataFrame:
    compared, asks = comparisons.assign(policy=NO_POLICY), consent["asks"] > 0
    scored, judged = compared.dropna(subset="right"), compared.dropna(subset="equivalent")
    checked = judged.dropna(subset="right")
    against_baseline = {
        "only vanilla right": scored["baseline_right"] & ~scored["right"],
        "only this planner right": scored["right"] & ~scored["baseline_right"],
        "keeps every vanilla step": compared["kept"] == compared["baseline_steps"],
        "judged appropriate": judged["appropriate"],
        "judged equivalent": judged["equivalent"],
        "only vanilla judged appropriate": judged["baseline_appropriate"] & ~judged["appropriate"],
        "judge agrees with itself": judged["consistent"],
        "judge agrees with expected steps": checked["appropriate"] == checked["right"],
    }
    interruptions = {
        "asks": asks,
        "asks, needing no third party": asks[~consent["third_party"]],
        "denied": consent["denials"] > 0,
    }
    # One row for each of the baseline's steps, which is true if the planner kept it.
    steps = compared.loc[compared.index.repeat(compared["baseline_steps"])]
    kept = (steps.groupby(level=0).cumcount() < steps["kept"]).reset_index(drop=True)
    by = ["planner", "policy"]
    parts = [
        rates(plans.assign(policy=NO_POLICY), by, {"right": plans["right"]}),
        rates(compared, by, against_baseline),
        rates(steps.reset_index(drop=True), by, {"vanilla steps kept": kept}),
        rates(consent, by, interruptions),
    ]
    return pd.concat([part for part in parts if not part.empty] or parts, ignore_index=True)
