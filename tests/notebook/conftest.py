import pytest

from tests.notebook.pages import MARKET
from tests.trees import tree_of


@pytest.fixture
def market():
    return tree_of(MARKET)
