import gzip
import os
import tracemalloc

import pytest

from intact_lab import stored
from intact_lab.errors import LimitError
from intact_lab.files import write_atomically
from intact_lab.gentree import GenTree


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, b"plan")
        assert (reader.read(), pipe.is_fifo()) == (b"plan", True)


def test_a_small_file_takes_little_memory_whatever_the_limit(tmp_path):
    stored.save(tmp_path / "a", [1], kind="list", version=1)
    tracemalloc.start()
    loaded, peak = (
        stored.load(tmp_path / "a", list, kind="list", version=1),
        tracemalloc.get_traced_memory()[1],
    )
    tracemalloc.stop()
    assert loaded == [1]
    assert peak < 2**24


def test_a_file_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(stored, "MAX_BYTES", 2**22)
    (tmp_path / "a").write_bytes(gzip.compress(bytes(2**20)) * 1000)
    with pytest.raises(LimitError, match="unpacks to more than"):
        stored.load(tmp_path / "a", list, kind="list", version=1)


def test_a_tree_with_too_many_elements_is_refused_before_it_is_decoded(tmp_path):
    stored.save(tmp_path / "a", [{"tag": "p"}] * 500_001, kind="gentree", version=1)
    with pytest.raises(LimitError, match="limit of 500,000"):
        GenTree.load(tmp_path / "a")
