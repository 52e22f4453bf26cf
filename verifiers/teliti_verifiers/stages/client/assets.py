"""Check each file that a module puts in a bundle, and the client code that its records name."""

from teliti_verifiers.index.files import Unreadable, is_inside, read_text
from teliti_verifiers.index.records import Record
from teliti_verifiers.stages.client.bundles import Bundles, mentions, quoted
from teliti_verifiers.stages.client.owl import Owl
from teliti_verifiers.stages.client.styles import check_styles
from teliti_verifiers.stages.examination import Examination, Place


def check_assets(exam: Examination, records: list[Record]) -> None:
    subject = exam.subject
    # The manifest stage reports what is wrong with the paths.
    paths = exam.aside()
    bundled = {file: bundles for file, bundles in Bundles(paths).resolve().files.items() if bundles}
    owl = Owl(exam, bundled)
    owl.unreadable = incomplete = any(finding.severity == "error" for finding in paths.findings)
    # A library may be a link to the system's copy, as Debian makes them.
    files = [file for file in bundled if is_inside(subject.path, file) or "/lib" not in file]
    for file in files:
        if file.endswith(".xml"):
            owl.read(file)
    owl.check()
    sheets = {}
    for file in files:
        try:
            if file.endswith(".js"):
                from teliti_verifiers.stages.client.scripts import MAX_SCRIPT_BYTES, Script

                text = read_text(subject.path, file, MAX_SCRIPT_BYTES)
                Script(exam, owl, file, None if incomplete else bundled).check(text.encode())
            elif file.endswith(".scss"):
                sheets[file] = read_text(subject.path, file)
        except Unreadable as error:
            incomplete = True
            exam.fault(error.fault)
    check_styles(exam, sheets, {file for file in sheets if incomplete or owl.is_optional(file)})
    # A script that does not load may be the one that registers a name.
    for record in records if not incomplete else ():
        if record.model == "ir.actions.client" and (tag := record.text("tag")):
            start = len(exam.findings)
            _registered(exam, "client action", tag, Place(record.file, record.values["tag"].line))
            if len(exam.findings) > start and not any(
                menu.action == record.id for menu in subject.scope.menus.values()
            ):
                exam.soften(start)
        elif record.model == "ir.ui.view" and (arch := record.values.get("arch")) and arch.element is not None:
            for node in arch.element.iterfind("*[@js_class]"):
                _registered(exam, "js_class", node.attrib["js_class"], Place(record.file, node.sourceline or 1))


def _registered(exam: Examination, kind: str, name: str, place: Place) -> None:
    addons = dict.fromkeys([exam.subject.addon, exam.subject.index.core["web"], *exam.subject.scope.addons.values()])
    if name and exam.first(kind, name) and not mentions(quoted(name), addons):
        hint = "Add it to the registry in a JavaScript file, under the same name."
        exam.error("js-unregistered", place, f"No script registers the {kind} {name!r}.", hint)
