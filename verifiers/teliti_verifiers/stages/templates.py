"""Find what a module's QWeb and mail templates are rendered with, and check them with that."""

import re
from collections import defaultdict
from functools import cached_property

from lxml import etree

from teliti_verifiers.index import View
from teliti_verifiers.index.data import arch_of, entry_id
from teliti_verifiers.index.files import Element
from teliti_verifiers.index.inheritance import Trace, apply
from teliti_verifiers.index.records import Record
from teliti_verifiers.stages.code.files import report_values
from teliti_verifiers.stages.code.snippets import sandbox_names
from teliti_verifiers.stages.examination import Examination, Place
from teliti_verifiers.stages.qweb import Renderer, Values

MAIL_FIELDS = ("subject", "email_from", "email_to", "email_cc", "partner_to", "reply_to", "lang", "scheduled_date")


class Templates:
    def __init__(self, exam: Examination, records: list[Record]) -> None:
        self.exam, self.scope, self._records = exam, exam.subject.scope, records
        written = (each for each in records if each.tag not in ("function", "delete"))
        views = (each for each in written if each.model == "ir.ui.view" and "arch" in each.values)
        self._own = {entry_id(each): each for each in views if self.scope.views[entry_id(each)].type == "qweb"}
        self._files: dict[Element, str] = {}
        """The file of each node that the module wrote."""
        self._changes: dict[tuple[Element, str], Element] = {}
        self._archs: dict[str, Element | None] = {}
        self._renderer = Renderer(exam, self._locate, lambda name: self._arch(name) if name in self._leading else None)

    def check(self) -> None:
        for template, model in self.scope.reports if self._own else ():
            if template in self._leading and (arch := self._arch(template)) is not None:
                self._renderer.render(arch, self._of_report(template, model))
        for name in self._roots:
            if (arch := self._arch(name)) is not None:
                self._renderer.render(arch, Values({}))
        for record in self._records:
            if record.model == "mail.template":
                self._mail(record)
            elif record.model == "ir.actions.report":
                self._report(record)

    @cached_property
    def _roots(self) -> list[str]:
        """The templates that are the module's, or that it changes."""
        lineages = (self.scope.views.lineage(name) for name in self._own)
        active = (lineage for lineage in lineages if lineage and all(view.active for view in lineage))
        return list(dict.fromkeys(next(view.id for view in reversed(each) if view.primary) for each in active))

    @cached_property
    def _leading(self) -> set[str]:
        """The templates from which calls lead to one of `_roots`."""
        callers: dict[str, set[str]] = defaultdict(set)
        for view in self.scope.views.values() if self._roots else ():
            for called in re.findall(r't-call="([\w.]+)"', view.source):
                callers[called].add(view.id if view.primary else view.parent)
        leading, pending = set[str](), list(self._roots)
        while pending:
            if (name := pending.pop()) not in leading:
                leading.add(name)
                pending += callers[name]
        return leading

    def _arch(self, name: str) -> Element | None:
        """None where a spec does not apply, which the xpath stage reports."""
        if name not in self._archs:
            self._archs[name], trace = None, Trace()
            if sequence := self.scope.views.sequence(name):
                arch = self._source(sequence[0])
                for view in sequence[1:]:
                    arch = apply(arch, self._source(view), trace if view.id in self._own else None)
                self._changes |= trace.changes
                self._archs[name] = None if trace.mismatches else arch
        return self._archs[name]

    def _source(self, view: View) -> Element:
        if view.id not in self._own or (arch := arch_of(self._own[view.id])) is None:
            return view.own_arch()
        self._files |= dict.fromkeys(arch.iter(etree.Element), self._own[view.id].file)
        return arch

    def _locate(self, node: Element, attribute: str) -> Place | None:
        written = self._changes.get((node, attribute), node)
        return Place(self._files[written], written.sourceline or 1) if written in self._files else None

    def _of_report(self, template: str, model: str) -> Values:
        models = self.scope.models
        known = sandbox_names(self.exam, "ir.actions.report", "ir.ui.view", "ir.qweb") | self._python_strings
        given = {"docs": models.get(model), "user": models["res.users"], "res_company": models["res.company"]}
        if maker := models.get(f"report.{template}"):
            if (returned := report_values(self.exam.subject, maker)) is None:
                return Values({})
            given = {**given, "docs": None, **returned}
            known = (known - {"docs", "doc_ids", "doc_model"}) | returned.keys()
        # Whoever prints another addon's report may pass more.
        return Values(given, frozenset(known) if template in self._own else None)

    @cached_property
    def _python_strings(self) -> set[str]:
        """Code that renders a template may pass it any name, and then has that name as a key."""
        sources = (self.exam.subject.sources.text(file) for file in self.exam.subject.addon.code["files"])
        return {word.decode() for each in sources for word in re.findall(rb"""['"](\w+)['"]\s*[:\]]""", each.content)}

    def _report(self, record: Record) -> None:
        models, name = self.scope.models, f"report.{record.text('report_name')}"
        if name in models and record.text("report_type") in ("", "qweb-pdf", "qweb-html", "qweb-text"):
            self.exam.unknown_method(models[name], "_get_report_values", Place(record.file, record.line), "the report")
        known = frozenset({"object", "time", *sandbox_names(self.exam)})
        for field in ("print_report_name", "attachment"):
            if text := record.text(field):
                values = Values({"object": models.get(record.text("model"))}, known)
                self._renderer.expression(text, Place(record.file, record.values[field].line), values)

    def _mail(self, record: Record) -> None:
        models, index = self.scope.models, self.exam.subject.index
        given = {
            "object": models.get(self.scope.model_ids.get(record.ref("model_id"), "")),
            "user": models["res.users"],
        }
        known = sandbox_names(self.exam, "mail.template", "ir.qweb") | self._python_strings
        known.update(given, index.constant("tools/rendering_tools.py", "template_env_globals"))
        for name, value in record.values.items():
            if name not in (*MAIL_FIELDS, "body_html") or value.element is None:
                continue
            place, values = Place(record.file, value.line), Values(dict(given), frozenset(known))
            text = "".join(value.element.itertext())
            if old := re.search(r"\$\{\s*object\b" + r"|\{\{\s*object\." * (name == "body_html"), text):
                hint = 'Write <t t-out="object.name"/>.' if name == "body_html" else "Write {{ object.name }}."
                message = f"Odoo 19 does not fill in {old[0]}... in {name}, and sends it as it stands."
                self.exam.error("placeholder-obsolete", place, message, hint)
            elif name == "body_html":
                self._files |= dict.fromkeys(value.element.iter(etree.Element), record.file)
                self._renderer.render(value.element, values)
            else:
                for expression in re.findall(r"\{\{(.+?)(?:\|\|\|.*?)?\}\}", text):
                    self._renderer.expression(expression, place, values)
