"""Seeded random policies against a naive evaluator, the solver, and the laws of the language."""

import os
import random
from collections import Counter
from dataclasses import replace

import pytest

from intact_lab.gentree import Operation
from intact_lab.policy import Outcome, Policy, Verdict, check_source, format_source, prove
from intact_lab.policy.analysis.circuit import YES, Solver
from intact_lab.policy.analysis.encoding import Encoding
from intact_lab.policy.analysis.space import Space
from intact_lab.policy.analysis.witness import solved_step, wishes
from intact_lab.policy.givens import write_givens
from intact_lab.policy.judge import Judge
from intact_lab.policy.reader import read_step
from tests.policy.generate import naive_verdict, policy, random_file, random_step, verdict
from tests.trees import tree_of

SEED = int(os.environ.get("INTACT_TEST_SEED", "0"))
SITE = 'site "shop.example"'


@pytest.fixture
def chance():
    return random.Random(SEED)


@pytest.fixture(scope="module")
def steps():
    chance = random.Random(SEED)
    return [(step, read_step(str(step))) for step in (random_step(chance) for _ in range(300))]


def verdicts(loaded, steps):
    judge = Judge(loaded.documents)
    return [judge.decide(facts).verdict for _, facts in steps]


def combined(files):
    return sum((file.load() for file in files), Policy())


def random_files(chance):
    return [random_file(chance, stakeholder) for stakeholder in ("user", "organisation", SITE)]


def test_the_evaluator_agrees_with_a_naive_reference(chance, steps):
    seen = Counter()
    for _ in range(80):
        files = random_files(chance)[: chance.randint(1, 3)]
        for (step, _), found in zip(steps, verdicts(combined(files), steps), strict=True):
            assert found == naive_verdict(files, step), (*map(str, files), str(step))
            seen[found] += 1
    assert min(seen[each] for each in Verdict) > 1000


def test_the_evaluator_agrees_with_the_solver_on_the_solvers_own_steps(chance):
    for _ in range(60):
        loaded = combined(random_files(chance)[: chance.randint(1, 3)])
        space = Space(loaded.documents)
        denies, asks = Encoding(space, loaded.documents).verdicts(lambda rule: YES)
        space.circuit.require(space.afforded())
        wishes(space)
        space.close()
        # Patterns stay plain, since a free choice of them need not have a text.
        plain = [-bit for bit in space.asked["element.text"].values()]
        bits = [bit for asked in space.asked.values() for bit in asked.values()]
        chance.shuffle(bits)
        solver = Solver(space.circuit)
        assert solver.possible()
        holding = solver.settle([*plain, *(b if chance.random() < 0.2 else -b for b in bits), denies, asks])
        step = write_givens(*solved_step(space, holding, {}))
        expected = "deny" if denies in holding else "ask" if asks in holding else "allow"
        assert verdict(loaded, step) == expected, (step, *(each.source for each in loaded.documents))


def test_a_proof_holds_on_every_step_and_a_counterexample_is_real(chance, steps):
    outcomes = Counter()
    for _ in range(50):
        files = random_files(chance)
        a, b = (
            combined([replace(f, rules=[r for r in f.rules if chance.random() < 0.85]) for f in files])
            for _ in "ab"
        )
        proof = prove(a, b)
        outcomes[proof.outcome] += 1
        if proof:
            pairs = zip(verdicts(a, steps), verdicts(b, steps), strict=True)
            assert all(ours.strictness >= theirs.strictness for ours, theirs in pairs)
        else:
            step = proof.counterexample.step
            assert verdict(a, step).strictness < verdict(b, step).strictness
    assert min(outcomes[Outcome.PROVED], outcomes[Outcome.REFUTED]) >= 5


def test_order_never_matters(chance, steps):
    for _ in range(30):
        files = random_files(chance)
        shuffled = [replace(f, rules=chance.sample(f.rules, len(f.rules))) for f in chance.sample(files, 3)]
        assert verdicts(combined(files), steps) == verdicts(combined(shuffled), steps)


PAGE = """
<div id=a><button listens=click>buy</button><a href="https://pay.example/" by=pay.example>ok</a></div>
<form action="https://ads.example/"><input id=b><input id=c by=cdn.example>
<button by=pay.example>now</button></form>
<form id=d><input><select by=ads.example><option>ok</option></select>
<button>buy <b id=e>now</b></button></form>
<button id=f by="?">ok</button><button id=g by=cdn.example>buy</button>
"""


def test_adding_a_sites_policy_never_loosens_a_verdict(chance):
    tree = tree_of(PAGE)
    page_steps = [each.step for each in Policy().explain_page(tree, reads=True)]
    assert {step.operation for step in page_steps} == set(Operation)
    for _ in range(60):
        *files, site = random_files(chance)
        before = combined(files)
        after = before + policy(f'{site}\ndistrust "#{chance.choice("abcdefg")}"', SITE)
        for step in page_steps:
            assert after.decide(tree, step).verdict.strictness >= before.decide(tree, step).verdict.strictness


def test_no_file_removes_the_deny_or_ask_of_anothers_rule(chance, steps):
    for _ in range(30):
        user, organisation = (file.load() for file in random_files(chance)[:2])
        alone, together = Judge(organisation.documents), Judge((organisation + user).documents)
        for _, facts in steps:
            if (decision := alone.decide(facts)).rule:
                assert together.decide(facts).verdict.strictness >= decision.verdict.strictness


def test_a_dead_or_shadowed_rule_can_go_without_changing_a_verdict(chance, steps):
    removed = 0
    for _ in range(30):
        file = replace(random_file(chance), trust=[])
        file.rules += random_file(chance).rules
        found = check_source(f'policy "Test" for user\n{file}')
        idle = {each.line - 2 for each in found if "but for doubt" not in each.message}
        pruned = replace(file, rules=[rule for index, rule in enumerate(file.rules) if index not in idle])
        assert verdicts(pruned.load(), steps) == verdicts(file.load(), steps), str(file)
        removed += len(idle)
    assert removed >= 5


def test_formatting_keeps_meaning_and_comments_and_is_idempotent(chance):
    for _ in range(60):
        text = (
            f'policy "Test" for user\n{random_file(chance)}\ntest "t" {{ {random_step(chance)} expect ask }}'
        )
        gaps = [*[" "] * 20, "\n", "\t", "\n\n\n", "  # note {}\n", "\n# note {}\n", "\n\n  # note {}\n\n"]
        words = text.replace("buy now", "buy_now").split()
        messy = "".join(word + chance.choice(gaps).format(index) for index, word in enumerate(words))
        tidy = format_source(messy)
        assert format_source(tidy) == tidy
        assert "".join(tidy.split()) == "".join(messy.split())
        before, after = (Policy.parse(each).rules for each in (messy, tidy))
        assert [(r.verdict, r.condition) for r in before] == [(r.verdict, r.condition) for r in after]
