"""Where the addon is, and how Odoo's Python comes to import the agent that it calls."""

import hashlib
import os
import sys
from pathlib import Path

import teliti_agent
import teliti_verifiers
from teliti_verifiers.errors import CannotJudge
from teliti_verifiers.index import Addon

ADDON = "teliti"


def addons_path() -> Path:
    """The folder that holds the addon: beside the packages in a wheel, or else in the checkout."""
    beside = Path(teliti_agent.__file__).resolve().parent.parent
    for folder in (beside / "teliti_addons", beside.parent / "addons"):
        if (folder / ADDON / "__manifest__.py").is_file():
            return folder
    raise CannotJudge("This copy of Teliti lacks its Odoo addon: install Teliti again.")


def addon_version() -> str:
    """It is also the version of the addon's records, so a release that changes them raises it."""
    return str(Addon(addons_path() / ADDON).manifest["version"])


def addon_digest() -> str:
    """Changes with any file of the addon that a database or a browser gets."""
    root, digest = addons_path() / ADDON, hashlib.sha256()
    for file in sorted(root.rglob("*")):
        name = file.relative_to(root)
        if file.is_file() and not {"tests", "__pycache__"}.intersection(name.parts):
            digest.update(os.fsencode(name) + hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()[:12]


def addon_variables() -> dict[str, str]:
    """For an Odoo that Teliti starts. The verifier's sandbox never gets them."""
    packages = [Path(str(package.__file__)).parent.parent for package in (teliti_agent, teliti_verifiers)]
    libraries = [folder for folder in sys.path if folder.endswith(("site-packages", "dist-packages"))]
    return {
        "TELITI_LIBRARIES": os.pathsep.join([sys.implementation.cache_tag, *map(str, packages), *libraries]),
        # NumPy reserves address space for a thread on each core, and that is what Odoo's memory limits count.
        "OPENBLAS_NUM_THREADS": "1",
    }
