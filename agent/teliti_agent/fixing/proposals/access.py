"""Access rows and groups. A model gets only the rights that the module already gives to those who use it."""

import csv
import io
import re
from collections.abc import Iterator
from xml.sax.saxutils import escape

from teliti_agent.fixing.repair import CERTAIN, POSSIBLE, SURE, Repair, mends, repair
from teliti_agent.fixing.site import Site
from teliti_verifiers.findings import Edit
from teliti_verifiers.index import Access
from teliti_verifiers.index.data import PERMISSIONS

HEADER = "id,name,model_id:id,group_id:id,perm_read,perm_write,perm_create,perm_unlink"
FILE = "security/ir.model.access.csv"


@mends("access-missing", r"No access row is loaded for ([\w.]+), .* Add a row")
def rows_for_a_model(site: Site, name: str) -> Iterator[Repair]:
    scope, own = site.subject.scope, site.subject.name
    model = scope.models[name]
    mine = [each for each in scope.models.values() if each.addon == own and scope.access(each.name)]
    links = [each for each in model.fields.values() if each.type == "many2one" and each.required]
    lists_it = [each for each in mine if any(f.type == "one2many" and f.comodel == name for f in each.fields.values())]
    documents = [
        each
        for each in mine
        if any(link.comodel == each.name and (model.transient or link.text("ondelete") == "cascade") for link in links)
    ]
    ruled = {scope.model_ids.get(each.ref("model_id")) for each in site.records if each.model == "ir.rule"}
    for other in mine:
        rows = [row for row in scope.access(other.name) if row.group and (row.write or not model.transient)]
        # Lines are edited with their document, and a wizard by those who may change what it works on.
        is_part = other in documents and (model.transient or other in lists_it)
        whole = [
            Access(row.id, name, row.group, True, True, True, True) if row.write and is_part else row for row in rows
        ]
        # Lines with no rule of their own would show what a rule on their document hides.
        is_safe = is_part and (model.transient or name in ruled or other.name not in ruled)
        odds = SURE if is_safe else POSSIBLE + 0.1 * is_part
        yield repair(f"Give {name} the groups of {other.name}", odds, *_add(site, name, whole))
    if not mine:
        groups = [each.id for each in site.records if each.model == "res.groups" and each.id.startswith(f"{own}.")]
        for group in groups or ["base.group_user"]:
            yield repair(
                f"Give {group} all rights on {name}",
                POSSIBLE,
                *_add(site, name, [Access("", name, group, True, True, True, True)]),
            )


def _add(site: Site, model: str, rows: list[Access]) -> list[list[Edit]]:
    subject, table = site.subject, model.replace(".", "_")
    loaded = next(
        (each for each in subject.addon.data_files if each.csv_model == "ir.model.access" and each.rows), None
    )
    header, text = loaded.rows[0][1] if loaded else HEADER.split(","), io.StringIO()
    for row in rows:
        key = f"access_{table}_{row.group.partition('.')[2].removeprefix('group_')}"
        cells = {
            "id": key,
            "name": key,
            "model_id": f"model_{table}",
            "group_id": row.group.removeprefix(f"{subject.name}."),
        }
        cells |= {f"perm_{right}": str(int(getattr(row, right))) for right in PERMISSIONS}
        csv.writer(text, lineterminator="\n").writerow(cells.get(re.split("[:/]", column)[0], "") for column in header)
    if loaded:
        return [subject.sources.text(loaded.name).append_line(text.getvalue().rstrip("\n")) * bool(rows)]
    created = [Edit(FILE, 0, 0, f"{HEADER}\n{text.getvalue()}".encode())] * (not (subject.path / FILE).exists())
    return [created, subject.sources.manifest.add("data", FILE)]


@mends("access-missing", r"No access row lets anyone (read|create) ([\w.]+)\.")
def right_in_a_row(site: Site, right: str, model: str) -> Iterator[Repair]:
    rows = [each for each in site.records if each.tag == "row" and each.model == "ir.model.access"]
    for record in (each for each in rows if site.subject.scope.model_ids.get(each.ref("model_id")) == model):
        source = site.subject.sources.text(record.file)
        header, cells = source.line(1).split(","), source.line(record.line).split(",")
        if len(header) == len(cells) and f"perm_{right}" in header:
            cells[header.index(f"perm_{right}")] = "1"
            start = source.starts[record.line - 1]
            edits = source.edit(start, start + len(source.line(record.line).encode()), ",".join(cells))
            # The right to write is of no use without this one. A row of zeros may be meant as it is.
            may_write = "perm_write" in record.values and record.values["perm_write"].flag
            yield repair(f"Let {record.ref('group_id')} {right} {model}", SURE if may_write else POSSIBLE, edits)


@mends("access-missing", r'can no longer open any contact\. Add groups="([\w.]+)"')
def only_for_its_readers(site: Site, group: str) -> Iterator[Repair]:
    for node in (each for each in site.elements[:1] if each.tag == "field"):
        yield repair(f"Show it only to {group}", SURE, site.set_attribute(node, "groups", group))


@mends("field-unknown", r"^res\.groups has no field 'category_id', named in the data")
def privilege_for_a_category(site: Site) -> Iterator[Repair]:
    """Between a group and its category, Odoo 19 has a privilege."""
    group = site.record
    if (
        not group
        or group.element is None
        or "category_id" not in group.values
        or not (category := group.ref("category_id"))
    ):
        return
    node, at = group.values["category_id"].element, site.markup.find(group.element)
    if node is None or not at:
        return
    own, earlier = f"{site.subject.name}.", site.records[: site.records.index(group)]
    known = [
        each.id for each in earlier if each.model == "res.groups.privilege" and each.ref("category_id") == category
    ]
    privilege = (
        known[0].removeprefix(own)
        if known
        else f"privilege_{category.partition('.')[2].removeprefix('module_').removeprefix('category_')}"
    )
    parts = [site.markup.replace_element(node, f'<field name="privilege_id" ref="{privilege}"/>')]
    if not known:
        title = next((each.text("name") for each in earlier if each.id == category), "") or site.subject.addon.title
        outer, inner = site.text.indent(at.start), site.text.indent(site.text.starts[site.line - 1])
        fields = (
            f'<field name="name">{escape(title)}</field>',
            f'<field name="category_id" ref="{category.removeprefix(own)}"/>',
        )
        record = f"\n{inner}".join([f'<record id="{privilege}" model="res.groups.privilege">', *fields])
        parts.append(site.text.edit(at.start, at.start, f"{record}\n{outer}</record>\n{outer}"))
    yield repair(f"Put the group under {privilege}, which has the category", CERTAIN, *parts)
