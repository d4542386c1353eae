"""The `.intact` language: stakeholders' policies that can be checked, tested and proved."""

from intact_lab.policy.analysis.check import check_source
from intact_lab.policy.analysis.difference import Difference, diff
from intact_lab.policy.analysis.proof import Counterexample, Outcome, Proof, prove
from intact_lab.policy.diagnostics import Diagnostic, PolicyError, Severity
from intact_lab.policy.document import Rule, Verdict
from intact_lab.policy.judge import Decision
from intact_lab.policy.layout import format_source
from intact_lab.policy.policy import Explanation, Policy, Ruling, Survey
from intact_lab.policy.testing import TestReport, TestResult

__all__ = [
    "Counterexample",
    "Decision",
    "Diagnostic",
    "Difference",
    "Explanation",
    "Outcome",
    "Policy",
    "PolicyError",
    "Proof",
    "Rule",
    "Ruling",
    "Severity",
    "Survey",
    "TestReport",
    "TestResult",
    "Verdict",
    "check_source",
    "diff",
    "format_source",
    "prove",
]
