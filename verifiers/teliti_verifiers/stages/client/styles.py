"""Check SCSS for what would stop its whole bundle from compiling. The runtime stage really compiles it."""

import re

from teliti_verifiers.index.client import style_names
from teliti_verifiers.stages.examination import Examination, Place
from teliti_verifiers.stages.hints import nearest

NOT_STYLE = re.compile(r"""url\([^)"']*\)|/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""", re.DOTALL)
DEFINITION = re.compile(r"\$[\w-]+(?=\s*:)|@(?:mixin|function|each|for)\b[^{]{0,2000}|@include[^;{]{0,200}using[^{]*")


def check_styles(exam: Examination, sheets: dict[str, str], optional: set[str]) -> None:
    """`optional` sheets load only along with addons that are outside the scope."""
    bare = {file: NOT_STYLE.sub(lambda found: "\n" * found[0].count("\n"), text) for file, text in sheets.items()}
    defined = {name for text in bare.values() for part in DEFINITION.findall(text) for name in style_names(part)}
    for file, text in bare.items():
        _braces(exam, file, text)
        if file not in optional and "-exists(" not in text and "@import" not in text:
            _names(exam, file, text, defined)


def _braces(exam: Examination, file: str, text: str) -> None:
    opened = []
    for number, line in enumerate(text.split("\n"), 1):
        for brace in re.findall("[{}]", line):
            if brace == "{":
                opened.append(number)
            elif not opened or not opened.pop():
                exam.error("style-syntax", Place(file, number), "This } closes nothing.", "Remove it.")
                return
    if opened:
        exam.error("style-syntax", Place(file, opened[-1]), "This { is never closed.", "Add the }.")


def _names(exam: Examination, file: str, text: str, defined: set[str]) -> None:
    subject = exam.subject
    for number, line in enumerate(text.split("\n"), 1):
        for name in style_names(line) - defined:
            others = [subject.index.core["web"], *subject.scope.addons.values()]
            known = (addon.style_names for addon in others if addon is not subject.addon)
            if not any(name in names for names in known) and exam.first("style", name):
                hint = nearest(name, {*defined, *others[0].style_names}, "Define it first.")
                exam.error("style-name", Place(file, number), f"No style sheet defines {name}.", hint)
