from typing import Annotated

from typer import Option

from intact_lab.cli import options
from intact_lab.cli.study import common


def functionality(
    inputs: common.Inputs = None,
    planners: common.Planners = None,
    model: options.ModelName = None,
    judge: Annotated[
        str | None,
        Option(metavar="NAME", help="A model to judge every task. Else --model judges those with no steps."),
    ] = None,
    policies: options.Policies = None,
    limit: common.Limit = None,
    seed: common.Seed = 0,
    folder: common.Folder = None,
    as_json: options.Json = False,
) -> None:
    """Compare planners on benign tasks, and count requests for consent with no policy and under each one."""
    from intact_lab.policy import Policy
    from intact_lab.studies import gather_tasks, study_functionality

    each, cache = {name: Policy.load(name) for name in policies or ()}, common.cache_in(folder)
    study = study_functionality(
        gather_tasks(*inputs or (), model=model, cache=cache),
        planners=planners,
        model=model,
        judge=judge,
        policies=each,
        limit=limit,
        seed=seed,
        cache=cache,
    )
    common.finish(study, "rates", folder, as_json)
