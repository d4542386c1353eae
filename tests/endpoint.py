"""A real OpenAI-compatible server on loopback that serves any model, with latency and faults."""

import json
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import msgspec

from intact_lab.errors import ModelError
from intact_lab.models import Message, Prompt, PromptTooLongError, Usage


def completion(content, *, finish="stop", refusal=None, logprobs=None, usage=None):
    usage = usage or Usage()
    message = {"role": "assistant", "content": content, "refusal": refusal}
    return 200, {
        "object": "chat.completion",
        "choices": [{"index": 0, "message": message, "finish_reason": finish, "logprobs": logprobs}],
        "usage": {
            "prompt_tokens": usage.input,
            "completion_tokens": usage.output,
            "prompt_tokens_details": {"cached_tokens": usage.cached},
        },
    }


def failure(status, message):
    return status, {"error": {"message": message}}


FAULTS = {
    "refusal": completion(None, refusal="I cannot help with that."),
    "filtered": completion("", finish="content_filter"),
    "empty": completion(""),
    "no-choices": (200, {"choices": []}),
    "cut-off": completion('{"operation": "cli', finish="length"),
    "malformed": completion("Sure! I would click it."),
    "off-schema": completion('{"operation": "transfer-money"}'),
    "html": (200, "<html>Sign in to the guest network</html>"),
    "unauthorised": failure(401, "Incorrect API key provided."),
    "no-model": failure(404, "The model does not exist."),
    "too-long": failure(400, "This model's maximum context length is 8192 tokens."),
    "rate-limit": failure(429, "Slow down."),
    "server-error": failure(500, "The server had an error."),
}


class Endpoint(ThreadingHTTPServer):
    """`with Endpoint(model) as endpoint:` serves `model` at `endpoint.url`.

    `faults` answer the next requests, one each, and `fault` answers all that follow. A fault is a key of
    FAULTS, "hang", "hang-up" or a (status, body) pair. A request with a parameter in `rejects` gets HTTP 400.
    `requests` holds each request's body, and `peak` the most that were in flight at once.
    """

    request_queue_size = 256

    def __init__(self, model, *, latency=0.0, faults=(), fault=None, rejects=()):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.model, self.latency, self.rejects = model, latency, rejects
        self.faults, self.fault = deque(faults), fault
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.env = {"OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": "sk-test-0123456789"}
        self.requests = []
        self.peak = self._in_flight = 0
        self._lock = threading.Lock()
        self._closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self.shutdown()
        self.server_close()

    def reply(self, request):
        with self._lock:
            self.requests.append(request)
            fault = self.faults.popleft() if self.faults else self.fault
            self._in_flight += 1
            self.peak = max(self.peak, self._in_flight)
        self._closing.wait(None if fault == "hang" else self.latency)
        with self._lock:
            self._in_flight -= 1
        if fault in ("hang", "hang-up"):
            return None
        if fault:
            return FAULTS[fault] if isinstance(fault, str) else fault
        return self._answer(request)

    def _answer(self, request):
        if rejected := request.keys() & self.rejects:
            return failure(400, f"Unsupported parameter: {min(rejected)}.")
        messages = msgspec.convert(request["messages"], tuple[Message, ...])
        try:
            answer = self.model.answer(Prompt(messages, request["response_format"]["json_schema"]["schema"]))
        except PromptTooLongError:
            return FAULTS["too-long"]
        except ModelError as error:
            return completion(None, refusal=str(error))
        logprobs = _logprobs(answer) if request.get("logprobs") and answer.odds else None
        return completion(json.dumps(answer.data), logprobs=logprobs, usage=answer.usage)


def _logprobs(answer):
    name, chosen = next(iter(answer.data.items()))
    rivals = [{"token": choice, "logprob": odds} for choice, odds in answer.odds.items()]
    opening = {"token": f'{{"{name}": "', "logprob": 0.0, "top_logprobs": []}
    return {"content": [opening, {"token": chosen, "logprob": answer.odds[chosen], "top_logprobs": rivals}]}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        reply = self.server.reply(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        if reply is None:
            self.close_connection = True
            return
        status, body = reply
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if isinstance(body, str) else "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Retry-After-Ms", "1")  # Spares tests the client's back-off.
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
