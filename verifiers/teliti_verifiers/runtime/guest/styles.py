"""Compile the bundles that a module adds SCSS to, as the first page that uses them would."""

import re
from functools import partial
from pathlib import Path

from . import events
from .attempts import NOWHERE, Attempts

# The other bundles are parts of these, and do not compile alone.
WHOLE = ("web.assets_backend", "web.assets_frontend", "web.report_assets_common")


def compile_bundles(attempt: Attempts) -> None:
    for name in attempt.manifest["assets"].keys() & WHOLE:
        if failure := attempt(partial(_compile, attempt, name)):
            attempt.report(failure, f"compiling {name}", NOWHERE, ())


def _compile(attempt: Attempts, name: str) -> None:
    build = partial(attempt.env["ir.qweb"]._get_asset_bundle, name, js=False)
    bundle, prefix, doing = build(), f"/{attempt.addon}/", f"compiling {name}"
    files = [
        sheet._filename for sheet in bundle.stylesheets if sheet.url.startswith(prefix) and sheet.url.endswith("scss")
    ]
    if not any(files):
        return
    bundle.preprocess_css()
    if not bundle.css_errors:
        events.emit("used", doing=doing)
        return
    others = build()
    others.stylesheets = [sheet for sheet in others.stylesheets if not sheet.url.startswith(prefix)]
    others.preprocess_css()
    if others.css_errors:
        attempt.pass_over(doing, "it does not compile without this module either", NOWHERE)
        return
    text, _, rest = bundle.css_errors[0].removeprefix("Error: ").partition("\n")
    # libsass counts the lines of the whole bundle, but it quotes the one at fault.
    quoted = re.search(r">> (.+)", rest)
    places = [
        (file, number)
        for file in filter(None, files)
        for number, line in enumerate(Path(file).read_text(encoding="utf-8").splitlines(), 1)
        if quoted and quoted[1].strip() in line
    ]
    places.append((next(filter(None, files)), 1))
    events.emit("broke", rule="style-error", doing=doing, kind="Sass", text=text, places=places)
