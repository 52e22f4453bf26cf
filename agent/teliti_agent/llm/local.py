"""A GGUF model in this process, through llama-cpp-python."""

import codecs
import ctypes
import threading
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from teliti_agent.llm.cores import cores, physical_cores
from teliti_agent.llm.engine import load_engine
from teliti_agent.llm.interface import CONTEXT_TOKENS, REPLY_TOKENS, Overflow, Prompt, Reply, Schema, Vote, weigh
from teliti_agent.llm.sampling import Logits, Sampler, likeliest
from teliti_agent.llm.schema import grammar_of, keeps_to
from teliti_agent.llm.states import States
from teliti_verifiers.errors import CannotJudge

RIVALS = 100
QUESTION = "\x00question\x00"


class Step(NamedTuple):
    """A written token. If asked for, `rivals` holds the log-probabilities of it and of the likely ones, by text."""

    token: bytes
    rivals: dict[str, float]
    ends: bool

    @property
    def text(self) -> str:
        return self.token.decode(errors="replace")


class Writing(NamedTuple):
    fixed_tokens: int
    prompt_tokens: int
    steps: Iterator[Step]

    def take(self, limit: int) -> Iterator[Step]:
        """The steps up to the reply's end, the limit or the context's end, whichever comes first."""
        for step in islice(self.steps, min(limit, CONTEXT_TOKENS - self.prompt_tokens)):
            yield step
            if step.ends:
                return


def decoded(steps: Iterable[Step]) -> Iterator[tuple[Step, str]]:
    """Each step with the text that it completes, since one character may take several tokens."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    return ((step, decoder.decode(step.token).replace("\0", "")) for step in steps)


class LocalModel:
    def __init__(self, name: str, file: Path) -> None:
        self.name = name
        self._file = file
        self._engine = load_engine()
        self._lock = threading.Lock()
        # Apart from the other, so that counting does not wait for a reply.
        self._loading = threading.RLock()
        self._llama: Any = None
        self._load()

    def vote(self, prompt: Prompt) -> Vote:
        with self.writing(prompt.messages(), prompt.grammar(), keep_state=True, rivals=True) as writing:
            shares = weigh(prompt.options, ((step.text, step.rivals) for step in writing.steps))
            return Vote(shares, self._llama.n_tokens - writing.fixed_tokens + 1)

    def write(self, prompt: Prompt, grammar: str, limit: int) -> Reply:
        with self.writing(prompt.messages(), grammar, keep_state=True) as writing:
            steps = list(writing.take(limit))
        text = "".join(text for _, text in decoded(steps)) if steps and steps[-1].ends else ""
        return Reply(text, writing.prompt_tokens, writing.prompt_tokens + len(steps))

    def fill(self, prompt: Prompt, schema: Schema, limit: int) -> Reply:
        reply = self.write(prompt, grammar_of(schema), limit)
        if not reply.text and reply.tokens == CONTEXT_TOKENS < reply.prompt_tokens + limit:
            raise _overflow(reply.prompt_tokens)
        return reply if reply.text and keeps_to(schema, reply.text) else replace(reply, text="")

    def stream(self, prompt: Prompt, limit: int) -> Generator[str, None, None]:
        with self.writing(prompt.messages(), keep_state=True) as writing:
            for step, text in decoded(writing.take(limit)):
                if text:
                    yield text
                if step.ends:
                    return
        if writing.prompt_tokens + limit > CONTEXT_TOKENS:
            raise _overflow(writing.prompt_tokens)

    def count(self, text: str) -> int:
        return len(self.tokenize(text))

    def tokenize(self, text: str) -> list[int]:
        """A control token that is typed in the text stays text."""
        with self._loading:
            if not self._llama:
                self._load()
            return list(self._llama.tokenize(text.encode(errors="replace"), add_bos=False, special=False))

    @contextmanager
    def writing(
        self,
        messages: Sequence[Mapping[str, str]],
        grammar: str | None = None,
        temperature: float = 0.0,
        keep_state: bool = False,
        rivals: bool = False,
    ) -> Iterator[Writing]:
        """Hold the model for one reply, whose tokens are computed as they are taken.

        With `keep_state`, all before the last message counts as fixed text, whose state is kept on disk.
        """
        with self._lock:
            question = self.tokenize(messages[-1]["content"])
            head, tail = self._frame(messages)
            tokens = [*head, *question, *tail]
            if len(tokens) + REPLY_TOKENS > CONTEXT_TOKENS:
                raise _overflow(len(tokens))
            with closing(Sampler(self._engine, self._llama._model.vocab, grammar, temperature)) as sampler:
                if keep_state:
                    self._states.restore(head)
                with closing(self._write(tokens, sampler, rivals)) as steps:
                    yield Writing(len(head), len(tokens), steps)

    def close(self) -> None:
        with self._lock, self._loading:
            if self._llama:
                self._llama.close()
            self._llama = None

    def _load(self) -> None:
        llama = self._open()
        if "tokenizer.chat_template" not in llama.metadata:
            raise CannotJudge(f"{self._file} has no chat template. Name an instruction-tuned model.")
        bos, eos = (
            llama.detokenize([token], special=True).decode() if token >= 0 else ""
            for token in (llama.token_bos(), llama.token_eos())
        )
        template = llama.metadata["tokenizer.chat_template"]
        self._formatter = self._engine.llama_chat_format.Jinja2ChatFormatter(template, eos_token=eos, bos_token=bos)
        self._llama, self._states = llama, States(self._engine, llama, self._file)

    def _open(self) -> Any:
        self._engine._logger.set_verbose(False)
        # A model that the GPU has no room for still runs on the CPU.
        for layers in (-1, 0) if self._engine.llama_supports_gpu_offload() else (0,):
            with suppress(ValueError):
                return self._engine.Llama(
                    str(self._file),
                    n_ctx=CONTEXT_TOKENS,
                    n_threads=physical_cores(),
                    n_threads_batch=cores(),
                    n_gpu_layers=layers,
                    flash_attn=True,
                    # llama.cpp repacks the weights for the CPU's vector instructions. Mapped, they are held twice.
                    use_mmap=False,
                    verbose=False,
                )
        raise CannotJudge(f"{self._file} is damaged or is no GGUF model. Delete it, or name another.")

    def _frame(self, messages: Sequence[Mapping[str, str]]) -> tuple[list[int], list[int]]:
        """The tokens before and after the last message's text, in the model's own chat template."""
        framed = [*messages[:-1], {**messages[-1], "content": QUESTION}]
        rendered = self._formatter(messages=framed, enable_thinking=False).prompt
        head, tail = (self._llama.tokenize(p.encode(), add_bos=False, special=True) for p in rendered.split(QUESTION))
        return head, tail

    def _write(self, tokens: list[int], sampler: Sampler, rivals: bool) -> Generator[Step, None, None]:
        llama = self._llama
        # This reads what the context does not hold yet. The token that it picks is not used.
        next(llama.generate(tokens, temp=0))
        while True:
            logits = np.ctypeslib.as_array(self._engine.llama_get_logits_ith(llama.ctx, -1), (llama.n_vocab(),))
            token = sampler.pick(logits)
            ends = self._engine.llama_vocab_is_eog(llama._model.vocab, token)
            yield Step(self._piece(token), self._rivals(token, logits) if rivals else {}, ends)
            if ends:
                return
            llama.eval([token])

    def _rivals(self, token: int, logits: Logits) -> dict[str, float]:
        most = logits.max()
        total = most + np.log(np.exp(logits - most).sum())
        # Least likely first, so that of two tokens with one text the likelier stays.
        likely = [*sorted(likeliest(logits, RIVALS).tolist(), key=logits.item), token]
        return {self._piece(rival).decode(errors="replace"): float(logits[rival] - total) for rival in likely}

    def _piece(self, token: int, room: int = 32) -> bytes:
        """`Llama.detokenize` drops a token of more than 32 bytes."""
        buffer = ctypes.create_string_buffer(room)
        size = self._engine.llama_token_to_piece(self._llama._model.vocab, token, buffer, room, 0, False)
        return buffer.raw[:size] if size >= 0 else self._piece(token, -size)


def _overflow(tokens: int) -> Overflow:
    return Overflow(f"A prompt of {tokens} tokens, with its reply, does not fit the model's context.")
