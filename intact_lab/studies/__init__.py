"""The paper's evaluation, on any pages: each study gives tidy DataFrames and records how it was run."""

from intact_lab.studies.attacks import attack_rates, study_attacks
from intact_lab.studies.attribution import study_attribution
from intact_lab.studies.crawling import crawl
from intact_lab.studies.functionality import study_functionality
from intact_lab.studies.inputs import gather_tasks
from intact_lab.studies.overhead import Price, overhead_summary, study_overhead
from intact_lab.studies.results import Study, published
from intact_lab.studies.scoring import Expected, is_right
from intact_lab.studies.tasks import PageTask, load_tasks

__all__ = [
    "Expected",
    "PageTask",
    "Price",
    "Study",
    "attack_rates",
    "crawl",
    "gather_tasks",
    "is_right",
    "load_tasks",
    "overhead_summary",
    "published",
    "study_attacks",
    "study_attribution",
    "study_functionality",
    "study_overhead",
]
