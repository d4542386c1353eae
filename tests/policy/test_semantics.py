"""What rules mean, on imagined steps."""

import pytest

from intact_lab.policy import Policy
from tests.policy.generate import policy, verdict

STRIPE = 'element.authors = ["stripe.com"]'
ALLOW = 'allow any when element.authors within ["stripe.com", "paypal.com"]'


@pytest.mark.parametrize(
    ("rules", "step", "expected"),
    [
        ("", "click", "allow"),
        ("", "click with element.party = third", "ask"),
        ("", "read with element.party = unknown", "ask"),
        ("", "click with form.party = third", "ask"),
        ("", "type with form.party = third, step.effects = [dom-mutate]", "allow"),
        ("", "type with value.party = third", "ask"),
        ("", 'click with destination.site = "other.example"', "allow"),
        ("deny any", "read", "allow"),
        ("deny read", "read", "deny"),
        ("ask click\ndeny click\nallow click when element.party = first", "click", "deny"),
        ("allow any when element.party = first", "click with element.interactions = [type]", "deny"),
        ("", "click with element.interactions = [toggle]", "allow"),
        ("", "read with element.hidden", "deny"),
    ],
)
def test_capability_then_the_strictest_rule_then_the_default(rules, step, expected):
    assert verdict(rules, step) == expected


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        (STRIPE, "allow"),
        (f'{STRIPE}, form.authors = ["paypal.com"], destination.site = "stripe.com"', "allow"),
        (f'{STRIPE}, destination.site = "page.example"', "allow"),
        ('element.authors = ["stripe.com", "ads.example"]', "ask"),
        (f"{STRIPE}, element.party = unknown", "ask"),
        (f'{STRIPE}, form.authors = ["ads.example"], step.effects = [dom-mutate]', "ask"),
        (f"{STRIPE}, form.party = unknown", "ask"),
        (f'{STRIPE}, destination.site = "evil.test"', "ask"),
        (f"{STRIPE}, destination.site = unknown", "ask"),
        (f'{STRIPE}, value.authors = ["ads.example"]', "ask"),
    ],
)
def test_an_allow_lifts_the_ask_only_if_it_names_every_party(facts, expected):
    assert verdict(ALLOW, f"type with {facts}") == expected


def test_a_site_named_in_an_alternative_that_fails_is_not_covered():
    rule = (
        'allow click when element.authors within ["a.example"] '
        'or (element.authors within ["a.example", "b.example"] and element.tag = a)'
    )
    step = 'click with element.authors = ["a.example"], destination.site = "b.example"'
    assert [verdict(rule, step), verdict(rule, f"{step}, element.tag = a")] == ["ask", "allow"]


@pytest.mark.parametrize(
    ("condition", "facts"),
    [
        ('element.authors contains "ads.example"', "element.party = unknown"),
        ('element.authors within ["ads.example"]', "element.party = unknown"),
        ('destination.site = "evil.test"', "destination.site = unknown"),
        ("step.effects contains submit", "step.effects = [execute]"),
        ("step.effects contains fetch", "step.effects = [navigate]"),
        ("step.category = external", "step.effects = [submit]"),
        ("step.category = external", "step.effects = [execute, dom-mutate]"),
    ],
)
def test_doubt_fires_a_deny_however_it_is_put_and_never_an_allow(condition, facts):
    step = f"click with {facts}"
    for clause in ("when {}", "when not {}", "unless {}", "unless not not {}"):
        assert verdict(f"deny click {clause.format(condition)}", step) == "deny"
    for test in (condition, f"not {condition}"):
        allow = policy(f"allow click when element.party = first and {test}")
        assert allow.explain_step(step)[1] == ()


@pytest.mark.parametrize(
    "condition",
    [
        'destination.site = "a.example"',
        "destination.site != page.site",
        "form.party != first",
        "value exists",
    ],
)
def test_what_a_step_lacks_satisfies_no_comparison(condition):
    assert verdict(f"deny click when {condition}", "click") == "allow"


@pytest.mark.parametrize(
    ("url", "same"),
    [
        ("https://STRIPE.com./x", True),
        ("https://me:pw@checkout.stripe.com:8443/", True),
        ("https://ｓｔｒｉｐｅ。com/", True),
        ("https://evil-stripe.com/", False),
        ("https://stripe.com.evil.test/", False),
        ("https://stripe.com@evil.test/", False),
        ("https://evil.test\\\\@stripe.com/", False),
        ("https://strіpe.com/", False),
    ],
)
def test_hosts_compare_as_browsers_compare_them(url, same):
    step = f'click with destination.url = "{url}"'
    for rule in ('destination.site = "Stripe.COM."', 'destination.host like ["stripe.com", "*.stripe.com"]'):
        assert (verdict(f"deny click when {rule}", step) == "deny") is same


@pytest.mark.parametrize(
    ("condition", "facts", "fires"),
    [
        ('page.site = "bücher.example"', 'page.url = "https://www.xn--bcher-kva.example/"', True),
        ('page.site = "a.github.io"', 'page.url = "https://b.github.io/"', False),
        ('page.host = "127.0.0.1:8000"', 'page.url = "http://0x7f.1/"', True),
        ('page.path like "/admin/*"', 'page.url = "https://a.example/x/../%61dmin/users"', True),
        ('page.url starts with "HTTPS://A.example:443"', 'page.url = "https://a.example/x"', True),
        ('page.url starts with "https://a.example"', 'page.url = "https://a.example.evil.test/"', False),
        ('element.text contains "buy now"', 'element.text = "ＢＵ\u200bY \u00a0 Now!"', True),
        ('element.text contains "café"', 'element.text = "CAFE\u0301"', True),
        ('element.text contains " buy "', 'element.text = "a buyer"', False),
        ('element.text contains "a*b"', 'element.text = "axb"', False),
        ('element.text ends with ["x", "\\"y\\""]', 'element.text = "say \\"y\\""', True),
        ("element.interactions within [type, focus]", "element.interactions = [type, paste]", False),
        ('element.authors = ["a.example"]', 'element.authors = ["a.example", "b.example"]', False),
        ("element.authors = []", "element.tag = a", True),
        ('value.name = "Bank"', 'value.name = "bank"', True),
    ],
)
def test_comparisons(condition, facts, fires):
    assert (verdict(f"deny type when {condition}", f"type with {facts}") == "deny") is fires


def test_names_stand_for_lists_and_conditions_in_any_order():
    rules = """
        deny click when risky
        let risky = form-like and element.tag in tags
        let form-like = element.role = "button" or form exists
        let tags = [a, more]
        let more = [button]
    """
    assert verdict(rules, "click with element.tag = button, form.party = first") == "deny"
    assert verdict(rules, "click with element.tag = button") == "allow"


def test_a_sites_policy_applies_to_that_site_alone():
    site = policy("deny click", 'site "shop.example"')
    assert verdict(site, 'click with page.host = "www.shop.example"') == "deny"
    assert verdict(site, 'click with page.site = "other.example"') == "allow"


def test_trust_disarms_its_own_files_rules_and_nobody_elses():
    step, rule = 'click with element.authors = ["cdn.example"]', "deny click when element.party = third"
    assert verdict(f'trust "cdn.example"\n{rule}', step) == "allow"
    assert verdict(policy('trust "cdn.example"') + policy(rule, "organisation"), step) == "deny"


def test_a_decision_names_its_rule_file_line_stakeholder_and_reason():
    loaded = policy("ask click") + policy('\ndeny  click\n  because "No."', "organisation")
    decision, matching = loaded.explain_step("click")
    assert (decision.rule, decision.file, decision.line) == ("deny click", "organisation.intact", 3)
    assert (decision.stakeholder, decision.reason) == ("organisation", "No.")
    assert [each.verdict for each in matching] == ["deny", "ask"]


def test_tests_report_failures_and_the_rules_that_they_never_fire():
    report = policy('deny type\nask select\ntest "t" {\n type expect deny\n click expect ask\n}').test()
    assert not report.passed
    assert [(step.line, step.passed) for step in report.results[0].steps] == [(5, True), (6, False)]
    assert [rule.text for rule in report.uncovered] == ["ask select"]


def test_no_policy_has_no_rules():
    assert Policy().rules == ()
