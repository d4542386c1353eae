from pathlib import Path

import pytest

from intact_lab.errors import ModelError
from intact_lab.models import CachedModel, Message, Prompt, ScriptedModel
from intact_lab.models.schema import one_of, record


def prompt(text="Hello", choices=("yes", "no")):
    return Prompt((Message("user", text),), record(reply=one_of(choices)))


def agreeable(name="agreeable"):
    return ScriptedModel(lambda _: {"reply": "yes"}, name)


def test_a_later_process_gets_the_same_answer_and_costs_without_the_model(tmp_path):
    first, later = CachedModel(agreeable(), tmp_path).answer(prompt()), agreeable()
    assert CachedModel(later, tmp_path).answer(prompt()) == first
    assert later.prompts == []


def test_another_text_schema_or_model_is_asked_afresh(tmp_path):
    model, other = agreeable(), agreeable("other")
    for asked in (prompt(), prompt("Goodbye"), prompt(choices=["yes"])):
        CachedModel(model, tmp_path).answer(asked)
    CachedModel(other, tmp_path).answer(prompt())
    assert (len(model.prompts), len(other.prompts)) == (3, 1)


def test_a_damaged_entry_is_replaced(tmp_path):
    model = agreeable()
    cached = CachedModel(model, tmp_path)
    cached.answer(prompt())
    (entry,) = tmp_path.rglob("*.answer")
    entry.write_bytes(entry.read_bytes()[:20])
    assert cached.answer(prompt()) == cached.answer(prompt())
    assert len(model.prompts) == 2


def test_a_failed_call_is_not_kept(tmp_path):
    with pytest.raises(ModelError, match="does not fit"):
        CachedModel(agreeable(), tmp_path).answer(prompt(choices=["no"]))
    assert not any(tmp_path.iterdir())


def test_a_cache_in_format_1_still_answers():
    model = agreeable()
    answer = CachedModel(model, Path(__file__).parents[1] / "fixtures/answers-1").answer(prompt())
    assert (answer.data, model.prompts) == ({"reply": "yes"}, [])
