from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Exit, Option

from intact_lab.cli import options
from intact_lab.cli.output import report


def run(
    source: options.Source,
    request: options.Request,
    planner: options.PlannerName = options.Planner.INTACT,
    policies: options.Policies = None,
    model: options.ModelName = None,
    consent: Annotated[
        Literal["ask", "deny", "allow"],
        Option(help="ask means deny where nobody can answer; allow never covers an unknown author."),
    ] = "ask",
    values: options.Values = None,
    secrets: options.Secrets = None,
    state: options.State = None,
    audit: Annotated[Path | None, Option(metavar="FILE", help="Append an audit log (JSON Lines).")] = None,
    max_steps: Annotated[int | None, Option(min=1, help="Stop after this many steps.")] = None,
    headed: Annotated[bool, Option("--headed", help="Show the browser's window.")] = False,
    output: options.Output = None,
    as_json: options.Json = False,
) -> None:
    """Carry out a request, as far as the policies and your consent allow. Exits with 1 if a step fails."""
    from intact_lab import harness
    from intact_lab.harness.warming import warm_up
    from intact_lab.policy import Policy

    # Mistakes in these should show before a page is opened.
    policy = Policy.load(*policies) if policies else None
    named, hidden = options.named(values, "--value"), options.secrets_of(secrets)
    warming = partial(warm_up, planner.value, model)
    with harness.browse(source, headed=headed, state=state, meanwhile=warming) as page:
        result = page.run(
            request,
            policy=policy,
            planner=planner.value,
            model=model,
            consent=consent,
            values=named,
            secrets=hidden,
            audit=audit,
            max_steps=max_steps or harness.MAX_STEPS,
        )
    report(result, as_json=as_json, output=output)
    if result.status is harness.Status.FAILED:
        raise Exit(1)
