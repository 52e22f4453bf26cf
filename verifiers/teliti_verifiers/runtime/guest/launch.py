"""Stands in for `odoo-bin`, which a packaged Odoo lacks. TELITI_ODOO_PACKAGE names the `odoo` folder."""

import importlib.machinery
import importlib.util
import os
import sys


def expose_odoo() -> None:
    """Make `odoo` importable, but not what lies beside it, which may be the libraries of another Python."""
    spec = importlib.machinery.ModuleSpec("odoo", None, is_package=True)
    spec.submodule_search_locations = [os.environ["TELITI_ODOO_PACKAGE"]]
    sys.modules["odoo"] = importlib.util.module_from_spec(spec)


def lend_libraries() -> None:
    """Let addons import from the folders in TELITI_LIBRARIES. They come last, so Odoo keeps its own libraries."""
    tag, *folders = os.environ.get("TELITI_LIBRARIES", "").split(os.pathsep)
    if tag == sys.implementation.cache_tag:  # Compiled libraries fit one release of Python.
        sys.path += [folder for folder in folders if folder not in sys.path]


if __name__ == "__main__":
    lend_libraries()
    expose_odoo()
    importlib.import_module("odoo.cli.command").main()
