import base64
import json
import random

import pytest

from intact_lab.browser import Request, open_source
from intact_lab.browser.har import write_har
from intact_lab.errors import LimitError, SourceError

PAGE = "https://shop.example/"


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
    server.files["/a.js"] = "document.title = 'Recorded'"

    async def record(tab):
        tab.network.exchanges = []

    with visit(server.url(), prepare=record) as page:
        write_har(tmp_path / "visit.har", page.tab.network.exchanges)
    server.requests.clear()
    with visit(tmp_path / "visit.har") as page:
        assert page("document.title") == "Recorded"
    assert not server.requests
    assert "hunter2" not in (tmp_path / "visit.har").read_text()
