"""The `[tool.teliti]` table of the nearest pyproject.toml that has one."""

import tomllib
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any

from teliti_verifiers.errors import CannotJudge

KEYS = ("addons-path", "exclude", "ignore", "per-file-ignores", "skip", "timeout")
MAX_BYTES = 2**20


@dataclass(frozen=True)
class Settings:
    """The sandbox is no setting: the code under verification must not be able to turn it off."""

    file: Path | None = None
    addons_path: tuple[Path, ...] = ()
    exclude: tuple[str, ...] = ()
    ignore: tuple[tuple[str, str], ...] = ()
    skip: tuple[str, ...] = ()
    timeout: float | None = None

    def excludes(self, module: Path) -> bool:
        return any(fnmatchcase(module.name, pattern) for pattern in self.exclude)

    def ignored_in(self, module: Path) -> tuple[tuple[str, str], ...]:
        """A pattern is for files within any module, unless it starts with this module's name."""
        own = ((rule, files.removeprefix(f"{module.name}/")) for rule, files in self.ignore)
        return tuple(dict.fromkeys([*self.ignore, *own]))


def settings_for(module: Path) -> Settings:
    folder = module.absolute()
    return next(filter(None, map(_read, (folder, *folder.resolve().parents))), Settings())


@cache
def _read(folder: Path) -> Settings | None:
    file = folder / "pyproject.toml"
    if not file.is_file():
        return None
    if file.stat().st_size > MAX_BYTES:
        raise CannotJudge(f"{file} is over {MAX_BYTES >> 20} MB.")
    if b"teliti" not in file.read_bytes():
        return None  # Whatever is wrong with it is another tool's concern.
    try:
        tools = tomllib.loads(file.read_text(encoding="utf-8-sig")).get("tool")
    except (ValueError, RecursionError) as error:
        raise CannotJudge(f"{file} cannot be read as TOML: {error}.") from error
    if not isinstance(tools, dict) or "teliti" not in tools:
        return None
    table = _table(file, "tool.teliti", tools["teliti"])
    table = {key.replace("_", "-"): value for key, value in table.items()}
    if unknown := table.keys() - KEYS:
        raise CannotJudge(f"{file}: [tool.teliti] has no key {min(unknown)!r}. Its keys are {', '.join(KEYS)}.")
    timeout = table.get("timeout")
    if timeout is not None and (type(timeout) not in (int, float) or not 0 < timeout < float("inf")):
        raise CannotJudge(f"{file}: timeout must be a number of seconds above 0.")
    by_file = {"*": table.get("ignore", [])}, _table(file, "per-file-ignores", table.get("per-file-ignores", {}))
    return Settings(
        file=file,
        addons_path=tuple(folder / Path(each).expanduser() for each in _strings(file, "addons-path", table)),
        exclude=_strings(file, "exclude", table),
        ignore=tuple(
            (rule, files.removeprefix("./"))
            for each in by_file
            for files in each
            for rule in _strings(file, files, each)
        ),
        skip=_strings(file, "skip", table),
        timeout=timeout,
    )


def _table(file: Path, name: str, value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise CannotJudge(f"{file}: {name} must be a table.")
    return value


def _strings(file: Path, key: str, table: dict[str, Any]) -> tuple[str, ...]:
    value = table.get(key, [])
    if isinstance(value, str):
        value = [each.strip() for each in value.split(",") if each.strip()]
    if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
        raise CannotJudge(f"{file}: {'ignore' if key == '*' else key} must be a list of strings.")
    return tuple(value)
