"""Edits of the Python that declares a field."""

import ast
import re

from teliti_agent.changing.changes import SWITCHES, Change
from teliti_agent.changing.editing.code import Code, signature
from teliti_agent.changing.outline import Outline
from teliti_agent.coding import naming
from teliti_agent.coding.render.declarations import DEFAULT_SOURCES
from teliti_agent.coding.spec import FIELD_CLASSES, FieldSpec
from teliti_agent.judge import Judge
from teliti_agent.rules import Refusal
from teliti_verifiers.findings import Edit
from teliti_verifiers.index.classes import assignments, last_name

TYPES = {name.lower(): kind for kind, name in FIELD_CLASSES.items()}
"""A spec's word for each of Odoo's types."""


class Declarations:
    """Of one field of one model, which has a class in the module."""

    def __init__(self, outline: Outline, model: str, name: str, judge: Judge) -> None:
        self._outline, self._model, self._name, self._judge = outline, model, name, judge
        self._classes = []
        self.calls: list[tuple[Code, ast.Call]] = []
        for declared in outline.classes(model):
            code = Code(outline.folder, declared["file"])
            if not code.tree.body:
                raise Refusal(judge.say(f"{code.file} is not in UTF-8.", f"{code.file} tidak berformat UTF-8."))
            self._classes.append((code, node := code.class_at(declared["line"])))
            values = (value for bound, value, _ in assignments(node.body) if bound == name)
            self.calls += [(code, value) for value in values if isinstance(value, ast.Call)]
        self._code, self._class = self._classes[-1 if self.calls else 0]

    def edits(self, change: Change) -> list[Edit]:
        literal = self._code.literal
        if change.new:
            return self._add(change.new)
        if change.kind in SWITCHES:
            name, wanted = SWITCHES[change.kind]
            return self._set(name, "True") if wanted else self._unset(name, "False")
        if change.kind in ("unique", "repeatable"):
            return (
                self._unique(self._outline.field(self._model, self._name).label)
                if change.kind == "unique"
                else self._repeatable()
            )
        if change.choice:
            return self._choice(change)
        if change.kind == "default":
            kind = TYPES[self._outline.field(self._model, self._name).type]
            value = DEFAULT_SOURCES.get((kind, str(change.default))) or literal(change.default)
            return self._unset("default", "None") if change.default is None else self._set("default", value)
        return self._set("string" if change.kind == "label" else "help", literal(change.text))

    def _holding(self, name: str) -> list[tuple[Code, ast.Call]]:
        return [(code, call) for code, call in self.calls if code.argument(call, name)]

    def _set(self, name: str, value: str) -> list[Edit]:
        """A field that another addon declares is declared again, with only what differs."""
        if not self.calls:
            kind = self._outline.field(self._model, self._name).type
            return self._declare(kind.title(), [f"{name}={value}"])
        code, call = (self._holding(name) or self.calls)[-1]
        return code.set_argument(call, name, value)

    def _unset(self, name: str, value: str) -> list[Edit]:
        layers = self._outline.scope.models[self._model].layers
        if len(self.calls) == sum(self._name in each["fields"] for _, each in layers) == 1:
            code, call = self.calls[0]
            if isinstance(word := code.argument(call, name), ast.keyword):
                return code.remove_argument(call, word)
        return self._set(name, value)

    def _add(self, field: FieldSpec) -> list[Edit]:
        code, kind = self._code, FIELD_CLASSES[field.type]
        table = self._model.replace(".", "_")
        given: dict[str, object] = {"comodel_name": field.comodel, "selection": field.choices, "string": field.label}
        unlabelled = any(not code.argument(call, "string") for call in code.declarations)
        if unlabelled and field.label == re.sub("_ids?$", "", field.name).replace("_", " ").title():
            del given["string"]
        if field.type == "links":
            given["relation"] = f"{table[:28]}_{field.name.removesuffix('_ids')[-30:]}_rel"
            given |= {"column1": "record_id", "column2": "linked_id"} if field.comodel == self._model else {}
        # Other users read employees through hr.employee.public, which fails on a field that it lacks.
        given |= {"required": field.required, "groups": "hr.group_hr_user" * (self._model == "hr.employee")}
        arguments: list[str | list[str]] = []
        by_position, list_name = True, ""
        for position, (name, value) in enumerate(item for item in given.items() if item[1]):
            by_position &= signature(kind)[position : position + 1] == (name,) and code.is_positional(name)
            prefix = "" if by_position else f"{name}="
            if name == "selection":
                list_name = prefix
                arguments.append([code.literal((choice.key, choice.label)) for choice in field.choices])
            else:
                arguments.append(prefix + code.literal(value))
        if field.default is not None:
            arguments.append(
                f"default={DEFAULT_SOURCES.get((field.type, str(field.default))) or code.literal(field.default)}"
            )
        arguments += ["copy=False"] * field.unique
        return [*self._declare(kind, arguments, list_name), *(self._unique(field.label) if field.unique else [])]

    def _declare(self, kind: str, arguments: list[str | list[str]], list_name: str = "") -> list[Edit]:
        code, (last, is_field) = self._code, self._last_field()
        text = code.call(f"{self._name} = fields.{kind}", arguments, code.indent(code.span(last)[0]), list_name)
        return [*code.importing("fields"), *code.add_statement(last, text, apart=not is_field)]

    def _last_field(self) -> tuple[ast.stmt, bool]:
        """Or else the last of the settings that open the class."""
        bound = [node for node in self._class.body if isinstance(node, ast.Assign | ast.AnnAssign)]
        fields = [node for node in bound if node.value in self._code.declarations]
        settings = [node for node in bound if not isinstance(node.value, ast.Call)]
        return (fields or settings or self._class.body)[-1], bool(fields)

    def _constraints(self) -> list[tuple[Code, ast.Assign]]:
        statements = ((code, node) for code, owner in self._classes for node in owner.body)
        assigned = [(code, node) for code, node in statements if isinstance(node, ast.Assign)]
        return [(code, node) for code, node in assigned if last_name(getattr(node.value, "func", node)) == "Constraint"]

    def _unique(self, label: str) -> list[Edit]:
        code, last = self._code, self._last_field()[0]
        others = [node for owner, node in self._constraints() if owner is code and node.lineno > last.lineno]
        name = naming.unused(f"_{self._name}_unique", self._outline.scope.models[self._model].members)
        # In quotes, since a name such as `order` is a word of SQL.
        arguments = [f'UNIQUE("{self._name}")', label + self._judge.say(" must be unique.", " harus unik.")]
        text = code.call(
            f"{name} = models.Constraint", [*map(code.literal, arguments)], code.indent(code.span(last)[0])
        )
        return [*code.importing("models"), *code.add_statement(others[-1] if others else last, text, apart=not others)]

    def _repeatable(self) -> list[Edit]:
        found = [(code, node) for code, node in self._constraints() if is_unique(ast.unparse(node), self._name)]
        return [edit for code, node in found for edit in code.remove(*code.span(node))]

    def _choice(self, change: Change) -> list[Edit]:
        assert change.choice
        key, label = change.choice.key, change.choice.label
        field = self._outline.field(self._model, self._name)
        pairs = [(code, listed, pair) for code, listed in self._lists() for pair in listed.elts]
        keys = [
            str(getattr(pair.elts[0], "value", "")) if isinstance(pair, ast.Tuple | ast.List) else ""
            for *_, pair in pairs
        ]
        if change.kind == "relabel" and key in keys:
            code, _, pair = pairs[keys.index(key)]
            texts = (node for each in getattr(pair, "elts", [])[1:] for node in ast.walk(each))
            return [
                edit
                for node in texts
                if isinstance(node, ast.Constant)
                for edit in code.edit(*code.span(node), code.literal(label))
            ]
        if change.kind == "choice" and field.required and not self._holding("selection"):
            raise Refusal(
                self._judge.say(
                    f"{self._name} is required and another addon's, so a new choice needs an `ondelete` from you.",
                    f"{self._name} wajib diisi dan milik addon lain, jadi pilihan baru butuh `ondelete` dari Anda.",
                )
            )
        if not (lists := self._lists()):
            return self._set("selection_add", f"[{self._code.literal((key, label))}]")
        anchor = change.place.after or change.place.before
        position = keys.index(anchor) + bool(change.place.after) if anchor in keys else len(keys)
        (code, listed), before = (
            (pairs[position][:2], pairs[position][2]) if position < len(keys) else (lists[-1], None)
        )
        return code.insert(listed, code.literal((key, label)), before)

    def _lists(self) -> list[tuple[Code, ast.List | ast.Tuple]]:
        """The module's own choices. They may stand in a constant of the file, if nothing else uses that."""
        lists = []
        for name in ("selection", "selection_add"):
            for code, call in self._holding(name):
                value: ast.AST | None = code.argument(call, name)
                value = value.value if isinstance(value, ast.keyword) else value
                if isinstance(value, ast.Name):
                    users = [each for each in code.declarations if value.id in map(last_name, ast.walk(each))]
                    values = [
                        each
                        for bound, each, _ in assignments([*code.tree.body, *self._class.body])
                        if bound == value.id
                    ]
                    value = values[0] if len(values) == len(users) == 1 else None
                if not isinstance(value, ast.List | ast.Tuple):
                    raise Refusal(
                        self._judge.say(
                            f"The choices of {self._name} are computed, or shared with another field.",
                            f"Pilihan {self._name} dihitung oleh kode, atau dipakai juga oleh field lain.",
                        )
                    )
                lists.append((code, value))
        return lists


def is_unique(sql: str, name: str) -> bool:
    """Whether a constraint is on this field alone."""
    return bool(re.search(rf'(?i)\bunique\s*\(\s*"?{re.escape(name)}"?\s*\)', sql))
