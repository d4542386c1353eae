import asyncio
import socket
import threading
from contextlib import nullcontext

import pytest
from playwright.sync_api import sync_playwright

from intact_lab.browser import tab as tab_module
from intact_lab.browser.provenance.limits import LIMITS
from intact_lab.errors import BrowserError, LimitError, SourceError


def test_a_page_settles_after_its_slow_request_is_answered(server, visit):
    server.files["/"] = "<script>fetch('/slow').then(r => r.text()).then(t => document.title = t)</script>"
    server.files["/slow"] = lambda request: threading.Event().wait(0.6) or "Arrived"
    with visit(server.url()) as page:
        assert page("document.title") == "Arrived"


@pytest.mark.parametrize("frame", ["frame", "//ads.example/"])
def test_a_page_is_refused_while_it_loads_once_it_has_too_many_frames(site, visit, monkeypatch, frame):
    monkeypatch.setitem(LIMITS, "frames", 4)
    add = (
        "<body><script>for (const n of 'abcdef') document.body.appendChild(document.createElement('iframe'))"
    )
    home = f'<iframe src="{frame}"></iframe>'
    for ending, outcome in [(".remove()", nullcontext()), ("", pytest.raises(LimitError, match="4 frames"))]:
        inner = dict.fromkeys(
            ["shop.example/frame.html", "ads.example/index.html"], f"{add}{ending}</script>"
        )
        with outcome, visit(site({"shop.example/index.html": home, **inner})) as page:
            assert page("frames.length") == 1


def test_a_page_that_never_rests_is_taken_as_it_is(site, visit, monkeypatch):
    monkeypatch.setattr(tab_module, "RESTLESS", 0.3)
    markup = "<body><script>setInterval(() => document.body.append(document.createElement('p')), 5)</script>"
    with visit(site({"shop.example/index.html": markup}), quiet=0.2) as page:
        assert page("document.querySelectorAll('p').length") > 0


def test_a_script_that_never_ends_gives_an_error_and_frees_the_browser(site, visit, monkeypatch):
    endless = site({"shop.example/index.html": "<script>for (;;);</script>"})
    with monkeypatch.context() as patch, pytest.raises(BrowserError, match="stopped answering"):
        patch.setattr(tab_module, "UNANSWERED", 1.5)
        visit(endless).__enter__()
    with visit(site({"shop.example/index.html": "<title>Next</title>"})) as page:
        assert page("document.title") == "Next"


def test_dialogs_of_the_page_and_its_frames_are_dismissed(site, visit):
    files = {
        "shop.example/index.html": '<iframe src="//ads.example/"></iframe><script>ok = confirm("?")</script>',
        "ads.example/index.html": "<script>alert(1)</script>",
    }
    with visit(site(files)) as page:
        assert page("ok") is False


def test_an_unreachable_page_names_the_cause(visit):
    with socket.socket() as unused, pytest.raises(SourceError, match="ERR_CONNECTION_REFUSED"):
        unused.bind(("127.0.0.1", 0))
        visit(f"http://127.0.0.1:{unused.getsockname()[1]}/").__enter__()


def test_the_guard_stops_redirects_and_pop_ups_before_they_leave(server, visit):
    denied = server.url("/denied", "b.localhost")
    server.files |= {"/": "<title>Home</title>", "/go": (302, {"Location": denied}, "")}
    stopped = []

    async def guard(request):
        await asyncio.sleep(0)
        if request.url == denied:
            stopped.append((request.redirected, request.top_level))
        return request.url != denied

    with visit(server.url()) as page:
        page.tab.network.guard = guard
        for script in ("location = '/go'", f"void open('{denied}')"):
            page(script)
            page.settle()
        assert page("document.title") == "Home"
    assert stopped == [(True, True), (False, True)]
    assert [request.path for request in server.requests] == ["/", "/go"]


def test_listeners_see_what_an_offline_form_sends(site, visit):
    markup = '<form method="post" action="/order"><input name="loaf" value="rye"></form>'
    with visit(site({"shop.example/index.html": markup})) as page:
        seen = []
        page.tab.network.listeners.append(seen.append)
        page("document.forms[0].submit()")
        page.settle()
        assert (seen[0].method, seen[0].body, page.tab.url) == (
            "POST",
            b"loaf=rye",
            "https://shop.example/order",
        )


def test_each_tab_has_fresh_storage(site, visit):
    folder = site({"shop.example/index.html": "<script>localStorage.n = +(localStorage.n ?? 0) + 1</script>"})
    for _ in range(2):
        with visit(folder) as page:
            assert page("localStorage.n") == "1"


def test_half_a_surrogate_pair_arrives_as_a_replacement_character(site, visit):
    with visit(site({"shop.example/index.html": "home"})) as page:
        assert page(r"'\ud83d \\ud83d \ud83c\udf5e \udf5e'") == "\ufffd \\ud83d 🍞 \ufffd"


def test_playwright_drives_the_same_page_through_the_secret_address(site, visit):
    markup = "<button onclick=\"document.title = 'Clicked'\">Go</button>"
    with visit(site({"shop.example/index.html": markup})) as page, sync_playwright() as playwright:
        address = page.tab.chromium.run(page.tab.playwright_endpoint())
        with pytest.raises(Exception, match="404"):
            playwright.chromium.connect_over_cdp(address[:-1])
        playwright.chromium.connect_over_cdp(address).contexts[0].pages[0].click("button")
        assert page("document.title") == "Clicked"


def test_a_page_that_moves_on_to_nowhere_is_not_replaced_by_an_error_page(site, server, visit):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        server.files["/"] = f"<script>location = 'http://127.0.0.1:{unused.getsockname()[1]}/'</script>"
        with pytest.raises(SourceError, match=r"went on to http://127.* cannot be reached"):
            visit(server.url()).__enter__()
    with pytest.raises(SourceError, match="/gone, which is not in the offline source"):
        visit(site({"shop.example/index.html": "<script>location = '/gone'</script>"})).__enter__()


def test_a_page_that_reloads_for_ever_says_so(site, visit):
    with pytest.raises(SourceError, match="keeps reloading"):
        visit(site({"shop.example/index.html": "<script>location.reload()</script>"})).__enter__()


def test_half_a_page_is_not_passed_off_as_the_whole(server, visit, monkeypatch):
    released = threading.Event()
    server.files["/"] = "<p>Half</p><script src=/late.js></script><p>Whole</p>"
    server.files["/late.js"] = lambda request: released.wait(60) and ""
    monkeypatch.setattr(tab_module, "UNANSWERED", 3)
    with pytest.raises(SourceError, match="did not arrive whole"):
        visit(server.url()).__enter__()
    released.set()


def test_an_error_status_is_reported_with_its_page(server, visit, caplog):
    with visit(server.url("/gone")):
        assert "/gone answered HTTP 404" in caplog.text
