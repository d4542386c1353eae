import sys
from typing import NamedTuple

import pytest

from intact_lab.cli import main


class Result(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def intact(monkeypatch, capsys):
    """Runs the `intact` command in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["intact", *map(str, arguments)])
        with pytest.raises(SystemExit) as end:
            main()
        return Result(end.value.code or 0, *capsys.readouterr())

    return run
