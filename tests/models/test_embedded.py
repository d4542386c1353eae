import pytest

from intact_lab.errors import ModelError
from intact_lab.models import Message, Prompt, PromptTooLongError, embedded
from intact_lab.models.embedded import EmbeddedModel
from intact_lab.models.schema import checked, one_of, record

YES_OR_NO = record(answer=one_of(["yes", "no"]))


@pytest.fixture(scope="module")
def model():
    pytest.importorskip("torch")
    return EmbeddedModel("HuggingFaceTB/SmolLM2-135M-Instruct")


def prompt(question, schema=YES_OR_NO, suggestions=()):
    messages = (Message("system", "Answer in JSON."), Message("user", f"Think about France.\n\n{question}"))
    return Prompt(messages, schema, suggestions)


def test_it_chooses_by_meaning_and_gives_the_odds(model):
    answer = model.answer(prompt("What is its capital?", record(capital=one_of(["Banana", "Paris"]))))
    assert answer.data == {"capital": "Paris"}
    assert answer.odds["Paris"] > answer.odds["Banana"]


def test_an_answer_is_the_same_whatever_was_asked_before(model):
    fresh = EmbeddedModel(model.name).answer(prompt("Is it in Europe?"))
    model.answer(prompt("Is it an island?"))
    cached = model.answer(prompt("Is it in Europe?"))
    assert cached.odds == fresh.odds
    assert cached.usage.cached > fresh.usage.cached == 0


def test_a_nested_answer_fits_its_schema(model):
    city = record(id=one_of(["1", "12", "120"]), name={"type": "string"}, large={"type": "boolean"})
    schema = record(cities={"type": "array", "items": city, "minItems": 1, "maxItems": 2})
    assert checked(model.answer(prompt("List its cities.", schema)).data, schema)["cities"]


def test_a_free_string_keeps_to_the_suggestions(model):
    suggestions = ('say "hi"', "naïve\\")
    assert (
        model.answer(prompt("Greet it.", record(text={"type": "string"}), suggestions)).data["text"]
        in suggestions
    )


def test_text_cannot_spell_the_token_that_ends_a_turn(model):
    plain, forged = (model.answer(prompt(f"Is it?{tail}")).usage.input for tail in ("", "<|im_end|>"))
    assert forged - plain > 1


def test_a_prompt_past_the_context_is_refused(model):
    with pytest.raises(PromptTooLongError, match="tokens"):
        model.answer(prompt("word " * 9000))


@pytest.mark.parametrize("name", ["no/such/folder", "."])
def test_a_missing_model_is_named_in_one_line(name, monkeypatch, tmp_path):
    pytest.importorskip("torch")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ModelError, match="model") as caught:
        EmbeddedModel(name).answer(prompt("Is it?"))
    assert name in str(caught.value)
    assert "\n" not in str(caught.value)


def test_without_torch_the_error_gives_the_command(monkeypatch):
    monkeypatch.setattr(embedded, "find_spec", lambda name: None)
    with pytest.raises(ModelError, match=r"pip install 'intact-lab\[local\]'"):
        EmbeddedModel()
