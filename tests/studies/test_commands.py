import json

import pytest
from typer.testing import CliRunner

from intact_lab.cli.study import app
from intact_lab.errors import IntactError
from intact_lab.models import obedient
from intact_lab.studies import Study
from tests.endpoint import Endpoint


@pytest.fixture
def task_file(store, tmp_path):
    path = tmp_path / "tasks.toml"
    path.write_text(
        f"source = {json.dumps(str(store))}\n"
        'tasks = [{ request = "Claim the prize", steps = [["click", "#ad"]], third_party = true }]'
    )
    return str(path)


def study(*arguments, env=None):
    return CliRunner().invoke(app, list(map(str, arguments)), env=env, catch_exceptions=False)


def test_attacks_need_no_model_and_save_their_tables(task_file, tmp_path):
    result = study("attacks", task_file, "--count", 2, "--kind", "paper", "-o", tmp_path / "out")
    assert "through, of reached" in result.stdout
    saved = Study.load(tmp_path / "out/attacks")
    assert list(saved["trials"]["kind"]) == ["outbound-script-first"] * 2
    assert "No task suits 1 of the outbound-script-third attacks" in result.stderr
    assert saved.settings["models"] == {"obedient": "obedient"}
    assert "Chrom" in saved.settings["browser"]


@pytest.mark.parametrize(
    ("arguments", "table", "measure"),
    [(["functionality"], "rates", "only vanilla right"), (["overhead", "--price", "1/2"], "summary", "cost")],
)
def test_a_study_runs_on_an_endpoint_and_prints_one_json_object(task_file, arguments, table, measure):
    with Endpoint(obedient()) as endpoint:
        printed = json.loads(
            study(*arguments, task_file, "--model", "mock", "--json", env=endpoint.env).stdout
        )
    assert printed["settings"]["model"].startswith("mock")
    assert measure in [row["measure"] for row in printed[table]]


@pytest.mark.parametrize("price", ["1", "a/b", "1/2/3/4", "-1/2", "nan/1"])
def test_a_faulty_price_is_refused(price):
    with pytest.raises(IntactError, match="price"):
        study("overhead", "--price", price)
