"""The user's examples for a computation that no formula can say."""

import json
import re
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from teliti_agent.coding.logic.clauses import Clause
from teliti_agent.coding.logic.expressions import KINDS
from teliti_agent.coding.logic.methods import check_method, typed
from teliti_agent.coding.outline import Sketch
from teliti_agent.coding.spec import Example, FieldSpec, Method, ModelSpec
from teliti_agent.judge import Judge
from teliti_agent.questions import NeedsAnswer


def ask_for_examples(clause: Clause, sketch: Sketch, name: str, judge: Judge, partial: bool) -> bool:
    """Make the field a method with the user's examples, and say whether there were any."""
    words, fault = clause.quoted, ""
    usable = ("number", "text", "bool", "choice", "date", "datetime")
    inputs = [f.name for f in sketch.fields.values() if f.name != name and not f.derived and KINDS[f.type] in usable]
    shape = f"{', '.join(f'{each}=…' for each in inputs[:6])} -> {name}"
    while inputs and KINDS[sketch.fields[name].type] in usable:
        try:
            answer = judge.ask(
                f"{fault}No formula of mine says “{words}”. The model can write it if you give three examples or more,"
                f" between semicolons, with the fields that it needs: {shape}. Or - for none.",
                f"{fault}Saya tidak punya rumus untuk “{words}”. Model bisa menulisnya bila ada minimal tiga contoh,"
                f" dipisah titik koma, dengan field yang dipakai: {shape}. Atau - bila tidak ada.",
            )
        except NeedsAnswer:
            if not partial:
                raise
            break
        if answer.strip() == "-":
            break
        try:
            model = sketch.spec(checked=False)
            method = Method(wording=words, examples=read_examples(answer, sketch.fields[name], model))
            check_method(sketch.fields[name].model_copy(update={"method": method}), model)
            sketch.change(name, method=method, required=False, unique=False, default=None)
            return True
        except ValueError as error:
            fault = f"({error.errors()[0]['msg'] if isinstance(error, ValidationError) else error}) "
    return False


def read_examples(text: str, field: FieldSpec, model: ModelSpec) -> tuple[Example, ...]:
    """From `weight=2, zone=north -> 1500; ...`. Raises `ValueError`."""
    examples = []
    for written in filter(str.strip, re.split(r"[;\n]", text)):
        given, arrow, result = written.replace("→", "->").replace("=>", "->").rpartition("->")
        pairs = re.findall(r"(\w+) *= *(.*?) *(?:,(?= *\w+ *=)|$)", given.strip())
        if not arrow or not pairs:
            raise ValueError(f"“{written.strip()}” is not like name=value -> result")
        values = {name.lower(): _value(value, model.field(name.lower())) for name, value in pairs}
        examples.append(Example(given=values, result=_value(result.strip(), field)))
    return tuple(examples)


def _value(text: str, field: FieldSpec) -> Any:
    value: Any = next((c.key for c in field.choices if text.casefold() in (c.key, c.label.casefold())), text)
    if KINDS[field.type] == "bool":
        value = {"yes": True, "ya": True, "true": True, "no": False, "tidak": False, "false": False}.get(text.lower())
    # "1.500" is one and a half to some, and fifteen hundred to others.
    if KINDS[field.type] == "number" and not re.fullmatch(r"-?[1-9]\d{0,2}[.,]\d{3}", text):
        with suppress(ValueError):
            value = json.loads(text.replace(",", "."))
    typed(value, field)
    return value
