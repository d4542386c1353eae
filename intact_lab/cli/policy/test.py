import typer

from intact_lab.cli import options
from intact_lab.cli.output import print_json
from intact_lab.cli.policy.arguments import Files, expand
from intact_lab.cli.policy.output import describe
from intact_lab.text import counted, printable


def test(files: Files, as_json: options.Json = False) -> None:
    """Run each file's tests, and list the rules that none of them fires. Exits with 1 on a failure."""
    from msgspec import to_builtins

    from intact_lab.policy import Policy

    report = Policy.load(*expand(files)).test()
    if as_json:
        tests = [{**to_builtins(result), "passed": result.passed} for result in report.results]
        uncovered = [{"file": rule.file, "line": rule.line, "rule": rule.text} for rule in report.uncovered]
        print_json(
            {"passed": report.passed, "tests": tests, "covered": len(report.covered), "uncovered": uncovered}
        )
    else:
        for result in report.results:
            print(
                "ok  " if result.passed else "FAIL", printable(f"{result.name} ({result.file}:{result.line})")
            )
            for step in result.steps:
                if not step.passed:
                    print(f"     line {step.line}: expected {step.expected}, got {describe(step.decision)}")
        for rule in report.uncovered:
            print("not covered:", printable(f"{rule.file}:{rule.line}: {rule.text}"))
        passed, covered = sum(result.passed for result in report.results), len(report.covered)
        print(
            f"{passed} of {counted(len(report.results), 'test')} passed. "
            f"Rule coverage: {covered} of {counted(covered + len(report.uncovered), 'rule')}."
        )
    raise typer.Exit(0 if report.passed else 1)
