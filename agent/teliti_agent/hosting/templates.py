"""Template databases in the cache, so that new books start in seconds. The addon is a layer on the plain books."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from teliti_agent.hosting import company
from teliti_agent.hosting.addon import ADDON, addon_digest, addons_path
from teliti_agent.hosting.database import Database
from teliti_agent.hosting.installation import Installation
from teliti_verifiers.environment.cache import mark_used, provide, prune
from teliti_verifiers.environment.progress import step
from teliti_verifiers.environment.sandbox import open_sandbox
from teliti_verifiers.errors import CannotJudge
from teliti_verifiers.runtime.templates import fingerprint
from teliti_verifiers.runtime.trial import Stack

KEPT = 3


def books_template(stack: Stack) -> Path:
    """Accounting for an Indonesian company, in both languages, without the addon."""

    def build(installation: Installation) -> None:
        installation.install("base")
        installation.call(company.open_the_books)

    key = hashlib.sha256(fingerprint(stack).encode() + Path(company.__file__).read_bytes()).hexdigest()[:12]
    return _template(stack, "books", key, None, "Preparing Indonesian books (a minute or two, once)", build)


def assistant_template(stack: Stack) -> Path:
    """Those books, with the addon as it is now and the web client's assets."""
    books, digest = books_template(stack), addon_digest()
    key = f"{books.name.removeprefix('books-')}-{digest}"
    return _template(stack, "assistant", key, books, "Installing the addon", lambda at: install_addon(at, digest))


def install_addon(installation: Installation, digest: str) -> None:
    """Install or upgrade it, and note in the database which code that was."""
    installation.install(ADDON)
    installation.call(company.build_the_web_assets)
    database = Database(installation)
    database.note_addon(digest)
    if not database.has_addon(digest):  # Odoo only warns of an addon that it cannot read.
        raise CannotJudge(f"Odoo passed over the addon in {addons_path()}: install Teliti again.")


def _template(
    stack: Stack, layer: str, key: str, parent: Path | None, doing: str, work: Callable[[Installation], None]
) -> Path:
    def build(folder: Path) -> None:
        # Only Odoo's code and Teliti's run here, so nothing needs confining.
        with step(doing), open_sandbox(confined=False) as sandbox:
            installation = Installation(stack, sandbox, sandbox.folder)
            installation.create(parent)
            with installation.running():
                work(installation)
                Database(installation).forget_identity()
            installation.save(folder)

    template = provide(f"templates/{layer}-{key}", build)
    mark_used(template)
    prune(f"templates/{layer}-*", KEPT)
    return template
