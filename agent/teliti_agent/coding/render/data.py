"""The records that a module starts with: its sequences, and the entries of its lists."""

import re
from collections.abc import Iterator

from lxml.builder import E

from teliti_agent.coding.spec import ModuleSpec
from teliti_verifiers.index.files import Element

PLACEHOLDER = re.compile(r"\{(year|y|month|day)\}")


def records(spec: ModuleSpec) -> Iterator[Element]:
    for model in spec.models:
        for field in model.fields:
            if numbering := field.numbering:
                yield E.record(
                    E.field(model.title, name="name"),
                    E.field(f"{model.name}.{field.name}", name="code"),
                    E.field(_affix(numbering.prefix), name="prefix"),
                    E.field(_affix(numbering.suffix), name="suffix"),
                    E.field(str(numbering.digits), name="padding"),
                    E.field(name="company_id", eval="False"),
                    id=f"{model.table}_{field.name}_sequence",
                    model="ir.sequence",
                )
        for number, name in enumerate(model.records, 1):
            yield E.record(E.field(name, name=model.fields[0].name), id=f"{model.table}_{number}", model=model.name)


def _affix(text: str) -> str:
    return PLACEHOLDER.sub(r"%(\1)s", text.replace("%", "%%"))
