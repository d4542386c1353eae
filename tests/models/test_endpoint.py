import math
import socket
import traceback

import pytest

from intact_lab.errors import ModelError
from intact_lab.models import Answer, EndpointModel, Message, Prompt, PromptTooLongError, ScriptedModel, Usage
from intact_lab.models.schema import one_of, record
from tests.endpoint import Endpoint, completion, failure

KEY = "sk-very-secret-0123456789"
PROMPT = Prompt((Message("user", "<button>Köp</button>"),), record(operation=one_of(["click", "none"])))
CLICK = Answer({"operation": "click"}, Usage(30, 5, 10), odds={"click": -0.25, "none": -1.5})


@pytest.fixture
def endpoint():
    with Endpoint(ScriptedModel(lambda _: CLICK)) as server:
        yield server


@pytest.fixture
def model(endpoint):
    return EndpointModel("small", base_url=endpoint.url, api_key=KEY)


def test_a_call_carries_its_schema_and_returns_data_tokens_and_odds(endpoint, model):
    answer = model.answer(PROMPT)
    assert (answer.data, answer.usage) == (CLICK.data, CLICK.usage)
    assert answer.odds == pytest.approx(CLICK.odds)
    assert endpoint.model.prompts == [PROMPT]
    assert endpoint.requests[0]["response_format"]["json_schema"]["strict"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("refusal", "refused to answer: I cannot help"),
        ("filtered", "content filter"),
        ("empty", "is empty"),
        ("no-choices", "is empty"),
        ("cut-off", "cut off"),
        (completion('{"operation": "click"}', finish="length"), "cut off"),
        ("malformed", "not JSON"),
        (completion("\x1b[2J\nclick"), r"not JSON: \\x1b\[2J click"),
        (completion("[" * 100_000), "not JSON"),
        (completion('["click"]'), "not a JSON object"),
        ("off-schema", "does not fit its schema"),
        (completion('{"operation": "click", "element": "e7"}'), "does not fit its schema"),
        ("html", "not a chat completion"),
        ((200, {"error": {"message": "No credit"}}), "not a chat completion"),
        ("unauthorised", "check OPENAI_API_KEY"),
        ("no-model", "has no model 'small'"),
        ("rate-limit", "HTTP 429: Slow down"),
        ("server-error", "HTTP 500"),
    ],
)
def test_a_bad_reply_is_one_line_that_names_the_cause(endpoint, model, fault, cause):
    endpoint.fault = fault
    with pytest.raises(ModelError, match=cause) as raised:
        model.answer(PROMPT)
    assert str(raised.value).isprintable()


def test_a_prompt_that_does_not_fit_has_its_own_error_and_is_sent_once(endpoint, model):
    endpoint.fault = "too-long"
    with pytest.raises(PromptTooLongError):
        model.answer(PROMPT)
    assert len(endpoint.requests) == 1


@pytest.mark.parametrize("faults", [["rate-limit", "server-error"], ["hang-up"]])
def test_passing_faults_are_retried(endpoint, model, faults):
    endpoint.faults.extend(faults)
    assert model.answer(PROMPT).data == CLICK.data
    assert len(endpoint.requests) == len(faults) + 1


def test_a_silent_endpoint_times_out_and_is_not_waited_for_again(endpoint):
    endpoint.fault = "hang"
    with pytest.raises(ModelError, match="timed out"):
        EndpointModel("small", base_url=endpoint.url, timeout=0.05, retries=1).answer(PROMPT)
    assert len(endpoint.requests) <= 1


def test_a_dead_endpoint_is_named_without_its_password():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{deaf.getsockname()[1]}/v1"
        with pytest.raises(ModelError, match=f"endpoint http://{place} cannot be reached"):
            EndpointModel("small", base_url=f"http://me:hunter2@{place}", retries=0).answer(PROMPT)


@pytest.mark.parametrize("fault", [failure(401, KEY), failure(400, f"Bad {KEY}"), completion(f"Key: {KEY}")])
def test_an_echoed_key_reaches_no_error_or_traceback(endpoint, model, fault):
    endpoint.fault = fault
    with pytest.raises(ModelError) as raised:
        model.answer(PROMPT)
    assert KEY not in "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize(("rejects", "sent"), [({"logprobs"}, 3), ({"logprobs", "temperature"}, 4)])
def test_settings_that_the_server_rejects_are_dropped_for_good(endpoint, model, rejects, sent):
    endpoint.rejects = rejects
    answers = [model.answer(PROMPT), model.answer(PROMPT)]
    assert [(answer.data, answer.odds) for answer in answers] == [(CLICK.data, None)] * 2
    assert len(endpoint.requests) == sent


def test_a_prompt_rejected_for_its_text_changes_no_later_call(endpoint, model):
    endpoint.faults.extend([failure(400, "The prompt was flagged.")] * 3)
    with pytest.raises(ModelError, match="flagged"):
        model.answer(PROMPT)
    assert model.answer(PROMPT).odds


def test_json_in_a_markdown_fence_is_read(endpoint, model):
    endpoint.fault = completion('```json\n{"operation": "none"}\n```')
    assert model.answer(PROMPT).data == {"operation": "none"}


def token(text, **rivals):
    top = [{"token": rival, "logprob": math.log(share)} for rival, share in rivals.items()]
    return {"token": text, "logprob": 0.0, "top_logprobs": top}


@pytest.mark.parametrize(
    ("tokens", "shares"),
    [
        ([token('{"oper'), token('ation":"'), token("cl", cl=0.5, click=0.2, no=0.1)], (0.7, 0.1)),
        ([token('{"operation":'), token('"click', **{'"click': 0.9, '"Cl': 0.01})], (0.9, 0.01)),
        ([token('{"operation":"'), token("click", click=1.0)], None),
        ([token("unrelated")], None),
        ([{"token": None}], None),
    ],
)
def test_odds_are_read_however_the_reply_was_tokenised(endpoint, model, tokens, shares):
    endpoint.fault = completion('{"operation":"click"}', logprobs={"content": tokens})
    odds = model.answer(PROMPT).odds
    assert (odds and tuple(map(math.exp, odds.values()))) == (shares and pytest.approx(shares))


@pytest.mark.parametrize(
    "url", ["localhost:8000", "ftp://localhost", "http://", "http://localhost:x", "http://["]
)
def test_an_address_that_is_no_url_is_refused(url):
    with pytest.raises(ModelError, match="must be an http or https URL"):
        EndpointModel("small", base_url=url)


def test_a_key_that_cannot_be_a_header_is_refused_unquoted(endpoint):
    with pytest.raises(ModelError, match="copy OPENAI_API_KEY again"):
        EndpointModel("small", base_url=endpoint.url, api_key=f"“{KEY}”")
