"""Who may do what: access rows, groups and record rules."""

from collections.abc import Iterator

from lxml.builder import E

from teliti_agent.coding.render.declarations import company_field
from teliti_agent.coding.spec import ModelSpec, ModuleSpec
from teliti_verifiers.index.files import Element

RIGHTS = ("read", "write", "create", "delete")
_PEOPLE = {"res.users": "", "hr.employee": ".user_id"}


def user_may(spec: ModuleSpec, model: ModelSpec) -> set[str]:
    rights: set[str] = set(spec.access.user_may if spec.access else RIGHTS)
    # Editing a document includes adding and removing its lines.
    return {"create", "delete", *rights} if model.owner and "write" in rights else rights


def access_rows(spec: ModuleSpec) -> str:
    rows = ["id,name,model_id:id,group_id:id,perm_read,perm_write,perm_create,perm_unlink"]
    for model in spec.new_models.values():
        groups = {"user": user_may(spec, model), **({"manager": set(RIGHTS)} if spec.access else {})}
        for role, rights in groups.items():
            group = f"group_{role}" if spec.access else "base.group_user"
            flags = ",".join(str(int(right in rights)) for right in RIGHTS)
            rows += [f"access_{model.table}_{role},{model.name} {role},model_{model.table},{group},{flags}"] * any(
                rights
            )
    return "\n".join(rows) + "\n"


def records(spec: ModuleSpec) -> Iterator[Element]:
    if spec.access:
        yield E.record(E.field(spec.title, name="name"), id="privilege", model="res.groups.privilege")
        yield _group("user", spec.access.user, "base.group_user")
        yield (manager := _group("manager", spec.access.manager, "group_user"))
        manager.append(E.field(name="user_ids", eval="[Command.link(ref('base.user_admin'))]"))
    for model in spec.new_models.values():
        document, path = document_of(spec, model)
        if document.multi_company:
            yield _rule(model, "company", f"[('{path}{company_field(document)}', 'in', company_ids)]")
        if is_private(spec, model):
            people = [f.name + _PEOPLE[f.comodel] for f in document.fields if f.type == "link" and f.comodel in _PEOPLE]
            terms = [f"('{path}{name}', '=', user.id)" for name in ("create_uid", *people[:1])]
            yield _rule(model, "own", "[" + ", ".join(["'|'"] * (len(terms) - 1) + terms) + "]", "group_user")
            yield _rule(model, "all", "[(1, '=', 1)]", "group_manager")


def document_of(spec: ModuleSpec, model: ModelSpec) -> tuple[ModelSpec, str]:
    """The model that these lines are part of, or the model itself, and the path to it."""
    owner = spec.new_models.get(model.field(model.owner).comodel or "") if model.owner else None
    if not owner:
        return model, ""
    document, path = document_of(spec, owner)
    return document, f"{model.owner}.{path}"


def is_private(spec: ModuleSpec, model: ModelSpec) -> bool:
    """The main model and its lines. The lists that it links to stay shared."""
    return bool(spec.access and spec.access.own_only) and document_of(spec, model)[0] is spec.models[0]


def _group(role: str, name: str, implied: str) -> Element:
    return E.record(
        E.field(name, name="name"),
        E.field(name="privilege_id", ref="privilege"),
        E.field(name="implied_ids", eval=f"[Command.link(ref('{implied}'))]"),
        id=f"group_{role}",
        model="res.groups",
    )


def _rule(model: ModelSpec, name: str, domain: str, group: str = "") -> Element:
    return E.record(
        E.field(f"{model.name}: {name}", name="name"),
        E.field(name="model_id", ref=f"model_{model.table}"),
        E.field(domain, name="domain_force"),
        *([E.field(name="groups", eval=f"[Command.link(ref('{group}'))]")] if group else []),
        id=f"{model.table}_rule_{name}",
        model="ir.rule",
    )
