import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from intact_lab.cli import options
from intact_lab.cli.output import describe_element, print_json
from intact_lab.cli.policy.arguments import Files, expand
from intact_lab.cli.policy.output import describe
from intact_lab.text import printable

if TYPE_CHECKING:
    from intact_lab.gentree import GenTree
    from intact_lab.policy import Decision, Policy

_STEP = re.compile(r"\s*((click|type|select|read)\s*$|\w+\s+with\s)")


def explain(
    files: Files,
    target: Annotated[
        str,
        typer.Argument(
            help="A step, such as 'click with element.hidden', or a page: any SOURCE of `capture`."
        ),
    ],
    select: Annotated[
        str | None, typer.Option(metavar="CSS", help="Only these elements of the page.")
    ] = None,
    reads: Annotated[bool, typer.Option("--reads", help="Also judge reading each element's text.")] = False,
    as_json: options.Json = False,
) -> None:
    """Show the verdict and its grounds, for one step or for every element of a page."""
    from msgspec import to_builtins

    from intact_lab.policy import Policy

    policy = Policy.load(*expand(files))
    if not _STEP.match(target):
        _explain_page(policy, target, select, reads=reads, as_json=as_json)
        return
    decision, matching = policy.explain_step(target)
    if as_json:
        print_json(to_builtins({"verdict": decision.verdict, "decision": decision, "matching": matching}))
    else:
        print(*_lines(decision, matching), sep="\n")


def _explain_page(policy: "Policy", source: str, css: str | None, *, reads: bool, as_json: bool) -> None:
    from msgspec import to_builtins

    from intact_lab import harness
    from intact_lab.gentree import element_dict

    tree = harness.capture(source)
    for warning in _idle_parts(policy, tree):
        typer.echo(printable(warning), err=True)
    found = [
        each
        for each in policy.explain_page(tree, reads=reads)
        if not css or tree.matches(each.step.element, css)
    ]
    if as_json:
        steps = [
            {
                "operation": each.step.operation,
                "enter": each.step.enter,
                "element": element_dict(each.step.element),
                "verdict": each.decision.verdict,
                "decision": each.decision,
                "matching": each.matching,
            }
            for each in found
        ]
        print_json(to_builtins({"url": tree.url, "steps": steps}))
        return
    for each in found:
        print(f"{each.step.operation}{' + Enter' * each.step.enter} {describe_element(each.step.element)}")
        print(*(f"  {line}" for line in _lines(each.decision, each.matching)), sep="\n")
    verdicts = [str(each.decision.verdict) for each in found]
    print(", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in ("allow", "ask", "deny")))


def _idle_parts(policy: "Policy", tree: "GenTree") -> Iterator[str]:
    """What an author expects to see at work, and would otherwise miss among the verdicts."""
    from intact_lab.policy.document import targets

    for document in policy.documents:
        if not document.applies(tree.site):
            yield (
                f"{document.file} does not apply: it is for {document.site}, and this page is on "
                f"{tree.site}. To try it offline, use a recording, or save the page as "
                f"FOLDER/{document.site}/index.html."
            )
            continue
        for css in sorted(targets(document.distrusts, tree.site)):
            if not tree.select(css):
                yield f'{document.file}: distrust "{css}" matches nothing on this page.'


def _lines(decision: "Decision", matching: Sequence["Decision"]) -> list[str]:
    others = [each for each in matching if (each.grounds, each.rule) != (decision.grounds, decision.rule)]
    return [describe(decision), *(f"  also matches {describe(each)}" for each in others)]
