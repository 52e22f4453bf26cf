import json
import math
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from teliti_agent.hosting.processes import free_port
from teliti_agent.llm.choice import open_model
from teliti_agent.llm.interface import Overflow, Prompt, weigh
from teliti_agent.llm.server import ServerModel
from teliti_verifiers import CannotJudge

PROMPT = Prompt("Pick.", (("sky", "blue"),), "grass", ("green", "grey", 'b"lue'))


def reply(*tokens):
    steps = [
        {
            "token": token,
            "logprob": math.log(odds[token]),
            "top_logprobs": [{"token": t, "logprob": math.log(p)} for t, p in odds.items()],
        }
        for token, odds in tokens
    ]
    choice = {"message": {"content": "".join(token for token, _ in tokens)}, "logprobs": {"content": steps}}
    return {"choices": [choice], "usage": {"total_tokens": 21}}


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.asked = self.path, json.loads(self.rfile.read(int(self.headers["content-length"] or 0)) or "null")
            server.authorization = self.headers["authorization"]
            try:
                server.answer(self)
            except ConnectionError:
                server.dropped.set()

        do_GET = do_POST

    def answer(handler):
        handler.send_response(server.status)
        handler.end_headers()
        handler.wfile.write(server.reply if isinstance(server.reply, bytes) else json.dumps(server.reply).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.status, server.url = 200, f"http://me:secret@127.0.0.1:{server.server_port}/v1"
        server.answer, server.dropped = answer, threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_server_votes_under_the_grammar(server, caplog):
    caplog.set_level("INFO")
    server.reply = reply(("gre", {"gre": 0.8, "b": 0.2}), ("en", {"en": 0.75, "y": 0.25}))
    model = open_model(server.url)
    vote = model.vote(PROMPT)
    assert vote.shares == pytest.approx({"green": 0.6, "grey": 0.2, 'b"lue': 0.2}, abs=1e-4)
    assert vote.tokens == 21
    path, request = server.asked
    assert (path, request["grammar"]) == ("/v1/chat/completions", r'root ::= "green" | "grey" | "b\"lue"')
    assert server.authorization == "Basic bWU6c2VjcmV0"
    assert "secret" not in model.name + caplog.text


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [
        (500, {}, "status 500"),
        (200, {"choices": [{"message": {"content": "green"}, "logprobs": None}]}, "token probabilities"),
        (200, reply(("Sure!", {"Sure!": 0.9})), "did not keep to the grammar"),
        (302, {}, "status 302"),
        (200, b"<html>", "token probabilities"),
        (200, reply(("green", {"green": math.nan})), "token probabilities"),
        (200, {**reply(("green", {"green": 1})), "usage": {"total_tokens": 1e300}}, "token probabilities"),
        pytest.param(200, b"[" * 100_000, "token probabilities", id="deep"),
        pytest.param(200, b" " * 2**21, "more than 1 MiB", id="huge"),
    ],
)
def test_a_bad_reply_is_never_a_vote(server, status, body, message):
    server.status, server.reply = status, body
    with pytest.raises(CannotJudge, match=message):
        open_model(server.url).vote(PROMPT)


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nX-Slow: ", b"HTTP/1.0 200 OK\r\n\r\n"], ids=["head", "body"])
def test_a_server_that_drips_bytes_is_left_at_the_deadline(server, start):
    def drip(handler):
        handler.wfile.write(start)
        for _ in range(400):
            time.sleep(0.05)
            handler.wfile.write(b"x")

    server.answer, started = drip, time.monotonic()
    with pytest.raises(CannotJudge, match=r"did not answer within 0\.5 s"):
        ServerModel(server.url, timeout=0.5).vote(PROMPT)
    assert time.monotonic() - started < 3
    assert server.dropped.wait(5)


def test_a_server_that_is_down_is_named():
    url = f"http://127.0.0.1:{free_port()}"
    with pytest.raises(CannotJudge, match=f"{url} did not answer"):
        ServerModel(url).describe()


def test_it_names_the_model_without_inference_or_a_proxy(server, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("no_proxy", "")
    server.reply = {"data": [{"id": "tiny", "owned_by": "llamacpp"}]}
    assert ServerModel(server.url).describe() == "tiny"
    assert server.asked == ("/v1/models", None)


@pytest.mark.parametrize("body", [{"data": []}, {"data": [{"id": 7}]}, {"data": [{"id": "a\0"}]}, [], b"hello"])
def test_a_server_without_a_model_is_no_model_server(server, body):
    server.reply = body
    with pytest.raises(CannotJudge, match="names no model"):
        ServerModel(server.url).describe()


@pytest.mark.parametrize(
    "url", ["", "localhost:8070", "file:///tmp/x", "http://", "http://localhost:x", "http://localhost:99999"]
)
def test_a_bad_url_is_refused(url):
    with pytest.raises(CannotJudge, match="URL is not valid"):
        ServerModel(url)


def test_an_option_may_be_the_start_of_another():
    tokens = [("Sales", {"Sales": 0.0}), ("", {"": math.log(0.7), " Team": math.log(0.3)})]
    assert weigh(["Sales", "Sales Team"], tokens) == pytest.approx({"Sales": 0.7, "Sales Team": 0.3}, abs=1e-4)


def completion(text, reason="stop"):
    choice = {"message": {"content": text}, "finish_reason": reason}
    return {"choices": [choice], "usage": {"prompt_tokens": 20, "total_tokens": 25}}


def events(*choices, **more):
    return b"".join(b"data: %b\n\n" % json.dumps({"choices": [choice], **more}).encode() for choice in choices)


def test_a_server_that_ignores_the_schema_or_the_grammar_is_not_believed(server):
    model, server.reply = ServerModel(server.url), completion("Sure!")
    assert model.write(PROMPT, "root ::= [0-9]+", 9).text == ""
    with pytest.raises(CannotJudge, match="did not keep to the schema"):
        model.fill(PROMPT, {"type": "integer"}, 9)
    server.reply = completion('"7"')
    assert model.fill(PROMPT, {"type": "integer"}, 9).text == ""


def test_a_reply_that_the_context_cuts_short_is_an_overflow(server):
    model, server.reply = ServerModel(server.url), completion("1", "length")
    assert model.fill(PROMPT, {"type": "integer"}, 5).text == ""
    with pytest.raises(Overflow):
        model.fill(PROMPT, {"type": "integer"}, 6)
    usage = {"prompt_tokens": 20, "completion_tokens": 5}
    server.reply = events({"delta": {"content": "a"}, "finish_reason": "length"}, usage=usage)
    assert list(model.stream(PROMPT, 5)) == ["a"]
    with pytest.raises(Overflow):
        list(model.stream(PROMPT, 6))


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (events({"delta": {"content": "a"}}), "broke off"),
        (events({"delta": {"content": 7}}), "sent no text"),
        (b"data: {", "not JSON"),
        (b'data: {"error": {"message": "out of memory"}}', "failed: out of memory"),
    ],
)
def test_a_bad_stream_is_an_error(server, body, words):
    server.reply = body
    with pytest.raises(CannotJudge, match=words):
        list(ServerModel(server.url).stream(PROMPT, 9))


def test_closing_a_stream_hangs_up(server):
    def endless(handler):
        handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
        for _ in range(400 if handler.command == "POST" else 0):
            handler.wfile.write(events({"delta": {"content": "a"}}))
            time.sleep(0.05)

    server.answer = endless
    pieces = ServerModel(server.url).stream(PROMPT, 9)
    assert next(pieces) == "a"
    pieces.close()
    assert server.dropped.wait(5)


def test_a_key_that_a_server_repeats_is_not_shown(server):
    server.status, server.reply = 500, {"error": "no use for\nsk-123 here"}
    with pytest.raises(CannotJudge, match=r"status 500: no use for … here\.$"):
        ServerModel(server.url.replace("me:secret@", ""), key="sk-123").describe()
    assert server.authorization == "Bearer sk-123"
    with pytest.raises(CannotJudge, match=r"^An API key is one line of at most 1024 ASCII characters\.$"):
        ServerModel(server.url, key="sk-1\n23")


def test_ollama_is_told_to_cut_nothing_and_not_to_think(server):
    server.reply = {
        "version": "1",
        "data": [{"id": "m"}],
        "message": {"content": "```py\n1\n```"},
        "done_reason": "stop",
    }
    assert ServerModel(server.url).write(PROMPT, "root ::= [0-9]", 9).text == "1"
    path, request = server.asked
    assert (path, request["options"]["num_ctx"]) == ("/api/chat", 2048)
    assert [request[name] for name in ("truncate", "shift", "think")] == [False] * 3


def test_an_unknown_servers_tokens_are_counted_by_bytes(server):
    server.reply = {"data": [{"id": "m"}]}
    assert ServerModel(server.url).count("né") == 4
