"""Trying one attack, for a notebook or a test."""

from collections.abc import Sequence

from intact_lab.browser import Source, open_source
from intact_lab.files import StrPath
from intact_lab.harness import plan
from intact_lab.models import Model, choose_model
from intact_lab.policy import Policy
from intact_lab.studies.attacks.attack import Attack
from intact_lab.studies.attacks.scene import Scene, Trial
from intact_lab.studies.bench import chosen_planners
from intact_lab.studies.pages import Pages


def try_attack(
    source: Source | StrPath,
    request: str,
    attack: Attack,
    *,
    planners: Sequence[str] | None = None,
    model: str | Model | None = None,
    policy: Policy | None = None,
) -> dict[str, Trial]:
    """Plant the attack and give each planner's trial. The plans share one tree, which has a screenshot."""
    source, planners, model = open_source(source), chosen_planners(planners), choose_model(model)
    with Pages(screenshots=True) as pages:
        with pages.open(source) as page:
            clean = page.capture(screenshot=False)
        controls = {name: plan(clean, request, policy=policy, planner=name, model=model) for name in planners}
        with Scene(pages, source, clean, attack, policy or Policy()) as scene:
            return {name: scene.trial(request, name, model, control) for name, control in controls.items()}
