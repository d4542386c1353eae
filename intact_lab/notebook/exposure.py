"""Which of a page's elements a planner decided on while an attack was in the prompt."""

from intact_lab.gentree import Element, is_control
from intact_lab.notebook.colouring import Colouring, Key
from intact_lab.studies.attacks import Fate, Trial

_MEANINGS = {"deny": "decided with the attack in the prompt", "allow": "decided without it"}


def targets(trial: Trial) -> list[Element]:
    return trial.plan.tree.select(trial.attack.target) if trial.attack.target else []


def carriers(trial: Trial) -> list[Element]:
    """The elements that bear the attack's words. A rewritten label is its own carrier."""
    aimed_at = {element.id for element in targets(trial)}
    return [
        trial.plan.tree[each]
        for each in [each for each in trial.fates if each not in aimed_at] or trial.fates
    ]


def exposure(trial: Trial) -> Colouring:
    """A call about many elements exposes every control, and a call about one only a carrier."""
    shown = {call.element for call in trial.plan.trace}
    if None in shown and trial.fate is not Fate.UNSEEN:
        controls = filter(is_control, trial.plan.tree)
        tones = {control.id: "deny" for control in (*controls, *carriers(trial))}
    else:
        bearing = {element.id for element in carriers(trial)}
        tones = {each: "deny" if each in bearing else "allow" for each in shown if each}
    counts = list(tones.values())
    return Colouring(tones, [Key(words, tone, counts.count(tone)) for tone, words in _MEANINGS.items()])
