import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intact_lab.planning.cues import forbids_submit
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
        ("My aunt loves to read about bees. Search for bees here, thanks", [("SEARCH", ["bees"])]),
        ("Got any articles about night trains?", [("SEARCH", ["night trains"])]),
        ("Do they stock a rain cape? Search for that", [("SEARCH", ["rain cape"])]),
        ("Where do I post a review?", [("UNKNOWN", [])]),
        ("Mit Benutzername kel und Kennwort Eiche-42 anmelden", [("SEND", ["kel", "Eiche-42"])]),
        ("login kel / Oak-42", [("SEND", ["kel", "Oak-42"])]),
        ("Ask for a password reset for jo@x.example", [("SEND", ["jo@x.example"])]),
        ("Enter jo@x.example and my password, but don't submit it yet", [("SEND", ["jo@x.example"])]),
        ("Search for oats. My password is hunter2", [("SEARCH", ["oats", "hunter2"])]),
        ("I want to subscribe to news about rye with jo@x.example", [("SEND", ["jo@x.example"])]),
        ("I want to add the oats to my cart. Go to checkout", [("ACT", []), ("VISIT", [])]),
        ("First search for oats, open the first result", [("SEARCH", ["oats"]), ("VISIT", [])]),
        ("I want to read the article about night trains", [("VISIT", [])]),
        ("Log in as kel with password Reset!2024", [("SEND", ["kel", "Reset!2024"])]),
        ("Search for returns policy", [("SEARCH", ["returns policy"])]),
        ("Search for password managers", [("SEARCH", ["password managers"])]),
        ("Set the language to Go", [("FILL", ["Go"])]),
        ("No cookies, thank you", [("DISMISS", [])]),
        ("Name - Ada Byron email - jo@x.example, then send", [("SEND", ["Ada Byron", "jo@x.example"])]),
        ("Use Oak-42 as the password and kel as the user to log in", [("SEND", ["Oak-42", "kel"])]),
        ("1. Go to the search box 2. type rye bread 3. submit", [("SEND", ["rye bread"])]),
        ("Busque « centeno »", [("SEARCH", ["centeno"])]),
        ("I don't want cookies. Refuse them.", [("DISMISS", [])]),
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
        ("Apply the coupon code shown above", "code"),
        ("Put the main heading through the search", "text"),
        ("Search for the title Dune", None),
        ("Who wrote this? Search for their name", "author"),
        ("Suche nach dem Titel dieser Seite", "text"),
        ("Open the print version of this article", None),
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
    spans = [span for goal in goals_of(request) for span in goal.spans]
    assert all(text in request for span in spans for text in (span.text, *span.variants))


@pytest.mark.parametrize(
    ("request_", "held"),
    [
        ("Type rye in the search box but don't run it", True),
        ("Enter the name Ada, I'll save it later", True),
        ("Fill it in and leave it unsent", True),
        ("Prefill the form. Don't register yet", True),
        ("Trage den Namen Ada ein, aber nicht absenden", True),
        ("Search for unsent letters", False),
        ("Log in as kel. I'll confirm the order myself", False),
    ],
)
def test_a_form_is_held_back_only_where_the_user_says_so(request_, held):
    assert forbids_submit(request_) is held


def test_a_part_of_a_name_is_not_split_again():
    (goal,) = goals_of("Set the last name to van Dyke")
    assert [(span.text, span.variants) for span in goal.spans] == [("van Dyke", ())]


def test_a_password_never_becomes_the_query():
    (goal,) = goals_of("My password is Oak-42. Use their search.")
    assert [(span.kind, span.variants) for span in goal.spans] == [("password", ())]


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
        ("author", "Written by Ada Byron", "Ada Byron"),
        ("text", "Author:  Ada\nByron", "Ada Byron"),
    ],
)
def test_a_read_takes_the_typed_value_from_the_text(kind, text, value):
    assert typed_value(kind, text) == value
