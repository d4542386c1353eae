import pytest

from intact_lab.errors import SourceError
from intact_lab.studies.crawling import Site, sites_named


def test_a_url_a_page_a_folder_and_a_list_each_name_their_pages(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pages/news").mkdir(parents=True)
    (page := tmp_path / "pages/news/a.har").touch()
    (tmp_path / "list").write_text("pages/news/a.har shops\n")
    assert sites_named("https://a.example/") == [Site("https://a.example/")]
    assert sites_named("pages/news/a.har") == [Site(str(page))]
    assert sites_named("pages") == [Site(str(page), "news")]
    assert sites_named("list") == [Site(str(page), "shops")]


def test_a_link_is_known_by_its_own_ending(tmp_path):
    (tmp_path / "0a1b").touch()
    (link := tmp_path / "a.har").symlink_to("0a1b")
    (tmp_path / "list").write_text("a.har\n")
    assert sites_named(link) == sites_named(tmp_path) == sites_named(tmp_path / "list") == [Site(str(link))]


@pytest.mark.parametrize("name", ["", "shop.example", "gone.har"])
def test_a_name_of_nothing_is_refused(name):
    with pytest.raises(SourceError, match="no file or folder"):
        sites_named(name)
