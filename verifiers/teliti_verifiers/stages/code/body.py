"""Check the models, fields, methods and XML ids that a piece of code names."""

import re
from collections.abc import Callable, Collection
from functools import cached_property, partial

from astroid import nodes
from astroid.nodes import NodeNG

from teliti_verifiers.findings import Edit, Severity
from teliti_verifiers.index import Model
from teliti_verifiers.sources import PythonSource
from teliti_verifiers.stages.code.inference import Inference
from teliti_verifiers.stages.code.orm import OrmCalls
from teliti_verifiers.stages.code.scalars import check_scalar
from teliti_verifiers.stages.code.trees import argument, called_name, is_super, is_under_version_test
from teliti_verifiers.stages.examination import Examination, Place
from teliti_verifiers.stages.hints import CHANGED, depend_on, is_mistaken, nearest

# A string that the file tests for, or takes out of a dictionary: the code expects that it may be no field.
PROBE = re.compile(
    r"""['"]([\w.]+)['"]\s+(?:not\s+)?in\s"""
    r"""|\b(?:(?:hasattr|getattr)\([^,]{1,200},|pop\(|get\(|del \w+\[)\s*['"]([\w.]+)"""
)
# The position and name of a parameter that is an XML id.
TAKE_XML_ID: dict[str, tuple[int | None, str]] = {
    "_for_xml_id": (0, "full_xml_id"),
    "_render_qweb_pdf": (0, "report_ref"),
    "_render_qweb_html": (0, "report_ref"),
    "message_post_with_source": (0, "source_ref"),
    "message_post": (None, "subtype_xmlid"),
}
SPELT_NOW = {"_cr": "env.cr", "_uid": "env.uid", "_context": "env.context", "user_has_groups": "env.user.has_groups"}


class Body:
    def __init__(
        self, exam: Examination, inference: Inference, file: str, line: Callable[[NodeNG], int], guarded: bool = False
    ) -> None:
        """`guarded` code stands under a condition that is not part of it, such as a t-if."""
        self._guarded = guarded
        self.exam, self.infer, self._file, self._line = exam, inference, file, line
        self.scope = exam.subject.scope
        self._orm = OrmCalls(self)

    def place(self, node: NodeNG) -> Place:
        return Place(self._file, self._line(node))

    @property
    def source(self) -> PythonSource:
        """Empty for code inside XML, which thus gets no fixes."""
        return self.exam.subject.sources.python(self._file)

    def probes(self, name: str) -> bool:
        known = self.exam.subject.notes
        if (key := ("probes", self._file)) not in known:
            text = self.exam.subject.sources.text(self._file).content.decode(errors="replace")
            known[key] = {first or second for first, second in PROBE.findall(text)}
        return name in known[key]

    def check(self, root: NodeNG) -> None:
        kinds = (nodes.Subscript, nodes.Attribute, nodes.AssignAttr, nodes.Call, nodes.Compare, nodes.Dict, nodes.BinOp)
        for node in root.nodes_of_class(kinds):
            if is_under_version_test(node):
                continue
            start = len(self.exam.findings)
            self._node(node)
            if len(self.exam.findings) > start and _is_caught(node):
                self.exam.soften(start)

    def _node(self, node: NodeNG) -> None:
        match node:
            case nodes.Subscript(value=owner, slice=key) if self.infer.is_env(owner):
                self.model_name(self.infer.text(key), node)
            case nodes.Subscript(value=owner, slice=nodes.Const(value=str(name))) if model := self.infer.model(owner):
                if name not in model.fields:
                    self._missing(model, name, node, called=False)
            case nodes.Attribute(expr=owner, attrname=name) | nodes.AssignAttr(expr=owner, attrname=name):
                if model := self.infer.model(owner):
                    self._member(model, name, node)
                elif self.infer.is_env(owner):
                    self._of_env(name, node)
                elif is_super(owner):
                    self._of_parent(name, node)
            case nodes.Call(func=nodes.Attribute(expr=owner, attrname=name)):
                if name == "ref" and self.infer.is_env(owner) and not argument(node, 1, "raise_if_not_found"):
                    self._xml_id(self.infer.text(argument(node, 0, "xml_id")), node)
                elif name in TAKE_XML_ID and self.infer.model(owner):
                    if "." in (xml_id := self.infer.text(argument(node, *TAKE_XML_ID[name]))):
                        self._xml_id(xml_id, node)
                elif name == "next_by_code":
                    self._sequence(self.infer.text(argument(node, 0, "sequence_code")), node)
                elif name == "has_group" and self.infer.model(owner):
                    self._group(self.infer.text(argument(node, 0, "group_ext_id")), node)
        self._orm.check(node)
        check_scalar(self, node)

    def model_name(self, name: str, node: NodeNG) -> None:
        subject = self.exam.subject
        if not name or name in self.scope.models or self.probes(name) or self.exam.is_custom(name):
            return
        if name in self._reported_models:
            return
        elsewhere = subject.index.models.get(name)
        if elsewhere and elsewhere.addon != subject.name:
            if self.exam.first(name):
                message = f"{name} comes from {elsewhere.addon}, so this fails unless that is installed."
                severity = self._severity(node, elsewhere.addon)
                self.exam.add(severity, "model-unknown", self.place(node), message, depend_on(elsewhere.addon))
        elif self.scope.all_models_known and self.exam.first(name):
            hint = nearest(name, self.scope.models, "Define it, or depend on its module.")
            severity = "warning" if self._may_exist(name, self.scope.models, node) else "error"
            self.exam.add(severity, "model-unknown", self.place(node), f"There is no model {name!r}.", hint)

    def _may_exist(self, name: str, known: Collection[str], node: NodeNG) -> bool:
        """An addon that is not here may define the name, and a condition test for that addon."""
        return (self._guarded or is_conditional(node)) and not is_mistaken(name, known)

    @cached_property
    def _reported_models(self) -> set[str]:
        return {word for each in self.exam.subject.references for word in re.findall(r"\w[\w.]*\w", each.message)}

    def _severity(self, node: NodeNG, provider: str) -> Severity:
        """A condition may test for the other addon. Or only that addon runs the code, by a hook or as a dependant."""
        subject = self.exam.subject
        theirs = subject.index.scope([provider])
        method = getattr(node.frame(), "name", "")
        overrides = any(method in each["members"] for each in theirs.addons[provider].code["classes"])
        excused = (
            self._guarded or is_conditional(node) or subject.name in theirs.addons or (overrides and method[0] == "_")
        )
        return "warning" if excused else "error"

    def _member(self, model: Model, name: str, node: NodeNG) -> None:
        called = isinstance(node.parent, nodes.Call) and node.parent.func is node
        if name in model.fields:
            return
        if name in model.deprecated:
            fix = self.exam.shared("deprecated", (self._file, name), self._respelt(name, node))
            if self.exam.first(self._file, name):
                self.exam.warning("deprecated", self.place(node), f"{name} is deprecated.", model.deprecated[name], fix)
        elif name not in model.members and not name.startswith("__"):
            # The ORM sets private attributes as it loads, so only a misspelling is sure to be none.
            if (
                name.startswith("_")
                and not called
                and (self.exam.subject.mentions[name] > 1 or not is_mistaken(name, model.members))
            ):
                return
            self._missing(model, name, node, called)

    def _respelt(self, name: str, node: NodeNG) -> list[Edit]:
        return self.source.rename_attribute(node, name, SPELT_NOW[name]) if name in SPELT_NOW else []

    def _missing(self, model: Model, name: str, node: NodeNG, called: bool) -> None:
        if self.probes(name) or (model.abstract and not self.exam.is_slip(model, name)):
            return
        severity: Severity = "error"
        if provider := self.exam.provider(model, name):
            severity = self._severity(node, provider)
        elif model.addon != self.exam.subject.name and self._may_exist(name, {*model.fields, *model.members}, node):
            severity = "warning"
        if called:
            self.exam.unknown_method(model, name, self.place(node), "the code", severity, self._respelt(name, node))
        else:
            is_read = isinstance(node, nodes.Attribute)
            rename = None if is_read and name in CHANGED else partial(self.source.rename_attribute, node, name)
            self.exam.unknown_field(model, name, self.place(node), "the code", severity, rename)

    def _of_env(self, name: str, node: NodeNG) -> None:
        members = self.exam.subject.index.class_members("orm/environments.py", "Environment")
        if name not in (*members, "get", "items", "keys", "values") and name[:2] != "__" and not self.probes(name):
            hint = nearest(name, members, "Use env.user, env.company, env.context, env.cr or env.ref.")
            self.exam.error("attribute-unknown", self.place(node), f"The environment has no {name!r}.", hint)

    def _of_parent(self, name: str, node: NodeNG) -> None:
        model = self.infer.owner(node.frame())
        if not model or model.abstract or not model.complete or name.startswith("__") or self.probes(name):
            return
        if len(model.signatures(name)) <= (name in node.frame().parent.locals):
            provider = self.exam.provider(model, name, besides=self.exam.subject.name)
            hint = depend_on(provider) if provider else nearest(name, model.members, "Remove the call.")
            message = f"No parent of this class has a method {name!r}, so super() fails."
            # An override of a method that is gone is itself never called, unless the module calls it.
            idle = provider or (name == node.frame().name and not self.exam.subject.mentions[name])
            self.exam.add("warning" if idle else "error", "method-unknown", self.place(node), message, hint)

    def _xml_id(self, xml_id: str, node: NodeNG) -> None:
        subject, (addon, _, name) = self.exam.subject, xml_id.partition(".")
        if not xml_id or self.scope.model_of(xml_id) is not None or subject.obstacle("data"):
            return
        if any(xml_id in each.message for each in subject.references) or not self.exam.first(xml_id):
            return
        if not name:
            message = f"{xml_id!r} lacks its module, which code must always name."
            self.exam.error("id-unknown", self.place(node), message, f"Write '{subject.name}.{xml_id}'.")
        elif addon not in self.scope.addons:
            message = f"{xml_id} comes from {addon}, so this fails unless that is installed."
            known = subject.index.find(addon)
            severity = self._severity(node, addon) if known else "warning" if is_conditional(node) else "error"
            hint = depend_on(addon) if known else self.exam.nearest_id(xml_id)
            self.exam.add(severity, "id-unknown", self.place(node), message, hint)
        elif self.scope.is_demo(xml_id):
            message = f"{xml_id} is demo data, which a real database does not have."
            self.exam.warning("id-unknown", self.place(node), message, "Pass raise_if_not_found=False.")
        elif not self.exam.made_by_code(xml_id):
            message = f"There is no record with the XML id {xml_id}."
            self.exam.error("id-unknown", self.place(node), message, self.exam.nearest_id(xml_id))

    def _sequence(self, code: str, node: NodeNG) -> None:
        subject = self.exam.subject
        if (
            not code
            or subject.obstacle("data")
            or any(code in each.data["sequences"] for each in self.scope.addons.values())
        ):
            return
        code_text = b"".join(subject.sources.text(file).content for file in subject.addon.code["files"])
        if not re.search(rb"""['"]code['"]\s*:""", code_text):  # Or else code may create it.
            own = subject.addon.data["sequences"]
            # A user can add a sequence. But one of the module's that no code draws from was surely meant here.
            unused = [
                each for each in own if not re.search(rb"""code\(\s*['"]%s['"]""" % re.escape(each.encode()), code_text)
            ]
            message = f"No sequence has the code {code!r}, so this gives no number."
            hint = nearest(code, own, "Add an ir.sequence record with this code.")
            self.exam.add("error" if unused else "warning", "sequence-unknown", self.place(node), message, hint)

    def _group(self, group: str, node: NodeNG) -> None:
        if group.partition(".")[0] in self.scope.addons:
            self.exam.group(group, self.place(node))


def is_conditional(node: NodeNG) -> bool:
    """Whether a test, or an earlier way out of the function, may keep this from running."""
    for parent in node.node_ancestors():
        match parent:
            case nodes.If(test=test) | nodes.IfExp(test=test) | nodes.BoolOp(values=[test, *_]) if node is not test:
                return True
            case nodes.FunctionDef(body=block) | nodes.For(body=block) if node in block:
                earlier = (each for each in block[: block.index(node)] if isinstance(each, nodes.If))
                if any(
                    next(each.nodes_of_class((nodes.Return, nodes.Continue, nodes.Raise)), None) for each in earlier
                ):
                    return True
        node = parent
    return False


def _is_caught(node: NodeNG) -> bool:
    errors = ("AttributeError", "KeyError", "ValueError", "TypeError", "Exception")
    for parent in node.node_ancestors():
        if isinstance(parent, nodes.Try) and node in parent.body:
            swallowing = (each for each in parent.handlers if not isinstance(each.body[-1], nodes.Raise))
            if any(each.catch(errors) for each in swallowing):
                return True
        if isinstance(parent, nodes.With) and any(called_name(item) == "suppress" for item, _ in parent.items):
            return True
        node = parent
    return False
