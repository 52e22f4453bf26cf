"""Tools that run a `teliti` command, so each has a process of its own, and the same result as at a terminal."""

import json
import subprocess
import sys
from itertools import count
from pathlib import Path
from typing import Annotated, Any

import anyio
from anyio.abc import ByteReceiveStream
from anyio.streams.text import TextReceiveStream
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from teliti_verifiers.environment.progress import dying_with_parent

STOP_SECONDS, MAX_ERROR_LINES = 10, 100
_TELITI = (sys.executable, "-P", "-c", "from teliti_agent.cli.main import main; main()")

Folder = Annotated[str, Field(min_length=1, max_length=4096, pattern=r"^[^\x00]*$", description="An absolute path.")]
Words = Annotated[str, Field(min_length=1, max_length=4000, pattern=r"^[^\x00]*$")]
Request = Annotated[Words, Field(description="In Indonesian or English.")]
Answers = Annotated[tuple[Words, ...], Field(max_length=50, description="To the questions so far, in their order.")]
Result = dict[str, Any]


async def verify(
    context: Context,
    path: Folder,
    static: bool = False,
    addons_paths: tuple[Folder, ...] = (),
    screenshots: Folder | None = None,
) -> Result:
    """Check that an Odoo 19 module, or each in a folder, installs and works. Returns verdicts and findings.

    `static` leaves out the real install, and takes a second. With `screenshots`, a folder, the module's screens are
    opened in Chromium and saved there as PNGs. `addons_paths` hold dependencies that do not lie beside the module.
    """
    options = [*["--static"] * static, *(f"--addons-path={folder}" for folder in addons_paths)]
    options += [f"--screenshots={screenshots}"] if screenshots else []
    return await _run(context, "verify", options, _path(path))


async def new_module(
    context: Context, request: Request, out: Folder, answers: Answers = (), partial: bool = False
) -> Result:
    """Write a new Odoo 19 module from a request into the folder `out`, and verify it.

    On the verdict QUESTION, ask the user, and call again with the same request and one more answer. On DECLINED, a
    part cannot be built, and `partial` builds the rest.
    """
    return await _run(context, "new", [f"--out={_path(out)}", *_answering(answers), *["--partial"] * partial], request)


async def change_module(
    context: Context, path: Folder, request: Request, answers: Answers = (), addons_paths: tuple[Folder, ...] = ()
) -> Result:
    """Make the smallest edit to an existing module that meets the request, and prove its upgrade. Edits in place.

    It adds fields and choices; sets required, unique, read-only, a label, help or a default; and shows, hides or moves
    a field. Only a PASS writes. On QUESTION, ask the user, and call again with the same request and one more answer.
    """
    options = [*_answering(answers), *(f"--addons-path={folder}" for folder in addons_paths)]
    return await _run(context, "change", options, _path(path), request)


async def fix_module(context: Context, path: Folder) -> Result:
    """Repair what the verifier finds in a module. Edits in place."""
    return await _run(context, "fix", [], _path(path))


def _path(text: str) -> str:
    return str(Path(text).expanduser().absolute())


def _answering(answers: tuple[str, ...]) -> list[str]:
    return [f"--answer={answer}" for answer in answers]


async def _run(context: Context, command: str, options: list[str], *arguments: str) -> Result:
    """FAIL and a question are results. Only exit status 2, could not judge, is an error."""
    line = dying_with_parent([*_TELITI, command, "--json", *options, "--", *arguments], "TERM")
    said: list[str] = []
    async with await anyio.open_process(line, stdin=subprocess.DEVNULL) as process:
        assert process.stdout and process.stderr
        try:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(_relay, process.stderr, context, said)
                output = b"".join([chunk async for chunk in process.stdout])
            status = await process.wait()
        finally:
            if process.returncode is None:  # The call was cancelled. SIGTERM lets the command tidy up.
                process.terminate()
                with anyio.move_on_after(STOP_SECONDS, shield=True):
                    await process.wait()
    if status not in (0, 1, 3):
        raise ToolError("\n".join(said).removeprefix("teliti: ") or f"teliti {command} ended with status {status}.")
    return dict(json.loads(output))


async def _relay(stream: ByteReceiveStream, context: Context, said: list[str]) -> None:
    """Each line of standard error becomes a progress notification. `said` keeps the last, or a whole error."""
    numbers, unfinished = count(1), ""
    async for text in TextReceiveStream(stream, errors="replace"):
        *lines, unfinished = (unfinished + text).split("\n")
        for line in filter(None, map(str.strip, lines)):
            is_continued = 0 < len(said) < MAX_ERROR_LINES and said[0].startswith("teliti: ")
            said[:] = [*said, line] if is_continued else [line]
            await context.report_progress(next(numbers), message=line)
