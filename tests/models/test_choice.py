import subprocess
import sys

import pytest

from intact_lab.errors import ModelError
from intact_lab.models import choice, choose_model, obedient

LOCAL = {"OPENAI_BASE_URL": "http://localhost:8000/v1/"}
KEY = {"OPENAI_API_KEY": "sk-test-0123456789"}


@pytest.fixture
def environment(monkeypatch):
    for variable in ("OPENAI_BASE_URL", "OPENAI_API_KEY", "INTACT_MODEL", "INTACT_MODEL_TIMEOUT"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setattr(choice, "_embedded", lambda name: f"embedded {name}".strip())
    return lambda variables: [monkeypatch.setenv(*item) for item in variables.items()]


@pytest.mark.parametrize(
    ("variables", "name", "chosen"),
    [
        ({}, None, "embedded"),
        ({}, "org/small", "embedded org/small"),
        (LOCAL | KEY, None, "embedded"),
        (KEY, "org/small", "embedded org/small"),
        (KEY, "large", "large at https://api.openai.com/v1"),
        (LOCAL, "org/small", "org/small at http://localhost:8000/v1"),
        (LOCAL | {"INTACT_MODEL": "usual"}, None, "usual at http://localhost:8000/v1"),
    ],
)
def test_only_a_name_with_an_address_or_key_chooses_an_endpoint(environment, variables, name, chosen):
    environment(variables)
    model = choose_model(name)
    assert getattr(model, "name", model) == chosen


def test_a_model_is_taken_as_it_is_and_anything_else_is_refused():
    model = obedient()
    assert choose_model(model) is model
    with pytest.raises(ModelError, match="got int"):
        choose_model(7)


@pytest.mark.parametrize("seconds", ["soon", "0", "-1", "nan"])
def test_a_timeout_that_is_no_positive_number_is_refused(environment, seconds):
    environment(LOCAL | {"INTACT_MODEL_TIMEOUT": seconds})
    with pytest.raises(ModelError, match="INTACT_MODEL_TIMEOUT"):
        choose_model("small")


def test_importing_the_models_loads_nothing_heavy():
    code = "import sys, intact_lab.models; print({'torch', 'openai', 'jsonschema_rs'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
