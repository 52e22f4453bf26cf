"""Which model to run: the default, `compact`, a hub name, a GGUF file or a server's URL."""

import os
import re
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from teliti_agent.llm import hub
from teliti_agent.llm.engine import describe_engine, engine_location
from teliti_agent.llm.interface import LanguageModel
from teliti_verifiers.environment.cache import provide, provided
from teliti_verifiers.environment.diagnosis import Row, examine
from teliti_verifiers.environment.progress import step
from teliti_verifiers.errors import CannotJudge

DEFAULT = "unsloth/Qwen3-4B-Instruct-2507-GGUF"
COMPACT = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
DIAGNOSIS_SECONDS = 5
SERVER = re.compile(r"https?://", re.IGNORECASE)
HUB_NAME = re.compile(r"\w[\w.-]*/[\w.-]+(?<!\.gguf)")


class ModelFile(NamedTuple):
    name: str
    path: Path


def open_model(choice: str | None) -> LanguageModel:
    """Set up the chosen model. Without a choice: the default, or the compact model where that cannot be had."""
    if choice and SERVER.match(choice):
        from teliti_agent.llm.server import ServerModel

        return ServerModel(choice, key=api_key())

    from teliti_agent.llm.local import LocalModel

    return LocalModel(*provide_model(choice))


def api_key() -> str:
    """For the server that the command line names. It is no option, which others could read in the process list."""
    return os.environ.get("TELITI_API_KEY", "")


def provide_model(choice: str | None) -> ModelFile:
    """Fetch the file of a model that is no server, without loading it."""
    if not choice:
        return _provide_default()
    file = Path(choice).expanduser()
    if file.is_file():
        return ModelFile(file.name, file)
    repository = COMPACT if choice == "compact" else choice
    if not HUB_NAME.fullmatch(repository):
        raise CannotJudge(f"No model {choice}: name `compact`, a hub repository, a GGUF file or a server's URL.")
    folder = provide(_folder_name(repository), lambda folder: _fetch(repository, folder / "model.gguf"))
    return ModelFile(repository, folder / "model.gguf")


def diagnose() -> list[Row]:
    """The rows of `teliti doctor` for the chosen model. Sets nothing up."""
    choice = os.environ.get("TELITI_MODEL") or _default_repository()
    if SERVER.match(choice):
        return [_diagnose_server(choice)]
    rows, repository = examine("llama.cpp", _diagnose_engine), COMPACT if choice == "compact" else choice
    if Path(choice).expanduser().is_file() or _is_cached(repository):
        return [*rows, Row("Model", "ready", repository)]
    if HUB_NAME.fullmatch(repository):
        return [*rows, Row("Model", "later", f"{repository}, to be downloaded")]
    return [*rows, Row("Model", "broken", f"TELITI_MODEL is {choice}, and there is no such file.")]


def _diagnose_engine() -> list[Row]:
    if folder := engine_location():
        return [Row("llama.cpp", "ready", f"{describe_engine()}, {folder}")]
    return [Row("llama.cpp", "later", "to be compiled")]


def _diagnose_server(url: str) -> Row:
    from teliti_agent.llm.server import ServerModel

    server = ServerModel(url, DIAGNOSIS_SECONDS, key=api_key())
    server.check()
    return Row("Model", "ready", f"{server.describe()}, on {server.kind()} at {server.name}")


def _provide_default() -> ModelFile:
    reason = "is not set up"
    if _default_repository() == DEFAULT:
        try:
            return provide_model(DEFAULT)
        except hub.HubUnavailable:
            reason = "cannot be downloaded"
    print(f"The default model, {DEFAULT}, {reason}: using the compact model.", file=sys.stderr)
    return provide_model(COMPACT)


def _default_repository() -> str:
    # Once the compact model has stood in, a run must not wait for the network to refuse the default again.
    return COMPACT if _is_cached(COMPACT) and not _is_cached(DEFAULT) else DEFAULT


def _folder_name(repository: str) -> str:
    return "model-" + repository.replace("/", "--")


def _is_cached(repository: str) -> bool:
    return provided(_folder_name(repository)) is not None


def _fetch(repository: str, target: Path) -> None:
    if repository.startswith("HuggingFaceTB/SmolLM2-") and repository.endswith("-Instruct"):
        from teliti_agent.llm import convert
        from teliti_agent.llm.engine import load_engine

        load_engine()
        source = hub.download(repository, convert.FILES)
        with step(f"Converting {repository} to 4 bits"):
            convert.convert(source, target)
    else:
        files = [file for file in hub.list_files(repository) if file.lower().endswith("q4_k_m.gguf")]
        if not files:
            raise CannotJudge(f"{repository} has no Q4_K_M GGUF file. Download the file you want, and name that.")
        source = hub.download(repository, files[:1])
        (source / files[0]).rename(target)
    shutil.rmtree(source)
