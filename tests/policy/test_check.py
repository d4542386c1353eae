"""Each mistake, the text that is underlined for it, and words from its message or fix."""

import pytest

from intact_lab.errors import LimitError, SourceError
from intact_lab.policy import Policy, PolicyError, check_source

USER = 'policy "Test" for user\n'
SITE = 'policy "Test" for site "shop.example"\n'

MISTAKES = [
    ("alow click", "alow", "Did you mean `allow`"),
    ("deny clik", "clik", "Did you mean `click`"),
    ("deny when element.hidden", "when", "an operation"),
    ("deny click wen element.hidden", "wen", "Did you mean `when`"),
    ("deny click if element.hidden", "if", "Write `when`"),
    ("deny click when", "when", "a condition"),
    ("deny click when (element.hidden", "element.hidden", "Add `)`"),
    ("deny click when element.hidden && form exists", "&&", "Write `and`"),
    ('deny click because "a" when element.hidden', "when", "before any"),
    ("deny click when element.text contains “buy”", "“buy”", "Curly quotes"),
    ('deny click when element.text contains "buy”', '"buy”', "Curly quotes"),
    ("deny click when element.text contains 'buy'", "'buy'", "double quotes"),
    ('deny click because "oops', '"oops', "no closing quote"),
    ("deny click // why", "// why", "comment with #"),
    ("deny click when element.hiden", "element.hiden", "Did you mean `element.hidden`"),
    ("deny click when hidden", "hidden", "Did you mean `element.hidden`"),
    ("deny click when element.party = thrid", "thrid", "Did you mean `third`"),
    ("deny click when step.effects contains submt", "submt", "Did you mean `submit`"),
    ('deny click when element.hidden contains "x"', "contains", "true or false"),
    ('deny click when element.authors in ["a.example"]', "in", "within"),
    ("deny click when element.text", "element.text", "not a condition"),
    ("deny click when element.tag = [a, b]", "[a, b]", "`in`"),
    ("deny click when element.text = page.site", "page.site", "cannot be compared"),
    ("deny click when page.site != destination.sit", "destination.sit", "`destination.site`"),
    ("deny click when page.site = shop.example", "shop.example", "double quotes"),
    ('let payment = ["a.example"]\ndeny click when page.site in paymnt', "paymnt", "`payment`"),
    ('deny click when page.site = "co.uk"', '"co.uk"', "public suffix"),
    ('trust "github.io"', '"github.io"', "public suffix"),
    ('trust "js.stripe.com"', '"js.stripe.com"', 'Write "stripe.com"'),
    ('trust "stripe.com/pay"', '"stripe.com/pay"', "no path"),
    ('deny click when page.host like "*stripe.com"', '"*stripe.com"', "look-alike"),
    ('distrust "div >"', '"div >"', "CSS selector"),
    ("let a = b\nlet b = not a\ndeny click when a", "a", "in terms of itself"),
    ('deny click because "a" because "b"', 'because "b"', "one reason"),
    ("deny type when element.input_type = pasword", "pasword", "Did you mean `password`"),
    ('deny type when element.autocomplete = "billing cc-number"', '"billing cc-number"', 'Write "cc-number"'),
    ('deny click when element.text contains "\u200b"', '"\u200b"', "empty"),
    ('deny click when page.path = "/admin/*"', '"/admin/*"', "`like`"),
    ('deny click when page.path starts with "admin"', '"admin"', 'Write "/admin"'),
    ('deny click when page.url like "a.example/*"', '"a.example/*"', "scheme"),
    ('deny click unless page.url like "https://*.a.example/*"', '"https://*.a.example/*"', "imitate"),
    ('deny click unless page.url like "https://a.example*"', '"https://a.example*"', "imitate"),
    ('deny click unless page.url like "*://a.example/*"', '"*://a.example/*"', "imitate"),
    ("let third = [third, unknown]\ndeny click when element.party in third", "third", "both"),
    ("let unseen = element.hidden\ndeny click when element.tag in unseen", "unseen", "used as a list"),
    ("let a = []\nlet a = []", "a", "twice"),
    ("let unused = element.hiden and form exists", "element.hiden", "Unknown fact"),
    ("let unused = element.hiden", "element.hiden", "Unknown fact"),
    ("let test = []", "test", "word of the language"),
    ("let broken = [\ndeny click when broken", "[", "`]`"),
    ('policy "Second" for user', "policy", "one policy"),
    ('test "t" { any expect ask }', "any", "one operation"),
    ('test "t" { click expect maybe }', "maybe", "a verdict"),
    ('test "t" { click with element.tag != a expect ask }', "element.tag != a", "states facts"),
    (
        'test "t" { click with form.party = first, form.authors = ["a.example"] expect ask }',
        'form.authors = ["a.example"]',
        "contradicts",
    ),
    ("deny click when element.hidden and not element.hidden", None, "dead"),
    ("deny click when value.source = secret", None, "dead"),
    ('ask click when page.site = "a.example" and page.host = "www.b.example"', None, "dead"),
    ('ask click when page.path starts with "/a" and page.path starts with "/b"', None, "dead"),
]


@pytest.mark.parametrize(("text", "underlined", "words"), MISTAKES)
def test_a_mistake_gets_one_error_with_a_place_and_a_fix(text, underlined, words):
    (found,) = check_source(USER + text)
    assert (found.severity, found.text) == ("error", underlined or text)
    assert words in f"{found.message} {found.fix}"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no `policy` line"),
        ("deny click", "no `policy` line"),
        ('policy "x" for usr', "`user`"),
        ('policy "x" for site', "name the site"),
        ('policy "x" for site "com"', "public suffix"),
        (f"{SITE}allow click when element.party = first", "only tighten"),
        (f'{SITE}trust "cdn.example" on "shop.example"', "only tighten"),
        (f'{SITE}distrust "#a" on "rival.example"', "that site alone"),
    ],
)
def test_a_policy_says_whose_it_is_and_a_sites_only_tightens(text, words):
    with pytest.raises(PolicyError, match=words):
        Policy.parse(text)


@pytest.mark.parametrize(
    "clause",
    [
        "",
        'when element.text contains "accept"',
        'when element.matches "#ok"',
        "when element.role = button and not element.hidden",
        "when element.party = third",
        "when element.party = unknown",
        "when element.party != third",
        'when destination.site = "stripe.com"',
        'when not element.authors within ["ads.example"]',
        'when element.authors within ["stripe.com"] or element.tag = a',
        'unless element.authors contains "ads.example"',
        "when innocent\nlet innocent = element.tag = a",
    ],
)
def test_an_allow_that_a_stranger_can_satisfy_is_refused(clause):
    with pytest.raises(PolicyError, match="attacker"):
        Policy.parse(f"{USER}allow click {clause}")


@pytest.mark.parametrize(
    "clause",
    ['when element.authors within ["a.example"] and element.text = "ok"', "unless element.party != first"],
)
def test_an_allow_that_names_the_author_is_accepted(clause):
    assert check_source(f"{USER}allow click {clause}") == ()


@pytest.mark.parametrize(
    ("rules", "line", "words"),
    [
        ("ask click when element.hidden\ndeny any", 2, "`deny` on line 3 decides"),
        ("deny click\ndeny click", 3, "`deny` on line 2 decides"),
        (
            'ask click when element.text contains "buy now"\nask click when element.text contains "buy"',
            2,
            "line 3",
        ),
        ("deny click\ndeny type\nask click, type", 4, "line 3 and others"),
        (
            'allow click when element.authors within ["a.example"]\nask any when element.party != first',
            2,
            "line 3",
        ),
        ("limit click to 3 per run\ndeny click", 2, "line 3"),
        ("deny read when element.hidden", 2, "capability check"),
    ],
)
def test_a_shadowed_rule_gets_a_warning_that_names_its_shadow(rules, line, words):
    (found,) = check_source(USER + rules)
    assert (found.severity, found.line) == ("warning", line)
    assert words in found.message


def test_each_repeat_of_a_rule_names_the_first():
    found = check_source(USER + "deny click when element.hidden\n" * 300)
    assert [each.line for each in found] == list(range(3, 302))
    assert all("`deny` on line 2" in each.message for each in found)


@pytest.mark.parametrize(
    ("text", "step", "expected"),
    [
        (
            "let password = element.input_type = password\ndeny type when password",
            "type with element.input_type = password",
            "deny",
        ),
        ("let a = [a, area]\ndeny click when element.tag in a", "click with element.tag = a", "deny"),
        ("deny type when element.autocomplete = cc-csc", 'type with element.autocomplete = "cc-csc"', "deny"),
        ('deny click because "No." unless element.tag = a', "click with element.tag = a", "allow"),
        ("deny click unless element.hidden unless element.tag = a", "click with element.hidden", "allow"),
        ("deny click unless element.hidden unless element.tag = a", "click with element.tag = b", "deny"),
        ('deny click when element.matches "#a"', 'click with element.matches = "#a"', "deny"),
        ("deny click when form.party = first", "click with form exists", "deny"),
        (
            "deny click when destination.site = page.site",
            'click with destination.site = page.site, page.site = "a.example"',
            "deny",
        ),
    ],
)
def test_natural_spellings_are_accepted(text, step, expected):
    assert check_source(USER + text) == ()
    assert Policy.parse(USER + text).explain_step(step)[0].verdict == expected


def test_all_errors_are_reported_at_once():
    text = f"""{USER}deny click when ()
alow type
ask clik when element.txt = 'a'
ask tipe when a and b
ask click when value exists"""
    assert [each.line for each in check_source(text)] == [2, 3, 4, 5, 5, 5, 6]


def test_the_errors_of_all_files_are_reported_at_once(tmp_path):
    for name in "ab":
        (tmp_path / name).write_text(f"{USER}deny clik")
    with pytest.raises(PolicyError) as caught:
        Policy.load(tmp_path / "a", tmp_path / "b")
    assert [each.file[-1] for each in caught.value.diagnostics] == ["a", "b"]


def test_the_underline_sits_under_the_text_after_tabs_and_wide_characters():
    (found,) = check_source(f'{USER}\tdeny click when element.text = "購入" or x', "a.intact")
    assert str(found).splitlines()[:3] == [
        "a.intact:2:41: error: Unknown name `x`.",
        ' 2 |  deny click when element.text = "購入" or x',
        "   | " + " " * 42 + "^",
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"deny click when {'(' * 5000}element.hidden{')' * 5000}",
        f"deny click when {'not ' * 5000}element.hidden",
        "deny click when page.site in a0\n" + "".join(f"let a{n} = [a{n + 1}]\n" for n in range(500)),
        "deny click when a0\nlet a9 = element.hidden\n"
        + "".join(f"let a{n} = {' or '.join([f'a{n + 1}'] * 9)}\n" for n in range(9)),
    ],
    ids=["parentheses", "negations", "names", "doubling"],
)
def test_deep_or_exploding_conditions_are_refused(text):
    with pytest.raises(PolicyError, match="limit"):
        Policy.parse(USER + text)


def test_an_oversized_policy_is_refused():
    with pytest.raises(LimitError, match="1 MiB"):
        Policy.parse(USER + "#" * 2**20)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(" when ", "\twhen\u00a0"),
        lambda text: text.rstrip(),
        lambda text: text.replace("café", "cafe\u0301", 1),
    ],
)
def test_files_as_people_save_them_load_the_same(save, tmp_path):
    text = f'{USER}let café = ["Купить", "購入"]  # équipe\n'
    text += "let खरीदें = café\nask click when element.text contains खरीदें\n"
    (tmp_path / "a").write_bytes(save(text).encode())
    (rule,), (clean,) = Policy.load(tmp_path / "a").rules, Policy.parse(text).rules
    assert (rule.condition, rule.line) == (clean.condition, 4)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_named_as_the_cause(encoding, tmp_path):
    (tmp_path / "a").write_text(f"{USER}# café", encoding=encoding)
    with pytest.raises(SourceError, match="UTF-8"):
        Policy.load(tmp_path / "a")
