import gc

import pytest


@pytest.mark.parametrize(("command", "put_off"), [("crawl", False), ("study", False), ("plan", True)])
def test_only_short_commands_put_off_collecting_garbage(intact, command, put_off):
    gc.set_threshold(700)
    assert intact(command, "--help").code == 0
    assert (gc.get_threshold()[0] > 700) is put_off
