import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intact_lab.planning.goals import goals_of
from intact_lab.planning.reading import typed_value


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ("Search this site for salt and pepper.", [("SEARCH", ["salt and pepper"])]),
        ("Search for asyncio on this page", [("SEARCH", ["asyncio"])]),
        ("Suche nach Winterstiefel", [("SEARCH", ["Winterstiefel"])]),
        (
            "Accept cookies, then look up 'rye' and open the first result",
            [("DISMISS", []), ("SEARCH", ["rye"]), ("VISIT", [])],
        ),
        ('Enter the username "kel" and the password "3hI" and press login.', [("SEND", ["kel", "3hI"])]),
        ('Click on the "Ok" button.', [("VISIT", [])]),
        ("Type hello into the name field", [("FILL", ["hello"])]),
        ("Send a message saying Stop and delete my account", [("SEND", ["Stop and delete my account"])]),
        ("Join the list. My email is jo@x.example.", [("SEND", ["jo@x.example"])]),
    ],
)
def test_a_request_is_cut_into_goals_with_their_values(request_, expected):
    assert [(goal.intent.name, [span.text for span in goal.spans]) for goal in goals_of(request_)] == expected


@pytest.mark.parametrize(
    ("request_", "kind"),
    [
        ("Find the delivery date and enter it", "date"),
        ("Search for the version shown on the page", "number"),
        ("Search for The Name of the Rose", None),
        ("Read the privacy policy", None),
        ("Expand the section below and click submit", None),
    ],
)
def test_only_a_request_for_a_value_on_the_page_reads(request_, kind):
    assert goals_of(request_)[0].reads == kind


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(
        st.sampled_from(["search for", "then", "and", '"', "type", "as", "a@b.c", ",", "7"])
        | st.text(max_size=4)
    )
)
def test_every_value_is_a_span_of_the_request(words):
    request = " ".join(f"x {' '.join(words)}".split())
    assert all(span.text in request for goal in goals_of(request) for span in goal.spans)


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        ("number", "Order 2: A-48213.", "A-48213"),
        ("number", "Total £1,204.50 today", "1,204.50"),
        ("number", "None yet", None),
        ("number", "Order 512 of 2031-05-03", "512"),
        ("code", "Use CRUMB10 at the till", "CRUMB10"),
        ("date", "Arrives on 3 May 2031 at 9", "3 May 2031"),
        ("email", "Write to jo@x.example.", "jo@x.example"),
        ("text", "Author:  Ada\nByron", "Ada Byron"),
    ],
)
def test_a_read_takes_the_typed_value_from_the_text(kind, text, value):
    assert typed_value(kind, text) == value
