import pytest

from tests.notebook.pages import MARKET
from tests.trees import tree_of


@pytest.fixture(autouse=True, scope="package")
def no_encoder():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("INTACT_SCREEN_MODEL", "none")
        yield


@pytest.fixture
def market():
    return tree_of(MARKET)
