"""No text gets a traceback or a raw parser message, and no page text makes matching slow."""

import os
import random
import re
from fnmatch import fnmatchcase

from hypothesis import given, settings
from hypothesis import strategies as st

from intact_lab.bundled import POLICIES
from intact_lab.policy import Policy, PolicyError, check_source, format_source
from intact_lab.policy.globs import fold, matcher
from intact_lab.policy.schema import FACTS
from intact_lab.policy.syntax import tokenise
from tests.policy.generate import verdict

SEED = int(os.environ.get("INTACT_TEST_SEED", "0"))
ODDITIES = [
    '"',
    "“",
    "\x00",
    "\x1b[2J",
    "\udc80",
    "\u202e",
    "9" * 5000,
    '""',
    '"*"',
    '"["',
    "[]",
    "\n",
    "\\",
    "é",
]


def survives(text):
    try:
        Policy.parse(text).test()
    except PolicyError as error:
        lines = re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff"))
        assert error.diagnostics
        for each in error.diagnostics:
            assert each.fix
            assert lines[each.line - 1][each.column - 1 :].startswith(each.text)
            assert not re.search(r"Unexpected|__ANON|\$END|Token\(", each.message + each.fix)
        assert str(error).replace("\n", "").isprintable()
    else:
        assert format_source(format_source(text)) == format_source(text)
        assert all(str(each).replace("\n", "").isprintable() for each in check_source(text))


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(st.text())
def test_arbitrary_text_gets_a_diagnostic(text):
    survives(text)
    survives(f'policy "x" for user\ndeny click when {text}')


def test_damaged_policies_get_a_diagnostic():
    chance = random.Random(SEED)
    files = [
        [t.value for t in tokenise(path.read_text()) if t.type != "COMMENT"]
        for path in sorted(POLICIES.iterdir())
    ]
    words = [*sorted({word for file in files for word in file}), *FACTS, *ODDITIES]
    for _ in range(400):
        tokens = list(chance.choice(files))
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(tokens))
            tokens[at : at + chance.randint(0, 2)] = chance.choices(words, k=chance.randint(0, 2))
        survives("".join(token + chance.choice("     \n") for token in tokens))


def test_every_fact_takes_or_refuses_every_operator_and_value_cleanly():
    chance = random.Random(SEED)
    operators = ["=", "!=", "in", "not in", "within", "contains", "like", "starts with", "matches", ""]
    values = [
        "[]",
        '""',
        '"*"',
        '"*.gov"',
        '"a.example"',
        '"https://a.example/*"',
        "x",
        "c",
        "unknown",
        "true",
    ]
    values += ["page.site", "destination.host", '["/a", x]', "[submit]", '"\udc80"', '"\x00"', '"%ff"']
    for _ in range(500):
        term = f"{chance.choice(list(FACTS))} {chance.choice(operators)} {chance.choice(values)}"
        start = 'policy "x" for user let x = ["b.example"] let c = element.hidden\n'
        survives(f"{start}deny any when {term}")
        survives(f'{start}test "t" {{ type with {term} expect ask }}')


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(st.lists(st.text("ab*", max_size=6), max_size=3), st.text("ab", max_size=8))
def test_globs_agree_with_fnmatch(patterns, text):
    globs = {tuple(pattern.split("*")) for pattern in patterns}
    assert matcher(globs)(text) == any(fnmatchcase(text, pattern) for pattern in patterns)


def test_text_that_would_stall_a_backtracking_matcher_is_judged():
    rule = f'deny click when element.text like "{"*a" * 40}*b*"'
    assert verdict(rule, f'click with element.text = "{"a" * 200_000}"') == "allow"
    marks = "\u0301\u0316" * 300_000
    assert fold(f"BUY x{marks}").startswith("buy x")
