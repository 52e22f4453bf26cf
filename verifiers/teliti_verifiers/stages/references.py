"""Resolve every model and XML id that a module names, once, and give each fault to the stage that owns it."""

from collections.abc import Iterator

from lxml import etree

from teliti_verifiers.findings import Finding
from teliti_verifiers.index.data import registered_ids
from teliti_verifiers.index.records import INTERPOLATION, Record, qualified
from teliti_verifiers.module import Subject
from teliti_verifiers.stages.examination import Examination, Fix, Place
from teliti_verifiers.stages.hints import depend_on, nearest

SECURITY_MODELS = ("ir.model.access", "ir.rule", "res.groups", "res.groups.privilege")
MODEL_NAME_FIELDS = {"ir.ui.view": "model", "ir.actions.act_window": "res_model", "ir.actions.report": "model"}


def stage_of(model: str) -> str:
    """The stage that checks this model's records."""
    return "security" if model in SECURITY_MODELS else "view"


def broken_references(subject: Subject) -> list[Finding]:
    if subject.obstacle("manifest", "depends", "python"):
        return []
    references = _References(subject)
    references.check_code()
    references.check_data()
    return references.findings


def _defined_by(record: Record) -> list[str]:
    return registered_ids(record) if record.tag in ("function", "delete") else [record.id]


class _References(Examination):
    """Its `stage` moves with the use that is being checked."""

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject, "model")
        self.scope, self.name = subject.scope, subject.name
        self.records = [(file, record) for file in subject.addon.data_files for record in file.records]
        self.pending: dict[str, Record] = {}
        """The module's own ids that have not been loaded yet."""

    def check_code(self) -> None:
        defined = {each["name"] for each in self.subject.addon.code["classes"] if each["name"] not in each["parents"]}
        for declared in self.subject.addon.code["classes"]:
            file = declared["file"]
            inherits = declared["settings"].get("_inherits")
            delegates = (
                [name for name, link in inherits.items() if link is not True] if isinstance(inherits, dict) else []
            )
            for parent in (*declared["parents"], *delegates):
                place = Place(file, declared["members"].get("_inherit", declared["line"]))
                self.model(parent, place, "model")
                if parent in defined and not self._defined_before(parent, declared["file"], declared["line"]):
                    message = f"{parent} is inherited before the class that defines it has been imported."
                    if parent not in delegates:
                        self.error("model-order", place, message, "Import or define that class first.")
            for field in declared["fields"].values():
                if isinstance(comodel := field["args"].get("comodel_name"), str) and field["type"]:
                    self.model(comodel, Place(file, field["line"]), "model")

    def _defined_before(self, name: str, file: str, line: int) -> bool:
        self.stage = "model"
        addon, first = self.scope.models[name].classes[0]
        classes = self.subject.addon.code["classes"]
        heir = next(each for each in classes if (each["file"], each["line"]) == (file, line))
        return addon != self.name or (name not in first["parents"] and classes.index(first) <= classes.index(heir))

    def check_data(self) -> None:
        for _, record in reversed(self.records):
            for xml_id in _defined_by(record):
                if xml_id.startswith(f"{self.name}."):
                    self.pending[xml_id] = record
        for file, record in self.records:
            start, stage = len(self.findings), stage_of(record.model)
            place = Place(record.file, record.line)
            self.model(record.model, Place(file.name, 1) if file.rows else place, stage)
            if record.model in MODEL_NAME_FIELDS and (name := record.text(MODEL_NAME_FIELDS[record.model])):
                self.model(name, Place(file.name, record.values[MODEL_NAME_FIELDS[record.model]].line), stage)
            for value in record.values.values():
                if value.expression and value.element is not None and value.element.get("model"):
                    self.model(value.element.attrib["model"], Place(file.name, value.line), stage)
            if record.element is None or record.element.get("forcecreate", "1").lower() not in ("0", "false"):
                for xml_id, line, owner in self._ids(record):
                    self.xml_id(xml_id, Place(file.name, line), owner or stage, file.demo)
            for xml_id in _defined_by(record):
                self.pending.pop(xml_id, None)
            self._templates(record)
            if file.demo:
                self.soften(start)

    def _ids(self, record: Record) -> Iterator[tuple[str, int, str]]:
        updates = record.id and not record.id.startswith(f"{self.name}.") and record.tag in ("record", "template")
        if updates and record.element is not None and "forcecreate" not in record.element.attrib:
            yield record.id, record.line, ""
        for name, value in record.values.items():
            owner = "xpath" if (record.model, name) == ("ir.ui.view", "inherit_id") else ""
            yield from ((ref, value.line, owner) for ref in value.refs)
            if value.element is not None and (
                record.tag == "template" or value.element.get("type") in ("xml", "html") or name == "arch"
            ):
                for node in value.element.iter(etree.Element):
                    for ref in INTERPOLATION.findall(" ".join([*node.values(), node.text or ""])):
                        yield qualified(ref, self.name), node.sourceline or value.line, ""

    def _templates(self, record: Record) -> None:
        self.stage = "view"
        if record.tag == "template" and record.element is not None:
            for node in record.element.iterfind(".//*[@t-call]"):
                self.template(node.attrib["t-call"], Place(record.file, node.sourceline or 1))
        elif record.model == "ir.actions.report" and record.text("report_type") in ("", "qweb-pdf", "qweb-html"):
            line = record.values["report_name"].line if "report_name" in record.values else record.line
            self.template(record.text("report_name"), Place(record.file, line))

    def model(self, name: str, place: Place, stage: str) -> None:
        model = self.scope.models.get(name)
        if model and any(name not in each["parents"] for _, each in model.classes):
            if not any(addon in self.scope.declared and name not in each["parents"] for addon, each in model.classes):
                self._undeclared(model.addon, f"The model {name}", place)
            return
        elsewhere = self.subject.index.models.get(name)
        if not name or self.is_custom(name):
            return
        if elsewhere and elsewhere.addon not in self.scope.addons:
            self._undeclared(elsewhere.addon, f"The model {name}", place)
        elif self.scope.all_models_known and self.first(name.replace(".", "_")):
            self.stage = stage
            hint, fix = self._unimported(name)
            if not hint or self.first(hint):
                hint = hint or nearest(name, self.scope.models, "Define it, or depend on its module.")
                self.error("model-unknown", place, f"There is no model {name!r}.", hint, fix)

    def xml_id(self, xml_id: str, place: Place, stage: str, demo: bool) -> None:
        addon, _, name = xml_id.partition(".")
        self.stage = stage
        fix: Fix
        if later := self.pending.get(xml_id):
            if not self.made_by_code(xml_id) and self.first(place.file, later.file):
                self.stage = stage if stage == "security" or later.file == place.file else "manifest"
                hint = f"List {later.file} before {place.file} in the manifest's data."
                hint = f"Move the record of line {later.line} above this one." if later.file == place.file else hint
                fix = (
                    self.subject.sources.manifest.move("data", later.file, place.file)
                    if later.file != place.file
                    else []
                )
                self.error("load-order", place, f"{xml_id} is used before {later.file} defines it.", hint, fix)
        elif addon not in self.scope.addons and self.subject.index.find(addon) and xml_id not in self.scope.xml_ids:
            self._undeclared(addon, xml_id, place)
        elif self.scope.model_of(xml_id) is not None:
            if addon in self.scope.addons:
                self._undeclared(addon, xml_id, place)
        elif self.scope.is_demo(xml_id):
            if not demo:
                message = f"{xml_id} is demo data, which a real database does not have."
                self.error("id-unknown", place, message, "Refer to a record of `data`.")
        elif not (addon == self.name and self.subject.obstacle("data")) and self.first(name.removeprefix("model_")):
            if self.made_by_code(xml_id) or (name.startswith("model_") and not self.scope.all_models_known):
                return
            hint, fix = self.unlisted(xml_id, place.file)
            if not hint:
                hint, fix = self._unimported(name.removeprefix("model_"))
            # All that a forgotten file would have defined is one fault.
            if not hint or self.first(hint):
                message = f"There is no record with the XML id {xml_id}."
                self.error("id-unknown", place, message, hint or self.nearest_id(xml_id), () if demo else fix)

    def _undeclared(self, addon: str, what: str, place: Place) -> None:
        if addon not in self.scope.declared and self.first("depends", addon):
            self.stage = "dependency"
            if addon in self.scope.addons:
                message = f"{what} comes from {addon}, which is there only because it installs itself."
                self.warning("dependency-implicit", place, message, depend_on(addon), self.depending_on(addon))
            else:
                message = f"{what} comes from {addon}, which the module does not depend on."
                self.error("dependency-undeclared", place, message, depend_on(addon), self.depending_on(addon))

    def _unimported(self, name: str) -> tuple[str, Fix]:
        for each in self.unloaded_classes:
            if name in (each["name"], each["name"].replace(".", "_")):
                return f"{each['file']} is never imported: import it in __init__.py.", self.importing(each["file"])
        return "", ()
