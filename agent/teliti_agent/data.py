"""The user's data folder."""

import os
from pathlib import Path

import platformdirs


def data_dir() -> Path:
    """Unlike the cache, it holds what cannot be made again."""
    chosen = os.environ.get("TELITI_DATA")
    return (Path(chosen).expanduser() if chosen else platformdirs.user_data_path("teliti")).resolve()
