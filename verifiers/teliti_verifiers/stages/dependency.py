"""The dependency stage: whatever the module uses is declared, and whatever it declares exists."""

import os
import re
import sys

from teliti_verifiers.environment.libraries import REQUIREMENTS, find_python
from teliti_verifiers.findings import Outcome
from teliti_verifiers.module import Subject
from teliti_verifiers.stages.examination import Examination, Place
from teliti_verifiers.stages.hints import depend_on, nearest


def check(subject: Subject) -> Outcome:
    exam = Examination(subject, "dependency")
    scope = subject.scope
    for name, asker in scope.missing.items():
        hint = nearest(name, subject.index.addons, "Remove it, or name its folder with --addons-path.")
        message = f"{asker} depends on {name!r}, which is neither in Odoo nor in an addons path."
        exam.error("dependency-unknown", exam.in_manifest(name if asker == subject.name else "depends"), message, hint)
    if scope.cycle:
        message = f"The dependencies form a circle: {' -> '.join(scope.cycle)}."
        exam.error("dependency-cycle", exam.in_manifest("depends"), message, "Remove one of these from depends.")
    for name in scope.declared:
        addon = scope.addons[name]
        if addon is not subject.addon and (name in scope.broken or not addon.manifest.get("installable", True)):
            message = f"The dependency {name} cannot be installed."
            exam.error("dependency-broken", exam.in_manifest(name), message, f"Verify {name} first.")
    _imports(exam)
    return exam.outcome(subject.obstacle("depends", "python"))


def _imports(exam: Examination) -> None:
    subject = exam.subject
    for dotted, file, line in subject.addon.code["imports"]:
        place = Place(file, line)
        match dotted.split("."):
            case ["odoo", "addons", name, *_]:
                if name in subject.scope.declared or name in subject.scope.missing or not exam.first(name):
                    continue
                if subject.index.find(name):
                    message = f"This imports from {name}, which the module does not depend on."
                    exam.warning("dependency-implicit", place, message, depend_on(name), exam.depending_on(name))
                else:
                    hint = nearest(name, subject.index.addons, "Name its folder with --addons-path.")
                    exam.error("dependency-unknown", place, f"There is no addon {name!r} to import from.", hint)
            case ["odoo", "osv", *_] if exam.first(file, "osv"):
                exam.warning("deprecated", place, "odoo.osv is deprecated.", "Use odoo.fields.Domain.")
            case [library, *_] if library != "odoo" and library not in sys.stdlib_module_names and exam.first(library):
                _library(exam, library, place)


def _library(exam: Examination, library: str, place: Place) -> None:
    subject = exam.subject
    if (
        _installed(library)
        or any(_same(library, name) for name in REQUIREMENTS)
        or _imported_by(subject, "base", library)
    ):
        return
    declared = [name for addon in subject.scope.declared for name in _declared(subject, addon)]
    if declared:
        # A distribution's name does not say what it is imported as, and the server may have what this machine lacks.
        message = f"The library {library!r} is not installed for Odoo here."
        exam.warning("library-absent", place, message, "Install it, and check that external_dependencies names it.")
    elif any(
        _imported_by(subject, name, library)
        for name in subject.scope.declared
        if name in subject.index.core and name != subject.name
    ):
        return
    else:
        hint = "Install it and declare it in external_dependencies, or remove the import."
        if (subject.path / place.file).with_name(f"{library}.py").exists() or (subject.path / library).is_dir():
            hint = f"Import the module's own files relatively: `from . import {library}`."
        exam.error("library-unknown", place, f"The library {library!r} is neither declared nor installed.", hint)


def _declared(subject: Subject, addon: str) -> list[object]:
    external = subject.scope.addons[addon].manifest.get("external_dependencies")
    names = external.get("python") if isinstance(external, dict) else None
    return list(names) if isinstance(names, list | tuple) else []


def _imported_by(subject: Subject, addon: str, library: str) -> bool:
    return any(dotted.partition(".")[0] == library for dotted, _, _ in subject.index.core[addon].code["imports"])


def _same(library: str, requirement: str) -> bool:
    name = re.split("[<>=]", requirement)[0].removeprefix("python-").removesuffix("-binary")
    return name in (library.lower(), f"py{library.lower()}")


def _installed(library: str) -> bool:
    """Looks only where Odoo's Python is already set up, since a static check must not set it up."""
    python = find_python()
    folders = [
        site
        for folder in (python.folders if python else ())
        for site in (
            [folder]
            if not (folder / "bin").is_dir()
            else folder.glob("lib/python*/site-packages")
            if python and python.executable.is_relative_to(folder)
            else ()
        )
    ]
    return any(name.partition(".")[0] == library for folder in folders for name in os.listdir(folder))  # noqa: PTH208
