"""The files of a module."""

import subprocess
from collections.abc import Mapping
from pathlib import Path

import jinja2
from ruff import find_ruff_bin

from teliti_agent.coding.form import Form, home_addon
from teliti_agent.coding.logic.evaluation import NOW
from teliti_agent.coding.logic.schema import Schema
from teliti_agent.coding.render import data, declarations, extension, report, security, translation, views
from teliti_agent.coding.render.behaviour import Behaviour
from teliti_agent.coding.render.behaviour_checks import BehaviourChecks
from teliti_agent.coding.render.checks import Checks
from teliti_agent.coding.render.wording import Wording
from teliti_agent.coding.spec import SPEC_FILE, ModuleSpec
from teliti_agent.language import detect
from teliti_verifiers import CannotJudge
from teliti_verifiers.index import Index
from teliti_verifiers.index.files import Element

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters["py"] = repr


def dependencies(spec: ModuleSpec, index: Index) -> list[str]:
    """The fewest addons that bring all that the spec names."""
    needed = set(spec.depends)
    for model in spec.models:
        needed |= {home_addon(index, model.name)} if model.extends else set()
        needed |= {model.parent_menu.partition(".")[0]} if model.parent_menu else set()
        needed |= {index.models[field.comodel].addon for field in model.fields if field.comodel in index.models}
        needed |= {addon for addon, wanted in (("mail", model.chatter), ("web", model.report)) if wanted}
    implied = {name for addon in needed for name in index.scope([addon]).addons if name != addon}
    return sorted(needed - implied) or ["base"]


def render(spec: ModuleSpec, index: Index, folder: Path) -> list[str]:
    """Write the module into `folder`, and return the names of its files."""
    depends = dependencies(spec, index)
    scope = index.scope(depends)
    schema = Schema(spec.models, scope.models)
    words = Wording(schema, detect(spec.request))
    owned = [model.name for model in spec.models if model.owner]
    files: dict[str, str] = {}
    records = {"security/security.xml": list(security.records(spec)), "data/data.xml": list(data.records(spec))}
    for model in spec.models:
        form = Form(scope, model.name, model.document) if model.extends else None
        shown = extension.records(spec.name, model, form) if form else views.records(model, spec)
        if form:
            views.embed_lines(shown[0], model, spec)
        records[f"views/{model.table}_views.xml"] = shown
        records[f"report/{model.table}_report.xml"] = report.records(spec, model) if model.report else []
        behaviour = Behaviour(model, schema)
        parts = {"spec": spec, "model": model, "words": words, "behaviour": behaviour}
        parts["declared"] = declarations.Declarations(model, scope, behaviour, owned)
        files[f"models/{model.table}.py"] = _fill("model.py", **parts)
        tried = {"checks": Checks(spec, model, scope, form), "cases": BehaviourChecks(model, schema, scope)}
        files[f"tests/test_{model.table}.py"] = _fill("test.py", **parts, **tried, now=NOW)
    records["views/menus.xml"] = views.menus(spec)
    if spec.translations is not None:
        target = Wording(schema, "id", spec.translations)
        files["i18n/id.po"] = translation.catalogue(spec, words, target, _texts(records, translation.labels(spec)))
    loaded = {
        name: views.serialise(listed, **({"noupdate": "1"} if name.startswith("data/") else {}))
        for name, listed in records.items()
        if listed
    }
    if spec.new_models:
        loaded["security/ir.model.access.csv"] = security.access_rows(spec)
    files |= loaded
    order = sorted(loaded, key=lambda name: not name.startswith("security/"))
    tables = sorted(model.table for model in spec.models)
    files |= {
        "__init__.py": _fill("package.py", modules=["models"]),
        "models/__init__.py": _fill("package.py", modules=tables),
        "tests/__init__.py": _fill("package.py", modules=[f"test_{table}" for table in tables]),
        "__manifest__.py": _fill("manifest.py", spec=spec, depends=depends, data=order),
        "README.rst": _fill("README.rst", spec=spec),
        SPEC_FILE: spec.dump(),
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8")
    _tidy(folder)
    return sorted(files)


def _texts(records: Mapping[str, list[Element]], labels: list[str]) -> dict[str, set[str]]:
    """The labels that each view or template shows."""
    found = (record for listed in records.values() for record in listed)
    archs = [record for record in found if record.tag == "template" or record.get("model") == "ir.ui.view"]
    return {arch.get("id", ""): set(arch.xpath(".//@string | .//text()")) & set(labels) for arch in archs}


def _fill(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(f"{template}.jinja").render(values)


def _tidy(folder: Path) -> None:
    """The templates import all that they may need, and ruff takes out the rest."""
    for command in ["check", "--fix-only", "--select", "F401,I"], ["format"]:
        ruff = [find_ruff_bin(), *command, "--isolated", "--no-cache", "--no-respect-gitignore", "--quiet", "."]
        done = subprocess.run(ruff, cwd=folder, capture_output=True, text=True)
        if done.returncode:
            raise CannotJudge(f"ruff could not format the module: {done.stderr.strip()}")
