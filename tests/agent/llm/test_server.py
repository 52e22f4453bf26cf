import json
import math
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from teliti_agent.llm.choice import open_model
from teliti_agent.llm.interface import Prompt, weigh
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
            server.asked = self.path, json.loads(self.rfile.read(int(self.headers["content-length"])))
            self.send_response(server.status)
            self.end_headers()
            self.wfile.write(json.dumps(server.reply).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.status, server.url = 200, f"http://me:secret@127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_server_votes_under_the_grammar(server):
    server.reply = reply(("gre", {"gre": 0.8, "b": 0.2}), ("en", {"en": 0.75, "y": 0.25}))
    model = open_model(server.url)
    vote = model.vote(PROMPT)
    assert vote.shares == pytest.approx({"green": 0.6, "grey": 0.2, 'b"lue': 0.2}, abs=1e-4)
    assert vote.tokens == 21
    path, request = server.asked
    assert (path, request["grammar"]) == ("/v1/chat/completions", r'root ::= "green" | "grey" | "b\"lue"')
    assert "secret" not in model.name


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [
        (500, {}, "status 500"),
        (200, {"choices": [{"message": {"content": "green"}, "logprobs": None}]}, "token probabilities"),
        (200, reply(("Sure!", {"Sure!": 0.9})), "did not keep to the grammar"),
    ],
)
def test_a_bad_reply_is_never_a_vote(server, status, body, message):
    server.status, server.reply = status, body
    with pytest.raises(CannotJudge, match=message):
        open_model(server.url).vote(PROMPT)


def test_an_option_may_be_the_start_of_another():
    tokens = [("Sales", {"Sales": 0.0}), ("", {"": math.log(0.7), " Team": math.log(0.3)})]
    assert weigh(["Sales", "Sales Team"], tokens) == pytest.approx({"Sales": 0.7, "Sales Team": 0.3}, abs=1e-4)
