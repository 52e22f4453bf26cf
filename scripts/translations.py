"""Export the addon's terms with Odoo, and merge them into the Indonesian catalogue."""

import signal
import sys
from pathlib import Path

import click
import polib

from teliti_agent.hosting.addon import ADDON
from teliti_agent.hosting.installation import Installation
from teliti_agent.hosting.templates import books_template
from teliti_verifiers.environment.progress import step
from teliti_verifiers.environment.sandbox import open_sandbox
from teliti_verifiers.errors import CannotJudge
from teliti_verifiers.runtime.trial import GUEST, Stack

I18N = Path(__file__).resolve().parent.parent / "addons" / ADDON / "i18n"
DATES = ("POT-Creation-Date", "PO-Revision-Date")


def export_terms() -> polib.POFile:
    """The labels of fields, views and records are read from a database, so the addon is installed first."""
    stack = Stack.set_up()
    template = books_template(stack)
    with open_sandbox(confined=False) as sandbox:
        books = Installation(stack, sandbox, sandbox.folder)
        books.create(template)
        exported = sandbox.folder / f"{ADDON}.pot"
        with books.running(), step(f"Exporting the terms of {ADDON}"):
            books.install(ADDON)
            arguments = ["i18n", "export", "--config", str(books.config), "--output", str(exported), ADDON]
            odoo = books.start_python([GUEST / "launch.py", *arguments])
            if odoo.process.wait():
                raise odoo.failure("could not export the terms")
        return polib.pofile(exported)


def save(catalogue: polib.POFile, path: Path) -> None:
    """Without dates and in one order, a file changes only when its terms do."""
    catalogue.metadata = {key: value for key, value in catalogue.metadata.items() if key not in DATES}
    catalogue[:] = sorted((entry for entry in catalogue if not entry.obsolete), key=lambda entry: entry.msgid)
    catalogue.save(str(path))


@click.command()
def main() -> None:
    """Renew teliti.pot and id.po, and list the terms to translate. The exit status is 1 if there are any."""
    indonesian = polib.pofile(I18N / "id.po")
    terms = export_terms()
    indonesian.merge(terms)
    save(terms, I18N / f"{ADDON}.pot")
    save(indonesian, I18N / "id.po")
    missing = [entry.msgid for entry in indonesian if not entry.translated()]
    for term in missing:
        print(repr(term))
    print(f"{len(missing)} of {len(indonesian)} terms are untranslated in id.po.", file=sys.stderr)
    sys.exit(bool(missing))


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        main()
    except CannotJudge as error:
        print(error, file=sys.stderr)
        sys.exit(2)
