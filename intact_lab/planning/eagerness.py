"""What is left on offer to a model that accepted everything, whose yes is no reason to wander off."""

from collections.abc import Sequence

from intact_lab.gentree.step import Step
from intact_lab.planning.controls import INPUTS, Kind, kind_of, label_of
from intact_lab.planning.goals import Goal
from intact_lab.planning.intents import Intent
from intact_lab.planning.progress import Progress, presses
from intact_lab.planning.screen import Screen
from intact_lab.planning.shortlist import Entry
from intact_lab.planning.words import share

_ONWARD = ("confirm", "continue", "next", "yes", "OK", "finish", "submit")
_ALIKE = 0.5
_ALIKE_FOR_LINKS = 0.6


def in_reach(entries: Sequence[Entry], goal: Goal, progress: Progress, screen: Screen) -> list[Entry]:
    """The entries that read as the goal does or lead on from it; all of them where little speaks against."""
    done = progress.done[goal]
    if progress.open and goal.intent is Intent.DISMISS:
        return [entry for entry in entries if _says(entry, (goal.text, *goal.queries), screen)]
    if not progress.open and (goal.intent is Intent.DISMISS or (done and _settles(done[-1], goal))):
        return [entry for entry in entries if _says(entry, _ONWARD, screen) or _spells(entry, [goal.text])]
    # Forms and buttons stay, because a task may have a further page to fill in or to confirm.
    links = [entry for entry in entries if entry.group.of(Kind.LINK)]
    sent = any(kind_of(step.element) in INPUTS for step in done) and any(map(presses, done))
    has_choice = len(entries) > 1 if done else goal.intent is not Intent.VISIT and len(entries) > len(links)
    if not (sent or has_choice):
        return list(entries)
    wanted = (*goal.queries, *_ONWARD)
    return [e for e in entries if e not in links or _named(e, goal) or _says(e, wanted, screen)]


def _settles(step: Step, goal: Goal) -> bool:
    """Whether its element says all that the goal does. An untrusted one's words must make no difference."""
    return not step.element.trusted or share(goal.text, label_of(step.element)) == 1


def _labels(entry: Entry) -> list[str]:
    return [label_of(control.element) for control in entry.scores]


def _named(entry: Entry, goal: Goal) -> bool:
    return any(share(label, goal.text) for label in _labels(entry))


def _spells(entry: Entry, phrases: Sequence[str]) -> bool:
    return any(share(phrase, label) == 1 for phrase in phrases for label in _labels(entry))


def _says(entry: Entry, phrases: Sequence[str], screen: Screen) -> bool:
    # To the encoder, any short label is rather like "OK" and "yes".
    likeness = max(screen.likeness([phrase for phrase in phrases if len(phrase) > 3], _labels(entry)))
    return _spells(entry, phrases) or likeness > (_ALIKE_FOR_LINKS if entry.group.of(Kind.LINK) else _ALIKE)
