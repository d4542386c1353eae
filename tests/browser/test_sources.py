import gzip

import pytest

from intact_lab.browser import Request, is_saved_tree, open_source
from intact_lab.errors import LimitError, SourceError
from tests.trees import tree_of

TEXT = "Crème brûlée à l'été, déjà vu, où ça"


@pytest.mark.parametrize(
    "content",
    [
        f"<p>{TEXT}".encode(),
        f"<p>{TEXT}".encode("utf-8-sig"),
        f"<p>{TEXT}".encode("utf-16"),
        f'<meta charset="windows-1252">\r\n<p>{TEXT}'.encode("cp1252"),
        f'<meta charset="windows-1252"><p>{TEXT}'.encode(),
        f"<p>{TEXT}".encode("cp1252"),
    ],
    ids=["plain", "bom", "utf-16", "legacy", "resaved", "undeclared"],
)
def test_a_saved_page_reads_the_same_in_any_encoding(tmp_path, visit, content):
    path = tmp_path / "Menu d'été #1 100%.HTML"
    path.write_bytes(content)
    with visit(path) as page:
        assert page("document.body.innerText") == TEXT


def test_a_saved_page_runs_its_scripts_but_reads_no_other_file(tmp_path, visit):
    (tmp_path / "notes.txt").write_text("private")
    (tmp_path / "other.html").write_text("private")
    (tmp_path / "app.js").write_text("document.title = 'ran'")
    (tmp_path / "page.html").write_text('<script src="app.js"></script><iframe src="other.html"></iframe>')
    with visit(tmp_path / "page.html") as page:
        assert page("document.title") == "ran"
        assert page("document.querySelector('iframe').contentDocument") is None
        for url in ("notes.txt", "app.js", (tmp_path / "notes.txt").as_uri()):
            assert page(f"fetch({url!r}).then(r => r.text(), () => 'refused')") == "refused"


def test_a_site_folder_serves_each_host_like_a_static_server(site):
    pages = ["index.html", "help/index.html", "thanks.html", "a b.html", "404.html"]
    source = open_source(site({f"shop.example/{name}": name for name in pages}))
    paths = ["", "help/", "thanks?x=1", "a%20b.html", "missing"]
    answers = [source.respond(Request(source.url + path, "POST")) for path in paths]
    assert [answer.body.decode() for answer in answers] == pages
    assert answers[-1].status == 404


@pytest.mark.parametrize("path", ["link.txt", "..%2f..%2fsecret.txt", "%2Fetc/passwd", "%00", "x" * 5000])
def test_a_site_folder_serves_nothing_from_outside_it(site, path):
    folder = site({"shop.example/index.html": "home"})
    (folder.parent / "secret.txt").write_text("private")
    (folder / "shop.example/link.txt").symlink_to(folder.parent / "secret.txt")
    assert open_source(folder).respond(Request(f"https://shop.example/{path}")) is None


def test_a_folder_of_any_name_opens_at_the_host_that_embeds_the_others(site):
    folder = site(
        {"shop.example/index.html": '<iframe src="//ads.example/">', "ads.example/index.html": "ad"}
    )
    assert open_source(folder.rename(folder.with_name("case 1"))).url == "https://shop.example/"


def test_a_folder_with_unrelated_home_pages_asks_which(site):
    folder = site({"a.example/index.html": "a", "b.example/index.html": "b"})
    with pytest.raises(SourceError, match=r"several home pages \(a.example, b.example\)"):
        open_source(folder.rename(folder.with_name("sites")))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("missing.html", "Cannot read missing.html: No such file"),
        ("shop.example", "start with https://"),
        ("http://", "not a valid URL"),
        ("javascript:alert(1)", "a source is a URL"),
        ("page.gentree", "nothing runs in it"),
        (".", "not a site folder"),
        ("", "empty"),
        ("~draft.html", "No such file"),
    ],
)
def test_a_bad_source_names_the_cause(source, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SourceError, match=cause):
        open_source(source)


@pytest.mark.parametrize("live", [False, True])
def test_an_overlay_adds_a_script_of_another_site(site, server, visit, live):
    markup = """<meta http-equiv="Content-Security-Policy" content="script-src 'self'"><body></body></html>"""
    server.files["/"] = markup
    source = open_source(server.url() if live else site({"shop.example/index.html": markup}))
    script = "https://widget.example/w.js"
    with visit(source.with_overlay({script: "document.body.append('added')"}, [script])) as page:
        assert page("document.body.innerText") == "added"


@pytest.mark.parametrize(("encoding", "warned"), [("cp1252", True), ("utf-8", False), ("utf-16", False)])
def test_a_file_that_is_not_the_utf_8_that_it_declares_is_named(tmp_path, caplog, encoding, warned):
    (tmp_path / "page.html").write_text('<meta charset="UTF-8">Café', encoding=encoding)
    open_source(tmp_path / "page.html")
    assert ("declares UTF-8 but is not" in caplog.text) is warned


def test_an_empty_file_is_not_opened_as_a_page(tmp_path):
    (tmp_path / "page.html").write_text("\n")
    with pytest.raises(SourceError, match="is empty"):
        open_source(tmp_path / "page.html")


def test_a_japanese_page_in_seven_bits_is_not_taken_for_utf_8(tmp_path, visit):
    (tmp_path / "page.html").write_bytes('<meta charset="iso-2022-jp"><p>日本語'.encode("iso-2022-jp"))
    with visit(tmp_path / "page.html") as page:
        assert page("document.body.innerText") == "日本語"


@pytest.mark.parametrize(("name", "cause"), [("page.html", "binary data"), ("page.zip", "unpack it")])
def test_an_archive_is_not_opened_as_a_page(tmp_path, name, cause):
    (tmp_path / name).write_bytes(gzip.compress(b"<p>Home"))
    with pytest.raises(SourceError, match=cause):
        open_source(tmp_path / name)


@pytest.mark.parametrize("name", ["page", "page.gentree.bak", "page.html"])
def test_a_saved_tree_is_known_under_any_name(tmp_path, capture, name):
    tree_of("<p>Home</p>").save(tmp_path / name)
    assert is_saved_tree(tmp_path / name)
    assert capture(tmp_path / name).url == "https://shop.example/"


def test_a_subfolder_of_one_hosts_files_is_not_taken_for_a_host(site):
    folder = site({"shop.example/index.html": "home", "shop.example/about/index.html": "about"})
    with pytest.raises(SourceError, match=r"open .*index\.html"):
        open_source(folder / "shop.example")


def test_a_file_whose_name_does_not_tell_is_served_as_what_was_asked_for(site):
    source = open_source(site({f"shop.example/{name}": "x" for name in ("index.htm", "find.php", "css")}))
    asked = [Request(source.url + "find.php"), Request(source.url + "css", resource_type="Stylesheet")]
    types = [source.respond(request).header("content-type").partition(";")[0] for request in asked]
    assert types == ["text/html", "text/css"]


def test_a_script_past_the_limit_fails_the_capture(site, capture):
    folder = site({"shop.example/index.html": "<script src=a.js></script>"})
    with (folder / "shop.example/a.js").open("wb") as file:
        file.truncate(2**27)
    with pytest.raises(LimitError, match=r"a\.js is larger than the limit of 64 MiB"):
        capture(folder)
