import pytest


@pytest.fixture(autouse=True)
def screen_by_meaning(encoder):
    """Planning is tested with the screen that users get."""
