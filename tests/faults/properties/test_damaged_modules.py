"""Whatever has happened to a module's bytes, lines, XML or files, the static stages reach a verdict."""

import copy
import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import strategies as st
from lxml import etree

from teliti_verifiers import Verdict, fix, verify
from teliti_verifiers.chain import STATIC_STAGES
from teliti_verifiers.formats import FORMATS
from teliti_verifiers.index import Index

MODULES = Path(__file__).parents[3] / "fixtures/modules"
BYTES = [b"\0", b"\xff", b"\xef\xbb\xbf", b"\r", b"\n", b"\x0c", b"\xe2\x80\xa8", b"<", b"&", b'"', b"\\", b"(", b","]
LITERALS = [
    "None", "True", "0", "-1", "1e999", "''", "' '", "'.'", "'a.b.c'", "'é'", "'\\0'", "'\\ud800'", "'%s'", "b'x'",
    "[]", "()", "{}", "[None]", "[[]]", "[()]", "[(1,)]", "['|']", "[('a', 'b')]", "{1: 2}", "{'a': None}", "...",
    "lambda: 0", "f'{x}'", "*x", "**x", "x.y()", "x[0]", "ref()", "ref(1)", "[(1, 2, 3)]", "[('name', [], 1)]",
]  # fmt: skip
VALUES = ["", " ", ".", "a.b.c", "base.", "é", "%(", "%(a)d", "{{", "//", "/", "..", "//*[", "//@name", "9" * 30, "²"]
TAGS = ["field", "record", "xpath", "form", "list", "t", "template", "menuitem", "function", "delete", "data", "{n}a"]
ATTRIBUTES = ["name", "id", "model", "ref", "eval", "expr", "position", "groups", "domain", "context", "type", "file"]
STRING = r"""("[^"\n]*"|'[^'\n]*'|\[[^][]*\]|\bTrue\b|\b\d+\b|(?<=\()[^()]*(?=\)))"""


def in_bytes(random, file):
    content = file.read_bytes()
    start = random.randint(0, len(content))
    end = start + random.choice([0, 1, 5, 50, len(content)])
    file.write_bytes(content[:start] + random.choice([b"", *BYTES]) + content[end:])


def in_lines(random, file):
    lines = file.read_bytes().splitlines(keepends=True) or [b""]
    line = lines.pop(at := random.randrange(len(lines)))
    lines.insert(
        random.choice([at, random.randint(0, len(lines))]), random.choice([b"", line * 2, line, line.lstrip()])
    )
    file.write_bytes(b"".join(lines))


def in_values(random, file):
    """The file still parses, so this reaches further into the stages."""
    text = file.read_bytes().decode("latin-1")
    if found := list(re.finditer(r"[^,\n]+" if file.suffix == ".csv" else STRING, text)):
        start, end = random.choice(found).span()
        new = random.choice(VALUES if file.suffix == ".csv" else [*LITERALS, *map(repr, VALUES)])
        file.write_bytes((text[:start] + new.encode().decode("latin-1") + text[end:]).encode("latin-1"))


def in_xml(random, file):
    with suppress(etree.XMLSyntaxError):
        root = etree.fromstring(file.read_bytes())
        node, other = (random.choice(list(root.iter(etree.Element))) for _ in range(2))
        name, value = random.choice([*node.keys() * 5, *ATTRIBUTES]), random.choice(VALUES + LITERALS)
        match random.randrange(8):
            case 0:
                node.tag = random.choice(TAGS)
            case 1:
                node.attrib.pop(name, None)
            case 2:
                node[:], node.text = [], value
            case 3:
                node.append(copy.deepcopy(other))
            case 4:
                node.set(name, random.choice([*other.values(), value]))
            case _:
                node.set(name, value)
        file.write_bytes(etree.tostring(root))


def in_files(random, file):
    content = file.read_bytes()
    file.unlink()
    random.choice(
        [
            lambda: None,
            file.mkdir,
            file.touch,
            lambda: os.mkfifo(file),
            lambda: file.symlink_to(file.name),
            lambda: file.symlink_to("absent"),
            lambda: file.write_text(content.decode("latin-1"), "utf-16"),
            lambda: file.with_name(os.fsdecode(b"caf\xe9") + file.suffix).write_bytes(content),
        ]
    )()


DAMAGE = {
    in_bytes: (".py", ".xml", ".csv", ".js", ".scss", ".po"),
    in_lines: (".py", ".xml", ".csv", ".js", ".scss", ".po"),
    in_values: (".py", ".csv"),
    in_xml: (".xml",),
    in_files: (".py", ".xml", ".csv", ".js", ".scss", ".po"),
}


@pytest.mark.parametrize(("path", "tag"), [("//record[@model='ir.ui.view']", "delete"), ("/*", "templates")])
def test_a_wrong_tag_is_a_finding(tmp_path, path, tag):
    module = shutil.copytree(MODULES / "note_pad", tmp_path / "note_pad")
    file = next(file for file in sorted(module.rglob("*.xml")) if b'"ir.ui.view"' in file.read_bytes())
    tree = etree.parse(file)
    for node in tree.xpath(path):
        node.tag = tag
    tree.write(file)
    report = verify(module, stages=STATIC_STAGES)
    assert (report.error, "data-schema" in {finding.rule for finding in report.findings}) == ("", True)


@pytest.mark.parametrize(
    ("spoil", "full"),
    [(in_bytes, 50), (in_lines, 50), (in_values, 200), (in_xml, 200), (in_files, 50)],
)
def test_a_damaged_module_gets_a_verdict(for_all, tmp_path, spoil, full):
    index, verdicts = Index(), set()
    names = st.sampled_from(["tool_rental", "tool_rental", "note_pad", "store_room", "bengkel"])

    @for_all(st.tuples(names, st.randoms(use_true_random=True)), quick=6, full=full, shrink=False)
    def holds(example):
        name, random = example
        shutil.rmtree(tmp_path / name, ignore_errors=True)
        module = shutil.copytree(MODULES / name, tmp_path / name)
        for _ in range(random.randint(1, 4)):
            files = [file for file in sorted(module.rglob("*")) if file.suffix in DAMAGE[spoil] and file.is_file()]
            # Without its manifest it would be no module.
            files = [file for file in files if spoil is not in_files or file.name != "__manifest__.py"]
            if files:
                spoil(random, random.choices(files, [file.stat().st_size + 50 for file in files])[0])
        report = verify(module, stages=STATIC_STAGES, index=index)
        assert report.verdict is not Verdict.ERROR, report.error
        assert all(finding.line >= 1 and finding.message for finding in report.findings)
        assert all(written({module: report}).encode() for written in FORMATS.values())
        if any(finding.edits for finding in report.findings) and random.random() < 0.2:
            fix(module)
        verdicts.add(report.verdict)

    assert Verdict.FAIL in verdicts
