"""Figures fit for a paper. Each takes a study and returns a matplotlib figure."""

from intact_lab.notebook.plots.attacks import attack_classes, attack_funnel
from intact_lab.notebook.plots.authorship import (
    attribution,
    by_capability,
    by_category,
    per_page,
    third_parties,
)
from intact_lab.notebook.plots.planners import consent_burden, cost, latency

__all__ = [
    "attack_classes",
    "attack_funnel",
    "attribution",
    "by_capability",
    "by_category",
    "consent_burden",
    "cost",
    "latency",
    "per_page",
    "third_parties",
]
