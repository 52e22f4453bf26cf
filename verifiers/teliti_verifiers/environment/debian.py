"""Debian's packages: unpacked from the sid suite into a folder."""

import os
import platform
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from teliti_verifiers.environment.progress import run

KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")


def mirror() -> str | None:
    """Return the Debian mirror that this machine's apt uses, or None on any other system."""
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        return None
    if release.get("ID") != "debian" or not KEYRING.exists():
        return None
    suites = {release.get("VERSION_CODENAME"), "stable", "testing", "unstable", "sid"}
    command = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI) $(RELEASE) $(COMPONENT)"]
    targets = [line.split() for line in subprocess.run(command, capture_output=True, text=True).stdout.splitlines()]
    found = [target[0] for target in targets if target[2:] == ["main"] and target[1] in suites]
    # Third parties name their suites after Debian's too, but do not serve sid.
    return min(found, key=lambda uri: not uri.rstrip("/").endswith("/debian"), default=None)


def unpack_from_sid(uri: str, packages: Sequence[str], root: Path) -> None:
    """Unpack packages into `root`. Apt verifies them, with lists of its own so that the system never sees sid."""
    with tempfile.TemporaryDirectory(dir=root) as scratch:
        apt = Path(scratch)
        for folder in ("parts", "lists/partial", "cache"):
            (apt / folder).mkdir(parents=True)
        (apt / "sources.list").write_text(f"deb [signed-by={KEYRING} target=Packages] {uri} sid main\n")
        # The system's hooks would refresh its own catalogues after our update.
        (apt / "apt.conf").write_text("#clear APT::Update::Post-Invoke;\n#clear APT::Update::Post-Invoke-Success;\n")
        settings = {
            "Dir::Etc::SourceList": apt / "sources.list",
            "Dir::Etc::SourceParts": apt / "parts",
            "Dir::State::Lists": apt / "lists",
            "Dir::State::Status": os.devnull,
            "Dir::Cache": apt / "cache",
            "Acquire::Retries": 3,
        }
        apt_get = ["apt-get", "-c", str(apt / "apt.conf"), *(f"-o{key}={value}" for key, value in settings.items())]
        run("Reading Debian's package list", [*apt_get, "update", "--error-on=any"])
        run(f"Downloading {packages[0]}", [*apt_get, "download", *packages], cwd=apt)
        script = 'for archive in *.deb; do dpkg-deb -x "$archive" "$0" || exit; done'
        run(f"Unpacking {packages[0]}", ["sh", "-c", script, root], cwd=apt)
