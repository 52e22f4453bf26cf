"""What the model computes, and what it is spared. These use SmolLM2-135M on one thread."""

import os
import resource
import threading
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from teliti_agent.llm import sampling, states
from teliti_agent.llm.engine import load_engine
from teliti_agent.llm.interface import Prompt
from teliti_agent.llm.local import LocalModel
from teliti_agent.llm.schema import grammar_of
from teliti_agent.llm.server import ServerModel
from teliti_agent.llm.serving import ModelServer

CAPITAL = Prompt("Name the country's capital.", (("Italy", "Rome"), ("Spain", "Madrid")), "France", ("Oslo", "Paris"))
PARITY = Prompt("Say whether the number is even.", (("2", "true"), ("7", "false")), "4")
GREETING = Prompt("Greet the person.", (("Ani", "Hello, Ani!"), ("Tom", "Hello, Tom!")), "Budi")


@pytest.fixture(scope="module")
def model(tiny):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "sched_getaffinity", lambda pid: {0})
        opened = LocalModel("tiny", tiny)
    with closing(opened):
        yield opened


@pytest.fixture
def cache(model, tmp_path, monkeypatch):
    """An empty one, and a model that has read nothing."""
    monkeypatch.setenv("TELITI_CACHE", str(tmp_path))
    model._llama.reset()
    return tmp_path


@pytest.fixture
def evaluated(monkeypatch):
    """The size of each batch that llama.cpp computes."""
    sizes, bindings = [], load_engine().llama_cpp
    decode = bindings.llama_decode
    monkeypatch.setattr(bindings, "llama_decode", lambda ctx, batch: sizes.append(batch.n_tokens) or decode(ctx, batch))
    return sizes


@pytest.fixture(params=["in process", "served"])
def asked(request, model):
    if request.param == "in process":
        yield model
        return
    with ModelServer(0) as server:
        threading.Thread(target=server.serve, args=[model]).start()
        yield ServerModel(server.url)
        server.shutdown()


def fixed_tokens(model, prompt):
    with model.writing(prompt.messages()) as writing:
        return writing.fixed_tokens


def test_fixed_text_is_read_once_though_votes_fills_and_streams_alternate(model, asked, cache, evaluated):
    def each():
        yield asked.vote(CAPITAL).shares
        yield asked.fill(PARITY, {"type": "boolean"}, 4).text
        yield "".join(asked.stream(GREETING, 3))

    def counted():
        for reply in each():
            yield reply, sum(evaluated)
            evaluated.clear()

    first, second = list(counted()), list(counted())
    assert [reply for reply, _ in second] == [reply for reply, _ in first]
    spared = [once - again for (_, once), (_, again) in zip(first, second, strict=True)]
    assert spared == [fixed_tokens(model, prompt) for prompt in (CAPITAL, PARITY, GREETING)]
    assert min(spared) > 30 > max(count for _, count in second)


@pytest.mark.parametrize("cut", [True, False])
def test_a_damaged_state_is_read_once_more_and_kept_again(model, cache, evaluated, cut):
    right = model.vote(CAPITAL).shares
    (state,) = cache.glob("prompt-*/state")
    content = state.read_bytes()
    state.write_bytes(content[:-1000] + (b"" if cut else bytes(1000)))
    counts = []
    for _ in range(2):
        model.vote(replace(CAPITAL, instruction="Another."))
        evaluated.clear()
        assert model.vote(CAPITAL).shares == right
        counts.append(sum(evaluated))
    assert counts[0] - counts[1] == fixed_tokens(model, CAPITAL)


def test_a_cache_that_cannot_be_written_costs_only_time(model, cache, monkeypatch):
    (cache / "file").touch()
    monkeypatch.setenv("TELITI_CACHE", str(cache / "file/cache"))
    assert model.vote(CAPITAL).shares["Paris"] > 0.8


def test_a_state_that_was_not_saved_whole_is_not_kept(model, cache):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2**19, limits[1]))
    try:
        shares = model.vote(CAPITAL).shares
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert shares["Paris"] > 0.8
    assert not list(cache.glob("prompt-*/*"))


def test_the_states_used_last_are_kept_up_to_a_size(model, cache, monkeypatch):
    made = []
    for age, instruction in enumerate(("One.", "Two.", "Six."), 1):
        model.vote(replace(CAPITAL, instruction=instruction))
        made += set(cache.glob("prompt-*/state")) - set(made)
        os.utime(made[-1].with_name(".complete"), (age, age))
    monkeypatch.setattr(states, "KEPT_BYTES", 2.5 * made[0].stat().st_size)
    model.vote(replace(CAPITAL, instruction="Ten."))
    assert [state.exists() for state in made] == [False, False, True]
    assert len(list(cache.glob("prompt-*/state"))) == 2


@pytest.mark.parametrize(
    "grammar",
    [
        CAPITAL.grammar(),
        'root ::= "日本 Zq" [0-9]{2} "é"',
        grammar_of({"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}),
    ],
)
def test_it_writes_what_masking_the_whole_vocabulary_would(model, cache, grammar):
    with model.writing(CAPITAL.messages(), grammar) as writing:
        ours = [step.token for step in writing.take(16)]
    llama = model._llama
    prompt = llama.input_ids[: writing.prompt_tokens].tolist()
    llama.reset()
    masked = llama.generate(prompt, temp=0, grammar=load_engine().LlamaGrammar.from_string(grammar))
    assert ours == [llama.detokenize([next(masked)]) for _ in ours]


def test_a_token_that_keeps_to_the_grammar_is_the_only_one_tested(model, cache, monkeypatch):
    tested, allowed = [], sampling.Sampler._allowed
    monkeypatch.setattr(sampling.Sampler, "_allowed", lambda self, ids: tested.append(len(ids)) or allowed(self, ids))
    assert model.write(CAPITAL, "root ::= [A-Z] [a-z]+", 9).text == "Paris"
    assert set(tested) == {1}


def test_a_temperature_varies_the_reply_within_the_grammar(model):
    vocab, (a, b, c) = model._llama._model.vocab, (model.tokenize(letter)[0] for letter in "abc")
    logits, picked = np.zeros(model._llama.n_vocab(), np.float32), set()
    logits[[a, b, c]] = 30
    for _ in range(60):
        with closing(sampling.Sampler(load_engine(), vocab, 'root ::= "a" | "b"', 1.0)) as sampler:
            picked.add(sampler.pick(logits))
    assert picked == {a, b}


def test_a_token_of_more_than_32_bytes_is_not_dropped(model):
    tokens = model.tokenize(text := "-" * 64)
    assert len(tokens) == 1 and model._piece(tokens[0]) == text.encode()


def test_the_weights_are_not_mapped_beside_their_repacked_copy(model, tiny):
    assert str(tiny.resolve()) not in Path("/proc/self/maps").read_text()
