"""`teliti serve`, with the real compact model."""

import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, contextmanager

import httpx
import pytest

from teliti_agent.coding import prompts
from teliti_agent.hosting.child import TELITI
from teliti_agent.llm.choice import COMPACT, open_model
from teliti_agent.llm.local import Step, Writing
from teliti_agent.llm.server import ServerModel
from teliti_agent.llm.serving import MAX_QUEUE, ModelServer

HELLO = [{"role": "user", "content": "What is the capital of France?"}]


@pytest.fixture(scope="module")
def url():
    with subprocess.Popen([TELITI, "serve", "--port=0", "--model=compact"], stdout=subprocess.PIPE, text=True) as serve:
        yield serve.stdout.readline().strip()
        serve.terminate()
    assert serve.returncode == 0


def chat(url, headers=None, content=None, **body):
    address, options = f"{url}/v1/chat/completions", {"headers": headers, "trust_env": False, "timeout": 120}
    return httpx.post(address, content=content, json={"messages": HELLO, **body}, **options)


def test_it_votes_as_the_model_does_in_process(url):
    served, local = ServerModel(url), open_model("compact")
    assert served.describe() == COMPACT
    for prompt in (prompts.field_type("selling price"), prompts.same_meaning("berat", ["Weight", "Wéight", 'a "b"'])):
        assert served.vote(prompt).shares == pytest.approx(local.vote(prompt).shares, abs=0.02)
    local.close()


def test_it_stops_computing_once_one_option_is_left(url):
    long = "Paris, which lies on the Seine and has been the capital for centuries"
    reply = chat(url, grammar=f'root ::= "{long}" | "Oslo"', logprobs=True, top_logprobs=3).json()
    (choice,) = reply["choices"]
    assert (choice["message"]["content"], choice["finish_reason"]) == (long, "stop")
    first, rest = choice["logprobs"]["content"]
    assert (len(first["top_logprobs"]), first["token"] + rest["token"], rest["logprob"]) == (3, long, 0)


def test_it_chats_and_follows_any_grammar(url):
    (choice,) = chat(url, max_tokens=30).json()["choices"]
    assert "Paris" in choice["message"]["content"] and choice["finish_reason"] == "stop"
    assert chat(url, max_tokens=2).json()["choices"][0]["finish_reason"] == "length"
    assert chat(url, grammar="root ::= [0-9] [0-9]").json()["choices"][0]["message"]["content"].isdigit()


@pytest.mark.parametrize(
    ("asked", "status", "words"),
    [
        ({"content": b"{"}, 400, "Invalid JSON"),
        ({"messages": []}, 400, "messages"),
        ({"messages": [{"role": "user", "content": "a\0"}]}, 400, "NUL"),
        ({"messages": [{"role": "user", "content": "word " * 3000}]}, 400, "does not fit"),
        ({"grammar": "root ::= ("}, 400, "GBNF"),
        ({"grammar": 'other ::= "a"'}, 400, "GBNF"),
        ({"n": 2}, 400, "n: "),
        ({"content": b" " * (2**17 + 1)}, 413, "128 KiB"),
        ({"headers": {"Host": "elsewhere.test"}}, 403, "answers only as"),
        ({"headers": {"Origin": "http://elsewhere.test"}}, 403, "web pages"),
    ],
)
def test_a_bad_request_gets_a_clear_error_and_the_server_lives(url, asked, status, words):
    response = chat(url, **asked)
    assert response.status_code == status
    assert words in response.json()["error"]["message"]
    assert ServerModel(url).describe() == COMPACT


def test_a_busy_port_is_one_line(url):
    port = httpx.URL(url).port
    done = subprocess.run([TELITI, "serve", f"--port={port}"], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert f"port {port}" in done.stderr


def test_a_full_queue_is_refused_at_once():
    class Stuck:
        name, free = "stuck", threading.Event()

        @contextmanager
        def writing(self, *arguments, **options):
            self.free.wait(60)
            yield Writing(0, 1, iter([Step(b"ok", {"ok": 0.0}, ends=True)]))

    with ModelServer(0) as server, ThreadPoolExecutor(MAX_QUEUE + 2) as pool:
        pool.submit(server.serve, Stuck())
        replies = as_completed([pool.submit(chat, server.url) for _ in range(MAX_QUEUE + 1)])
        first = next(replies).result()
        Stuck.free.set()
        others = [reply.result().status_code for reply in replies]
        server.shutdown()
    assert (first.status_code, others) == (503, [200] * MAX_QUEUE)


def test_the_model_stops_when_a_streams_client_leaves():
    class Endless:
        name, written, left = "endless", 0, threading.Event()

        def steps(self):
            while not self.left.wait(0.01):
                self.written += 1
                yield Step(b"a", {"a": 0.0}, ends=False)

        @contextmanager
        def writing(self, *arguments, **options):
            try:
                yield Writing(0, 1, self.steps())
            finally:
                self.left.set()

    with ModelServer(0) as server, ThreadPoolExecutor(1) as pool:
        pool.submit(server.serve, model := Endless())
        with closing(ServerModel(server.url).stream(prompts.field_type("a"), 1000)) as pieces:
            first = next(pieces)
        model.left.wait(30)
        server.shutdown()
    assert first == "a" and model.written < 1000
