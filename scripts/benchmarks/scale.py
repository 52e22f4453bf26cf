"""A long conversation: a follow-up against a model that is given all of it, and recall among very many records."""

import json
import time

import click
from shell import INSIDE, open_books, run_inside

from teliti_agent.hosting.model import start_model
from teliti_agent.llm.choice import provide_model
from teliti_agent.llm.cores import cores
from teliti_agent.llm.engine import load_engine

SCRIPT = """
import runpy
talk, memories, passages = (runpy.run_path({inside!r} + name) for name in {files!r})
clerk = talk["Clerk"](env, {url!r})
talk["time_follow_up"](clerk, {out!r})
memories["grow"](env, 100_000)
passages["grow"](env, 10_000)
clerk.lengthen(1000)
talk["time_recall_shares"](clerk, {rounds})
"""
INSTRUCTION = (
    "You are an accounting assistant. Answer the last message with one JSON tool call, such as"
    ' {"tool": "create_invoice", "partner": "PT A", "price": 1000000}.'
)


@click.command()
@click.option("--rounds", default=3)
@click.option("--model", envvar="TELITI_MODEL", default="compact")
def scale(rounds: int, model: str) -> None:
    """Recall with 1,000 messages, 100,000 memories and 10,000 passages, and a follow-up to 50 messages."""
    with start_model(model) as served, open_books() as books:
        served.wait_until_warm()
        files = ("/long_conversation.py", "/many_memories.py", "/many_passages.py")
        out = books.folder / "conversation.json"
        run_inside(books, SCRIPT.format(inside=str(INSIDE), files=files, url=served.url, out=str(out), rounds=rounds))
        talk = json.loads(out.read_text(encoding="utf-8"))
    _against_the_whole_history(model, talk["history"], talk["request"], talk["seconds"])


def _against_the_whole_history(model: str, history: list[list[str]], request: str, ours: float) -> None:
    """With a context that holds it all. The second time, all but the last exchange is in the model's cache."""
    options = {"n_ctx": 8192, "n_threads": cores(), "n_threads_batch": cores(), "flash_attn": True, "verbose": False}
    llama = load_engine().Llama(str(provide_model(model).path), **options)
    turns = [
        {"role": role, "content": text}
        for pair in history
        for role, text in zip(("user", "assistant"), pair, strict=True)
    ]
    messages = [{"role": "system", "content": INSTRUCTION}, *turns, {"role": "user", "content": request}]
    click.echo(f"Teliti's follow-up: {ours:.2f} s")
    for name in "read anew", "cached":
        started = time.perf_counter()
        usage = llama.create_chat_completion(messages, temperature=0, max_tokens=40)["usage"]
        seconds = time.perf_counter() - started
        click.echo(
            f"the whole history, {name}: {usage['prompt_tokens']} tokens, {seconds:.1f} s, {seconds / ours:.0f} times"
        )
        llama.create_chat_completion(messages[:-2], temperature=0, max_tokens=1)
