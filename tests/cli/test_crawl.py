import gc

from tests.trees import tree_of


def test_a_crawl_does_not_put_off_collecting_what_its_pages_leave(intact, tmp_path):
    tree_of("<p>Home</p>").save(page := tmp_path / "home.gentree")
    assert intact("crawl", page, "-o", tmp_path / "out").code == 0
    assert gc.get_threshold()[0] <= 700
