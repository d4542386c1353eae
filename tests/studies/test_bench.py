import pytest

from intact_lab.studies.bench import Bench
from tests.trees import tree_of

PAGE = '<form action="/search"><input aria-label="Search"></form>'


@pytest.mark.parametrize(
    ("page", "row"),
    [(PAGE, "kept"), (PAGE.replace("Search", "Email"), "new"), (PAGE.replace("/search", "/join"), "new")],
)
def test_a_row_is_recalled_only_while_its_page_says_and_does_the_same(tmp_path, page, row):
    with Bench(tmp_path) as bench:
        bench.recall(tree_of(PAGE), "task", str, lambda: "kept")
        assert bench.recall(tree_of(page), "task", str, lambda: "new") == row
