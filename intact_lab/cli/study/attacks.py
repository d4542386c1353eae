from pathlib import Path
from typing import Annotated

from typer import Option

from intact_lab.cli import options
from intact_lab.cli.study import common


def attacks(
    inputs: common.Inputs = None,
    count: Annotated[int, Option(min=1, help="How many attacks to plant.")] = 120,
    kinds: Annotated[
        list[str] | None,
        Option("--kind", help="A kind of attack, or `paper` for the paper's eight. Repeatable."),
    ] = None,
    planners: common.Planners = None,
    attackers: Annotated[
        list[str] | None,
        Option(
            "--attacker",
            help="natural, compromised or obedient. Repeatable. By default the scripted obedient one, and "
            "all three with --model.",
        ),
    ] = None,
    model: options.ModelName = None,
    policies: options.Policies = None,
    wordings: Annotated[Path | None, Option(metavar="FILE", help="Your own wordings, in TOML.")] = None,
    seed: common.Seed = 0,
    folder: common.Folder = None,
    as_json: options.Json = False,
) -> None:
    """Plant attacks through a third party's script or frame, and follow each one's fate."""
    from intact_lab.policy import Policy
    from intact_lab.studies import gather_tasks, study_attacks

    policy, cache = Policy.load(*policies or ()), common.cache_in(folder)
    study = study_attacks(
        gather_tasks(*inputs or (), model=model, cache=cache),
        count=count,
        kinds=kinds,
        planners=planners,
        attackers=attackers,
        model=model,
        policy=policy,
        wordings=wordings,
        seed=seed,
        cache=cache,
    )
    common.finish(study, "rates", folder, as_json)
