"""Odoo's source: the user's own, or a copy fetched into the cache."""

import configparser
import importlib.util
import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from teliti_verifiers.environment import debian
from teliti_verifiers.environment.cache import provide, provided
from teliti_verifiers.environment.progress import run, step
from teliti_verifiers.errors import CannotJudge

SERIES = "19.0"
ENTRY = f"odoo-{SERIES}"
ARCHIVE = f"https://nightly.odoo.com/{SERIES}/nightly/src/odoo_{SERIES}.latest.tar.gz"
STALLED_SECONDS = 60
# Debian replaces the web client's bundled libraries and fonts with relative links into these packages.
DEBIAN_PACKAGES = (
    "odoo-19",
    "libjs-jquery",
    "libjs-jquery-form",
    "libjs-underscore",
    "fonts-font-awesome",
    "fonts-roboto-unhinted",
)
DEBIAN_SITE = "usr/lib/python3/dist-packages"
# Debian leaves this library out. Odoo logs its absence in the browser, which fails any browser test that has mail.
DEBIAN_STRIPS = "odoo/addons/mail/static/lib/selfie_segmentation/selfie_segmentation.js"


@dataclass(frozen=True)
class OdooSource:
    package: Path
    addons_paths: tuple[Path, ...]
    series: str
    root: Path
    """The folder that holds the package and whatever its links point to."""

    @property
    def own_addons_paths(self) -> tuple[Path, ...]:
        """Without the folders that an odoo.conf adds."""
        return tuple(
            path for path in self.addons_paths if path in (self.package / "addons", self.package.parent / "addons")
        )


def odoo_source() -> OdooSource:
    """Return the Odoo to judge against, fetching one if the machine has none."""
    if not (found := find_odoo()):
        provide(ENTRY, _fetch)
        found = find_odoo()
    assert found
    return found


def find_odoo() -> OdooSource | None:
    """Return the Odoo that is in use, or None if it has yet to be fetched."""
    if chosen := os.environ.get("TELITI_ODOO"):
        return _chosen(Path(chosen).expanduser().resolve())
    if package := _importable():
        return _describe(package)
    folder = provided(ENTRY)
    return _fetched(folder) if folder else None


def _chosen(path: Path) -> OdooSource | None:
    if path.is_file():
        return _configured(path)
    if package := _package_in(path):
        return _describe(package)
    raise CannotJudge(f"TELITI_ODOO is {path}, which is not Odoo's source, its `odoo` folder or an odoo.conf.")


def _configured(conf: Path) -> OdooSource | None:
    """An odoo.conf names addons but not the package, which usually lies beside one of them."""
    parser = configparser.RawConfigParser()
    try:
        parser.read(conf, encoding="utf-8")
        names = parser["options"].get("addons_path", "").split(",")
    except (configparser.Error, KeyError, UnicodeError) as error:
        raise CannotJudge(f"TELITI_ODOO is {conf}, which is not an odoo.conf with an [options] section.") from error
    named = ((conf.parent / Path(name.strip()).expanduser()).resolve() for name in names if name.strip())
    paths = tuple(path for path in named if path.is_dir())
    package = package_beside(paths) or _importable()
    if package:
        return _describe(package, paths)
    folder = provided(ENTRY)
    return _fetched(folder, paths) if folder else None


def package_beside(addons_paths: Iterable[Path]) -> Path | None:
    return next(filter(None, (_package_in(path.parent) for path in addons_paths)), None)


def _package_in(folder: Path) -> Path | None:
    return next((path for path in (folder / "odoo", folder) if (path / "release.py").is_file()), None)


def _importable() -> Path | None:
    """Look for an installed `odoo`, without importing it."""
    if python := os.environ.get("TELITI_ODOO_PYTHON"):
        if not shutil.which(python):
            raise CannotJudge(f"TELITI_ODOO_PYTHON is {python}, which is not a program.")
        probe = "import importlib.util as u; print(*u.find_spec('odoo').submodule_search_locations, sep='\\n')"
        folders = subprocess.run([python, "-I", "-c", probe], capture_output=True, text=True).stdout.splitlines()
    else:
        spec = importlib.util.find_spec("odoo")
        folders = list(spec.submodule_search_locations or ()) if spec else []
    return next(filter(None, (_package_in(Path(folder).resolve()) for folder in folders)), None)


def _describe(package: Path, more_addons: tuple[Path, ...] = (), root: Path | None = None) -> OdooSource:
    release = (package / "release.py").read_text(encoding="utf-8", errors="replace")
    version = re.search(r"^version_info\s*=\s*\(\s*['\"]?([^,'\"]+)['\"]?\s*,\s*(\d+)", release, re.MULTILINE)
    series = ".".join(version.groups()) if version else "of an unknown series"
    if series != SERIES:
        raise CannotJudge(f"{package} is Odoo {series}, and Teliti needs {SERIES}: point TELITI_ODOO at that series.")
    paths = [package / "addons", *more_addons]
    # A git checkout keeps all but `base` beside the package. In a packaged Odoo such a folder only repeats it.
    if not (package / "addons/web").is_dir() and (package.parent / "addons").is_dir():
        paths.append(package.parent / "addons")
    return OdooSource(package, tuple(dict.fromkeys(paths)), series, root or package)


def _fetched(folder: Path, more_addons: tuple[Path, ...] = ()) -> OdooSource:
    folder = folder.resolve()
    package = _package_in(folder / DEBIAN_SITE) or next(filter(None, map(_package_in, folder.iterdir())), None)
    if not package:
        raise CannotJudge(f"The download holds no Odoo: check TELITI_ODOO_ARCHIVE, or delete {folder}.")
    return _describe(package, more_addons, folder)


def _fetch(folder: Path) -> None:
    archive = os.environ.get("TELITI_ODOO_ARCHIVE")
    if not archive and (mirror := debian.mirror()):
        try:
            debian.unpack_from_sid(mirror, DEBIAN_PACKAGES, folder)
        except CannotJudge as error:
            raise CannotJudge(
                f"{str(error).rstrip('.')}. TELITI_ODOO or TELITI_ODOO_ARCHIVE names another Odoo."
            ) from error
        shutil.rmtree(folder / DEBIAN_SITE / "addons", ignore_errors=True)
        if not (stripped := folder / DEBIAN_SITE / DEBIAN_STRIPS).exists():
            stripped.parent.mkdir(parents=True, exist_ok=True)
            stripped.touch()
    else:
        _unpack_archive(archive or ARCHIVE, folder)
    _fetched(folder)


def _unpack_archive(url: str, folder: Path) -> None:
    import httpx  # Slow to import, and needed once.

    archive = folder / "download"
    try:
        with (
            step(f"Downloading Odoo {SERIES}") as update,
            httpx.stream("GET", url, follow_redirects=True, timeout=STALLED_SECONDS) as response,
            archive.open("wb") as file,
        ):
            total = int(response.raise_for_status().headers.get("content-length", 0)) or None
            for chunk in response.iter_bytes():
                file.write(chunk)
                update(response.num_bytes_downloaded, total)
        # Not tarfile: before Python 3.11.4 it cannot keep an archive's paths inside the folder.
        run(f"Unpacking Odoo {SERIES}", ["tar", "-xof", archive, "-C", folder])
    except (httpx.HTTPError, httpx.InvalidURL, CannotJudge) as error:
        reason = str(error).partition("\n")[0].rstrip(".")
        raise CannotJudge(f"Could not fetch Odoo from {url} ({reason}): set TELITI_ODOO to your own.") from error
    archive.unlink()
