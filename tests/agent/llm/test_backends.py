"""The same questions to the model in this process, `teliti serve`, llama-server and Ollama."""

import json
import os
import subprocess
from contextlib import closing
from dataclasses import replace

import pytest

from teliti_agent.hosting.child import TELITI
from teliti_agent.llm.choice import open_model
from teliti_agent.llm.interface import BadPrompt, Overflow, Prompt
from teliti_agent.llm.server import ServerModel
from teliti_verifiers import CannotJudge

CAPITALS = (("Italy", "Rome"), ("Spain", "Madrid"), ("Japan", "Tokyo"))
CAPITAL = Prompt("Name the country's capital.", CAPITALS, "France", ("Oslo", "Paris", 'Pa"ré'))
STORY = Prompt("Write at great length.", (), "Tell a long story about a dragon.")


@pytest.fixture(scope="module", params=["in process", "teliti_serve", "llama_server", "ollama"])
def model(request, tiny):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "sched_getaffinity", lambda pid: {0})
        patch.setenv("TELITI_API_KEY", "open-sesame")
        choice = str(tiny) if request.param == "in process" else request.getfixturevalue(request.param)
        opened = open_model(f"{choice}#first" if request.param == "ollama" else choice)
    with closing(opened):
        yield opened


@pytest.fixture(scope="module")
def tokenizer(tiny):
    with closing(open_model(str(tiny))) as opened:
        yield opened


def is_ollama(model):
    return isinstance(model, ServerModel) and model.kind() == "Ollama"


def test_it_votes(model):
    shares = model.vote(CAPITAL).shares
    assert list(shares) == list(CAPITAL.options) and shares["Paris"] > 0.8
    assert sum(shares.values()) == pytest.approx(1)


def test_it_counts_as_the_models_tokenizer_does(model, tokenizer):
    texts = ["halo dunia", "Tagihan PT É-Jaya's:\n\n  Rp11.100.000,- (INV/2026/7)  12 kg_x ✓ 日本", "aku" * 20 + " \t"]
    assert [model.count(text) for text in ["", *texts]] == [0, *map(tokenizer.count, texts)]
    assert tokenizer.count(texts[0]) == 5 and model.count("<|im_end|>") > 1


def test_it_fills_a_schema(model):
    properties = {
        "mark": {"enum": ['a"é\\']},
        "stars": {"type": "integer", "minimum": 3, "maximum": 4},
        "words": {"type": "array", "items": {"type": "string", "maxLength": 5}, "minItems": 1, "maxItems": 1},
    }
    schema = {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
    reply = model.fill(CAPITAL, schema, 100)
    filled = json.loads(reply.text)
    assert (filled["mark"], filled["stars"] in (3, 4), len(filled["words"])) == ('a"é\\', True, 1)
    assert 0 < reply.prompt_tokens < reply.tokens
    assert model.fill(CAPITAL, schema, 2).text == ""
    with pytest.raises(BadPrompt, match="choice among nothing"):
        model.fill(CAPITAL, {"enum": []}, 9)


def test_a_reply_that_breaks_a_rule_which_no_grammar_holds_is_empty(model):
    assert model.fill(CAPITAL, {"enum": ["Paris"], "not": {"const": "Paris"}}, 20).text == ""


def test_what_it_writes_keeps_to_the_grammar_or_is_empty(model):
    assert model.write(CAPITAL, "root ::= [A-Z] [a-z]{4}", 20).text == "Paris"
    assert model.write(CAPITAL, 'root ::= "7"', 20).text == ("" if is_ollama(model) else "7")


def test_it_streams_up_to_the_limit(model):
    pieces = list(model.stream(STORY, 6))
    assert len(pieces) == 6 and all(pieces)


def test_closing_a_stream_frees_the_model(model):
    with closing(model.stream(STORY, 1500)) as pieces:
        assert next(pieces) and model.count("meanwhile")
    # Each has one slot, so a story that went on would stand before this vote.
    assert model.vote(CAPITAL).shares["Paris"] > 0.8


def test_a_prompt_past_the_context_is_an_error(model):
    long = replace(CAPITAL, question="word " * 2100)
    for ask in (model.vote, lambda p: model.fill(p, {"type": "boolean"}, 9), lambda p: list(model.stream(p, 9))):
        with pytest.raises(Overflow, match="does not fit"):
            ask(long)


def test_a_key_is_asked_for_and_never_shown(llama_server, caplog):
    caplog.set_level("DEBUG")
    ServerModel(llama_server, key=" open-sesame\n").check()
    for key, words in [("", "needs an API key"), ("wrong-sesame", "does not accept the API key")]:
        with pytest.raises(CannotJudge, match=words) as failure:
            ServerModel(llama_server, key=key).check()
        assert "sesame" not in str(failure.value) + caplog.text


@pytest.mark.parametrize(
    ("server", "kind", "tag"), [("ollama", "Ollama", ":latest"), ("llama_router", "llama-server", "")]
)
def test_one_of_several_models_is_picked_by_name(request, server, kind, tag):
    url = request.getfixturevalue(server)
    unnamed = ServerModel(f"{url}/v1/")
    assert (unnamed.kind(), sorted(unnamed.models())) == (kind, [f"first{tag}", f"second{tag}"])
    with pytest.raises(CannotJudge, match="has several models"):
        unnamed.vote(CAPITAL)
    with pytest.raises(CannotJudge, match="has no model third"):
        ServerModel(f"{url}#third").vote(CAPITAL)
    named = ServerModel(url, model="second")
    named.check()
    assert named.describe() == f"second{tag}"
    assert named.vote(CAPITAL).shares["Paris"] > 0.8 and named.count("a b") == 2


def test_the_doctor_names_the_server_and_its_model(ollama, monkeypatch):
    monkeypatch.setenv("TELITI_MODEL", f"{ollama}#first")
    assert "first:latest, on Ollama at" in subprocess.run([TELITI, "doctor"], capture_output=True, text=True).stdout
