"""Files from the Hugging Face hub."""

import hashlib
import re
import warnings
from collections.abc import Sequence
from pathlib import Path

from teliti_verifiers.environment.cache import ELSEWHERE, cache_dir
from teliti_verifiers.environment.disk import writing_in
from teliti_verifiers.errors import CannotJudge


class HubUnavailable(CannotJudge):
    pass


def download(repository: str, files: Sequence[str]) -> Path:
    """Return a folder that holds the files. It outlives a failed run, so a finished file is fetched once."""
    import huggingface_hub

    folder = cache_dir() / "downloads" / repository.replace("/", "--")
    huggingface_hub.logging.set_verbosity_error()
    warnings.filterwarnings("ignore", "Not enough free disk space")
    try:
        with writing_in(cache_dir(), ELSEWHERE):
            for file in files:
                _fetch(repository, file, folder)
    except _hub_errors() as error:
        raise _unavailable(repository, error) from error
    return folder


def _fetch(repository: str, file: str, folder: Path) -> None:
    """The hub's client checks only the size of a download, and nothing of a file that it fetched earlier."""
    import huggingface_hub

    for again in (False, True):
        path = Path(huggingface_hub.hf_hub_download(repository, file, local_dir=folder, force_download=again))
        if _has_checksum(path, huggingface_hub.get_hf_file_metadata(huggingface_hub.hf_hub_url(repository, file)).etag):
            return
        path.unlink()
    raise ValueError(f"{file} arrived damaged twice. Check the network and any proxy, and run it again.")


def _has_checksum(path: Path, etag: str | None) -> bool:
    """The hub's ETag is the SHA-256 of a large file, and git's id of a small one. A mirror's may be neither."""
    if not etag or not re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", etag):
        return True
    digest = hashlib.sha256() if len(etag) == 64 else hashlib.sha1(b"blob %d\0" % path.stat().st_size)
    with path.open("rb") as content:
        return hashlib.file_digest(content, lambda: digest).hexdigest() == etag


def list_files(repository: str) -> list[str]:
    import huggingface_hub

    try:
        # Unlike a download, this call would wait for ever.
        about = huggingface_hub.model_info(repository, timeout=huggingface_hub.constants.HF_HUB_DOWNLOAD_TIMEOUT)
        return [file.rfilename for file in about.siblings or ()]
    except _hub_errors() as error:
        raise _unavailable(repository, error) from error


def _hub_errors() -> tuple[type[Exception], ...]:
    from huggingface_hub import utils

    return OSError, ValueError, utils.httpx.HTTPError


def _unavailable(repository: str, error: Exception) -> HubUnavailable:
    reason = (str(error).strip() or type(error).__name__).splitlines()[0]
    return HubUnavailable(f"Could not download {repository}: {reason}")
