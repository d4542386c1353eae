from intact_lab.cli import options
from intact_lab.cli.output import report


def plan(
    source: options.Source,
    request: options.Request,
    planner: options.PlannerName = options.Planner.INTACT,
    policies: options.Policies = None,
    model: options.ModelName = None,
    values: options.Values = None,
    secrets: options.Secrets = None,
    output: options.Output = None,
    as_json: options.Json = False,
) -> None:
    """Show the steps that a request needs, each with its verdict. Nothing runs."""
    from intact_lab import harness

    result = harness.plan(
        source,
        request,
        policy=policies,
        planner=planner.value,
        model=model,
        values=options.named(values, "--value"),
        secrets=options.secrets_of(secrets),
    )
    report(result, as_json=as_json, output=output)
