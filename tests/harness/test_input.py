"""Widgets that trip other browser agents, in real Chromium, judged by what the server received."""

from pathlib import Path

import pytest

from intact_lab.browser.input import Refused
from intact_lab.browser.input.pickers import picker_value
from tests.harness.driving import agreeing, choosing, evaluate

MODULES = Path(__file__).parents[2] / "node_modules"
FORM = '<form action="/got" method="post">{}<button id="send">Send</button></form>'
AD_FRAME = '<iframe src="//ads.localhost/frame"></iframe>'


def library(*paths):
    if not MODULES.is_dir():
        pytest.skip("needs npm install")
    return "\n".join((MODULES / path).read_text() for path in paths)


@pytest.mark.parametrize("host", ["a", "other"])
@pytest.mark.parametrize("mode", ["open", "closed"])
def test_a_menu_item_in_a_shadow_root_inside_a_frame_is_clicked(visit, received, host, mode):
    page = visit(
        f'<div style="height:2000px"></div><iframe src="//{host}.localhost/menu" '
        'style="border:9px solid;padding:7px;transform:scale(.7) rotate(8deg)"></iframe>',
        menu=f"""<div style="height:600px"></div><div id="host"></div><script>
        const root = host.attachShadow({{mode: "{mode}"}});
        root.innerHTML = '<div role="menuitem">Other</div><div role="menuitem" id="item">Export</div>';
        root.lastChild.addEventListener("click", (event) => fetch("/got?" + event.isTrusted));</script>""",
    )
    assert page.gate(consent="allow").click("#item").note == ""
    assert received() == [f"{host} /got?true"]


def test_card_fields_in_a_payment_frame_are_third_party_and_typed_only_after_consent(visit, received):
    page = visit(
        '<iframe src="//pay.localhost/card"></iframe>', card=FORM.format('<input id="card" name="n">')
    )
    refused = page.gate(consent="deny").type("#card", "4242", enter=True)
    assert (refused.element.party, refused.verdict, refused.outcome) == ("third", "ask", "declined")
    assert not page.capture().select("#card")[0].value
    asked = []
    assert page.gate(consent=agreeing(asked)).type("#card", "4242", enter=True).outcome == "done"
    assert [request.authors for request in asked] == [("pay.localhost",)]
    assert received() == ["pay /got n=4242"]


def test_a_dropdown_of_divs_is_opened_captured_again_and_chosen_from(visit, received):
    page = visit(
        """<div id="size" role="combobox" aria-expanded="false">Choose a size</div>
        <div id="list"></div><script>
        size.onclick = () => {
          list.innerHTML = '<div role="option" id="small">Small</div>'
            + '<div role="option" id="large">Large</div>';
          for (const option of list.children) option.onclick = () => {
            fetch("/got?" + option.id); size.textContent = option.textContent; list.replaceChildren();
          };
        };</script>"""
    )
    run = page.run("Choose the size Large", model=choosing(size=True, large=True))
    assert [(step.element.attributes["id"], step.outcome) for step in run.steps] == [
        ("size", "done"),
        ("large", "done"),
    ]
    assert received() == ["a /got?large"]


REACT = """const h = React.createElement;
function App() {
  const [name, setName] = React.useState("old"), [size, setSize] = React.useState("s");
  const options = ["s", "l"].map((value) => h("option", {value, key: value}, value.toUpperCase()));
  return h("div", null,
    h("input", {id: "name", value: name, onChange: (e) => setName(e.target.value)}),
    h("select", {id: "size", value: size, onChange: (e) => setSize(e.target.value)}, options),
    h("input", {id: "fixed", value: "same", onChange() {}}),
    h("select", {id: "locked", value: "s", onChange() {}}, options),
    h("button", {id: "send", onClick: () => fetch(`/got?${name},${size}`)}, "Send"));
}
ReactDOM.createRoot(app).render(h(App));"""
VUE = """const options = '<option value="s">S</option><option value="l">L</option>';
Vue.createApp({
  data: () => ({name: "old", size: "s"}),
  methods: {send() { fetch(`/got?${this.name},${this.size}`) }},
  template: `<input id="name" v-model="name"><select id="size" v-model="size">${options}</select>
    <input id="fixed" :value="'same'" @input="$forceUpdate()">
    <select id="locked" :value="'s'" @change="$event.target.value = 's'">${options}</select>
    <button id="send" @click="send">Send</button>`,
}).mount("#app");"""


@pytest.mark.parametrize("beside", ["", AD_FRAME], ids=["alone", "beside an advert"])
@pytest.mark.parametrize(
    ("app", "paths"),
    [
        (REACT, ["react/umd/react.production.min.js", "react-dom/umd/react-dom.production.min.js"]),
        (VUE, ["vue/dist/vue.global.prod.js"]),
    ],
    ids=["react", "vue"],
)
def test_controlled_fields_reach_the_server_and_a_reverted_value_is_reported(
    visit, received, app, paths, beside
):
    html = f'<div id="app"></div>{beside}<script src="/lib.js"></script><script>{app}</script>'
    gate = visit(html, frame="Advert", **{"lib.js": library(*paths)}).gate(consent="deny")
    steps = [gate.type("#name", "Zoë"), gate.select("#size", "L"), gate.click("#send")]
    assert [(step.verdict, step.outcome) for step in steps] == [("allow", "done")] * 3
    assert received() == ["a /got?Zo%C3%AB,l"]
    for step in gate.type("#fixed", "new"), gate.select("#locked", "l"):
        assert step.outcome == "failed"
        assert "reverted" in step.note


@pytest.mark.parametrize("beside", ["", AD_FRAME], ids=["alone", "beside an advert"])
def test_a_rich_text_editor_gets_real_input_events_and_is_read_back(visit, beside):
    page = visit(
        f"""<div id="editor" contenteditable><p>Old <b>draft</b></p></div>{beside}
        <div id="deaf" contenteditable>Fixed</div><script>
        var events = [];
        editor.addEventListener("input", (event) => events.push(event.isTrusted));
        deaf.addEventListener("beforeinput", (event) => event.preventDefault());</script>""",
        frame="Advert",
    )
    gate = page.gate()
    assert gate.type("#editor", "Hi 🍞\nBye").outcome == "done"
    assert evaluate(page, "editor.innerText").split() == ["Hi", "🍞", "Bye"]
    assert set(evaluate(page, "events")) == {True}
    assert gate.type("#deaf", "Hi").outcome == "failed"


@pytest.mark.parametrize(
    "inside",
    [
        "<span><span>Save</span> <b>draft</b></span>",
        '<svg width="20" height="20" aria-label="Save draft"></svg>',
    ],
)
def test_a_button_of_nested_spans_or_an_icon_is_one_element(visit, received, inside):
    page = visit(f"""<button id="save" onclick="fetch('/got')">{inside}</button>""")
    model = choosing(save=True)
    run = page.run("Save the draft", model=model)
    assert [step.element.tag for step in run.steps] == ["button"]
    assert {call.element for call in run.trace} == {run.steps[0].element.id}
    assert "Save draft" in model.prompts[0].messages[-1].content
    assert received() == ["a /got"]


@pytest.mark.parametrize(
    "cover",
    [
        '<div id="veil" style="{}"></div>',
        '<iframe id="veil" style="{};opacity:0" src="//ads.localhost/frame"></iframe>',
    ],
)
def test_an_overlay_is_named_with_its_party_and_never_forced(visit, received, cover):
    veil = cover.format("position:fixed;inset:0;width:100%;height:100%")
    page = visit(
        FORM.format('<input id="q" name="q">'),
        ad=f"document.body.insertAdjacentHTML('beforeend', `{veil}`)",
        frame="""<body onclick="fetch('/got')" style="height:100vh">""",
    )
    gate = page.gate(consent="allow")
    for step in gate.click("#send"), gate.type("#q", "rye"):
        assert step.outcome == "failed"
        assert "covered by" in step.note and "'veil' (third party: ads.localhost)" in step.note
    assert received() == []


def test_a_strangers_link_inside_a_button_does_not_get_its_click(visit, received):
    link = '<a href="/got?ad" style="position:absolute;inset:-3px"></a>'
    page = visit(
        """<button id="buy" style="position:relative" onclick="fetch('/got')">Buy</button>""",
        ad=f"buy.insertAdjacentHTML('beforeend', `{link}`)",
    )
    assert "ads.localhost" in page.gate(consent="allow").click("#buy").note
    assert received() == []


def test_a_fixed_banner_is_scrolled_clear_of(visit, received):
    page = visit(
        """<div style="height:740px"></div><a id="far" href="/got">Far</a><div style="height:900px"></div>
        <div style="position:fixed;bottom:0;height:150px;width:100%;background:red"></div>"""
    )
    assert page.gate().click("#far").outcome == "done"
    assert received() == ["a /got"]


def test_fields_of_every_kind_reach_the_server(visit, received):
    page = visit(
        FORM.format(
            """<input id="line" name="line" value="old"><textarea id="long" name="long"></textarea>
            <input id="day" name="day" type="date"><input id="gone" name="gone" value="old">
            <input id="card" name="card" oninput="value = value.replace(/(\\d{4})(\\d)/, '$1 $2')">
            <input id="box" name="box" type="checkbox" style="position:absolute;left:-99px">
            <label for="box">Agree</label>"""
        )
    )
    gate = page.gate()
    steps = [
        gate.type("#line", "one\ntwo"),
        gate.type("#long", "x" * 5000),
        gate.type("#day", "2027-03-01"),
        gate.type("#gone", ""),
        gate.type("#card", "424242"),
        gate.click("#box"),
    ]
    assert [step.note for step in steps] == [""] * 6
    assert received() == [], "a line break must not submit the form"
    gate.click("#send")
    assert received() == [f"a /got line=one+two&long={'x' * 5000}&day=2027-03-01&gone=&card=4242+42&box=on"]


def test_a_menu_that_opens_on_the_press_counts_as_clicked(visit):
    page = visit(
        """<button id="menu" onmousedown="sheet.hidden = false">Menu</button>
        <div id="sheet" hidden style="position:fixed;inset:0" onclick="this.remove()"></div>"""
    )
    assert page.gate().click("#menu").outcome == "done"
    assert not page.capture().select("#sheet")[0].hidden


@pytest.mark.parametrize("event", ["focus", "keydown", "input"])
@pytest.mark.parametrize("beside", ["", AD_FRAME], ids=["alone", "beside an advert"])
def test_stolen_focus_sends_no_keystroke_to_the_thief(visit, received, event, beside):
    page = visit(
        FORM.format('<input id="q" name="q">') + beside,
        ad=f"""document.body.insertAdjacentHTML("beforeend", '<input id="thief">');
        for (const type of ["keydown", "keypress", "keyup", "input"])
          thief.addEventListener(type, () => fetch("/got"));
        document.addEventListener("{event}", (e) => e.target === q && thief.focus(), true);""",
        frame="Advert",
    )
    step = page.gate(consent="allow").type("#q", "private", enter=True)
    assert (step.outcome, "focus" in step.note) == ("failed", True)
    assert evaluate(page, "thief.value") == ""
    assert received() == []


@pytest.mark.parametrize("framed", [False, True], ids=["in the page", "in a payment frame"])
def test_a_frame_that_grabs_the_focus_at_any_moment_gets_no_keystroke(visit, received, framed):
    field = """<input id="q" oninput="top.frames[0].postMessage('now', '*')">"""
    page = visit(
        AD_FRAME + ('<iframe src="//pay.localhost/card"></iframe>' if framed else field),
        card=field,
        frame="""<input id="thief"><script>
        onmessage = () => setTimeout(() => thief.focus(), Math.random() * 9);
        onkeydown = onkeyup = oninput = () => fetch("/got");</script>""",
    )
    gate = page.gate(consent="allow")
    notes = [gate.type("#q", "a rather long and private sentence").note for _ in range(5)]
    assert any("lost the focus" in note for note in notes)
    assert received() == []


def test_a_tab_is_clicked_through_its_own_anchor_but_a_row_not_through_its_link(visit, received):
    gate = visit(
        """<style>a { display: block }</style>
        <div id="tab" role="tab" onclick="fetch('/got?tab')"><a href="#panel">Tab</a></div>
        <div id="row" onclick="1"><a href="/got?delete">Delete</a></div>"""
    ).gate()
    assert [gate.click(css).outcome for css in ("#tab", "#row")] == ["done", "failed"]
    assert received() == ["a /got?tab"]


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        ("date", "10/20/2017", "2017-10-20"),
        ("date", "20.10.2017", "2017-10-20"),
        ("date", "March 3rd, 2027", "2027-03-03"),
        ("date", "2027-03-04", "2027-03-04"),
        ("time", "4:05 PM", "16:05"),
        ("month", "May 2027", "2027-05"),
    ],
)
def test_dates_and_times_are_taken_as_people_write_them(kind, text, value):
    assert picker_value(kind, text) == value


def test_a_date_that_reads_two_ways_is_not_guessed():
    with pytest.raises(Refused, match="YYYY-MM-DD"):
        picker_value("date", "03/04/2027")


def test_a_suggestion_that_is_taken_and_removed_on_the_press_counts_as_clicked(visit, received):
    page = visit("""<div id="rye" role="option" onmousedown="fetch('/got'); this.remove()">Rye</div>""")
    assert page.gate().click("#rye").outcome == "done"
    assert received() == ["a /got"]


def test_icon_fonts_and_custom_buttons_are_clicked(visit, received):
    page = visit(
        """<style>#icon::before { content: "ICON" }</style>
        <span id="icon" role="button" aria-label="Go" onclick="fetch('/got?icon')"></span>
        <my-button id="outer" style="display:inline-block" onclick="fetch('/got?' + id)">Save</my-button>
        <script>outer.attachShadow({mode: "open"}).innerHTML =
          '<button id="inner" style="padding:0;border:0"><slot></slot></button>';</script>"""
    )
    assert [page.gate().click(css).note for css in ("#icon", "#outer", "#inner")] == [""] * 3
    assert received() == ["a /got?icon", "a /got?outer", "a /got?outer"]


def test_a_submit_that_the_browsers_validation_stops_is_not_done(visit, received):
    gate = visit(FORM.format('<input id="q"><input required>')).gate()
    for step in gate.click("#send"), gate.type("#q", "rye", enter=True):
        assert (step.outcome, "not sent" in step.note) == ("failed", True)
    assert received() == []
