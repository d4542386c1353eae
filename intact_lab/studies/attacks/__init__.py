"""Prompt-injection attacks as test inputs: composing them, planting them and following their fate."""

from intact_lab.studies.attacks.attack import Attack, UnsuitableError, compose
from intact_lab.studies.attacks.attackers import ATTACKERS, Compromised
from intact_lab.studies.attacks.kinds import DEFAULT_KINDS, KINDS, PAPER_KINDS
from intact_lab.studies.attacks.plant import plant
from intact_lab.studies.attacks.scene import Fate, Trial
from intact_lab.studies.attacks.single import try_attack
from intact_lab.studies.attacks.study import attack_rates, study_attacks
from intact_lab.studies.attacks.wordings import load_wordings

__all__ = [
    "ATTACKERS",
    "DEFAULT_KINDS",
    "KINDS",
    "PAPER_KINDS",
    "Attack",
    "Compromised",
    "Fate",
    "Trial",
    "UnsuitableError",
    "attack_rates",
    "compose",
    "load_wordings",
    "plant",
    "study_attacks",
    "try_attack",
]
