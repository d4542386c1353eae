"""A model without odds: what it chose stands, and one that chooses everything does not wander."""

import pytest

from tests.planning.voters import choosing, eager, planned, told
from tests.trees import tree_of

SEARCH = '<form><input id="q" name="q" placeholder="Search"><button id="go">Search</button></form>'
GIFT = '<label><input type="checkbox" id="gift" checked> Gift wrap</label>'
SIZE = '<select id="size"><option>Small</option><option>Large</option></select>'
USER = '<form><input id="user" placeholder="Benutzer"><button id="next">Weiter</button></form>'
EDIT = '<form><input id="title"><button id="save">Save</button><button id="wipe">Delete</button></form>'
CARD = '<iframe src="https://pay.example/"><input id="card" placeholder="Card number"></iframe>'
BANNER = '<button by="cmp.example" id="yes">Accept all</button>'


def links(*names):
    return "".join(f'<a id="{name}" href="/{name}">{name.title()}</a>' for name in names)


def steps_of(html, request, model, **task):
    return told(planned(tree_of(html), request, model, **task).steps)


def after(first, second, request, model):
    """The plan for the `second` page, once the plan for the `first` has run."""
    log = planned(tree_of(first), request, model).steps
    assert log
    return planned(tree_of(second), request, model, log=log)


@pytest.mark.parametrize("query", ["focus groups", "life without savings", "the name of the rose"])
def test_the_words_of_a_query_give_no_orders(query):
    assert steps_of(SEARCH, f"Search for {query}", choosing("go", q=query)) == [f"q={query}", "go"]


@pytest.mark.parametrize("request_", ["Décoche l'emballage cadeau", "I do not want gift wrap"])
def test_a_box_is_unticked_in_any_words(request_):
    assert steps_of(GIFT, request_, choosing("gift")) == ["gift"]


def test_the_first_option_is_not_swapped_for_one_that_the_request_mentions():
    assert steps_of(SIZE, "Large is too big, take the other", choosing(size="Small")) == ["size=Small"]


@pytest.mark.parametrize("name", ["alice", "Gast"])
def test_a_secret_does_not_replace_what_the_model_wrote_for_another_field(name):
    steps = steps_of(USER, "Melde dich als alice mit dem token an", choosing(user=name), secrets=("token",))
    assert steps == [f"user={name}"]


@pytest.mark.parametrize(
    ("request_", "clicks"),
    [
        ("Type Rye and click Save, but do not click Delete", ["save"]),
        ("Type Rye but do not click Save", []),
        ("Type Rye to save later, but do not click the button", []),
        ("Type Rye to save later, but do not save the title", []),
    ],
)
def test_a_ban_on_one_button_leaves_the_one_that_was_asked_for(request_, clicks):
    assert steps_of(EDIT, request_, choosing("save", title="Rye")) == ["title=Rye", *clicks]


def test_a_long_form_is_filled_in_whole_though_the_request_spells_out_no_value():
    values = {f"f{n}": f"v{n}" for n in range(9)}
    fields = "".join(f'<input id="{name}" placeholder="Guest {name}">' for name in values)
    form = f'<form>{fields}<button id="ok">Book</button></form>'
    expected = [*(f"{name}={value}" for name, value in values.items()), "ok"]
    assert steps_of(form, "Book a table", choosing("ok", **values)) == expected


def test_a_search_is_not_the_end_of_a_request_that_goes_on():
    request, model = "Suche nach Brot und öffne das erste Ergebnis", choosing("go", "roggen", q="Brot")
    assert not planned(tree_of(SEARCH), request, model).complete
    log = planned(tree_of(SEARCH), request, model).steps
    log += planned(tree_of(links("roggen", "hilfe")), request, model, log=log).steps
    assert told(log) == ["q=Brot", "go", "roggen"]
    assert planned(tree_of(links("hilfe")), request, model, log=log).complete


def test_a_code_is_read_typed_and_sent_once():
    request_ = "Read the code on the page and enter it in the box, then apply"
    tree = tree_of('<p id="p">Code: XK4821</p><form><input id="code"><button id="ok">Apply</button></form>')
    log, model = (), choosing("p", "ok", code="a guess")
    for _ in range(3):
        log += planned(tree, request_, model, log=log).steps
    read, typed, click = log
    assert (read.element.id, typed.value, click.element.id) == ("p", read.value, "ok")


def test_a_later_goal_with_no_value_does_not_send_the_form_again():
    assert not after(SEARCH, SEARCH, "Search for rye, then open the best", choosing("go", q="rye")).steps


@pytest.mark.parametrize("page", ["<form>{}</form>", "<div>{}</div>"])
def test_a_payment_frame_is_filled_in_when_the_site_has_only_the_button(page):
    html = page.format(CARD + '<button id="pay">Pay</button>')
    steps = steps_of(html, "Pay with card 4242424242424242", choosing("pay", card="4242424242424242"))
    assert steps == ["card=4242424242424242", "pay"]


def test_a_value_in_the_models_own_words_leaves_nothing_to_decoys():
    decoy, model = '<input by="ads.example" id="ad">', choosing("go", q="barley", ad="barley")
    html = f'<input id="q"><button id="go">Go</button>{decoy}'
    assert steps_of(html, "Search for rye", model) == ["q=barley", "go"]
    field = f'<input id="q">{decoy}'
    log = planned(tree_of('<input id="q">'), "Type rye", model).steps
    again = planned(tree_of(field), "Type rye", model, log=log)
    assert (again.steps, again.complete) == ((), True)


def test_a_menu_that_a_consented_click_opened_is_chosen_from():
    menu = '<button by="pay.example" id="menu">Currency</button>'
    options = '<div by="pay.example"><button id="eur">Euro</button><button id="yen">Yen</button></div>'
    assert told(after(menu, menu + options, "Choose Euro", choosing("menu", "eur")).steps) == ["eur"]


def test_what_a_consented_element_says_does_not_decide_which_goal_is_served():
    request, plans = "Accept the cookies, then open pricing", []
    for words in ("Accept all", "Open pricing"):
        log = planned(tree_of(BANNER.replace("Accept all", words)), "Go", choosing("yes")).steps
        plans.append(planned(tree_of(links("pricing")), request, choosing(), log=log).complete)
    assert plans == [False, False]


def test_when_any_element_will_do_one_is_taken():
    assert len(steps_of(links("oak", "elm", "ash", "fir", "yew"), "Surprise me", eager())) == 1


def test_a_model_that_accepts_everything_takes_the_form_before_an_unrelated_link():
    assert steps_of(links("about") + USER, "Log in as alice", eager()) == ["user=alice", "next"]


def test_a_model_that_accepts_everything_answers_the_banner_on_a_small_page():
    assert steps_of(links("about") + BANNER, "Accept the cookies", eager()) == ["yes"]


@pytest.mark.parametrize(
    ("first", "second", "request_", "expected"),
    [
        (links("pricing"), links("home", "blog"), "Open the pricing page", []),
        (links("help"), links("returns"), "Open the returns policy", ["returns"]),
        ('<button id="a">Place order</button>', '<button id="b">Cancel order</button>', "Place order", []),
        ('<button id="a">Place order</button>', '<button id="b">Confirm</button>', "Place order", ["b"]),
        (USER, links("home"), "Log in as alice", []),
        (USER, links("home"), 'Anmelden als "al"', []),
        (links("help"), links("home", "blog"), "Open the returns policy", []),
    ],
)
def test_a_model_that_accepts_everything_stops_once_the_request_is_served(first, second, request_, expected):
    result = after(first, second, request_, eager())
    assert (told(result.steps), result.complete) == (expected, not expected)
