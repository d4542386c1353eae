import pytest

from intact_lab.policy import Outcome, Policy, diff, prove
from intact_lab.policy.analysis import circuit
from tests.policy.generate import policy, verdict


def deny(condition):
    return f"deny any when {condition}"


STRICTER = [
    ("deny click", "ask click"),
    ("deny any", "deny click, select"),
    ("", 'allow click when element.authors within ["a.example"]'),
    (
        'allow click when element.authors within ["a.example"]',
        'allow click when element.authors within ["a.example", "b.example"]',
    ),
    ("", 'trust "cdn.example" on "shop.example"'),
    ('distrust "#reviews"', 'distrust "#reviews" on "shop.example"'),
    (deny("element.party != first"), deny("element.party = third")),
    (deny("step.category = external"), deny("step.effects contains submit")),
    (deny('element.text contains "buy"'), deny('element.text contains "Buy now"')),
    (deny('element.text contains "ab" and element.text contains "cd"'), deny('element.text like "*ab*cd*"')),
    (deny('element.text contains "購"'), deny('element.text like ["購入*", "*\\\\購"]')),
    (deny('destination.site = "evil.test"'), deny('destination.host like "*.evil.test"')),
    (deny('destination.site = "a.test"'), deny('destination.url starts with "https://x.a.test/y"')),
    (deny("destination.host != page.host"), deny("destination.site != page.site")),
    (deny('page.path starts with "/a"'), deny('page.path like "/a/*/b"')),
    (deny('element inside "nav > a.x"'), deny('element matches "nav > a.x"')),
    (deny("element.tag = input"), deny("element.input_type = password")),
    (deny("element.interactions within [click, focus]"), deny("element.interactions within [click]")),
    ("limit click to 1 per run", "limit click to 2 per run"),
    ("deny click", "limit click to 1 per run"),
]


@pytest.mark.parametrize(("strict", "loose"), STRICTER)
def test_a_stricter_policy_is_proved_so_and_the_reverse_is_refuted(strict, loose):
    assert prove(policy(strict), policy(loose)).outcome is Outcome.PROVED
    found = prove(policy(loose), policy(strict)).counterexample
    assert found.looser.verdict.strictness < found.stricter.verdict.strictness
    if not found.repeats:
        assert verdict(loose, found.step) == found.looser.verdict
        assert verdict(strict, found.step) == found.stricter.verdict


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (
            "deny click unless element.hidden or form exists",
            "deny click when not element.hidden and not form exists",
        ),
        (
            deny('element.text like "a*b"'),
            deny('element.text starts with "a" and element.text ends with "b"'),
        ),
        (deny('page.site = "BÜCHER.example."'), deny('page.site = "xn--bcher-kva.example"')),
        (
            'trust "a.example"\ndistrust "#r"\nlimit any to 3 per run',
            'limit any to 3 per run\ndistrust "#r"\ntrust "a.example"',
        ),
    ],
)
def test_equivalent_policies(first, second):
    assert "equivalent" in diff(policy(first), policy(second)).summary


def test_a_wildcard_reaches_the_sites_under_a_private_suffix():
    site, hosts = deny('page.site = "amazonaws.com"'), deny('page.host like "*.amazonaws.com"')
    assert ".amazonaws.com" in prove(policy(site), policy(hosts)).counterexample.step


def test_a_step_that_one_stakeholders_trust_hides_only_from_itself_is_found():
    rule = "deny click when element.party = third"
    apart = policy('trust "cdn.example"') + policy(rule, "organisation")
    assert "cdn.example" in prove(policy(f'trust "cdn.example"\n{rule}'), apart).counterexample.step


@pytest.mark.parametrize(
    ("first", "second", "words"),
    [
        (deny('element matches "#a, #b"'), deny('element matches "#a"'), "selectors"),
        ('ask any, read when element inside "#r"', 'distrust "#r"', "distrust"),
        (
            deny('element.text contains "buy"'),
            'trust "a.test"\n' + deny('element.text contains "buy"'),
            "words",
        ),
        ("limit any to 1 per run", "limit click to 1 per run when element.hidden", "limits"),
    ],
)
def test_what_the_encoding_does_not_cover_is_undecided(first, second, words):
    proof = prove(policy(first), policy(second))
    assert (proof.outcome, proof.counterexample, bool(proof)) == (Outcome.UNDECIDED, None, False)
    assert words in proof.obstacle


def test_a_solver_that_gives_up_leaves_the_question_undecided(monkeypatch):
    def give_up(self, *bits):
        raise circuit.Undecided("timeout")

    monkeypatch.setattr(circuit.Solver, "possible", give_up)
    assert "timeout" in prove(Policy(), policy("deny click")).obstacle


def test_a_diff_lists_what_changed_in_meaning_and_a_step_for_each_direction():
    old = policy("let tags = [a]\ndeny click when element.tag in tags\nask type")
    new = policy('deny click when element.tag = a\nask select\ntrust "cdn.example"')
    found = diff(old, new)
    assert (found.removed, found.added) == (("ask type",), ('trust "cdn.example"', "ask select"))
    assert found.never_stricter.counterexample.step.startswith("select")
    assert found.never_looser.outcome is Outcome.REFUTED


def test_a_proof_covers_a_value_that_the_pages_own_site_wrote_on_another_page():
    rule = policy('deny type when page.site = "a.example" and value.authors contains "a.example"')
    weaker = policy('deny type when page.site = "a.example" and value.party = unknown')
    assert "value.authors" in prove(weaker, rule).counterexample.step


def test_a_counterexample_has_a_real_input_type():
    step = prove(Policy(), policy('deny type when element.input_type not in ["", text]')).counterexample.step
    assert 'element.input_type = "button"' in step


def test_a_step_that_no_test_could_give_is_no_counterexample():
    assert prove(Policy(), policy('deny any when not page.path like "/*"')).outcome == "undecided"
