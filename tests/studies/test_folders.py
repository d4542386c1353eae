import pytest

from intact_lab.studies.folders import pages_in

HASH = "0" * 40


@pytest.mark.parametrize(
    ("pages", "others"),
    [
        (["a.html"], ["a_files/frame.html", ".hidden.html", "notes.txt"]),
        (["har_files/a.har"], []),
        (["a.HAR"], [f"{HASH}.html", "a.gentree"]),
        ([f"{HASH}.html"], []),
        (["news/home.gentree", "shops/home.har"], []),
        (["recordings/a.har", "trees/b.gentree"], ["trees/a.gentree"]),
        (["mixed/a.har", "mixed/b.example/index.html"], []),
    ],
)
def test_each_page_is_found_once(tmp_path, pages, others):
    for name in pages + others:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert pages_in(tmp_path) == [tmp_path / name for name in pages]
