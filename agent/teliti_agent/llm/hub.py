"""Files from the Hugging Face hub."""

from collections.abc import Sequence
from pathlib import Path

from teliti_verifiers.environment.cache import cache_dir
from teliti_verifiers.errors import CannotJudge


class HubUnavailable(CannotJudge):
    pass


def download(repository: str, files: Sequence[str]) -> Path:
    """Return a folder that holds the files. It outlives a failed run, so a finished file is fetched once."""
    import huggingface_hub

    folder = cache_dir() / "downloads" / repository.replace("/", "--")
    huggingface_hub.logging.set_verbosity_error()
    try:
        for file in files:
            huggingface_hub.hf_hub_download(repository, file, local_dir=folder)
    except _hub_errors() as error:
        raise _unavailable(repository, error) from error
    return folder


def list_files(repository: str) -> list[str]:
    import huggingface_hub

    try:
        return [file.rfilename for file in huggingface_hub.model_info(repository).siblings or ()]
    except _hub_errors() as error:
        raise _unavailable(repository, error) from error


def _hub_errors() -> tuple[type[Exception], ...]:
    from huggingface_hub import utils

    return OSError, ValueError, utils.httpx.HTTPError


def _unavailable(repository: str, error: Exception) -> HubUnavailable:
    reason = (str(error).strip() or type(error).__name__).splitlines()[0]
    return HubUnavailable(f"Could not download {repository}: {reason}")
