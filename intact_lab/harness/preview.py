"""Looking without acting: a source's tree, and the plan for a request on it."""

from collections.abc import Mapping

from intact_lab.browser import Chromium, Source, is_saved_tree, open_source
from intact_lab.files import StrPath
from intact_lab.gentree import GenTree, site_of
from intact_lab.harness.arguments import Policies, policy_of, task_of
from intact_lab.harness.page import browse
from intact_lab.harness.plans import Plan
from intact_lab.harness.records import JudgedStep, shown_value
from intact_lab.harness.vault import Secrets, Vault
from intact_lab.harness.verdicts import judge
from intact_lab.harness.warming import warm_up
from intact_lab.models import Model, choose_model
from intact_lab.planning import BUDGET, CONCURRENCY, draft
from intact_lab.policy import Verdict


def capture(
    source: GenTree | Source | StrPath, *, state: StrPath | None = None, chromium: Chromium | None = None
) -> GenTree:
    """The GenTree of a URL, an `.html` file, a `.har` recording, a site folder or a saved `.gentree`."""
    opened = _opened(source)
    if isinstance(opened, GenTree):
        return opened
    with browse(opened, state=state, chromium=chromium) as page:
        return page.capture()


def _opened(source: GenTree | Source | StrPath) -> GenTree | Source:
    if isinstance(source, GenTree | Source):
        return source
    return GenTree.load(source) if is_saved_tree(source) else open_source(source)


def plan(
    source: GenTree | Source | StrPath,
    request: str,
    *,
    policy: Policies = None,
    planner: str = "intact",
    model: str | Model | None = None,
    values: Mapping[str, str] | None = None,
    secrets: Secrets | None = None,
    concurrency: int = CONCURRENCY,
    budget: int = BUDGET,
) -> Plan:
    """The steps that `request` needs on a tree or a source, each with its verdict."""
    rules, opened = policy_of(policy), _opened(source)
    # As in a run, trust and secrets belong to the site that was opened, wherever it has led.
    home = site_of(opened.url)
    if isinstance(opened, Source):
        with browse(opened, meanwhile=lambda: warm_up(planner, model)) as page:
            opened = page.capture()
    vault = Vault(secrets, home)
    tree = rules.relabel(opened.redacted(vault.texts))
    task, chosen = task_of(request, values, vault), choose_model(model)
    drafted = draft(tree, task, chosen, planner, concurrency, budget)
    steps: list[JudgedStep] = []
    for step in drafted.steps:
        history = [earlier.decision for earlier in steps if earlier.verdict is not Verdict.DENY]
        decision = judge(rules, tree, step, history, {home}, vault.secret_of(step))
        steps.append(JudgedStep(step, decision, tree.url, shown_value(step)))
    return Plan(
        request=task.request,
        planner=planner,
        model=chosen.name,
        tree=tree,
        steps=steps,
        trace=drafted.calls,
        screened=drafted.screened,
        note=drafted.note,
    )
