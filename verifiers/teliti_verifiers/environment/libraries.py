"""The Python that runs Odoo. It is not Teliti's own: pytest-odoo would import Odoo into every pytest there."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from teliti_verifiers.environment.cache import cache_dir, provide, provided
from teliti_verifiers.environment.inventory import MARKER, seal
from teliti_verifiers.environment.progress import run
from teliti_verifiers.errors import CannotJudge

# Odoo 19's install_requires. The upper bounds keep a new major release from breaking a new set-up.
REQUIREMENTS = """
    asn1crypto babel cbor2 chardet cryptography docutils freezegun geoip2 gevent greenlet idna jinja2 libsass lxml
    lxml-html-clean markupsafe num2words ofxparse openpyxl passlib phonenumbers pillow polib psutil psycopg2-binary
    pyopenssl pypdf2<3 pyserial python-dateutil python-stdnum pytz pyusb qrcode reportlab requests rjsmin urllib3
    vobject websocket-client werkzeug<4 xlrd xlsxwriter xlwt zeep pytest>=9,<10 pytest-odoo>=2.3,<3
""".split()  # noqa: SIM905
_PROBE = """
import importlib.util as util, json, sys
missing = [name for name in ("psycopg2", "lxml", "werkzeug", "pytest", "pytest_odoo") if not util.find_spec(name)]
print(json.dumps([missing, sys.executable, [sys.prefix, sys.base_prefix, *sys.path]]))
"""


@dataclass(frozen=True)
class OdooPython:
    executable: Path
    folders: tuple[Path, ...]
    """All that it reads to start and to import its libraries."""


def odoo_python() -> OdooPython:
    """Return a Python with Odoo's libraries and pytest-odoo, setting one up if the user names none."""
    return find_python() or _own(provide(_entry(), _install))


def find_python() -> OdooPython | None:
    """Return the Python that is in use, or None if it has yet to be set up."""
    if chosen := os.environ.get("TELITI_ODOO_PYTHON"):
        return _chosen(chosen)
    _accept_what_pip_added(cache_dir() / _entry())
    folder = provided(_entry())
    return _own(folder) if folder else None


def _accept_what_pip_added(folder: Path) -> None:
    """The user installs a module's own libraries here, and pip may upgrade others with them. That is no damage."""
    with suppress(OSError):
        built = (folder / MARKER).stat().st_mtime
        if any(library.stat().st_mtime > built for library in folder.glob("lib/*/site-packages/*.dist-info")):
            seal(folder)


def _entry() -> str:
    # A virtual environment is tied to the interpreter that made it.
    recipe = repr((REQUIREMENTS, sys.base_prefix, sys.version_info[:2]))
    return f"odoo-python-{hashlib.sha256(recipe.encode()).hexdigest()[:8]}"


def _own(folder: Path) -> OdooPython:
    folder = folder.resolve()
    return OdooPython(folder / "bin/python", (folder, Path(sys.base_prefix), Path(sys.base_prefix).resolve()))


def _install(folder: Path) -> None:
    interpreter = Path(sys.executable).resolve()
    run("Creating Odoo's Python environment", [interpreter, "-m", "venv", "--without-pip", folder])
    pip = [sys.executable, "-m", "pip", "--python", str(folder / "bin/python")]
    run("Installing Odoo's libraries", [*pip, "install", "--no-compile", "--prefer-binary", *REQUIREMENTS])


def _chosen(name: str) -> OdooPython:
    if not (found := shutil.which(Path(name).expanduser())):
        raise CannotJudge(f"TELITI_ODOO_PYTHON is {name}, which is not a program.")
    try:
        probe = subprocess.run([found, "-I", "-c", _PROBE], capture_output=True)
        missing, executable, folders = json.loads(probe.stdout)
    except ValueError as error:
        raise CannotJudge(f"TELITI_ODOO_PYTHON is {name}, which is not a Python.") from error
    if missing:
        wanted = "pytest-odoo" if missing[0].startswith("pytest") else "Odoo's requirements.txt"
        raise CannotJudge(f"TELITI_ODOO_PYTHON is {name}, which lacks {missing[0]}: install {wanted} there.")
    return OdooPython(Path(executable), tuple(path for path in map(Path, folders) if path.is_dir()))
