"""The arguments and options that several commands take."""

from pathlib import Path

import click


def listed(values: tuple[str, ...]) -> list[str]:
    """Of an option that may be repeated, and whose values may have commas between them."""
    return [each.strip() for value in values for each in value.split(",") if each.strip()]


def _folders(context: click.Context, parameter: click.Parameter, typed: tuple[str, ...]) -> tuple[Path, ...]:
    return tuple(Path(each).expanduser() for each in listed(typed))


def _named(context: click.Context, parameter: click.Parameter, typed: str) -> Path:
    # An unset shell variable must not mean the working folder.
    if not typed:
        raise click.BadParameter("It is empty. Write . for this folder.")
    return Path(typed)


module_argument = click.argument("module", callback=_named)
addons_path_option = click.option(
    "--addons-path",
    "folders",
    metavar="P",
    multiple=True,
    callback=_folders,
    help="Folders of other addons, separated by commas.",
)
model_option = click.option(
    "--model", envvar="TELITI_MODEL", help="compact, a hub name, a GGUF file or a server's URL."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
screenshots_option = click.option(
    "--screenshots",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Open the module's screens in Chromium, fail on a client error, and save the pictures in DIR/MODULE.",
)
