"""Questions about documents, asked of a real Odoo, and the time that a search of many passages takes."""

import base64
import json
import re
import runpy
import statistics
import time
from collections import Counter
from pathlib import Path
from typing import Any

import click
from shell import open_books, run_inside

from teliti_agent.hosting.addon import ADDON
from teliti_agent.hosting.child import Up
from teliti_agent.hosting.rpc import Session

ROOT = Path(__file__).resolve().parents[2]
Row = dict[str, Any]


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--quiet", is_flag=True, help="Print only the totals.")
@click.option("--model", envvar="TELITI_MODEL", default="compact")
def documents(file: Path, quiet: bool, model: str) -> None:
    """Ask the questions of documents-NAME.jsonl about fixtures/documents/NAME/, uploaded as PDF, DOCX and text."""
    cases = [json.loads(line) for line in file.read_text().splitlines() if line.strip()]
    counts, seconds = Counter[str](), []
    with Up("--temporary", f"--model={model}") as up:
        admin = up.login()
        _upload(admin, ROOT / "fixtures/documents" / file.stem.removeprefix("documents-"))
        for case in cases:
            started = time.monotonic()
            run = _ask(admin, case["text"])
            seconds.append(time.monotonic() - started)
            counts.update(outcome := _judge(case, run))
            if not quiet and not {"top-1", "nothing found"} & set(outcome):
                click.echo(f"{case['id']} {', '.join(outcome)}: {case['text']}")
    click.echo(
        f"{counts['answerable']} answerable: top-1 {counts['top-1']}, top-3 {counts['top-3']} "
        f"({counts['top-3 in doubt']} of them as near misses), wrongly nothing found {counts['overlooked']}\n"
        f"{counts['unanswerable']} unanswerable: nothing found {counts['nothing found']}, "
        f"near misses {counts['doubted']}, quoted as an answer {counts['quoted']}\n"
        f"misrouted {counts['answerable misrouted']} answerable and {counts['unanswerable misrouted']} unanswerable; "
        f"median {statistics.median(seconds):.2f} s"
    )


def _upload(user: Session, folder: Path) -> None:
    samples = runpy.run_path(str(ROOT / "addons" / ADDON / "tests/sample_files.py"))
    makers = [(".pdf", samples["as_pdf"]), (".docx", samples["as_docx"]), (".txt", str.encode)]
    for at, file in enumerate(sorted(folder.glob("*.txt"))):
        suffix, make = makers[at % len(makers)]
        content = base64.b64encode(make(file.read_text())).decode()
        user("teliti.document", "create", {"file_name": file.stem + suffix, "file": content})
    while user("teliti.document", "search_count", [("state", "in", ("queued", "indexing"))]):
        time.sleep(0.5)
    if failed := user("teliti.document", "search_read", [("state", "=", "failed")], ["name", "reason"]):
        raise click.ClickException(f"Not read: {failed}")


def _ask(user: Session, text: str) -> Row:
    run_id = user("teliti.run", "ask", text)
    while user("teliti.run", "search_count", [("id", "=", run_id), ("state", "in", ("queued", "running"))]):
        time.sleep(0.1)
    (run,) = user("teliti.run", "read", [run_id], ["state", "result"])
    searched = user("teliti.event", "search_count", [("run_id", "=", run_id), ("name", "=", "search_library")])
    return {**run, "searched": bool(searched)}


def _judge(case: Row, run: Row) -> list[str]:
    """The right passage is from that page of that document, and holds the whole of the case's quote."""
    kind = "answerable" if case["document"] else "unanswerable"
    if not run["searched"]:
        return [kind, f"{kind} misrouted"]
    if run["state"] != "done":
        return [
            kind,
            run["state"] if run["state"] != "refused" else "overlooked" if case["document"] else "nothing found",
        ]
    if not case["document"]:
        return [kind, "quoted" if run["result"]["sure"] else "doubted"]
    right = [
        (quote["document"], quote["page"]) == (Path(case["document"]).stem, case["page"])
        and _letters(case["quote"]) in _letters(quote["text"])
        for quote in run["result"]["quotes"]
    ]
    marks = {"top-1": right[0], "top-3": any(right), "top-3 in doubt": any(right) and not run["result"]["sure"]}
    return [kind, *(mark for mark, earned in marks.items() if earned)]


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text)


@click.command()
@click.option("--passages", multiple=True, default=[10_000], type=int, help="Sizes of the library.")
def retrieval(passages: list[int]) -> None:
    """The time and memory of a search through many passages."""
    with open_books() as books:
        for size in sorted(passages):
            run_inside(books, f"grow(env, {size})", "many_passages.py")
            # In another process, so that the first search finds nothing cached.
            run_inside(books, "measure_retrieval(env)", "many_passages.py")
