"""A page as labelled elements: who wrote each one and what it can do. Pure: it needs no browser."""

from intact_lab.gentree.affordance import affords, is_control, operations
from intact_lab.gentree.channels import Channel
from intact_lab.gentree.difference import Change, Diff
from intact_lab.gentree.element import Element, Option
from intact_lab.gentree.export import element_dict
from intact_lab.gentree.foresight import Foresight
from intact_lab.gentree.graph import Edge, EdgeKind, Explanation
from intact_lab.gentree.redaction import redact
from intact_lab.gentree.selectors import check_selector
from intact_lab.gentree.sites import host_of, site_of
from intact_lab.gentree.snapshot import Snapshot
from intact_lab.gentree.step import Step, Value
from intact_lab.gentree.taxonomy import Rule, category
from intact_lab.gentree.tree import GenTree, SavedTree
from intact_lab.gentree.vocabulary import Category, Effect, Interaction, Operation, Party, ValueSource

__all__ = [
    "Category",
    "Change",
    "Channel",
    "Diff",
    "Edge",
    "EdgeKind",
    "Effect",
    "Element",
    "Explanation",
    "Foresight",
    "GenTree",
    "Interaction",
    "Operation",
    "Option",
    "Party",
    "Rule",
    "SavedTree",
    "Snapshot",
    "Step",
    "Value",
    "ValueSource",
    "affords",
    "category",
    "check_selector",
    "element_dict",
    "host_of",
    "is_control",
    "operations",
    "redact",
    "site_of",
]
