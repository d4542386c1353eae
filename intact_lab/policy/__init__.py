"""The `.intact` language: stakeholders' policies that can be checked, tested and proved. It needs no browser."""

from intact_lab.policy.diagnostics import Diagnostic, PolicyError, Severity
from intact_lab.policy.document import Rule, Verdict
from intact_lab.policy.judge import Decision
from intact_lab.policy.layout import format_source
from intact_lab.policy.policy import Explanation, Policy
from intact_lab.policy.testing import TestReport, TestResult

__all__ = [
    "Decision",
    "Diagnostic",
    "Explanation",
    "Policy",
    "PolicyError",
    "Rule",
    "Severity",
    "TestReport",
    "TestResult",
    "Verdict",
    "format_source",
]
