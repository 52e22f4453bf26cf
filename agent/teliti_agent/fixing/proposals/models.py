"""The declaration of a model: its name, kind, order and constraints."""

import ast
import re
from collections.abc import Iterator

from teliti_agent.fixing import code
from teliti_agent.fixing.repair import CERTAIN, POSSIBLE, SURE, Repair, mends, repair, respelling
from teliti_agent.fixing.site import Site


@mends("constraint-name", r"Call it _(\w+)")
def constraint_name(site: Site, name: str) -> Iterator[Repair]:
    yield respelling(site, name, f"_{name}", CERTAIN)


@mends("model-redefined")
def name_for_inherit(site: Site) -> Iterator[Repair]:
    for each in site.around(ast.ClassDef)[:1]:
        # A class with a description of its own may be a new model that took a name by chance.
        odds = POSSIBLE if code.names(each, "_description") else SURE
        yield repair(
            "Extend the model",
            odds,
            *(code.replace(site.python, name, "_inherit") for name in code.names(each, "_name")),
        )


@mends("model-kind", r"from models\.(\w+)")
def kind_of_model(site: Site, kind: str) -> Iterator[Repair]:
    for base in (base for each in site.around(ast.ClassDef)[:1] for base in each.bases[:1]):
        yield repair(
            f"Derive it from {kind}", SURE, site.python.rename_attribute(base, getattr(base, "attr", ""), kind)
        )


@mends("order-invalid", "sort by '([^']+)'")
def order(site: Site, written: str) -> Iterator[Repair]:
    new = re.sub(r"(?i)\b(asc|desc)ending\b", r"\1", written.replace(";", ",")).strip(", ")
    new = re.sub(r"(?i)\b(asc|desc) (?=\w)(?!nulls)", r"\1, ", re.sub(r"-(\w+)", r"\1 desc", new))
    yield respelling(site, written, new, SURE)


@mends("inherits-link", r"^(\w+) links")
def link_of_inherits(site: Site, name: str) -> Iterator[Repair]:
    if (
        site.model
        and (found := site.assignment(site.model.name, name))
        and isinstance(call := found[1].value, ast.Call)
    ):
        policy = (
            {}
            if site.model.fields[name].text("ondelete") in ("cascade", "restrict")
            else {"ondelete": code.quoted(found[0], "cascade")}
        )
        yield repair(f"Make {name} required", CERTAIN, code.set_keywords(found[0], call, required="True", **policy))


@mends("model-order", r"^([\w.]+) is inherited")
def imported_too_early(site: Site, model: str) -> Iterator[Repair]:
    classes = site.subject.addon.code["classes"]
    first = next(
        (each["file"] for each in classes if each["name"] == model and model not in each["parents"]), site.file
    )
    paths = [file.removesuffix(".py").split("/") for file in (first, site.file)]
    depth = next((at for at, (ours, theirs) in enumerate(zip(*paths, strict=False)) if ours != theirs), None)
    if depth is not None:
        package = site.subject.sources.python("/".join([*paths[0][:depth], "__init__.py"]))
        aliases = {node.name: node for node in ast.walk(package.tree) if isinstance(node, ast.alias)}
        needed, early = paths[0][depth], paths[1][depth]
        if {needed, early} <= aliases.keys():
            swap = code.replace(package, aliases[needed], early), code.replace(package, aliases[early], needed)
            yield repair(f"Import {needed} before {early}", CERTAIN, *swap)
