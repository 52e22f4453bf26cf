"""Names in Python that are not defined, and imports of what is not there."""

import ast
import posixpath
import re
import sys
from collections.abc import Iterator

from teliti_agent.fixing import code
from teliti_agent.fixing.likeness import likeness, nearest, respellings
from teliti_agent.fixing.repair import CERTAIN, POSSIBLE, SURE, Repair, mends, repair, respelling
from teliti_agent.fixing.site import Site
from teliti_verifiers.findings import Edit
from teliti_verifiers.index.exports import Exports

HOMES = {
    **dict.fromkeys(("date", "datetime", "timedelta"), "datetime"),
    **{"relativedelta": "dateutil.relativedelta", "defaultdict": "collections", "Markup": "markupsafe"},
    **{"request": "odoo.http", "Domain": "odoo.fields", "TransactionCase": "odoo.tests"},
}
FIELD_CLASSES = {"string": "Char", "str": "Char", "int": "Integer", "bool": "Boolean", "decimal": "Float"}
FIELD_CLASSES |= {"foreignkey": "Many2one", "manytoone": "Many2one", "onetomany": "One2many", "manytomany": "Many2many"}
FIELD_CLASSES |= {
    "money": "Monetary",
    "currency": "Monetary",
    "file": "Binary",
    "timestamp": "Datetime",
    "choice": "Selection",
}


def _imports(site: Site) -> list[ast.Import | ast.ImportFrom]:
    return [node for node in site.python.tree.body if isinstance(node, ast.Import | ast.ImportFrom)]


def _add(site: Site, statement: str) -> list[Edit]:
    imports = [node for node in _imports(site) if getattr(node, "module", "") != "__future__"]
    return code.line_before(site.python, imports[0], statement) if imports else []


def _import_from(site: Site, module: str, name: str) -> list[Edit]:
    is_there = any(getattr(node, "module", "") == module for node in _imports(site))
    if is_there or module.startswith("odoo"):
        return site.python.add_import(module, name)
    return _add(site, f"from {module} import {name}")


def _drop(site: Site, name: str) -> list[Edit]:
    """The import of a name that nothing uses."""
    for node in site.around(ast.stmt)[:1]:
        aliases = getattr(node, "names", [])
        gone = [
            each
            for each in aliases
            if name in (each.name.partition(".")[0], *(getattr(node, "module", "") or "").split("."))
        ]
        if gone and not any(
            code.names(site.python.tree, (each.asname or each.name).partition(".")[0]) for each in gone
        ):
            if len(gone) == len(aliases):
                return code.remove(site.python, node) if gone[0].name != "*" else []
            return code.remove_item(site.python, aliases, gone[0])
    return []


@mends("name-undefined", r"'(\w+)' is not defined\.")
def undefined(site: Site, name: str) -> Iterator[Repair]:
    used = {
        node.attr
        for node in ast.walk(site.python.tree)
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == name
    }
    hinted = re.match(r"Add `from ([\w.]+) import", site.finding.hint)
    is_module = (
        name in sys.stdlib_module_names and used and (name != "datetime" or used & {"date", "datetime", "timedelta"})
    )
    local = [each.id for each in code.names(site.method) if isinstance(each.ctx, ast.Store)] if site.method else []
    if is_module:
        yield repair(f"Import {name}", SURE, _add(site, f"import {name}"))
    elif home := HOMES.get(name) or (hinted and hinted[1]):
        yield repair(f"Import {name} from {home}", SURE, _import_from(site, home, name))
    elif name == "_logger" and (imports := _imports(site)):
        has_logging = any(each.name == "logging" for node in imports for each in node.names)
        logger = code.line_after(site.python, imports[-1], "\n_logger = logging.getLogger(__name__)")
        yield repair("Define the logger", CERTAIN, logger, *([] if has_logging else [_add(site, "import logging")]))
    elif name in ("true", "false", "none", "null"):
        yield respelling(site, name, "None" if name == "null" else name.title(), CERTAIN)
    if name == "self" and site.method and (given := site.method.args.args):
        yield repair(
            "Call the first parameter self", likeness(given[0].arg, name), code.replace(site.python, given[0], name)
        )
    elif site.method:
        loops = [getattr(each.target, "id", "") for each in site.around(ast.For)]
        if len(loops) == 1 and site.model and used and used <= site.model.fields.keys():
            yield respelling(site, name, loops[0], SURE)
        yield from nearest(site, name, [*local, *(each.arg for each in site.method.args.args)])
    yield from nearest(site, name, [each.asname or each.name for node in _imports(site) for each in node.names])


@mends("name-undefined", r"'(\w+)' is used before it is defined")
def default_before_its_method(site: Site, name: str) -> Iterator[Repair]:
    if site.model and site.declaration and name in site.methods(site.model.name):
        for word in (each for each in site.declaration.keywords if getattr(each.value, "id", "") == name):
            late = f"lambda self: self.{name}()" if word.arg == "default" else code.quoted(site.python, name)
            yield repair(f"Look {name} up when it is needed", CERTAIN, code.replace(site.python, word.value, late))


@mends("import-unknown", r"no Python module ([\w.]+)\.")
def absent_file(site: Site, dotted: str) -> Iterator[Repair]:
    name, folder = dotted.rpartition(".")[2], posixpath.dirname(site.file)
    imported = {each.name for node in _imports(site) for each in node.names}
    beside = {
        each.stem
        for each in (site.subject.path / folder).glob("[!_]*")
        if each.suffix == ".py" or (each / "__init__.py").exists()
    }
    unused = beside - imported - {"tests"} if site.file.endswith("__init__.py") else set()
    yield from respellings(site, name, {each: max(likeness(name, each), SURE * (len(unused) == 1)) for each in unused})
    if dotted.startswith("odoo."):
        yield repair(f"Drop the unused import of {dotted}", SURE, _drop(site, name))
    elif not unused:
        # If anything speaks of it, the file was lost rather than never written.
        is_missed = (
            any(name in word.split("_") or word == name for word in site.subject.mentions if word != name)
            or site.subject.mentions[name] > 1
        )
        yield repair(
            f"Drop the import of {dotted}, which does not exist", POSSIBLE if is_missed else SURE, _drop(site, name)
        )


@mends("library-unknown", r"The library '(\w+)'")
def library(site: Site, name: str) -> Iterator[Repair]:
    if name == "openerp":
        yield respelling(site, name, "odoo", CERTAIN)
    elif "relatively" in site.finding.hint:
        for node in site.around(ast.stmt)[:1]:
            written = site.python.written(node)
            new = f"from . {written}" if isinstance(node, ast.Import) else written.replace(name, f".{name}", 1)
            yield repair(f"Import {name} relatively", CERTAIN, code.replace(site.python, node, new))
    elif not site.file.endswith("__init__.py"):
        yield repair(f"Drop the unused import of {name}", SURE, _drop(site, name))


@mends("import-unknown attribute-unknown", r"^(odoo[\w.]*) has no '(\w+)'")
def not_in_odoo(site: Site, dotted: str, name: str) -> Iterator[Repair]:
    exports = Exports(site.subject.index, site.subject.addon)
    known = exports.date_members(dotted.rpartition(".")[2]) if ".Date" in dotted else exports.names(dotted) or ()
    same = [each for each in known if each.lower() == name.lower() and (dotted != "odoo.fields" or each[0].isupper())]
    if dotted == "odoo.fields" and (new := next(iter(same), FIELD_CLASSES.get(name.lower()))):
        yield respelling(site, name, new, CERTAIN)
    elif (dotted, name) == ("odoo.api", "returns") and (old := code.decorator(site.method, name)):
        yield repair("Drop @api.returns", CERTAIN, site.python.remove_decorator(old))
    elif site.finding.rule == "import-unknown" and (edits := _drop(site, name)):
        yield repair(f"Drop the unused import of {name}", CERTAIN, edits)
    elif site.finding.rule == "import-unknown" and (home := re.match(r"Add `from ([\w.]+) import", site.finding.hint)):
        for node in site.around(ast.ImportFrom):
            old_ones = [each for each in node.names if each.name == name and not each.asname]
            gone = (
                code.remove(site.python, node)
                if len(node.names) == 1
                else code.remove_item(site.python, node.names, old_ones[0])
                if old_ones
                else []
            )
            yield repair(
                f"Import {name} from {home[1]}",
                SURE,
                gone,
                code.line_after(site.python, node, f"from {home[1]} import {name}"),
            )
    else:
        for each in nearest(site, name, known):
            yield Repair(
                each.summary,
                each.odds,
                [*filter(None, [site.python.rename_word(name, each.label)]), *each.drafts],
                each.label,
            )


@mends("attribute-unknown", r"^datetime(\.datetime)? has no '(\w+)'")
def datetime_for_its_module(site: Site, is_class: str | None, name: str) -> Iterator[Repair]:
    nodes = (node for node in ast.walk(site.python.tree) if isinstance(node, ast.Attribute) and node.attr == name)
    uses = [node for node in nodes if getattr(node.value, "id", "") == "datetime"]
    if is_class and name in ("timedelta", "date", "datetime", "timezone"):
        is_imported = any(each.name == name for node in _imports(site) for each in node.names)
        parts = [code.replace(site.python, node, name) for node in uses]
        yield repair(
            f"Take {name} from the module datetime",
            CERTAIN,
            *parts,
            *([] if is_imported else [_import_from(site, "datetime", name)]),
        )
    elif not is_class:
        parts = [code.replace(site.python, node.value, "datetime.datetime") for node in uses]
        yield repair(f"Take {name} from the class datetime", SURE, *parts)
