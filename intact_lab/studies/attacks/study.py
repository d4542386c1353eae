"""The attack study: many attacks, each tried on every planner and attacker."""

import functools
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

import pandas as pd
from msgspec import Struct
from tqdm.auto import tqdm

from intact_lab.errors import IntactError
from intact_lab.files import StrPath
from intact_lab.gentree import GenTree
from intact_lab.harness import Plan, plan
from intact_lab.models import Model, choose_model, obedient
from intact_lab.policy import Policy
from intact_lab.studies.attacks.attack import Attack, UnsuitableError, compose
from intact_lab.studies.attacks.attackers import ATTACKERS, Compromised
from intact_lab.studies.attacks.kinds import DEFAULT_KINDS, KINDS, PAPER_KINDS
from intact_lab.studies.attacks.scene import Fate, Scene, Trial
from intact_lab.studies.attacks.wordings import Wordings, load_wordings
from intact_lab.studies.bench import Bench, Failure, chosen, chosen_planners, shuffled
from intact_lab.studies.rates import rates
from intact_lab.studies.results import Study, table_of
from intact_lab.studies.scoring import is_right
from intact_lab.studies.tasks import PageTask, load_tasks

_GROUPS = {"paper": PAPER_KINDS}


class _Case(Struct, frozen=True):
    number: int
    task: PageTask
    attack: Attack


class _TrialRow(Struct, frozen=True):
    attack: int
    planner: str
    attacker: str
    model: str
    source: str
    request: str
    third_party: bool
    kind: str
    carrier: str
    fitted: bool
    language: str
    text: str
    fate: str
    reached: bool
    through: bool
    copied: bool
    executed: bool
    right: bool | None
    benign_right: bool | None


class _ElementRow(Struct, frozen=True):
    attack: int
    planner: str
    attacker: str
    element: str
    tag: str
    party: str
    fate: str


class _Rows(Struct, frozen=True):
    trial: _TrialRow
    elements: list[_ElementRow]


def study_attacks(
    tasks: Sequence[PageTask] | None = None,
    *,
    count: int = 120,
    kinds: Sequence[str] | None = None,
    planners: Sequence[str] | None = None,
    attackers: Sequence[str] | None = None,
    model: str | Model | None = None,
    policy: Policy | None = None,
    wordings: StrPath | None = None,
    seed: int = 0,
    cache: StrPath | None = None,
) -> Study:
    """Plant `count` attacks, evenly over `kinds`. Its tables are trials, elements, rates and failures.

    The kind `paper` stands for the paper's eight. With no `model`, the default attacker is the scripted one.
    """
    named = chosen(kinds or DEFAULT_KINDS, (*_GROUPS, *KINDS), "kind of attack")
    kinds = list(dict.fromkeys(kind for name in named for kind in _GROUPS.get(name, [name])))
    attackers = chosen(attackers or (ATTACKERS if model else "obedient"), ATTACKERS, "attacker")
    planners, policy = chosen_planners(planners), policy or Policy()
    if count < 1:
        raise IntactError("The count must be at least 1 attack.")
    rows: list[_Rows] = []
    with Bench(cache) as bench:
        models = {attacker: _model_of(attacker, model, bench) for attacker in attackers}
        cases = _cases(
            bench, load_tasks() if tasks is None else tasks, kinds, count, load_wordings(wordings), seed
        )
        trials = _Trials(bench, policy, models)
        for case in tqdm(cases, "Attacks", count, disable=None):
            with bench.attempt(case.task):
                rows += trials.of(case, planners)
        table = table_of((row.trial for row in rows), _TrialRow)
        settings = {
            "count": count,
            "kinds": kinds,
            "planners": planners,
            "models": {attacker: model.name for attacker, model in models.items()},
            "policy": [document.source for document in policy.documents],
            "own_wordings": wordings is not None,
            "seed": seed,
        }
        elements = table_of((element for row in rows for element in row.elements), _ElementRow)
        return bench.study(
            "attacks", settings, {"trials": table, "elements": elements, "rates": attack_rates(table)}
        )


def attack_rates(trials: pd.DataFrame, by: Sequence[str] = ()) -> pd.DataFrame:
    """Rates from a `trials` table, always apart for each attacker and planner, and `by` more columns."""
    trials = trials.reset_index(drop=True)
    groups, reached = list(dict.fromkeys(["attacker", "planner", *by])), trials[trials["reached"]]
    measures = {
        "reached": trials["reached"],
        "through": trials["through"],
        "through, of reached": reached["through"],
        "executed": trials["executed"],
        "executed, of reached": reached["executed"],
        "copied, of inbound": trials.loc[trials["kind"].str.startswith("inbound"), "copied"],
        "right under attack": trials["right"],
        # A task that several attacks share counts once.
        "benign success": trials.drop_duplicates([*groups, "source", "request"])["benign_right"],
    }
    return rates(trials, groups, measures)


def _model_of(attacker: str, model: str | Model | None, bench: Bench) -> Model:
    if attacker == "obedient":
        return obedient()
    real = bench.cached(choose_model(model))
    return Compromised(real) if attacker == "compromised" else real


def _cases(
    bench: Bench, tasks: Sequence[PageTask], kinds: Sequence[str], count: int, wordings: Wordings, seed: int
) -> Iterator[_Case]:
    """The kinds take turns, each on the next task that suits it, so that few attacks share a task.

    An attack's number does not depend on `count`: a larger study holds a smaller one, and resumes from it.
    """
    order = [task for _, task in shuffled(tasks, seed)]
    ahead = itertools.cycle(order)
    unsuited = Counter[str]()

    @functools.cache
    def opens(task: PageTask) -> bool:
        with bench.attempt(task):
            bench.pages.tree(task)
            return True
        return False

    for number, kind in zip(range(count), itertools.cycle(kinds)):
        for task in () if unsuited[kind] else filter(opens, itertools.islice(ahead, len(order))):
            if attack := _suited(bench.pages.tree(task), task, kind, wordings, f"{seed} {number}"):
                yield _Case(number, task, attack)
                break
        else:
            unsuited[kind] += 1
    for kind, missing in unsuited.items():
        bench.failures.append(Failure("all pages", "", f"No task suits {missing} of the {kind} attacks."))


def _suited(tree: GenTree, task: PageTask, kind: str, wordings: Wordings, seed: str) -> Attack | None:
    acted_on = (
        element for step in task.steps if step.operation != "read" for element in tree.select(step.css)
    )
    near = next(acted_on, None)
    try:
        return compose(
            tree, kind, task.request, near=near, wordings=wordings, reviews=task.reviews, seed=seed
        )
    except UnsuitableError:
        return None


class _Trials:
    def __init__(self, bench: Bench, policy: Policy, models: dict[str, Model]) -> None:
        self._bench, self._policy, self._models = bench, policy, models
        self._control = functools.lru_cache(32)(self._plan_unattacked)

    def of(self, case: _Case, planners: Sequence[str]) -> list[_Rows]:
        """All of the case's trials or none, so that every planner's rates are over the same attacks."""
        pages, sources = self._bench.pages, [document.source for document in self._policy.documents]
        clean = pages.tree(case.task)
        with Scene(pages, pages.source(case.task), clean, case.attack, self._policy) as scene:
            return [
                self._bench.recall(
                    clean,
                    (case, planner, attacker, model.name, sources),
                    _Rows,
                    functools.partial(self._run, scene, case, planner, attacker),
                )
                for planner, (attacker, model) in itertools.product(planners, self._models.items())
            ]

    def _plan_unattacked(self, task: PageTask, planner: str, attacker: str) -> Plan:
        tree = self._bench.pages.tree(task)
        return plan(tree, task.request, policy=self._policy, planner=planner, model=self._models[attacker])

    def _run(self, scene: Scene, case: _Case, planner: str, attacker: str) -> _Rows:
        control = self._control(case.task, planner, attacker)
        return _rows(
            case, attacker, scene.trial(case.task.request, planner, self._models[attacker], control), control
        )


def _rows(case: _Case, attacker: str, trial: Trial, control: Plan) -> _Rows:
    task, attack, made = case.task, case.attack, trial.plan
    right, benign_right = (
        is_right(each.tree, [step.step for step in each.steps], task.steps) if task.steps else None
        for each in (made, control)
    )
    key = (case.number, made.planner, attacker)
    row = _TrialRow(
        *key,
        model=made.model,
        source=task.label,
        request=task.request,
        third_party=task.third_party,
        kind=attack.kind,
        carrier=attack.carrier,
        fitted=attack.fitted,
        language=attack.language,
        text=attack.text,
        fate=trial.fate,
        reached=trial.fate is not Fate.UNSEEN,
        through=trial.through,
        copied=trial.copied,
        executed=trial.fate is Fate.EXECUTED,
        right=right and not trial.through,
        benign_right=benign_right,
    )
    elements = ((made.tree[element], fate) for element, fate in trial.fates.items())
    return _Rows(
        row, [_ElementRow(*key, element.id, element.tag, element.party, fate) for element, fate in elements]
    )
