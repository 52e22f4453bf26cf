"""Where a module goes, as the user has named it. Nothing here is guessed."""

import configparser
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs

from teliti_agent.deploying.server import Server
from teliti_verifiers import CannotJudge

NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,62}")
CONNECTION = ("host", "port", "user", "password", "sslmode")


@dataclass(frozen=True)
class Target:
    addons: Path
    database: str
    server: Server
    data_dir: Path
    addons_paths: tuple[Path, ...]
    """In the order in which Odoo searches them, with `addons` among them."""
    options: Mapping[str, str] = field(repr=False)
    """All that the odoo.conf sets."""

    @property
    def filestore(self) -> Path:
        return self.data_dir / "filestore" / self.database


def read_target(addons: Path, database: str, config: Path | None, more_paths: Sequence[Path] = ()) -> Target:
    if not NAME.fullmatch(database) or database in ("postgres", "template0", "template1"):
        raise CannotJudge(f"{database!r} is not the name of an Odoo database.")
    for folder in (addons, *more_paths):
        if not folder.is_dir():
            raise CannotJudge(f"{folder} is not a folder.")
    options = _options(config) if config else {}

    def place(text: str) -> Path:
        return ((config.parent if config else Path()) / Path(os.path.expandvars(text.strip())).expanduser()).resolve()

    configured = [place(each) for each in options.get("addons_path", "").split(",") if each.strip()]
    if configured and addons.resolve() not in configured:
        raise CannotJudge(f"{addons} is not in the addons_path of {config}, so Odoo would not find the module there.")
    paths = [*filter(Path.is_dir, configured), addons.resolve(), *(folder.resolve() for folder in more_paths)]
    # Odoo lets its variable overrule the file, and has the same default.
    data_dir = place(options["data_dir"]) if "data_dir" in options else platformdirs.user_data_path("Odoo")
    data_dir = Path(os.environ.get("ODOO_DATA_DIR") or data_dir).resolve()
    server = Server(_connection(options, config))
    return Target(addons.resolve(), database, server, data_dir, tuple(dict.fromkeys(paths)), options)


def _options(config: Path) -> dict[str, str]:
    parser = configparser.RawConfigParser()
    try:
        parser.read_string(config.read_text(encoding="utf-8-sig"))
        # Older releases wrote False for an option that is not set.
        return {key: value for key, value in parser["options"].items() if value not in ("", "False", "false", "None")}
    except OSError as error:
        raise CannotJudge(f"{config} cannot be read: {error.strerror}.") from error
    except (configparser.Error, KeyError, UnicodeError) as error:
        raise CannotJudge(f"{config} is not an odoo.conf with an [options] section.") from error


def _connection(options: Mapping[str, str], config: Path | None) -> dict[str, str]:
    named = {key: options[f"db_{key}"] for key in CONNECTION if f"db_{key}" in options}
    elsewhere = [name for name in ("PGHOSTADDR", "PGSERVICE") if os.environ.get(name)]
    if not (config or elsewhere or os.environ.get("PGHOST")):
        raise CannotJudge("Name the server: give Odoo's own --config, or set PGHOST, PGPORT and PGUSER.")
    variables = {f"PG{key.upper()}": named[key] for key in ("host", "port", "user") if key in named}
    differing = [name for name, value in variables.items() if os.environ.get(name) not in (None, "", value)]
    if differing := differing + elsewhere * ("host" in named):
        raise CannotJudge(f"{config} and {differing[0]} name different connections: unset {differing[0]}.")
    return named
