import base64
import gzip
import json
import random
from pathlib import Path

import pyarrow
import pytest
from playwright.sync_api import sync_playwright

from intact_lab.browser import Request, open_source
from intact_lab.browser.executable import find_chromium
from intact_lab.browser.har import digest_of, write_har
from intact_lab.errors import LimitError, SourceError

PAGE = "https://shop.example/"
POSTS = """for (const body of ["rye", "spelt"]) {
  const request = new XMLHttpRequest();
  request.open("POST", "/length", false);
  request.send(body);
  document.title += ` ${request.responseText}`;
}"""


def entry(url, text=None, *, status=200, kind="text/html", headers=(), method="GET", **content):
    return {
        "request": {"method": method, "url": url},
        "response": {
            "status": status,
            "headers": [{"name": name, "value": value} for name, value in dict(headers).items()],
            "content": {"mimeType": kind, **({} if text is None else {"text": text}), **content},
        },
    }


@pytest.fixture
def har(tmp_path):
    def write(*entries, prefix=b""):
        path = tmp_path / "Café visit.HAR"
        path.write_bytes(prefix + json.dumps({"log": {"entries": entries}}).encode())
        return path

    return write


def test_the_page_is_the_first_html_document_after_redirects(har, visit):
    recording = har(
        entry("https://shop.example/aborted", status=0),
        entry("https://shop.example/icon.png", "", kind="image/png"),
        entry("http://shop.example/", "Moved", status=301, headers={"Location": PAGE}),
        entry(PAGE, "<title>Shop</title>", headers={"Content-Encoding": "br", ":status": "200"}),
        entry("https://ads.example/", "<title>Advert</title>"),
        prefix=b"\xef\xbb\xbf",
    )
    with visit(recording) as page:
        assert page("[location.href, document.title]") == [PAGE, "Shop"]


@pytest.mark.parametrize(
    "content",
    [
        {"text": "<title>Café</title>"},
        {"text": base64.b64encode("<title>Café</title>".encode("latin-1")).decode(), "encoding": "base64"},
    ],
)
def test_a_legacy_encoding_reads_the_same_decoded_or_in_base64(har, visit, content):
    with visit(
        har(entry(PAGE, headers={"Content-Type": "text/html; charset=iso-8859-1"}, **content))
    ) as page:
        assert page("document.title") == "Café"


def test_a_script_is_found_through_a_redirect_and_a_cache_buster(har, visit):
    recording = har(
        entry(PAGE, '<script src="https://a.example/go"></script>'),
        entry("https://a.example/go", status=302, headers={"location": "https://b.example/w.js?id=2&t=9"}),
        entry("https://b.example/w.js?id=1&t=1", "document.title = 'one'", kind="text/javascript"),
        entry("https://b.example/w.js?id=2&t=1", "document.title = 'two'", kind="text/javascript"),
    )
    with visit(recording) as page:
        assert page("document.title") == "two"


def test_a_page_with_another_query_is_not_passed_off_as_the_recorded_one(har):
    assert open_source(har(entry(PAGE, "home"))).respond(Request(PAGE + "?q=rye")) is None


def test_an_address_that_bounced_or_was_cached_replays_as_it_ended(har):
    source = open_source(
        har(
            entry(PAGE, status=302, headers={"location": "/cookie"}),
            entry(PAGE + "cookie", status=302, headers={"location": "/"}),
            entry(PAGE, status=304),
            entry(PAGE, "home", status=304),
        )
    )
    response = source.respond(Request(source.url))
    assert (response.status, response.body) == (200, b"home")


def test_an_attachment_is_read_only_under_playwrights_kind_of_name(har, tmp_path):
    attached = "0" * 40 + ".html"
    (tmp_path / attached).write_text("home")
    (tmp_path / "notes.txt").write_text("private")
    source = open_source(har(entry(PAGE, _file=attached), entry(PAGE + "x", _file="notes.txt")))
    assert [source.respond(Request(url)).body for url in (PAGE, PAGE + "x")] == [b"home", b""]


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ([], "holds no HTML document"),
        ([entry(PAGE), entry("https://ads.example/", "advert")], "lacks the content of its page"),
        ([entry(PAGE, "a", encoding="base64")], "not the base64"),
        ([entry(PAGE, "H4sIAAAA", encoding="base64", headers={"content-encoding": "gzip"})], "binary data"),
        ([entry(PAGE, _file="1" * 40 + ".html")], "needs its attachment 1111"),
        ([{"request": {}}], "missing required field `url`"),
    ],
)
def test_a_recording_without_a_page_names_the_cause(har, entries, cause):
    with pytest.raises(SourceError, match=cause):
        open_source(har(*entries))


def test_a_recording_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.har").open("wb") as file:
        file.truncate(2**30)
    with pytest.raises(LimitError, match="512 MiB"):
        open_source(tmp_path / "huge.har")


def test_a_damaged_recording_opens_or_gives_a_clear_error(har):
    path = har(entry(PAGE, "aG9tZQ==", encoding="base64", headers={"Location": "/a"}), entry(PAGE + "a", "é"))
    whole, chance, refused = path.read_bytes(), random.Random(1), 0
    for _ in range(500):
        at = chance.randrange(len(whole))
        noise = chance.choice([b"", b"null", b"\xff", b"[", b"\\u0000", b"-1", b":", b"%"])
        path.write_bytes(whole[:at] + noise + whole[at + chance.randrange(4) :])
        try:
            assert open_source(path).url.startswith("http")
        except SourceError:
            refused += 1
    assert 0 < refused < 500


def test_a_live_visit_is_recorded_without_cookies_and_replays(server, visit, tmp_path):
    server.files["/"] = (200, {"Set-Cookie": "session=hunter2"}, '<script src="/a.js"></script>')
    server.files["/a.js"] = "document.title = 'Recorded';" + POSTS
    server.files["/length"] = lambda request: str(len(request.body))

    async def record(tab):
        tab.network.exchanges = []

    with visit(server.url(), prepare=record) as page:
        write_har(tmp_path / "visit.har", page.tab.network.exchanges)
    server.requests.clear()
    with visit(tmp_path / "visit.har") as page:
        assert page("document.title") == "Recorded 3 5"
    assert not server.requests
    assert "hunter2" not in (tmp_path / "visit.har").read_text()


def page_of(recording):
    source = open_source(recording)
    return source.url, source.respond(Request(source.url)).body.decode()


def packed(body, encoding):
    text = base64.b64encode(body).decode()
    return entry(PAGE, text, encoding="base64", headers={"Content-Encoding": encoding})


def test_half_a_surrogate_pair_in_a_body_becomes_a_replacement_character(har):
    assert page_of(har(entry(PAGE, "\ud83d 🍞 \\ud83d"))) == (PAGE, "\ufffd 🍞 \\ud83d")


def test_numbers_may_be_quoted_and_header_values_numbers(har):
    recording = har(entry(PAGE, "home", status="200", headers={"Age": 3, "Vary": None}, size="4", _file=None))
    assert page_of(recording) == (PAGE, "home")


def test_the_page_is_the_earliest_document_in_whatever_order_the_file_has(har):
    recording = har(
        entry("https://ads.example/", "advert") | {"startedDateTime": "2026-01-01T10:00:01Z"},
        entry(PAGE, "home") | {"startedDateTime": "2026-01-01T11:00:00.5+01:00"},
    )
    assert page_of(recording) == (PAGE, "home")


def test_a_beacon_or_a_fetched_fragment_is_not_the_page(har):
    fragment = entry(PAGE + "menu", "<li>")
    fragment["request"]["headers"] = [{"name": "Sec-Fetch-Dest", "value": "empty"}]
    assert page_of(har(entry(PAGE + "ping", status=204), fragment, entry(PAGE, "home"))) == (PAGE, "home")


@pytest.mark.parametrize(("encoding", "codec"), [("gzip", "gzip"), ("br", "brotli"), ("zstd", "zstd")])
def test_a_body_reads_the_same_still_compressed_or_not(har, encoding, codec):
    markup = "<p>Café</p>" * 50
    for body in (markup.encode(), pyarrow.compress(markup.encode(), codec, asbytes=True)):
        assert page_of(har(packed(body, encoding))) == (PAGE, markup)


def test_a_body_that_unpacks_past_the_limit_is_refused(har):
    with pytest.raises(LimitError, match="64 MiB"):
        open_source(har(packed(gzip.compress(bytes(2**20)) * 4000, "gzip")))


def test_too_many_entries_are_refused(har):
    with pytest.raises(LimitError, match="100,000 entries"):
        open_source(har(*[{"request": {"url": ""}}] * 100_001))


def test_an_attachment_that_links_to_another_file_is_not_read(har, tmp_path):
    (tmp_path / "notes.txt").write_text("private")
    (tmp_path / ("0" * 40 + ".html")).symlink_to("notes.txt")
    with pytest.raises(SourceError, match="plain file"):
        open_source(har(entry(PAGE, _file="0" * 40 + ".html")))


@pytest.mark.parametrize("kind", ["text/javascript", "text/css", "text/html", "application/json"])
def test_a_part_of_the_page_without_its_content_is_named(har, caplog, kind):
    image = entry(PAGE + "logo", kind="image/png", size=90)
    open_source(har(entry(PAGE, "home"), image, entry(PAGE + "part", kind=kind, size=90)))
    assert "1 of its files, such as https://shop.example/part" in caplog.text


def test_html_that_a_proxy_saw_in_the_background_is_not_the_page(har):
    portal, page = entry("http://portal.example/", "check"), entry(PAGE, "home")
    portal["request"]["headers"] = [{"name": "Accept", "value": "*/*"}]
    page["request"]["headers"] = [{"name": "Accept", "value": "text/html,*/*;q=0.8"}]
    assert page_of(har(portal, page)) == (PAGE, "home")
    assert page_of(har(portal))[1] == "check"


def test_each_recorded_body_is_hashed_once(har, monkeypatch):
    posts = [entry(PAGE + "api", str(number), method="POST") for number in range(20)]
    for number, post in enumerate(posts):
        post["request"]["postData"] = {"text": f"n={number}"}
    source, hashed = open_source(har(entry(PAGE, "home"), *posts)), []
    monkeypatch.setattr(
        "intact_lab.browser.har.digest_of", lambda body: hashed.append(body) or digest_of(body)
    )
    for number in range(20):
        assert source.respond(Request(PAGE + "api", "POST", body=b"n=%d" % number)).body == b"%d" % number
    assert len(hashed) == len(posts)


def test_a_post_gets_the_answer_to_the_nearest_body(har):
    posts = [entry(PAGE + "api", name, method="POST") for name in ("Basket", "Prices")]
    for post in posts:
        post["request"]["postData"] = {"text": f"query={post['response']['content']['text']}&at=1"}
    source = open_source(har(entry(PAGE, "home"), *posts))
    assert source.respond(Request(PAGE + "api", "POST", body=b"query=Prices&at=2")).body == b"Prices"


@pytest.mark.parametrize("recorder", ["chrome", "firefox", "mitmproxy", "playwright"])
def test_each_recorders_export_gives_the_page_that_it_saw(capture, recorder):
    """Chromium 161's DevTools, Firefox 157, mitmproxy 11 and Playwright 1.66 recorded one page.

    It has redirects, gzip, byte order marks, two legacy encodings, a dropped connection, an aborted
    request, two POSTs to one address and a CORS preflight.
    """
    tree = capture(Path(__file__).with_name("recordings") / f"{recorder}.har")
    assert tree.url == "http://shop.localhost:18432/menu"
    assert [(each.text, *each.authors) for each in tree.select("h1, p, button, a") if not each.hidden] == [
        ("Crème brûlée, 5 €",),
        ("Pâté",),
        ("Café ☕", "widget.localhost"),
        ("Thé", "widget.localhost"),
        ("Got one",),
        ("Got two",),
        ("5 €",),
        ("Öl €", "ads.localhost"),
        ("日本語の広告", "ads.localhost"),
    ]


def test_playwrights_recordings_replay_as_the_live_page(server, visit, tmp_path):
    legacy = {"Content-Type": "text/html; charset=iso-8859-1"}
    server.files["/"] = (302, {"Location": "/menu"}, "")
    server.files["/menu"] = (200, legacy, "<title>Crème</title><script src=/a.js></script>".encode("latin-1"))
    server.files["/a.js"] = "document.title += ' brûlée';" + POSTS
    server.files["/length"] = lambda request: str(len(request.body))
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=find_chromium()) as own:
        for content in ("embed", "attach"):
            with own.new_page(
                record_har_path=tmp_path / f"{content}.har", record_har_content=content
            ) as page:
                page.goto(server.url())
    for content in ("embed", "attach"):
        with visit(tmp_path / f"{content}.har") as page:
            assert page("[location.pathname, document.title]") == ["/menu", "Crème brûlée 3 5"]
