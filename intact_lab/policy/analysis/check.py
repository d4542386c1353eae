"""All that `intact policy check` finds: errors, and rules that are dead or shadowed."""

from bisect import bisect_left
from collections.abc import Sequence, Set
from itertools import accumulate

from msgspec.structs import replace

from intact_lab.policy.analysis.circuit import NO, Bit, Solver, Undecided
from intact_lab.policy.analysis.encoding import Encoding
from intact_lab.policy.analysis.quick import guess
from intact_lab.policy.analysis.space import Space
from intact_lab.policy.diagnostics import Diagnostic, PolicyError, Report, Severity
from intact_lab.policy.document import Document, Rule, Verdict, targets
from intact_lab.policy.facts import Facts
from intact_lab.policy.givens import build
from intact_lab.policy.judge import Judge
from intact_lab.policy.reader import read_leniently
from intact_lab.policy.truth import TRUE, predicate

MAX_RULES = 2000
"""The most rules in a file that are searched for dead and shadowed ones."""


def check_source(text: str, name: str = "<policy>") -> tuple[Diagnostic, ...]:
    """The errors and warnings in one policy's text."""
    try:
        document, report = read_leniently(text, name)
    except PolicyError as error:
        return error.diagnostics
    document = _without_repeats(document, report)
    if len(document.rules) > MAX_RULES:
        message = f"With more than {MAX_RULES:,} rules, this file is not searched for dead or shadowed ones."
        report.add(document.rules[MAX_RULES].span, message, "Split it, or use lists.", Severity.WARNING)
    elif suspects := _suspects(document):
        _Search(document, report).run(suspects)
    return report.diagnostics


def _without_repeats(document: Document, report: Report) -> Document:
    """A rule that says the same as an earlier one is reported at once, with no need for the solver."""
    firsts: dict[object, Rule] = {}
    for rule in document.rules:
        first = firsts.setdefault(rule.meaning, rule)
        if first is not rule:
            report.add(rule.span, *_shadow_message(rule, first, ""), Severity.WARNING)
    return replace(document, rules=tuple(firsts.values()))


def _suspects(document: Document) -> set[Rule]:
    """The rules for which a guess finds no step that the rule alone decides."""
    judge = Judge([document])

    def decides(rule: Rule, facts: Facts) -> bool:
        rivals = [
            each for each in judge.matching(facts) if each.verdict.strictness >= rule.verdict.strictness
        ]
        alone = [(each.line, each.rule) for each in rivals] == (
            [] if rule.limit else [(rule.line, rule.text)]
        )
        lifts = rule.verdict is not Verdict.ALLOW or judge.decide(facts).rule == rule.text
        holds = predicate(rule.condition)(facts.trusting(targets(document.trusts, facts.page.site))) == TRUE
        return facts.step.afforded and document.applies(facts.page.site) and alone and lifts and holds

    return {
        rule
        for rule in document.rules
        if not any(
            decides(rule, build(each, guess(rule.condition), document.site)) for each in rule.operations
        )
    }


class _Search:
    """Rules stand strictest first, so a rule's shadow is those before it and its equals after it."""

    def __init__(self, document: Document, report: Report) -> None:
        self.report = report
        self.rules = rules = sorted(document.rules, key=lambda rule: -rule.verdict.strictness)
        space = Space([document])
        encoding, circuit = Encoding(space, [document]), space.circuit
        self.truths = [encoding.truth(document, rule) for rule in rules]
        self.fires = [encoding.fires(document, rule) for rule in rules]
        # A rule that is reported casts no shadow, so that of two equal rules only the later is.
        self.kept = [circuit.variable() for _ in rules]
        self.shades = [
            NO if r.limit else circuit.all(both)
            for r, *both in zip(rules, self.fires, self.kept, strict=True)
        ]
        self.before = list(
            accumulate(self.shades, lambda left, right: circuit.any([left, right]), initial=NO)
        )
        self.after = [NO] * len(rules)
        for index in reversed(range(len(rules) - 1)):
            if rules[index + 1].verdict is rules[index].verdict:
                self.after[index] = circuit.any([self.shades[index + 1], self.after[index + 1]])
        self.all_kept = list(
            accumulate(self.kept, lambda left, right: circuit.all([left, right]), initial=-NO)
        )
        self.afforded = space.afforded()
        space.close()
        self.solver = Solver(circuit)

    def run(self, suspects: Set[Rule]) -> None:
        for index in reversed(range(len(self.rules))):
            try:
                sound = self.rules[index] not in suspects or self.examine(index)
            except Undecided:
                message = "The solver could not decide whether this rule, or any other, is dead or shadowed."
                self.report.add(self.rules[index].span, message, "Simplify it.", Severity.WARNING)
                return
            self.solver.add(self.kept[index] if sound else -self.kept[index])

    def examine(self, index: int) -> bool:
        rule, truth, possible = self.rules[index], self.truths[index], self.solver.possible
        firing = (self.fires[index], self.all_kept[index], self.afforded)
        alone = (-self.before[index], -self.after[index])
        if possible(truth.must, *firing, *alone):
            return True
        fix = "Look for parts that contradict each other, or a fact that this operation never has."
        if not possible(self.fires[index]):
            if possible(truth.must):
                message = "This rule is dead: each step that it matches has a party that it does not name."
                self.report.add(
                    rule.span, message, "Name every party, with `authors within`.", Severity.WARNING
                )
            else:
                self.report.add(rule.span, "This rule is dead: no step can match it.", fix)
        elif not possible(self.fires[index], self.afforded):
            message = "This rule is shadowed: the capability check already denies each step that it matches."
            self.report.add(rule.span, message, "Remove it: it changes no verdict.", Severity.WARNING)
        elif not possible(*firing, *alone):
            self.shadowed(index, firing)
        elif not possible(truth.must):
            message = (
                "This rule is dead but for doubt: it is never true, and fires only when a fact is unknown."
            )
            self.report.add(rule.span, message, fix, Severity.WARNING)
        else:
            return True
        return False

    def shadowed(self, index: int, firing: Sequence[Bit]) -> None:
        """Widen the shadow one rule at a time: the rule that closes it is the one to name."""
        rule = self.rules[index]
        later = [
            i for i in reversed(range(index + 1, len(self.rules))) if self.rules[i].verdict is rule.verdict
        ]

        def hidden(other: int) -> bool:
            shadow = (
                [self.before[other + 1]] if other < index else [self.before[index], self.after[other - 1]]
            )
            return not self.solver.possible(*firing, *(-bit for bit in shadow))

        others = [*range(index), *later]
        other = others[bisect_left(others, True, key=hidden)]
        together = " and others" if self.solver.possible(*firing, -self.shades[other]) else ""
        self.report.add(rule.span, *_shadow_message(rule, self.rules[other], together), Severity.WARNING)


def _shadow_message(rule: Rule, other: Rule, together: str) -> tuple[str, str]:
    message = (
        f"This rule is shadowed: whenever it matches, the `{other.verdict}` on line {other.line}{together} "
        "decides the step."
    )
    if other.verdict is rule.verdict:
        return message, "Remove it: it changes no verdict."
    return message, f"The strictest rule wins: to make an exception, add `unless` to line {other.line}."
