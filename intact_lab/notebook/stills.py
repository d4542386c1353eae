"""Static HTML of our objects. It runs nothing, and still reads well where GitHub strips its style."""

from intact_lab.gentree import Element, GenTree
from intact_lab.harness import Plan
from intact_lab.notebook.colouring import Labels
from intact_lab.notebook.listing import highlighted
from intact_lab.notebook.rendering import render
from intact_lab.notebook.thumbnail import thumbnail
from intact_lab.policy import Policy


def tree_still(tree: GenTree) -> str:
    labels = Labels(tree)
    return render("stills.tree", tree, thumbnail(tree), labels.by_party().legend, labels.ranked_authors())


def element_still(element: Element) -> str:
    return render("stills.element", element)


def policy_still(policy: Policy) -> str:
    listings = [(document.file, highlighted(document.source.rstrip())) for document in policy.documents]
    return render("stills.policy", listings)


def plan_still(*plans: Plan) -> str:
    """Of plans or runs."""
    return render("stills.plans", plans)
