import random

import pytest

from intact_lab.bundled import DATASETS
from intact_lab.errors import SourceError
from intact_lab.studies.crawling import Site, read_sites

CLEAN = [Site("https://a.example/", "News"), Site("https://b.example/", "Food, drink")]


@pytest.fixture
def listed(tmp_path):
    def read(content, name="Mes sites été.csv", limit=None):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_sites(tmp_path / name, limit)

    return read


@pytest.mark.parametrize(
    "content",
    [
        'url,category\nhttps://a.example/,News\nhttps://b.example/,"Food, drink"\n',
        "\ufeffURL;Category\r\na.example;News\r\n;\r\n\r\nB.EXAMPLE;Food, drink",
        "sep=;\nsites.csv;;\n\nCategory ; Name; Website\n News ;A; a.example \nFood, drink;B;b.example\n",
        "Sites\t\nAdresse\tKategorie\na.example\tNews\rb.example\tFood, drink\r",
        '# rank,domain,category\n1,a.example,News\n2,b.example,"Food, drink"\n',
        '#,url,notes,category\n1,a.example,x,News\n2,b.example,y,"Food, drink"\n3,https://A.example,z,NEWS\n',
        'Sites,2026\nsite,url,category\nA.com,a.example,News\nB.com,b.example,"Food,\ndrink"\n',
        "a.example;\nb.example;Food, drink\na.example;News\n",
        "URL Category\na.example News\nb.example Food, drink\n",
        "rank;url;category\n#N/A;a.example;News\n#REF!;b.example;Food, drink\n",
        "a.example  News\nb.example Food, drink # later\n".replace("Food, drink", '"Food, drink"'),
    ],
)
def test_a_list_as_people_save_it_reads_as_the_clean_one(listed, content):
    assert listed(content) == CLEAN


def test_trancos_form_has_no_category_and_can_be_cut(listed):
    assert listed("1,a.example\n2,b.example\n3,c.example\n", limit=2) == [Site(site.source) for site in CLEAN]


def test_plain_text_keeps_the_separators_inside_an_address(listed):
    urls = ["https://a.example/map/1,2;z?q=3|4", "https://b.example/#top", "http://localhost:8000/"]
    text = "\n".join(["My sites", *urls]).replace("http://", "")
    assert listed(text, "sites.txt") == list(map(Site, urls))


def test_a_row_without_an_address_is_kept_with_its_line(listed):
    assert "Line 3" in listed("url\na.example\nnot a site\nb.example\n")[1].problem


def test_a_list_may_name_recordings_beside_it(listed, tmp_path):
    (tmp_path / "shop.har").touch()
    assert listed("shop.har,Shops\n") == [Site(str(tmp_path / "shop.har"), "Shops")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("url,category\n", "lists no sites"),
        ("a.example,Café".encode("cp1252"), "not UTF-8"),
        ("a.example,News\na.example,Sport\n", r'Line 2 .* under "Sport", and an earlier line under "News"'),
        ('url,notes\na.example,"Big\nb.example,Small\n', "Line . .* opens a quote"),
        ("a.example,The A,News\n", "several columns"),
    ],
)
def test_an_ambiguous_list_names_the_cause(listed, content, cause):
    with pytest.raises(SourceError, match=cause):
        listed(content)


def test_any_text_gives_sites_or_a_clear_error(listed):
    chance, pieces = random.Random(1), ["a.example", "url", "http://", "../", "é", *'\n\n,;\t "#\0/1']
    for _ in range(500):
        try:
            assert listed("".join(chance.choices(pieces, k=12)))
        except SourceError as error:
            assert "\n" not in str(error)


def test_the_starter_list_has_fifteen_categories():
    sites = read_sites(DATASETS / "starter-sites.csv")
    assert len({site.category for site in sites}) == 15
    assert not any(site.problem for site in sites)


def test_a_missing_recording_is_not_taken_for_a_domain(listed):
    assert "Line 2" in listed("a.example\nshop.har\n")[1].problem
