"""A private copy of a module, which is both what is verified and what is shipped."""

import hashlib
import os
import shutil
import stat
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from teliti_verifiers import CannotJudge

MAX_FILES, MAX_BYTES = 20_000, 500 * 2**20
LEFT_OUT = ("__pycache__", "node_modules")


@dataclass(frozen=True)
class Snapshot:
    path: Path
    digest: str

    @property
    def name(self) -> str:
        return self.path.name

    def copy_into(self, folder: Path) -> Path:
        copy = take_snapshot(self.path, folder)
        self._check(copy.digest)
        return copy.path

    def write_zip(self, file: Path) -> None:
        """The same content gives the same bytes, whatever its dates, owners and order on disk."""
        draft = file.with_name(f".{file.name}.{os.getpid()}")
        try:
            with zipfile.ZipFile(draft, "w") as archive:
                for name in _files(self.path):
                    entry = zipfile.ZipInfo(f"{self.name}/{name}")
                    entry.external_attr = (self.path / name).stat().st_mode << 16
                    archive.writestr(entry, (self.path / name).read_bytes(), zipfile.ZIP_DEFLATED)
            self._check(digest_of(self.path))
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)

    def _check(self, digest: str) -> None:
        if digest != self.digest:
            raise CannotJudge(f"The snapshot in {self.path} was changed after it was taken, so it is not shipped.")


def take_snapshot(module: Path, folder: Path) -> Snapshot:
    """Copy the module into `folder`, with links replaced by what they lead to, and modes that anyone can read."""
    target = folder / module.name
    target.mkdir()
    for name in _files(module):
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(module / name, target / name)
        (target / name).chmod(0o755 if (module / name).stat().st_mode & stat.S_IXUSR else 0o644)
    for each, _, _ in os.walk(target):
        Path(each).chmod(0o755)
    return Snapshot(target, digest_of(target))


def digest_of(module: Path) -> str:
    digest = hashlib.sha256()
    for name in _files(module):
        digest.update(name.encode() + b"\0" + hashlib.sha256((module / name).read_bytes()).digest())
    return digest.hexdigest()


def _files(module: Path) -> list[str]:
    names, size = list[str](), 0
    for file in _walk(module, (module.resolve(),)):
        names.append(file.relative_to(module).as_posix())
        size += file.stat().st_size
        if len(names) > MAX_FILES or size > MAX_BYTES:
            raise CannotJudge(f"{module} is over the limit of {MAX_FILES} files and {MAX_BYTES >> 20} MB.")
    return sorted(names)


def _walk(folder: Path, trail: tuple[Path, ...]) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.name.startswith(".") or path.name in LEFT_OUT or path.suffix == ".pyc":
            continue
        real = Path(os.path.realpath(path))
        if not path.name.isprintable():
            raise CannotJudge(f"The name of {str(path)!a} is not plain text: rename it.")
        if not real.is_relative_to(trail[0]) or real in trail or not path.exists():
            raise CannotJudge(f"The link {path} is broken, loops, or leads out of the module: put its content there.")
        if path.is_dir():
            yield from _walk(path, (*trail, real))
        elif path.is_file():
            yield path
