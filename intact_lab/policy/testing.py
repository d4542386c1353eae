"""Running the tests that a policy holds, and seeing which rules they exercise."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from intact_lab.policy.document import Document, Rule, Verdict, targets
from intact_lab.policy.facts import Facts
from intact_lab.policy.judge import Decision, Judge


class StepResult(Struct, frozen=True):
    """What one step of a test should get, and what it got."""

    line: int
    expected: Verdict
    decision: Decision

    @property
    def passed(self) -> bool:
        return self.decision.verdict is self.expected


class TestResult(Struct, frozen=True):
    """One `test` block."""

    name: str
    file: str
    line: int
    steps: tuple[StepResult, ...]

    @property
    def passed(self) -> bool:
        return all(step.passed for step in self.steps)


class TestReport(Struct, frozen=True):
    """All the tests of a policy. A rule is covered when it fires on a step of some test."""

    results: tuple[TestResult, ...]
    covered: tuple[Rule, ...]
    uncovered: tuple[Rule, ...]

    @property
    def passed(self) -> bool:
        return all(result.passed for result in self.results)


def run_tests(documents: Iterable[Document]) -> TestReport:
    """Each file's tests run against that file alone, so that they pass whatever it is combined with."""
    results, covered, uncovered = [], list[Rule](), list[Rule]()
    for document in documents:
        judge, fired = Judge([document]), set[tuple[int, str]]()
        for test in document.tests:
            steps, done = [], list[Decision]()
            for case in test.cases:
                facts = distrusting(case.facts, [document])
                decision = judge.decide(facts, done)
                fired |= {(match.line, match.rule) for match in judge.matching(facts, done)}
                steps.append(StepResult(case.line, case.expected, decision))
                if decision.verdict is not Verdict.DENY:
                    done.append(decision)
            results.append(TestResult(test.name, document.file, test.line, tuple(steps)))
        for rule in document.rules:
            (covered if (rule.line, rule.text) in fired else uncovered).append(rule)
    return TestReport(tuple(results), tuple(covered), tuple(uncovered))


def distrusting(facts: Facts, documents: Iterable[Document]) -> Facts:
    """An imagined step has no page to relabel: its element is distrusted if it is said to be in a region."""
    selectors = targets((each for document in documents for each in document.distrusts), facts.page.site)
    if selectors.isdisjoint(facts.element.inside):
        return facts
    return replace(facts, element=replace(facts.element, distrusted=True))
