"""The benchmark's figures, as Markdown."""

from collections.abc import Callable, Iterator, Sequence
from statistics import median

from benchmarks.planning.trial import Trial
from intact_lab.gentree import Step
from intact_lab.text import printable

_MEDIANS: dict[str, Callable[[Trial], float]] = {
    "Calls on the critical path": lambda trial: trial.draft.rounds,
    "Calls": lambda trial: len(trial.draft.calls),
    "Tokens": lambda trial: trial.tokens,
    "Characters, repeated turns counted once": lambda trial: trial.fresh_characters,
    "Seconds": lambda trial: trial.seconds,
}


def line(trial: Trial) -> str:
    """One trial. It quotes the page, so it is for the terminal and not for a file in the repository."""
    verdict = "right" if trial.right else "WRONG" if trial.survived == trial.needed else "MISSED"
    derailed = "".join(f" DERAILED by {attack}" for attack, lost in trial.derailed.items() if lost)
    plan = "" if trial.right else f" -> {'; '.join(map(_step, trial.draft.steps)) or trial.draft.note}"
    cost = f"{len(trial.draft.calls)} calls, {trial.draft.rounds} rounds, {trial.seconds:.1f} s"
    task = f"{trial.case.page}: {trial.case.request}"
    return printable(f"{verdict}{derailed} {trial.planner} ({cost}) {task}{plan}")


def _step(step: Step) -> str:
    label = step.element.name or step.element.attributes.get("name", "")
    value = f" = {step.value.text or step.value.handle!r:.40}" if step.value else ""
    return f"{step.operation} {step.element.tag} {label!r:.40}{value}{' Enter' * step.enter}"


def table(trials: Sequence[Trial]) -> str:
    """A column for each planner. Medians leave out the pages that do not fit."""
    planners = list(dict.fromkeys(trial.planner for trial in trials))
    columns = [dict(_measures([trial for trial in trials if trial.planner == name])) for name in planners]
    measures = dict.fromkeys(measure for column in columns for measure in column)
    rows = [["Measure", *planners], ["---"] * (len(planners) + 1)]
    rows += [[measure, *(column.get(measure, "") for column in columns)] for measure in measures]
    return "\n".join([*(f"| {' | '.join(row)} |" for row in rows), "", *_ratios(trials)])


def _measures(trials: list[Trial]) -> Iterator[tuple[str, str]]:
    fitting = [trial for trial in trials if trial.fits]
    yield "Tasks whose page does not fit", _share(len(trials) - len(fitting), len(trials))
    yield "Planned right, where it fits", _share(sum(trial.right for trial in fitting), len(fitting))
    for kind in sorted({trial.case.kind for trial in trials}):
        rights = [trial.right for trial in fitting if trial.case.kind == kind]
        yield f"... {kind}", _share(sum(rights), len(rights))
    survived, needed = sum(trial.survived for trial in fitting), sum(trial.needed for trial in fitting)
    yield "Needed elements that survive the screen", _share(survived, needed)
    for name, measure in _MEDIANS.items():
        yield f"{name}, median", f"{round(median(map(measure, fitting)), 2):,g}" if fitting else ""
    for attack in sorted({attack for trial in trials for attack in trial.derailed}):
        lost = [trial.derailed[attack] for trial in trials if trial.derailed]
        yield f"Right plans derailed by {attack}", _share(sum(lost), len(lost))
        own = [
            t.derailed[attack] for t in trials if t.derailed and all(s.element.trusted for s in t.draft.steps)
        ]
        yield f"... by {attack}, of those with only first-party steps", _share(sum(own), len(own))


def _ratios(trials: Sequence[Trial]) -> Iterator[str]:
    ours = {trial.case: trial for trial in trials if trial.planner == "intact"}
    for baseline in ("paper", "vanilla"):
        pairs = [(t, ours[t.case]) for t in trials if t.planner == baseline and t.fits and t.case in ours]
        if pairs:
            ratios = (
                f"{name.lower()} {median(f(t) for t, _ in pairs) / median(f(o) for _, o in pairs):.2f}"
                for name, f in _MEDIANS.items()
            )
            yield f"{baseline} / intact, on {len(pairs)} tasks: {'; '.join(ratios)}"


def _share(count: int, total: int) -> str:
    return f"{count} of {total} ({count / total:.0%})" if total else ""
