"""Put each wrong operator into a generated module's formulas and checks, and see whether its own tests fail."""

import ast
import copy
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click

from teliti_agent.coding.render import render
from teliti_agent.coding.spec import ModuleSpec, load_spec
from teliti_verifiers import verify
from teliti_verifiers.index import Index

FAMILIES = (
    (ast.Add, ast.Sub, ast.Mult, ast.Div),
    (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq),
    (ast.In, ast.NotIn),
    (ast.And, ast.Or),
)
# All mutants are in one install, behind a switch. Number 0 is the code as it was written, which must pass.
HARNESS = """
import unittest

from ..models.{table} import MUTANT
from . import test_{table} as generated


class TestMutants(generated.{tests}):
    def passes(self, mutant, first):
        names = unittest.TestLoader().getTestCaseNames(generated.{tests})
        MUTANT[0] = mutant
        self.addCleanup(MUTANT.__setitem__, 0, 0)
        for name in sorted(names, key=lambda name: first not in name):
            savepoint = self.env.cr.savepoint(flush=False)
            try:
                getattr(self, name)()
            except Exception:
                if not mutant:
                    raise
                return False
            finally:
                savepoint.close(rollback=True)
                self.env.cr.clear()
                self.env.registry.clear_all_caches()
        return True

    def test_unchanged(self):
        self.assertTrue(self.passes(0, ""))
"""
TRIAL = """
    def test_mutant_{number}(self):
        self.assertFalse(self.passes({number}, {stem!r}))
"""


@click.command()
@click.argument("specs", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def operators(specs: tuple[Path, ...]) -> None:
    """How many wrong operators the generated tests catch."""
    index, total, missed = Index(), 0, 0
    for file in specs:
        mutants, survivors = _survivors(load_spec(file), index)
        total, missed = total + len(mutants), missed + len(survivors)
        for survivor in survivors:
            click.echo(f"{file.name}: not caught: {survivor}")
    click.echo(f"caught {total - missed}/{total}")


def _survivors(spec: ModuleSpec, index: Index) -> tuple[list[str], list[str]]:
    mutants: list[str] = []
    with tempfile.TemporaryDirectory(prefix="teliti-") as workshop:
        render(spec, index, folder := Path(workshop, spec.name))
        for model in spec.models:
            file, tests = folder / f"models/{model.table}.py", folder / f"tests/test_{model.table}.py"
            tree = ast.parse(file.read_text())
            harness = HARNESS.format(table=model.table, tests=re.findall(r"class (\w+)", tests.read_text())[0])
            for method in [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]:
                if named := re.fullmatch(r"(?:_compute|_check|calculate|action)_(\w+)", method.name):
                    body = method.body
                    for wrong, change in list(_mutated(method)):
                        mutants.append(f"{method.name}: {change}")
                        body = [ast.If(ast.parse(f"MUTANT[0] == {len(mutants)}", mode="eval").body, wrong.body, body)]
                        harness += TRIAL.format(number=len(mutants), stem=named[1])
                    method.body = body
            file.write_text(f"{ast.unparse(tree)}\nMUTANT = [0]\n")
            tests.with_name(f"test_{model.table}_mutants.py").write_text(harness)
            with (folder / "tests/__init__.py").open("a") as imports:
                imports.write(f"from . import test_{model.table}_mutants\n")
        report = verify(folder)
    errors = [finding.message for finding in report.findings if finding.severity == "error"]
    numbers = [re.match(r"TestMutants\.test_mutant_(\d+) fails", message) for message in errors]
    if report.error or not all(numbers):
        raise click.ClickException(f"{spec.name} fails for another reason: {report.error or errors}")
    return mutants, [mutants[int(number[1]) - 1] for number in numbers if number]


def _mutated(method: ast.FunctionDef) -> Iterator[tuple[ast.FunctionDef, str]]:
    for at, node in enumerate(ast.walk(method)):
        if isinstance(node, ast.BinOp | ast.BoolOp | ast.Compare):
            used = type(node.ops[0] if isinstance(node, ast.Compare) else node.op)
            for other in (each for family in FAMILIES if used in family for each in family if each is not used):
                changed = list(ast.walk(wrong := copy.deepcopy(method)))[at]
                setattr(changed, *(("ops", [other()]) if isinstance(node, ast.Compare) else ("op", other())))
                yield wrong, f"{ast.unparse(node)} → {ast.unparse(changed)}"
