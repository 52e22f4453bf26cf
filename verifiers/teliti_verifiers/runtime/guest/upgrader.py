"""Stock a database with an addon's records or, in a later process, upgrade it: python -m guest.upgrader.

Either way it ends by telling what the tables hold. It reads them by SQL, so that no code of the addon can answer.
"""

import logging
import threading
from contextlib import suppress
from typing import Any

from . import events, program

COPIES, MAX_ROWS = 2, 200


def work(job: program.Job) -> None:
    from odoo import SUPERUSER_ID, api
    from odoo.modules.registry import Registry
    from odoo.tools import config

    from . import install

    addon, database = job["addon"], config["db_name"][0]
    if job["kept"] is None:
        if addon not in install.install([addon], job["foreign"]):
            raise RuntimeError(f"Odoo passed over {addon}")
        with Registry(database).cursor() as cursor:
            kept = _stock(api.Environment(cursor, SUPERUSER_ID, {"lang": "en_US"}), addon)
    else:
        threading.current_thread().dbname = database  # type: ignore[attr-defined]
        logging.getLogger("odoo.schema").addHandler(install.SchemaErrors(logging.WARNING))
        install._follow(job["foreign"])
        if addon not in Registry.new(database, upgrade_modules=[addon]).updated_modules:
            raise RuntimeError(f"Odoo passed over {addon}")
        kept = job["kept"]
    with Registry(database).cursor() as cursor:
        env = api.Environment(cursor, SUPERUSER_ID, {})
        for name, ids in kept.items():
            events.emit("stored", model=name, ids=ids, rows=_rows(env[name], ids) if name in env else {})


def _stock(env: Any, addon: str) -> dict[str, list[int]]:
    """Make records in each model that the addon defines or extends, and return their ids."""
    from .samples import Samples

    samples, kept = Samples(addon), dict[str, set[int]]()
    named = env["ir.model.data"].search([("module", "=", addon), ("model", "=", "ir.model")])
    models = [env[name] for name in env["ir.model"].browse(named.mapped("res_id")).mapped("model")]
    for model in (model for model in models if model._auto and not model._transient):
        records, reason = _records(model, samples)
        if model._original_module == addon:
            records |= model.with_context(active_test=False).search([], limit=MAX_ROWS)
        if not records:
            events.emit("unexercised", model=model._name, text=reason)
        kept.setdefault(model._name, set()).update(records.ids)
        for parent, link in model._inherits.items():
            kept.setdefault(parent, set()).update(records[link].ids)
    env.flush_all()
    return {name: sorted(ids) for name, ids in kept.items() if ids}


def _records(model: Any, samples: Any) -> tuple[Any, str]:
    """Full records and a bare one, since an empty value must stay empty too. Also why there are none."""
    from .records import NOT_MADE

    own = {name for name, field in model._fields.items() if field.store and samples.is_own(field)}
    records, reason = model.browse(), ""
    for wanted in [*[own] * COPIES, set()]:
        try:
            with model.env.cr.savepoint():
                if model._name in NOT_MADE:
                    values = samples.values(model, wanted)
                    (record := model.search([], limit=1)).write({name: values[name] for name in own & set(values)})
                else:
                    record = model.create(samples.values(model, wanted))
        except Exception as error:
            reason = f"{type(error).__name__}: {error}"
            continue
        records |= record
        for name in sorted(wanted):
            # The module may well refuse what is made up here, and the record is of use without it.
            with suppress(Exception), model.env.cr.savepoint():
                _fill_apart(record, model._fields[name])
    return records, reason


def _fill_apart(record: Any, field: Any) -> None:
    """The values that are kept outside the model's table."""
    from .samples import PIXEL

    if field.compute or field.readonly:
        return
    if field.type == "binary":
        record[field.name] = PIXEL
    elif field.type == "many2many":
        others = [("id", "!=", record.id)] if field.comodel_name == record._name else []
        record[field.name] |= record.env[field.comodel_name].search(others, limit=1)


def _rows(model: Any, ids: list[int]) -> dict[int, dict[str, Any]]:
    """A value that is still in its table, but that no field or choice leads to, is as good as lost."""
    from odoo.tools import SQL

    cursor, name = model.env.cr, SQL.identifier
    fields = {key: field for key, field in model._fields.items() if field.store}
    cursor.execute(SQL("SELECT id, to_jsonb(t) FROM %s t WHERE id = ANY(%s)", name(model._table), ids))
    rows: dict[int, dict[str, Any]] = dict(cursor.fetchall())
    apart = "SELECT res_id, res_field, checksum FROM ir_attachment WHERE res_model = %s AND res_field IS NOT NULL"
    queries = [SQL(apart, model._name)]
    for key, field in fields.items():
        if field.type == "many2many":
            links = "SELECT %(own)s, %(key)s, array_agg(%(other)s ORDER BY %(other)s) FROM %(table)s GROUP BY 1"
            own, other = name(field.column1), name(field.column2)
            queries.append(SQL(links, own=own, other=other, key=key, table=name(field.relation)))
    for query in queries:
        cursor.execute(query)
        for row, key, value in cursor.fetchall():
            rows.get(row, {})[key] = value

    def is_reached(key: str, value: object) -> bool:
        is_listed = key in fields and fields[key].type == "selection" and isinstance(fields[key].selection, list)
        return value in (None, *dict(fields[key].selection)) if is_listed else key in fields

    return {row: dict(item for item in values.items() if is_reached(*item)) for row, values in rows.items()}


if __name__ == "__main__":
    program.run(work)
