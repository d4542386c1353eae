import pytest
from pygments.token import Error, Keyword, Name

from intact_lab.bundled import POLICIES
from intact_lab.policy import PolicyError, format_source
from intact_lab.policy.highlight import IntactLexer

MESSY = """\
policy "x"   for user
let a=[ "a.example" ,"b.example" ] # two



deny   click,type when(element.hidden) unless page.site in a because "No."
# Why.
test "t" { click with element.hidden expect deny
# Last.
}"""

TIDY = """\
policy "x" for user

let a = ["a.example", "b.example"]  # two

deny click, type when (element.hidden)
  unless page.site in a
  because "No."

# Why.
test "t" {
  click with element.hidden
  expect deny
  # Last.
}
"""


def test_the_standard_layout():
    assert format_source(MESSY) == TIDY


def test_long_conditions_and_lists_are_wrapped():
    sites = ", ".join(f'"site{n}.example"' for n in range(40))
    condition = " or ".join(f'element.text contains "word {n}" and element.hidden' for n in range(4))
    lines = format_source(f"let a = [{sites}]\ndeny click when {condition}").splitlines()
    assert max(map(len, lines)) <= 100
    assert len(lines) == 12
    assert lines[-1] == '    or element.text contains "word 3" and element.hidden'


def test_a_list_that_ends_with_a_comma_gets_a_line_for_each_member():
    tidy = format_source('let a = ["a", # first\n"b",\n# more soon\n]')
    assert tidy == 'let a = [\n  "a",  # first\n  "b",\n  # more soon\n]\n'


def test_very_deep_nesting_is_laid_out_too():
    text = f"deny click when {'(element.hidden and ' * 1200}form exists{')' * 1200}"
    assert format_source(text).split() == text.split()


def test_a_syntax_error_stops_formatting():
    with pytest.raises(PolicyError, match="stops short"):
        format_source("deny click when")


def test_the_lexer_knows_every_word_of_the_library():
    for path in POLICIES.glob("*.intact"):
        tokens = list(IntactLexer().get_tokens(path.read_text()))
        assert "".join(text for _, text in tokens) == path.read_text()
        assert Error not in {kind for kind, _ in tokens}
    kinds = {text: kind for kind, text in IntactLexer().get_tokens("deny any when element.hidden or denying")}
    assert [kinds["deny"], kinds["element.hidden"], kinds["denying"]] == [
        Keyword,
        Name.Builtin,
        Name.Variable,
    ]
