"""Check the bodies of a module's methods, controllers and hooks."""

from astroid import nodes

from teliti_verifiers.index import Model
from teliti_verifiers.module import Subject
from teliti_verifiers.stages.code.body import Body
from teliti_verifiers.stages.code.inference import Inference
from teliti_verifiers.stages.code.routes import check_route
from teliti_verifiers.stages.code.trees import build, decorators
from teliti_verifiers.stages.examination import Examination
from teliti_verifiers.stages.manifest import HOOKS

RUN_BY_ODOO = {"constrains", "onchange", "ondelete", "autovacuum", "route"}


def dotted_name(subject: Subject, file: str) -> str:
    parts = file.removesuffix(".py").removesuffix("__init__").split("/")
    return ".".join(["odoo", "addons", subject.name, *filter(None, parts)])


def tree_of(subject: Subject, file: str) -> nodes.Module:
    """Built once for all stages. Raises `RecursionError` for code that is nested too deeply."""
    if (key := ("tree", file)) not in subject.notes:
        subject.notes[key] = build(subject.parsed(file), dotted_name(subject, file), file.endswith("__init__.py"))
    return subject.notes[key]


def inference_for(subject: Subject, file: str) -> Inference:
    names = {each["line"]: each["name"] for each in subject.addon.code["classes"] if each["file"] == file}
    classes = tree_of(subject, file).nodes_of_class(nodes.ClassDef, skip_klass=nodes.FunctionDef)
    models = {each: subject.scope.models[names[each.lineno]] for each in classes if each.lineno in names}
    return Inference(subject.scope, None, models, tuple(map(subject.addon.manifest.get, HOOKS)))


def report_values(subject: Subject, maker: Model) -> dict[str, Model | None] | None:
    """What a report's `_get_report_values` gives its template, if it is the module's and returns one dictionary."""
    layers = [(addon, each) for addon, each in maker.layers if "_get_report_values" in each["members"]]
    if [addon for addon, _ in layers] != [subject.name]:
        return None
    file, line = layers[0][1]["file"], layers[0][1]["line"]
    try:
        node = next(each for each in tree_of(subject, file).nodes_of_class(nodes.ClassDef) if each.lineno == line)
        methods = node.locals.get("_get_report_values", ())
        match [each.value for method in methods for each in method.nodes_of_class(nodes.Return)]:
            case [nodes.Dict(items=items)] if all(isinstance(key, nodes.Const) for key, _ in items):
                infer = inference_for(subject, file)
                return {str(key.value): infer.model(value) for key, value in items}
    except RecursionError:
        pass  # The model stage says so.
    return None


class Bodies:
    def __init__(self, exam: Examination) -> None:
        self.exam, self.subject = exam, exam.subject

    def check(self) -> None:
        for file in self.subject.addon.code["files"]:
            try:
                self._file(file)
            except RecursionError:
                self.exam.too_deep(file)

    def _file(self, file: str) -> None:
        subject, tree = self.subject, tree_of(self.subject, file)
        classes = list(tree.nodes_of_class(nodes.ClassDef, skip_klass=nodes.FunctionDef))
        body = Body(self.exam, inference_for(subject, file), file, lambda node: node.lineno or 1)
        for statement in (each for owner in (tree, *classes) for each in owner.body):
            if isinstance(statement, nodes.ClassDef):
                continue
            start = len(self.exam.findings)
            body.check(statement)
            if isinstance(statement, nodes.FunctionDef):
                check_route(body, statement)
                if len(self.exam.findings) > start and not self._is_used(body, statement):
                    self.exam.soften(start)

    @property
    def _test_files(self) -> set[str]:
        return {*self.subject.tests["files"]} - {*self.subject.addon.code["files"]}

    def _is_used(self, body: Body, function: nodes.FunctionDef) -> bool:
        """A function that nothing can be seen to run may be dead code, and so break nothing."""
        model = body.infer.owner(function)
        return (
            not RUN_BY_ODOO.isdisjoint(decorators(function))
            or self.subject.mentions[function.name] > 0
            or any(function.name.encode() in self.subject.sources.text(file).content for file in self._test_files)
            or function.name in self.subject.addon.manifest.values()
            or bool(model and (not function.name.startswith("_") or len(model.signatures(function.name)) > 1))
        )
