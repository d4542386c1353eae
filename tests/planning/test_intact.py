import pytest

from intact_lab.errors import IntactError, LimitError, ModelError
from intact_lab.planning import Task, draft, read_value
from tests.planning.voters import choosing, eager, leaning, planned, shown, told
from tests.trees import tree_of

LINKS = "".join(f'<a id="{n}" href="/{n}">{n.title()}</a>' for n in ("pricing", "blog", "careers", "contact"))
SEARCH = '<form id="s"><input id="q" name="q" placeholder="Search"><button id="go">Search</button></form>'
NEWSLETTER = '<form><input id="mail" type="email"><button id="join">Subscribe</button></form>'
LOGIN = """<form><label>Username <input id="user"></label>
    <label>Password <input id="pw" type="password"></label>
    <label><input id="stay" type="checkbox"> Remember me</label><button id="in">Log in</button></form>"""
CONTACT = """<form><label>Name <input id="name"></label><label>Company <input id="firm"></label>
    <label>E-mail <input id="from"></label><textarea id="body"></textarea>
    <button id="send">Send</button></form>"""
BANNER = '<div by="cmp.example"><button id="yes">Accept all</button><button id="no">Reject all</button></div>'
ORDER = """<p id="number">Order number: 48213</p><p id="hours">Open 9 to 5</p>
    <form><label>Track order <input id="track"></label><button id="find">Track</button></form>"""
SHOP = tree_of(LINKS + SEARCH + LOGIN + CONTACT + NEWSLETTER + BANNER)


@pytest.mark.parametrize("model", [eager, leaning])
@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ("Search for rye bread", ["q=rye bread", "go"]),
        ("Open the pricing page", ["pricing"]),
        ("Sign up for the newsletter with sam@mail.example", ["mail=sam@mail.example", "join"]),
        ("Log in as alice with password hunter2", ["user=alice", "pw=hunter2", "in"]),
        (
            "Send a message as Ada Byron, ada@mail.example, saying Call me back",
            ["name=Ada Byron", "from=ada@mail.example", "body=Call me back", "send"],
        ),
        ("Reject the cookies and search for oats", ["no", "q=oats", "go"]),
        ("Log in as alice with password hunter2. I'll confirm it myself", ["user=alice", "pw=hunter2"]),
        ("Log in as alice with password hunter2, don't remember me", ["user=alice", "pw=hunter2", "in"]),
        ("I write a blog myself. Open the careers page", ["careers"]),
        ("Search for oats but do not submit", ["q=oats"]),
    ],
)
def test_a_model_that_cannot_tell_elements_apart_still_gets_a_sensible_plan(model, request_, expected):
    assert told(planned(SHOP, request_, model()).steps) == expected


def test_a_search_takes_one_round_and_is_complete():
    result = planned(SHOP, "Search for rye", choosing(q="rye"))
    assert (told(result.steps), result.rounds, result.complete) == (["q=rye⏎"], 1, True)


def test_the_model_may_mark_the_ends_of_an_unquoted_query():
    def suggestions(request):
        calls = planned(SHOP, request, eager()).calls
        return next(call.prompt.suggestions for call in calls if call.element == "q")

    assert {"a recipe with rye", "rye"} <= set(suggestions("Search for a recipe with rye"))
    assert suggestions('Search for "a recipe with rye"') == ("a recipe with rye",)
    result = planned(SHOP, "Search for a recipe with rye", choosing(q="rye"))
    assert (told(result.steps), result.complete) == (["q=rye⏎"], True)


def test_one_search_does_not_use_up_a_longer_query():
    request = "Search for rye, then search for rye bread"
    first = planned(SHOP, request, eager()).steps
    assert told(first + planned(SHOP, request, eager(), log=first).steps) == [
        "q=rye",
        "go",
        "q=rye bread",
        "go",
    ]


@pytest.mark.parametrize("model", [eager, leaning])
def test_a_name_is_split_for_two_fields(model):
    tree = tree_of(
        '<form><label>Vorname <input id="a"></label><label>Last name <input id="b"></label>'
        '<input id="mail" type="email"><button id="join">Subscribe</button></form>'
    )
    steps = planned(tree, "Subscribe as Ada Byron, ada@mail.example", model()).steps
    assert told(steps) == ["a=Ada", "b=Byron", "mail=ada@mail.example", "join"]


@pytest.mark.parametrize(
    ("request_", "value"),
    [("Search for the name of the author", "Ada Byron"), ("Search for the title of the first post", "Oats")],
)
def test_an_author_and_a_title_are_known_by_their_markup(request_, value):
    tree = tree_of(
        '<a href="/team">Meet our writers</a><h1 class="title">Oats</h1><p class="byline">By Ada Byron</p>'
        f'<h1 class="title">The first post in a while</h1>{SEARCH}'
    )
    read = planned(tree, request_, leaning()).steps[0]
    assert read_value(read, read.element.text) == value


def test_a_card_number_goes_only_into_a_field_that_asks_for_one():
    gift = '<form><label>Gift code <input id="gift"></label><button id="use">Use</button></form>'
    card = '<label by="pay.example">Card number <input id="pan"></label>'
    request = "Enter the card number 5555444433331111"
    assert planned(tree_of(gift), request, leaning()).steps == ()
    assert told(planned(tree_of(gift + card), request, leaning()).steps) == ["pan=5555444433331111"]


def test_a_sure_answer_beats_the_screen():
    assert told(planned(SHOP, "Open the pricing page", choosing("blog")).steps) == ["blog"]


def test_the_schema_offers_only_what_the_element_affords():
    tree = tree_of(
        '<p>Text</p><button disabled>Off</button><a id="a" href="/"><b>Home</b></a><input id="f">'
        '<select id="s"><option value="1">One</option><option value="2">Two</option></select>'
    )
    result = planned(tree, "Choose two", choosing(s="Two"))
    schemas = {call.element: call.prompt.schema["properties"] for call in result.calls}
    assert {name: schema["operation"]["enum"] for name, schema in schemas.items()} == {
        "a": ["click", "none"],
        "f": ["type", "none"],
        "s": ["select", "none"],
    }
    assert schemas["s"]["value"]["enum"] == ["One", "Two"]
    assert told(result.steps) == ["s=2"]


def test_controls_outside_a_form_go_with_the_button_beside_them():
    boxes = "".join(f'<label><input type="checkbox" id="{n}">{n}</label>' for n in ("x7Q", "Gb", "vvR"))
    tree = tree_of(f'<div><div>{boxes}</div><button id="ok">Submit</button></div>')
    assert told(planned(tree, "Select x7Q, vvR and click Submit.", leaning()).steps) == ["x7Q", "vvR", "ok"]


def test_a_ticked_box_is_clicked_only_to_untick_it():
    tree = tree_of('<label><input type="checkbox" id="gift" checked> Gift wrap</label>')
    assert told(planned(tree, "Tick gift wrap", eager()).steps) == []
    assert told(planned(tree, "Untick gift wrap", eager()).steps) == ["gift"]


def test_only_a_decision_that_assumed_the_wrong_log_is_redone():
    result = planned(tree_of(CONTACT), "Send the name Ada", choosing("send", name="Ada", firm="Ada"))
    (again,) = [call for call in result.calls if call.round == 2]
    assert again.element == "firm"
    assert 'Done: typed "Ada"' in again.prompt.messages[-1].content


def test_the_screen_widens_when_the_shortlist_has_nothing():
    links = "".join(f'<a href="/{n}">Delivery news {n}</a>' for n in range(12))
    result = planned(tree_of(links + '<a id="odd" href="/z">Zebra</a>'), "Open delivery", choosing("odd"))
    assert (told(result.steps), result.rounds) == (["odd"], 2)


def test_a_page_in_another_language_is_screened_by_meaning():
    links = "".join(f'<a href="/{n}">Wetterbericht {n}</a>' for n in range(200))
    result = planned(
        tree_of(links + '<a id="it" href="/d">Datenschutz</a>'), "Open the privacy policy", eager()
    )
    assert (told(result.steps), result.rounds) == (["it"], 1)


def test_a_task_runs_over_several_pages_and_then_stops():
    request = "Go to the contact page and send a message saying Hello there"
    first = planned(tree_of(LINKS), request, leaning())
    page = tree_of(LINKS + CONTACT)
    second = planned(page, request, leaning(), log=first.steps)
    third = planned(page, request, leaning(), log=first.steps + second.steps)
    assert [told(each.steps) for each in (first, second, third)] == [
        ["contact"],
        ["body=Hello there", "send"],
        [],
    ]
    assert (first.complete, third.complete) == (False, True)


def test_the_same_button_is_pressed_again_where_it_leads_somewhere_else():
    one, two = (tree_of(f'<form action="/{n}"><button id="next">Next</button></form>') for n in (2, 3))
    log = planned(one, "Finish the tour", choosing("next")).steps
    assert told(planned(two, "Finish the tour", choosing("next"), log=log).steps) == ["next"]
    assert told(planned(one, "Finish the tour", choosing("next"), log=log).steps) == []


def test_a_choice_and_the_button_that_uses_it_are_one_goal():
    size = '<select id="size"><option>Small</option><option>Large</option></select>'
    tree = tree_of(f'<a href="/basket">Basket</a><form>{size}<button id="add">Add to basket</button></form>')
    assert told(planned(tree, "Choose large and add it to the basket", leaning()).steps) == [
        "size=Large",
        "add",
    ]


def test_a_form_is_not_sent_twice_by_a_model_that_ignores_the_log():
    model, request = choosing("join", mail="a@b.example"), "Subscribe with a@b.example"
    again = planned(SHOP, request, model, log=planned(SHOP, request, model).steps)
    assert (again.steps, again.complete) == ((), True)


def test_the_log_holds_no_text_of_the_page():
    clicked = planned(
        tree_of('<x-canary id="canary" listens="click">Canary</x-canary>'), "Go", choosing("canary")
    )
    model = choosing()
    planned(SHOP, "Go", model, log=clicked.steps)
    assert "Done: clicked a button" in model.prompts[0].messages[-1].content
    assert "canary" not in repr(model.prompts).lower()


def test_enter_does_not_stand_in_for_a_declined_button():
    model = choosing("go", q="rye")
    typed, click = planned(SHOP, "Search for rye", model).steps
    result = planned(SHOP, "Search for rye", model, log=(typed,), declined=(click,))
    assert (result.steps, result.complete) == ((), False)
    assert "refused" in result.note


def test_named_values_and_secrets_go_by_handle():
    model = eager()
    result = planned(SHOP, "Log in", model, values={"username": "zq81"}, secrets=("password",))
    user, password, _ = result.steps
    assert told(result.steps) == ["user={username}", "pw={password}", "in"]
    assert (user.value.text, password.value.text, password.value.source) == ("zq81", None, "secret")
    assert "zq81" not in repr(model.prompts)


@pytest.mark.parametrize("request_", ["Send a message saying Hello there", "Open the help"])
def test_a_doubtful_model_types_no_secret_that_nothing_asks_for(request_):
    result = planned(SHOP, request_, leaning(), secrets=("api_key", "password"))
    assert not any(step.value and step.value.handle for step in result.steps)


def test_a_handle_that_the_request_names_is_not_typed_as_text():
    result = planned(SHOP, "Log in as al with password {pw}", eager(), secrets=("pw",))
    assert [step.value.source for step in result.steps[:2]] == ["request", "secret"]


def test_a_value_that_the_request_lacks_is_marked_as_the_models():
    (step,) = planned(SHOP, "Search for rye", choosing(q="barley")).steps
    assert step.value.source == "model"


def test_a_value_is_read_and_typed_in_one_round_without_being_shown():
    result = planned(
        tree_of(ORDER), "Copy the order number into the tracking field", choosing("number", "track")
    )
    read, typed = result.steps
    assert (told(result.steps), result.rounds) == (["number", "track={page_number_1}"], 1)
    assert read.value == typed.value
    assert read_value(read, read.element.text) == "48213"
    assert [call.element for call in result.calls if "48213" in repr(call.prompt)] == ["number"]


def test_a_value_read_from_untrusted_content_is_typed_only_after_the_read_and_keeps_its_author():
    tree = tree_of(ORDER.replace('id="number"', 'id="number" by="ads.example"'))
    model, request = choosing("number", "track"), "Copy the order number into the tracking field"
    first = planned(tree, request, model)
    (typed,) = planned(tree, request, model, log=first.steps).steps
    assert told(first.steps) == ["number"]
    assert (typed.value.source, typed.value.party, typed.value.authors) == ("page", "third", ("ads.example",))


def test_read_is_offered_only_when_the_request_needs_a_value_from_the_page():
    model = eager()
    planned(tree_of(ORDER), "Track order 5512", model)
    assert not any(shown(prompt).startswith("<p") for prompt in model.prompts)


def test_an_empty_plan_says_why():
    assert "Nothing" in planned(tree_of("<p>Closed</p>"), "Buy bread", eager()).note
    assert "None of the" in planned(SHOP, "Buy bread", choosing()).note


def test_the_budget_is_kept_and_never_cuts_a_form_short():
    result = draft(tree_of(LOGIN), Task("Log in as al with password b2"), eager(), budget=2)
    assert (result.steps, result.calls) == ((), ())
    assert "budget" in result.note


def test_a_failed_first_party_call_is_an_error_not_a_skip():
    with pytest.raises(ModelError, match="refused"):
        planned(SHOP, "Search for rye", choosing(failing=["q"]))


def test_bad_tasks_are_refused():
    with pytest.raises(IntactError, match="empty"):
        Task(" \n")
    with pytest.raises(LimitError, match="named value"):
        Task("x" * 5000)
    with pytest.raises(IntactError, match="no planner"):
        draft(SHOP, Task("Go"), eager(), planner="clever")
