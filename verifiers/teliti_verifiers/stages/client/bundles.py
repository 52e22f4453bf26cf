"""Resolve a module's asset bundles to files, as `ir.asset` does."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from teliti_verifiers.findings import Severity
from teliti_verifiers.index import Addon
from teliti_verifiers.index.addon import read_manifest
from teliti_verifiers.index.client import matching, static_files
from teliti_verifiers.index.files import Unreadable, read_bytes
from teliti_verifiers.stages.examination import Examination, Place
from teliti_verifiers.stages.hints import depend_on, is_mistaken, nearest

EXTENSIONS = (".js", ".css", ".scss", ".sass", ".less", ".xml")
# The number of paths that each directive takes.
DIRECTIVES = {"append": 1, "prepend": 1, "remove": 1, "include": 1, "after": 2, "before": 2, "replace": 2}
OLD_BUNDLES = ("web.assets_qweb", "web.assets_common")
FOR_TESTS = re.compile("test|qunit|hoot")


class Bundles:
    def __init__(self, exam: Examination) -> None:
        self.exam, self.subject = exam, exam.subject
        self.files: dict[str, set[str]] = {}
        """The bundles that hold each of the module's own files. Those for tests are left out."""

    def resolve(self) -> "Bundles":
        loads: dict[str, bool] = {}
        for bundle, directive, paths, place in self._entries():
            if bundle not in loads:
                loads[bundle] = not FOR_TESTS.search(bundle) and self._exists(bundle)
            start = len(self.exam.findings)
            if directive != "include":
                for path in paths:
                    added = self._path(bundle, path, place)
                    for file in added:
                        if directive == "remove":
                            self.files.get(file, set()).discard(bundle)
                        elif path is paths[-1] and loads[bundle] and not file.startswith("static/tests/"):
                            self.files.setdefault(file, set()).add(bundle)
            if not loads[bundle]:
                self.exam.soften(start)
        return self

    def _entries(self) -> Iterator[tuple[str, str, list[str], Place]]:
        assets, at = self.subject.addon.manifest.get("assets") or {}, self.exam.in_manifest
        if not isinstance(assets, dict) or not all(isinstance(each, list | tuple | set) for each in assets.values()):
            hint = 'Write "assets": {"web.assets_backend": ["module/static/src/**/*"]}.'
            self.exam.error("manifest-type", at("assets"), "'assets' is not a dictionary of lists.", hint)
            return
        for bundle, entries in assets.items():
            for entry in entries:
                match ("append", entry) if isinstance(entry, str) else entry:
                    case [str(directive), *paths] if DIRECTIVES.get(directive) == len(paths) and all(
                        isinstance(path, str) and path.strip("/") for path in paths
                    ):
                        yield str(bundle), directive, paths, at(paths[-1])
                    case _:
                        hint = "Write a path, ('remove', path), or ('after', target, path)."
                        self.exam.error("asset-directive", at(bundle), f"{entry!r} is no asset.", hint)
        for record in (each for file in self.subject.addon.data_files if not file.demo for each in file.records):
            if record.model == "ir.asset" and record.element is not None:
                bundle = record.text("bundle") or record.element.findtext("bundle", "")
                if path := record.text("path") or record.element.findtext("path", ""):
                    yield bundle, record.text("directive"), [path], Place(record.file, record.line)

    @cached_property
    def _static(self) -> list[str]:
        return [file for file in static_files(self.subject.path) if file.endswith(EXTENSIONS)]

    def _path(self, bundle: str, path: str, place: Place) -> list[str]:
        """The module's own files that the path names."""
        subject, is_pattern = self.subject, bool(set(path) & set("*?[]"))
        if re.match(r"\w+:|//|/web/content", path) or not (is_pattern or path.endswith(EXTENSIONS)):
            return []
        name, _, rest = path.lstrip("/").partition("/")
        rest = os.path.normpath(rest.replace("\0", "").lstrip("/") or ".")
        addon = subject.addon if name == subject.name else subject.index.find(name)
        if addon and addon is not subject.addon and name not in subject.scope.addons:
            # Another addon's bundle is built only where that addon is installed.
            if bundle.partition(".")[0] in subject.scope.addons and self.exam.first("depends", name):
                message = f"{path} belongs to {name}, which the module does not depend on."
                self.exam.error("dependency-undeclared", place, message, depend_on(name), self.exam.depending_on(name))
            return []
        if addon and rest.startswith("static/"):
            if not is_pattern and os.path.lexists(addon.path / rest):
                return [rest] if addon is subject.addon else []
            if is_pattern and addon is not subject.addon:
                return []
            if is_pattern and (found := list(matching(self._static, rest))):
                return found
        if not self._is_attachment(path):
            self._missing(path, place, is_pattern, addon)
        return []

    def _is_attachment(self, path: str) -> bool:
        records = (each for file in self.subject.addon.data_files for each in file.records)
        return any(each.model == "ir.attachment" and each.text("url").strip("/") == path.strip("/") for each in records)

    def _missing(self, path: str, place: Place, is_pattern: bool, addon: Addon | None) -> None:
        name = self.subject.name
        hint = f"A path starts with its module's folder and static, as in {name}/static/src/file.js."
        if addon and "/static/" in path:
            hint = "Create it, or remove it here."
        if not is_pattern:
            own = addon is None or addon is self.subject.addon
            files = (f"{name}/{file}" for file in self._static) if own else ()
            self.exam.error("asset-missing", place, f"There is no asset {path}.", nearest(path, files, hint))
        elif addon and "/static/" in path:
            self.exam.warning("asset-missing", place, f"{path} matches no file.", hint)
        else:
            self.exam.error("asset-missing", place, f"{path} can match no file.", hint)

    def _exists(self, bundle: str) -> bool:
        owner = self.subject.scope.addons.get(bundle.partition(".")[0])
        if not owner or owner is self.subject.addon or bundle in (known := read_manifest(owner.path).get("assets", ())):
            return True
        called = any(f'"{bundle}"' in view.source for view in self.subject.scope.views.values())
        if called or mentions(quoted(bundle), [self.subject.addon, owner], python=True):
            return True
        hint = nearest(bundle, known, "Use web.assets_backend, or web.assets_frontend for the portal and website.")
        if bundle in OLD_BUNDLES:
            hint = "Use web.assets_backend, which takes templates too."
        # Any addon may load a bundle of any name.
        severity: Severity = "error" if bundle in OLD_BUNDLES or is_mistaken(bundle, known) else "warning"
        message = f"{owner.name} has no bundle {bundle}, so these files never load."
        self.exam.add(severity, "bundle-unknown", self.exam.in_manifest(bundle), message, hint)
        return False


def quoted(text: str) -> re.Pattern[bytes]:
    return re.compile(rb"""["'`]%s["'`]""" % re.escape(text.encode(errors="replace")))


def texts(addons: Iterable[Addon], python: bool = False) -> Iterator[bytes]:
    """Their scripts, and their Python if wanted. That is a lot to read, so turn to it last."""
    for addon in addons:
        scripts = [file for file in static_files(addon.path) if file.endswith(".js") and "/tests/" not in file]
        for file in [*addon.code["files"], *scripts] if python else scripts:
            with suppress(Unreadable):
                yield read_bytes(addon.path, file)


def mentions(pattern: re.Pattern[bytes], addons: Iterable[Addon], python: bool = False) -> bool:
    return any(map(pattern.search, texts(addons, python)))
