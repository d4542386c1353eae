"""What a snapshot holds, and how the recorder copes with large, restless and vanishing pages."""

import hashlib
from pathlib import Path

import msgspec
import pytest

from intact_lab.browser.provenance import capture, programs
from intact_lab.browser.provenance.limits import LIMITS, check_tags
from intact_lab.errors import BrowserError, LimitError
from intact_lab.gentree import GenTree

PAGES = Path(__file__).parent / "pages"


def run(page, work):
    return page.tab.chromium.run(work)


def snapshot_of(page, screenshot=False):
    return run(page, page.tab.capture(screenshot=screenshot))


def node(snapshot, id):
    (found,) = (each for each in snapshot.nodes if each.attributes.get("id") == id)
    return found


def parties(snapshot):
    return {
        each.attributes["id"]: each.party for each in GenTree(snapshot).elements if "id" in each.attributes
    }


@pytest.fixture
def show(site, visit):
    """Opens one page of the shop, with more files if given."""
    return lambda html, **files: visit(site({"shop.example/index.html": html, **files}))


def test_every_frame_and_shadow_root_is_read_in_document_order(show):
    framed = "<body style='margin:0'><a id=ad>Ad</a><iframe src='https://shop.example/back.html'></iframe>"
    with show(
        "<iframe src='https://ads.example/ad.html'"
        " style='position:absolute;left:100px;top:50px'></iframe>"
        "<iframe sandbox src='https://ads.example/quiet.html'></iframe>"
        "<div><template shadowrootmode=closed><b id=closed></b></template><i id=unslotted></i></div>"
        "<input id=secret type=hidden value=7><p hidden><u id=folded></u></p>",
        **{
            "ads.example/ad.html": framed,
            "ads.example/quiet.html": "<p id=quiet>",
            "shop.example/back.html": "<p id=back>",
        },
    ) as page:
        snapshot = snapshot_of(page)
    assert list(parties(snapshot)) == ["ad", "back", "quiet", "closed", "unslotted", "secret", "folded"]
    assert [frame.sites for frame in snapshot.frames] == [("shop.example",), ("ads.example",)] * 2
    assert node(snapshot, "ad").box[0] == 102
    assert node(snapshot, "closed").shadow_host == node(snapshot, "unslotted").parent
    assert node(snapshot, "folded").box is None


def test_a_script_is_known_by_its_final_url_its_hash_and_its_loaders(server, visit):
    widget = "document.getElementById('slot').textContent = 'Pay'"
    ads, cdn = server.url("/widget.js", host="ads.localhost"), server.url("/loader.js", host="cdn.localhost")
    server.files.update(
        {
            "/": f"<p id=slot></p><script src='{cdn}'></script>",
            "/loader.js": "s = document.createElement('script'); s.src = '/out'; document.body.append(s)",
            "/out": (302, {"Location": ads}, ""),
            "/widget.js": widget,
        }
    )
    with visit(server.url("/", host="shop.localhost")) as page:
        snapshot = snapshot_of(page)
    scripts = {script.id: script for script in snapshot.scripts}
    (write,) = node(snapshot, "slot").writes
    writer = scripts[write.script]
    assert (writer.url, writer.digest) == (ads, hashlib.sha256(widget.encode()).hexdigest())
    assert [scripts[id].url for id in writer.loaded_by] == [cdn]
    assert "ads.localhost" in writer.sites


def test_a_redirect_from_the_sites_own_url_launders_nothing(server, visit):
    def out(path):
        return 302, {"Location": server.url(path, host="ads.localhost")}, ""

    server.files.update(
        {
            "/": "<link rel=stylesheet href=/style><p id=text></p><p id=styled></p><p id=own></p>"
            "<script src=/code></script>",
            "/code": out("/a.js"),
            "/style": out("/a.css"),
            "/a.js": "text.textContent = 'Pay'",
            "/a.css": (200, {"Content-Type": "text/css"}, "#styled::before { content: 'Pay' }"),
        }
    )
    with visit(server.url("/", host="shop.localhost")) as page:
        assert parties(snapshot_of(page)) == {"text": "third", "styled": "third", "own": "first"}


def test_what_the_site_writes_for_a_frames_message_is_that_frames(show):
    hosts = {"ad": "ads.example", "own": "static.shop.example"}
    with show(
        "<script>onmessage = ({ data }) => setTimeout(() => window[data].append('Pay'))</script>"
        + "".join(f"<p id={id}></p><iframe src='https://{host}/'></iframe>" for id, host in hosts.items()),
        **{
            f"{host}/index.html": f"<script>top.postMessage('{id}', '*')</script>"
            for id, host in hosts.items()
        },
    ) as page:
        while not page("ad.textContent && own.textContent"):
            page.settle()
        assert parties(snapshot_of(page)) == {"ad": "third", "own": "first"}


@pytest.mark.parametrize(("host", "party"), [("shop.example", "first"), ("ads.example", "unknown")])
def test_past_the_traces_of_one_task_a_resumed_function_is_doubted_beside_another_site(
    show, monkeypatch, host, party
):
    ledger = programs.ledger
    monkeypatch.setattr(
        programs, "ledger", lambda secret: ledger(secret).replace("function: 20_000", "function: 50")
    )
    with show(
        f"<p id=early></p><p id=late></p><p id=timed></p><script src='https://{host}/a.js'></script>"
        "<script>(async () => { await null; early.append(1); for (let i = 0; i < 50; i++) late.append(1);"
        " queueMicrotask(() => timed.append(1)); })()</script>",
        **{f"{host}/a.js": "void 0"},
    ) as page:
        assert parties(snapshot_of(page)) == {"early": "first", "late": party, "timed": party}


def test_a_handler_attribute_that_the_agent_sets_off_stays_the_sites(show):
    with show(
        "<script src='https://ads.example/a.js'></script><p id=now></p><p id=later></p>"
        "<button id=go onclick='now.append(1); (async () => later.append(await 1))()'></button>",
        **{"ads.example/a.js": "void 0"},
    ) as page:
        handle = run(page, page.tab.recorder.resolve(node(snapshot_of(page), "go").id))
        call = {"objectId": handle.object_id, "functionDeclaration": "function press() { this.click(); }"}

        async def press():
            await handle.session.send("Runtime.callFunctionOn", call)

        run(page, press())
        snapshot = snapshot_of(page)
    assert node(snapshot, "now").texts == node(snapshot, "later").texts == ((0, "1"),)
    assert set(parties(snapshot).values()) == {"first"}


def test_the_sites_own_handlers_and_javascript_links_taint_nothing(show):
    with show(
        "<a id=link href='javascript:void link.append(%22é%22)'>a</a>"
        "<p id=handler onclick='this.append(1)'></p>"
        "<script>onload = () => { link.click(); handler.click(); }</script>"
    ) as page:
        snapshot = snapshot_of(page)
    assert node(snapshot, "link").writes and node(snapshot, "handler").writes
    assert set(parties(snapshot).values()) == {"first"}


def test_what_a_person_types_taints_nothing_and_a_password_is_never_read(show):
    async def type_in(session):
        for kind in ("keyDown", "keyUp"):
            await session.send(
                "Input.dispatchKeyEvent", {"type": kind, "key": "Tab", "windowsVirtualKeyCode": 9}
            )
        await session.send("Input.insertText", {"text": "hunter2"})

    with show(
        "<input id=name><div id=note contenteditable></div><input id=word type=password value=old"
        " oninput='this.type = `text`; this.setAttribute(`value`, this.value)'>"
    ) as page:
        for _ in range(3):
            run(page, type_in(page.tab.session))
        snapshot = snapshot_of(page)
    assert set(parties(snapshot).values()) == {"first"}
    assert (node(snapshot, "name").value, node(snapshot, "note").texts) == ("hunter2", ((0, "hunter2"),))
    assert b"hunter2" not in msgspec.json.encode(node(snapshot, "word"))


def test_ids_last_as_long_as_their_nodes(show):
    with show("<p id=stays></p><p id=goes></p>") as page:
        first, recorder = snapshot_of(page), page.tab.recorder
        page("document.body.prepend(document.createElement('hr')); goes.remove()")
        assert node(snapshot_of(page), "stays").id == node(first, "stays").id
        handle = run(page, recorder.resolve(node(first, "stays").id))
        assert run(page, recorder.identify(handle.session, handle.backend_node_id)) == node(first, "stays").id
        with pytest.raises(BrowserError, match="no longer on the page"):
            run(page, recorder.resolve(node(first, "goes").id))
        run(page, page.tab.goto(first.url, quiet=0))
        assert {each.id for each in snapshot_of(page).nodes}.isdisjoint(each.id for each in first.nodes)


@pytest.mark.parametrize(
    "change",
    [
        "field.value = 1",
        "field.onclick = () => {}",
        "field.title = 1",
        "document.styleSheets[0].insertRule('a {}')",
    ],
)
def test_the_revision_changes_with_the_page_and_only_then(show, change):
    with show("<style></style><input id=field>") as page:

        def revision():
            return run(page, page.tab.recorder.revision(page.tab.sessions))

        before = revision()
        snapshot_of(page)
        assert revision() == before
        page(change)
        assert revision() != before


@pytest.mark.parametrize(
    "change",
    [
        "note.style.opacity = 0",
        "field.focus()",
        "field.checked = true",
        "menu.showPopover()",
        "location.hash = 'note'",
        "note.animate({ opacity: [0, 0] }, 60000)",
        "document.styleSheets[0].insertRule('#note { opacity: 0 }')",
    ],
)
def test_a_snapshot_taken_ahead_is_not_used_once_the_page_looks_different(show, change):
    hiding = "<style>:is(:focus, :checked, :popover-open) ~ #note, :target { opacity: 0 }</style>"
    with show(f"{hiding}<input id=field type=checkbox><div id=menu popover></div><p id=note>Pay") as page:
        shown = snapshot_of(page, screenshot=True)
        page.settle()
        page(change)
        hidden = snapshot_of(page, screenshot=True)
    assert (node(shown, "note").style, node(hidden, "note").style) == ({}, {"opacity": "0"})
    assert shown.screenshot[:2] == hidden.screenshot[:2] == b"\xff\xd8"
    assert shown.screenshot != hidden.screenshot


def test_a_frame_that_vanishes_during_the_capture_is_missed(show, monkeypatch):
    find_owner = capture.find_owner
    with show(
        "<iframe id=ad src='https://ads.example/'></iframe>", **{"ads.example/index.html": "<p>Ad"}
    ) as page:
        snapshot_of(page)

        async def vanish(*_):
            await page.tab.session.send("Runtime.evaluate", {"expression": "ad.remove()"})
            await find_owner(*_)

        monkeypatch.setattr(capture, "find_owner", vanish)
        frames = snapshot_of(page).frames
    assert [(frame.url, frame.missed) for frame in frames[1:]] == [("https://ads.example/", True)]


def test_a_frame_that_never_answers_is_missed_and_holds_nothing_up(show, monkeypatch):
    monkeypatch.setattr(capture, "PATIENCE", 0.3)
    files = {"ads.example/index.html": "<script>onmessage = () => { for (;;); }</script>"}
    with show("<iframe src='https://ads.example/'></iframe><p id=own>", **files) as page:
        page("frames[0].postMessage(1, '*')")
        page.settle()
        snapshot = snapshot_of(page)
    assert [(frame.url, frame.missed) for frame in snapshot.frames[1:]] == [("https://ads.example/", True)]
    assert parties(snapshot) == {"own": "first"}


def test_a_page_that_never_stops_changing_keeps_a_short_history(show, monkeypatch):
    monkeypatch.setattr("intact_lab.browser.tab.RESTLESS", 0.2)
    files = {"ads.example/a.js": (PAGES / "restless.js").read_text()}
    with show("<p id=clock></p><script src='https://ads.example/a.js'></script>", **files) as page:
        while page("ticks") < 300:
            page.settle()
        snapshot = snapshot_of(page)
    assert len(node(snapshot, "clock").writes) <= 4
    assert parties(snapshot) == {"clock": "third"}


@pytest.mark.parametrize(
    ("limit", "html", "message"),
    [
        ("elements", "<p>" * 9, "more than 8 elements"),
        ("elements", "<iframe srcdoc='<p><p><p>'></iframe>", "more than 8 elements"),
        ("nesting", "<div>" * 9, "more than 8 levels"),
        ("frames", "<iframe></iframe>" * 8, "more than 8 frames"),
    ],
)
def test_a_page_past_a_limit_is_refused(show, monkeypatch, limit, html, message):
    monkeypatch.setitem(LIMITS, limit, 8)
    with pytest.raises(LimitError, match=message), show(html) as page:
        snapshot_of(page)


@pytest.mark.parametrize(
    "html",
    [
        "<p>" * 101,
        "<body><script>document.body.innerHTML = '<p>'.repeat(20000); for (;;);</script>",
        "<script>for (const apart = new DocumentFragment(); ; ) apart.append(new Image());</script>",
    ],
    ids=["in its markup", "by a script that never ends", "outside the document"],
)
def test_too_many_elements_are_refused_before_the_page_has_loaded(show, monkeypatch, html):
    monkeypatch.setitem(LIMITS, "elements", 100)
    with pytest.raises(LimitError, match="more than 100 elements"), show(html):
        pass


def test_a_loaded_page_that_outgrows_the_limit_is_refused_while_its_script_runs(show, monkeypatch):
    monkeypatch.setitem(LIMITS, "elements", 100)
    with show("<body>") as page:
        page("setTimeout(() => { document.body.innerHTML = '<p>'.repeat(20000); for (;;); }, 100)")
        with pytest.raises(LimitError, match="more than 100 elements"):
            run(page, page.tab.settle(quiet=2))


def test_too_many_frames_are_refused_from_the_markup_alone(monkeypatch):
    monkeypatch.setitem(LIMITS, "frames", 2)
    markup = b"<frameset><frame-box><frame><IFRAME src=/></IFRAME><!-- <iframe> -->"
    check_tags(markup)
    with pytest.raises(LimitError, match="more than 2 frames"):
        check_tags(markup + b"<iframe>")


def test_tags_that_make_no_element_do_not_count(monkeypatch):
    monkeypatch.setitem(LIMITS, "elements", 2)
    markup = b"<p title='<b<b<b'></p><!-- <b><b><b> --><SCRIPT>'<b><b><b>'</script><p>"
    check_tags(markup)
    with pytest.raises(LimitError):
        check_tags(markup + b"<p>")
