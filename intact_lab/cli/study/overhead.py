from typing import Annotated

from typer import Option

from intact_lab.cli import options
from intact_lab.cli.study import common
from intact_lab.errors import IntactError


def overhead(
    inputs: common.Inputs = None,
    planners: common.Planners = None,
    model: options.ModelName = None,
    price: Annotated[
        str | None,
        Option(metavar="INPUT/OUTPUT[/CACHED]", help="For a million tokens, such as 0.40/1.60/0.10."),
    ] = None,
    limit: common.Limit = None,
    seed: common.Seed = 0,
    folder: common.Folder = None,
    as_json: options.Json = False,
) -> None:
    """Measure each planner's calls, rounds, tokens, cost and time."""
    from intact_lab.studies import Price, gather_tasks, study_overhead

    try:
        tariff = None if price is None else Price(*map(float, price.split("/")))
    except (ValueError, TypeError) as error:
        raise IntactError(
            "Write --price as INPUT/OUTPUT or INPUT/OUTPUT/CACHED, such as 0.40/1.60."
        ) from error
    cache = common.cache_in(folder)
    study = study_overhead(
        gather_tasks(*inputs or (), model=model, cache=cache),
        planners=planners,
        model=model,
        price=tariff,
        limit=limit,
        seed=seed,
        cache=cache,
    )
    common.finish(study, "summary", folder, as_json)
