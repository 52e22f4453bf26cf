"""Tools that answer from the index of Odoo's source. They parse it, and run none of it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Annotated, Any

from lxml import etree
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field as Limits

from teliti_verifiers import CannotJudge, Subject
from teliti_verifiers.index import Field, Index, Scope, View, locate
from teliti_verifiers.index.inheritance import Mismatch
from teliti_verifiers.rules import catalogue
from teliti_verifiers.settings import settings_for

MAX_RESULTS, MAX_ARCH = 50, 60_000

Name = Annotated[str, Limits(max_length=500)]
Depends = Annotated[tuple[Name, ...], Limits(max_length=200, description="Look only at these addons and theirs.")]
Module = Annotated[
    str, Limits(max_length=4096, description="A module's absolute path: look at it and at what it depends on.")
]
Result = dict[str, Any]

# The SDK calls each in a thread, and the index fills itself in as it is read.
_reading = Lock()


def find_models(words: Name, depends: Depends = (), module: Module = "") -> Result:
    """Find Odoo 19 models whose technical name or description has all the words."""
    with _scope(depends, module) as scope:
        models = (each for each in scope.models.values() if _has(words, each.name, each.description))
        return _first(
            "models",
            [
                {"name": each.name, "description": each.description, "addon": each.addon}
                | {"transient": each.transient, "abstract": each.abstract}
                for each in sorted(models, key=lambda each: (len(each.name), each.name))
            ],
        )


def model_fields(model: Name, words: Name = "", depends: Depends = (), module: Module = "") -> Result:
    """List a model's fields, or those whose name or label has all the words. Each names the addon to depend on."""
    with _scope(depends, module) as scope:
        fields = scope.models[_known("model", model, scope.models)].fields.values()
        return _first("fields", [_field(each) for each in fields if _has(words, each.name, each.label)], 500)


def find_xml_ids(words: Name, model: Name = "", depends: Depends = (), module: Module = "") -> Result:
    """Find XML ids that have all the words, of any record or of a `model` such as res.groups or ir.ui.menu."""
    with _scope(depends, module) as scope:
        found = (name for name, kind in scope.xml_ids.items() if model in ("", kind) and _has(words, name))
        names = sorted(found, key=lambda name: (len(name), name))
        return _first("xml_ids", [{"id": name, "model": scope.xml_ids[name]} for name in names])


def find_views(model: Name, depends: Depends = (), module: Module = "") -> Result:
    """List a model's views that can be inherited from, primary ones first. `default` is the one that Odoo opens."""
    with _scope(depends, module) as scope:
        _known("model", model, scope.models)
        views = sorted(
            (each for each in scope.views.values() if each.model == model), key=lambda each: not each.primary
        )
        return _first("views", [_view(each, scope) for each in views if each.active], 200)


def view_arch(view: Name, xpath: Name = "", depends: Depends = (), module: Module = "") -> Result:
    """Give a view's arch, by XML id, with its extensions applied: what an inheriting view's XPath is matched against.

    With `xpath`, give only the node that Odoo would pick, or `matches: false`. Unless `depends` or `module` says
    otherwise, the view's own addon is all that is installed.
    """
    with _scope(depends or (view.partition(".")[0],), module) as scope:
        if not scope.views.lineage(_known("view", view, scope.views)):
            raise ToolError(f"{view} inherits from a view that is not there.")
        node = scope.views.arch(view)
        try:
            found = locate(node, etree.Element("xpath", expr=xpath)) if xpath else node
        except (Mismatch, ValueError) as error:
            raise ToolError(getattr(error, "message", str(error))) from error
        if found is None:
            return {"matches": False}
        etree.indent(found)
        arch = etree.tostring(found, encoding="unicode", with_tail=False)
        return {"matches": True, "arch": arch[:MAX_ARCH], "truncated": len(arch) > MAX_ARCH}


def explain_rule(rule: Name) -> str:
    """Explain the `rule` of a verifier's finding, with a bad and a good example."""
    return catalogue()[_known("rule", rule, catalogue())].as_text()


@cache
def _odoo() -> Index:
    return Index()


@contextmanager
def _scope(depends: tuple[str, ...], module: str) -> Iterator[Scope]:
    try:
        with _reading:
            if module:  # Read anew, since it is being edited.
                path = Path(module).expanduser()
                yield Subject(path, settings_for(path).addons_path).scope
            elif depends:
                yield _odoo().scope(_known("addon", name, _odoo().addons) for name in depends)
            else:
                yield _odoo().everything
    except (CannotJudge, OSError) as error:
        raise ToolError(str(error)) from error


def _known(kind: str, name: str, names: Iterable[str]) -> str:
    if name not in (names := list(names)):
        close = get_close_matches(name[:100], names, 3)
        raise ToolError(f"There is no {kind} {name!r} here." + f" Close to it: {', '.join(close)}." * bool(close))
    return name


def _has(words: str, *texts: str) -> bool:
    return all(word in " ".join(texts).lower() for word in words.lower().split())


def _first(key: str, found: list[Result], limit: int = MAX_RESULTS) -> Result:
    return {key: found[:limit], "total": len(found)}


def _field(field: Field) -> Result:
    more = {"comodel": field.comodel, "selection": field.selection, "related": field.text("related")}
    facts = {"name": field.name, "type": field.type, "label": field.label, "addon": field.addon}
    return facts | {"required": field.required, "stored": field.stored} | {k: v for k, v in more.items() if v}


def _view(view: View, scope: Scope) -> Result:
    is_default = view.primary and scope.views.default(view.model, view.type) is view
    return {"id": view.id, "type": view.type, "inherits": view.parent or None, "default": is_default}
