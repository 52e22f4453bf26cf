"""The manifest stage: Odoo accepts the manifest, and finds the files and hooks that it names."""

import ast
import os
import re

from teliti_verifiers.findings import Outcome, Severity
from teliti_verifiers.index.addon import MANIFEST
from teliti_verifiers.index.classes import statements
from teliti_verifiers.index.exports import Exports
from teliti_verifiers.module import Subject
from teliti_verifiers.stages.client.bundles import Bundles
from teliti_verifiers.stages.examination import Examination, Place
from teliti_verifiers.stages.hints import nearest

HOOKS = ("pre_init_hook", "post_init_hook", "uninstall_hook")
IGNORED_KEYS = {"update_xml": "data", "demo_xml": "demo"}


def check(subject: Subject) -> Outcome:
    exam = Examination(subject, "manifest")
    if fault := subject.addon.manifest_fault:
        exam.fault(fault)
        return Outcome(exam.findings)
    if subject.other_series:
        _series(exam)
        return Outcome(exam.findings)
    if not re.fullmatch(r"\w{1,256}", subject.name):
        message = f"Odoo does not load a module from a folder named {subject.name!r}."
        exam.error("module-name", Place(MANIFEST, 1), message, "Use letters, digits and underscores.")
    _keys(exam)
    _version(exam)
    _files(exam)
    _hooks(exam)
    if not subject.obstacle("depends"):
        Bundles(exam).resolve()
    return exam.outcome()


def _series(exam: Examination) -> None:
    theirs, ours = exam.subject.other_series, exam.subject.index.source.series
    is_older = float(theirs.removeprefix("saas~")) < float(ours)
    fix = exam.subject.sources.manifest.in_value("version", rf"(?<=['\"]){re.escape(theirs)}", ours) if is_older else []
    message = f"This module is for Odoo {theirs}, and Odoo {ours} does not install it."
    hint = (
        f"Use its {ours} branch. To port it, start its version with {ours}, and verify again for what else to change."
    )
    exam.error("series", exam.in_manifest("version"), message, hint, fix)


def _keys(exam: Examination) -> None:
    subject, manifest = exam.subject, exam.subject.addon.manifest
    for key in ("name", "author", "license"):
        if not manifest.get(key):
            exam.warning("manifest-key-missing", Place(MANIFEST, 1), f"The manifest has no {key!r}.", "Add it.")
    for key, current in IGNORED_KEYS.items():
        if manifest.get(key):
            message = f"Odoo 19 does not load the files of {key!r}."
            severity: Severity = "error" if current == "data" else "warning"
            exam.add(severity, "manifest-key-ignored", exam.in_manifest(key), message, f"List them in {current!r}.")
    if manifest.get("qweb"):
        message, hint = "Odoo 19 does not load the files of 'qweb'.", "List them in assets, under web.assets_backend."
        exam.warning("manifest-key-ignored", exam.in_manifest("qweb"), message, hint)
    if manifest.get("init_xml"):
        exam.warning(
            "deprecated", exam.in_manifest("init_xml"), "'init_xml' is deprecated.", "List its files in 'data'."
        )
    if not manifest.get("installable", True):
        message = "The module is marked as not installable, so Odoo passes it over."
        exam.error("not-installable", exam.in_manifest("installable"), message, "Remove the key, or set it to True.")
    triggers = manifest.get("auto_install")
    if isinstance(triggers, list | tuple | set) and any(name not in subject.depends for name in triggers):
        message = "auto_install names a module that is not in depends."
        exam.error("auto-install", exam.in_manifest("auto_install"), message, "Add it to depends.")
    if licence := manifest.get("license"):
        field = subject.index.scope([]).models["ir.module.module"].fields["license"]
        exam.choice(field, licence, exam.in_manifest("license"), "the manifest")


def _version(exam: Examination) -> None:
    version, series = str(exam.subject.addon.manifest.get("version", "1.0")), exam.subject.index.source.series
    place, hint = exam.in_manifest("version"), f'Write it as "{series}.1.0.0".'
    if not re.fullmatch(r"\d+(\.\d+){1,4}", version):
        exam.error("version", place, f"The version {version!r} is not two to five numbers.", hint)
    elif not version.startswith(f"{series}.") and (version.count(".") > 2 or version.startswith(series)):
        exam.error("version", place, f"The version {version} makes the module uninstallable on Odoo {series}.", hint)


def _files(exam: Examination) -> None:
    subject = exam.subject
    for key in ("data", "demo"):
        for name in subject.addon.manifest.get(key) or ():
            start = len(exam.findings)
            if "\0" in name or os.path.normpath(name).startswith(("/", "../")):
                message = f"{name!r} is outside the module."
                exam.error("file-outside", exam.in_manifest(name), message, "Use a path relative to the module.")
            elif not os.path.lexists(subject.path / name):
                joined = re.fullmatch(r"(.+\.(?:xml|csv))(.+\.(?:xml|csv))", name)
                hint = f"Put a comma after {joined[1]!r}." if joined else nearest(name, subject.unloaded)
                message = f"The manifest lists {name!r}, which is not there."
                exam.error("file-missing", exam.in_manifest(name), message, hint or "Create it, or remove it here.")
            elif not name.lower().endswith((".xml", ".csv", ".sql", ".js")):
                message = f"Odoo cannot load {name!r} as data."
                exam.error("file-type", exam.in_manifest(name), message, "List only XML and CSV files.")
            if key == "demo":
                exam.soften(start)


def _hooks(exam: Examination) -> None:
    subject = exam.subject
    for key in HOOKS:
        name = subject.addon.manifest.get(key)
        if not name or not isinstance(name, str) or subject.obstacle("python"):
            continue
        names = Exports(subject.index, subject.addon).names(f"odoo.addons.{subject.name}")
        if names is not None and name not in names:
            hint = nearest(name, names, "Define it in __init__.py, or import it there.")
            exam.error("hook-unknown", exam.in_manifest(key), f"The module has no function {name!r}.", hint)
        for file in subject.addon.code["files"]:
            for node in statements(subject.parsed(file).body):
                if isinstance(node, ast.FunctionDef) and node.name == name:
                    taken = len(node.args.args) + len(node.args.posonlyargs)
                    if taken - len(node.args.defaults) > 1 or not (taken or node.args.vararg):
                        message = "Odoo 19 calls a hook with one argument."
                        exam.error("hook-signature", Place(file, node.lineno), message, f"Write `def {name}(env):`.")
