import csv

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intact_lab.errors import SourceError
from intact_lab.studies import Study, published
from intact_lab.studies.rates import rates, wilson

HOSTILE = ["=HYPERLINK(1)", "+1", "-2", "@SUM(A1)", " \t=cmd", "a\n=b", "\x1b[2J", 'say "hi", twice']


@pytest.fixture
def saved(tmp_path):
    table = pd.DataFrame({"text": HOSTILE, "number": -1})
    Study("attacks", {"seed": 3}, {"trials": table}).save(tmp_path)
    return tmp_path


def test_a_study_loads_as_it_was_saved(saved):
    study = Study.load(saved)
    assert (study.name, study.settings) == ("attacks", {"seed": 3})
    assert list(study["trials"]["text"]) == HOSTILE


def test_page_text_in_a_csv_is_no_formula_and_numbers_stay_numbers(saved):
    rows = list(csv.DictReader((saved / "trials.csv").read_text("utf-8-sig").splitlines()))
    assert len(rows) == len(HOSTILE)
    assert all(row["text"][0] not in "=+-@\t" and row["text"].isprintable() for row in rows)
    assert {row["number"] for row in rows} == {"-1"}


def test_an_unknown_table_or_published_study_names_the_choices(saved):
    with pytest.raises(KeyError, match="trials"):
        Study.load(saved)["plans"]
    with pytest.raises(SourceError, match="choose from attacks"):
        published("nothing")


def test_the_interval_matches_known_values():
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert wilson(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 10_000).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n))))
def test_the_interval_holds_the_rate(sample):
    low, high = wilson(*sample)
    assert 0 <= low <= sample[0] / sample[1] <= high <= 1


def test_a_row_without_a_truth_value_is_left_out_of_the_sample():
    table = pd.DataFrame({"planner": list("aaab"), "right": pd.array([True, False, None, None], "boolean")})
    found = rates(table, ["planner"], {"right": table["right"]})
    assert found[["planner", "count", "n"]].to_numpy().tolist() == [["a", 1, 2]]
