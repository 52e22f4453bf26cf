"""Run the addon's tests, and then each example addon's, through pytest-odoo: addon_tests.py [PYTEST_ARGUMENTS].

Arguments that are paths choose the tests. An addon is installed just before its tests, on a copy of the template.
"""

import os
import signal
import sys
from pathlib import Path

from teliti_agent.hosting.addon import ADDON
from teliti_agent.hosting.database import Database
from teliti_agent.hosting.installation import Installation
from teliti_agent.hosting.templates import books_template
from teliti_agent.memory.encoder import load_encoder
from teliti_verifiers.environment.progress import step
from teliti_verifiers.environment.sandbox import open_sandbox
from teliti_verifiers.errors import CannotJudge
from teliti_verifiers.runtime.trial import GUEST, Stack

ROOT = Path(__file__).resolve().parent.parent
ADDONS = [ROOT / "addons" / ADDON, *(file.parent for file in sorted(ROOT.glob("fixtures/addons/*/__manifest__.py")))]
NO_TESTS = 5


def choose(arguments: list[str]) -> tuple[dict[Path, list[str]], list[str]]:
    """Split the arguments into the tests of each addon, and pytest's options."""
    chosen: dict[Path, list[str]] = {}
    options = []
    for argument in arguments:
        path = Path(argument.partition("::")[0]).resolve()
        if addon := next((addon for addon in ADDONS if path.is_relative_to(addon)), None):
            chosen.setdefault(addon, []).append(argument)
        elif "/" in argument and (inside := [addon for addon in ADDONS if addon.is_relative_to(path)]):
            chosen |= {addon: [str(addon / "tests")] for addon in inside}
        else:
            options.append(argument)
    return chosen or {addon: [str(addon / "tests")] for addon in ADDONS}, options


def run_tests(books: Installation, addon: Path, arguments: list[str]) -> int:
    with step(f"Installing {addon.name}"):
        try:
            books.install(addon.name)
        finally:
            print(books.log.read_text(errors="replace"), end="", file=sys.stderr)
            books.log.write_text("")
    places = [f"--rootdir={addon.parent}", f"--confcutdir={addon}", f"--odoo-config={books.config}"]
    options = ["-c", os.devnull, "-p", "no:cacheprovider", "--disable-warnings", "--tb=short", "-rfEs"]
    command = [
        GUEST / "suite.py",
        *options,
        "--odoo-http",
        "--odoo-log-level=warn",
        "--show-capture=log",
        *places,
        *arguments,
    ]
    return books.start_python(command, stdout=None, stderr=None).process.wait()


def main() -> int:
    chosen, options = choose(sys.argv[1:])
    stack = Stack.set_up()
    load_encoder()
    template = books_template(stack)
    with open_sandbox(confined=False) as sandbox:
        books = Installation(stack, sandbox, sandbox.folder)
        books.addons_paths += {addon.parent for addon in ADDONS[1:]}
        books.create(template)
        with books.running():
            books.configure(max_cron_threads=0)
            Database(books).take_identity()
            Database(books).set_admin_password("admin")
            statuses = {addon: run_tests(books, addon, [*chosen[addon], *options]) for addon in sorted(chosen)}
    for addon, status in statuses.items():
        if status:
            print(f"{addon.name}: {'no test ran' if status == NO_TESTS else 'FAILED'}", file=sys.stderr)
    return int(any(statuses.values()))


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        sys.exit(main())
    except CannotJudge as error:
        print(error, file=sys.stderr)
        sys.exit(2)
