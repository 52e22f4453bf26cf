"""The files of a module."""

import subprocess
from pathlib import Path

import jinja2
from ruff import find_ruff_bin

from teliti_agent.coding.form import Form, home_addon
from teliti_agent.coding.render import declarations, extension, views
from teliti_agent.coding.render.checks import Checks
from teliti_agent.coding.spec import SPEC_FILE, ModuleSpec
from teliti_agent.language import detect
from teliti_verifiers import CannotJudge
from teliti_verifiers.index import Index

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
    implied = {name for addon in needed for name in index.scope([addon]).addons if name != addon}
    return sorted(needed - implied) or ["base"]


def render(spec: ModuleSpec, index: Index, folder: Path) -> list[str]:
    """Write the module into `folder`, and return the names of its files."""
    depends = dependencies(spec, index)
    scope = index.scope(depends)
    new_models = [model for model in spec.models if not model.extends]
    data = ["security/ir.model.access.csv"] if new_models else []
    files = dict.fromkeys(data, _fill("access.csv", models=new_models))
    for model in spec.models:
        form = Form(scope, model.name, model.document) if model.extends else None
        declared = declarations.Declarations(model, scope, detect(spec.request))
        data.append(f"views/{model.table}_views.xml")
        files[data[-1]] = views.serialise(extension.records(spec.name, model, form) if form else views.records(model))
        files[f"models/{model.table}.py"] = _fill("model.py", model=model, declared=declared)
        checks = Checks(spec.name, model, scope, form)
        files[f"tests/test_{model.table}.py"] = _fill("test.py", model=model, declared=declared, checks=checks)
    tables = sorted(model.table for model in spec.models)
    files |= {
        "__init__.py": _fill("package.py", modules=["models"]),
        "models/__init__.py": _fill("package.py", modules=tables),
        "tests/__init__.py": _fill("package.py", modules=[f"test_{table}" for table in tables]),
        "__manifest__.py": _fill("manifest.py", spec=spec, depends=depends, data=data),
        "README.rst": _fill("README.rst", spec=spec),
        SPEC_FILE: spec.dump(),
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8")
    _tidy(folder)
    return sorted(files)


def _fill(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(f"{template}.jinja").render(values)


def _tidy(folder: Path) -> None:
    """The templates import all that they may need, and ruff takes out the rest."""
    for command in ["check", "--fix-only", "--select", "F401,I"], ["format"]:
        ruff = [find_ruff_bin(), *command, "--isolated", "--no-cache", "--no-respect-gitignore", "--quiet", "."]
        done = subprocess.run(ruff, cwd=folder, capture_output=True, text=True)
        if done.returncode:
            raise CannotJudge(f"ruff could not format the module: {done.stderr.strip()}")
