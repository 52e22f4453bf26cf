"""A GGUF model in this process, through llama-cpp-python."""

import codecs
import ctypes
import hashlib
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from teliti_agent.llm.engine import cores, load_engine
from teliti_agent.llm.interface import (
    CONTEXT_TOKENS,
    REPLY_TOKENS,
    BadPrompt,
    Overflow,
    Prompt,
    Reply,
    Schema,
    Vote,
    weigh,
)
from teliti_agent.llm.schema import grammar_of, keeps_to
from teliti_verifiers.environment.cache import mark_used, provide, prune
from teliti_verifiers.errors import CannotJudge

RIVALS = 100
KEPT_STATES = 24
QUESTION = "\x00question\x00"


class Step(NamedTuple):
    """A written token. `rivals` holds the log-probabilities of the likely tokens, and of this one, by their text."""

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
        self._llama: Any = self._load()

    def vote(self, prompt: Prompt) -> Vote:
        with self.writing(prompt.messages(), prompt.grammar(), keep_state=True) as writing:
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
        with self.writing(prompt.messages()) as writing:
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
            self._llama = self._llama or self._load()
            return list(self._llama.tokenize(text.encode(errors="replace"), add_bos=False, special=False))

    @contextmanager
    def writing(
        self,
        messages: Sequence[Mapping[str, str]],
        grammar: str | None = None,
        temperature: float = 0.0,
        keep_state: bool = False,
    ) -> Iterator[Writing]:
        """Hold the model for one reply, whose tokens are computed as they are taken.

        With `keep_state`, all before the last message counts as fixed text, whose state is kept on disk.
        """
        with self._lock:
            question = self.tokenize(messages[-1]["content"])
            rules = self._compile(grammar) if grammar else None
            head, tail = self._frame(messages)
            tokens = [*head, *question, *tail]
            if len(tokens) + REPLY_TOKENS > CONTEXT_TOKENS:
                raise _overflow(len(tokens))
            if keep_state:
                self._restore(head)
            yield Writing(len(head), len(tokens), self._write(tokens, rules, temperature))

    def close(self) -> None:
        with self._lock, self._loading:
            if self._llama:
                self._llama.close()
            self._llama = None

    def _load(self) -> Any:
        try:
            llama = self._engine.Llama(
                str(self._file),
                n_ctx=CONTEXT_TOKENS,
                n_threads=cores(),
                n_threads_batch=cores(),
                n_gpu_layers=-1,
                flash_attn=True,
                verbose=False,
            )
        except ValueError as error:
            raise CannotJudge(f"{self._file} is damaged or is no GGUF model. Delete it, or name another.") from error
        if "tokenizer.chat_template" not in llama.metadata:
            raise CannotJudge(f"{self._file} has no chat template. Name an instruction-tuned model.")
        return llama

    def _compile(self, grammar: str) -> Any:
        # llama-cpp-python does not look whether a grammar parsed, and would crash on one that did not.
        sampler = self._engine.llama_sampler_init_grammar(self._llama._model.vocab, grammar.encode(), b"root")
        if not sampler:
            raise BadPrompt("The grammar is not valid GBNF with a rule named root.")
        self._engine.llama_sampler_free(sampler)
        return self._engine.LlamaGrammar.from_string(grammar, verbose=False)

    def _frame(self, messages: Sequence[Mapping[str, str]]) -> tuple[list[int], list[int]]:
        """The tokens before and after the last message's text, in the model's own chat template."""
        text: Callable[[int], str] = lambda token: self._llama.detokenize([token], special=True).decode()  # noqa: E731
        formatter = self._engine.llama_chat_format.Jinja2ChatFormatter(
            self._llama.metadata["tokenizer.chat_template"],
            eos_token=text(self._llama.token_eos()),
            bos_token=text(self._llama.token_bos()) if self._llama.token_bos() >= 0 else "",
        )
        framed = [*messages[:-1], {**messages[-1], "content": QUESTION}]
        rendered = formatter(messages=framed, enable_thinking=False).prompt
        head, tail = (self._llama.tokenize(p.encode(), add_bos=False, special=True) for p in rendered.split(QUESTION))
        return head, tail

    def _restore(self, head: list[int]) -> None:
        """Bring the model to the end of a prompt's fixed text, which is read once and then kept on disk."""
        llama, array = self._llama, (ctypes.c_int32 * len(head))(*head)
        if llama.input_ids[: llama.n_tokens][: len(head)].tolist() == head:
            return

        def read(folder: Path) -> None:
            llama.reset()
            prune("prompt-*", keep=KEPT_STATES)
            llama.eval(head)
            self._engine.llama_state_seq_save_file(llama.ctx, bytes(folder / "state"), 0, array, len(head))

        stat = self._file.stat()
        identity = repr((self._engine.__version__, self._file.name, stat.st_size, stat.st_mtime_ns, head))
        state = provide("prompt-" + hashlib.sha256(identity.encode()).hexdigest()[:16], read) / "state"
        mark_used(state.parent)
        llama.reset()
        count = ctypes.c_size_t()
        # A state that fails to load costs only time: generating then reads the whole prompt.
        if self._engine.llama_state_seq_load_file(llama.ctx, bytes(state), 0, array, len(head), ctypes.byref(count)):
            llama.input_ids[: len(head)], llama.n_tokens = head, len(head)

    def _write(self, tokens: list[int], rules: Any, temperature: float) -> Iterator[Step]:
        llama = self._llama
        for token in llama.generate(tokens, temp=temperature, grammar=rules):
            logits = np.ctypeslib.as_array(self._engine.llama_get_logits_ith(llama.ctx, -1), (llama.n_vocab(),))
            logprobs = logits - np.logaddexp.reduce(logits)
            # Least likely first, so that of two tokens with one text the likelier stays.
            likely = [*np.argsort(logprobs)[-RIVALS:].tolist(), token]
            rivals = {llama.detokenize([rival]).decode(errors="replace"): float(logprobs[rival]) for rival in likely}
            yield Step(llama.detokenize([token]), rivals, self._engine.llama_vocab_is_eog(llama._model.vocab, token))


def _overflow(tokens: int) -> Overflow:
    return Overflow(f"A prompt of {tokens} tokens, with its reply, does not fit the model's context.")
