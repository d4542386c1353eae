import re
from pathlib import Path

from intact_lab.policy import Policy, check_source, format_source
from intact_lab.policy.schema import FACTS

PAGE = (Path(__file__).parents[2] / "docs" / "policy-language.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```intact\n(.*?)```", PAGE, re.DOTALL)


def test_each_policy_in_the_manual_is_clean_and_passes_its_tests():
    assert EXAMPLES
    for text in EXAMPLES:
        assert check_source(text) == ()
        assert format_source(text) == text
        assert Policy.parse(text).test().passed


def test_the_manual_shows_an_error_as_it_is_printed():
    (found,) = check_source(EXAMPLES[0].replace("element.hidden", "element.hiden"), "careful.intact")
    assert str(found) in PAGE


def test_the_manual_lists_every_fact():
    assert [fact for fact in FACTS if f"`{fact}" not in PAGE] == []
