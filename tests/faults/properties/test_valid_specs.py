"""Specs of every feature, put together at random. What they render passes, and is what they say."""

import json
import subprocess
import sys
from itertools import count
from pathlib import Path
from random import Random

import pytest
from hypothesis import strategies as st

from teliti_agent.coding import repair, requirement, rules
from teliti_agent.coding.render import render
from teliti_agent.coding.spec import ModuleSpec
from teliti_agent.judge import Judge
from teliti_agent.questions import nobody
from teliti_verifiers import Verdict, verify
from teliti_verifiers.chain import STATIC_STAGES
from teliti_verifiers.index import Index

# Among them are words that mean something to SQL, to Python or to a generated file.
NAMES = "order user group date type end limit record line vals math models fields api doc x1 kode harga " + "long" * 11
LABELS = [
    "Nama",
    "Diskon (%)",
    "R&D <b>",
    'Tuan "A"',
    "Jum'at",
    "100%s",
    "a\\b",
    "Größe ✓",
    "{{ x }}",
    "1",
    "Tgl. / No",
]
DEFAULTS = {
    "char": ["x", "50% 'off'"],
    "text": ["a\nb"],
    "html": [],
    "int": [0, 7, -3],
    "float": [0.5, 2],
    "money": [1500],
    "bool": [True, False],
    "date": ["today", "2030-01-31"],
    "datetime": ["now", "2030-01-31 08:00:00"],
    "choice": ["a"],
    "image": [],
    "file": [],
    "link": [],
    "links": [],
}
NEEDS = {
    "a": "int",
    "b": "float",
    "m": "money",
    "d": "date",
    "e": "date",
    "t": "datetime",
    "u": "datetime",
    "s": "char",
}
FORMULAS = {
    "int": ["{a} * 2 + 1", "days({d}, {e})", "len({s})", "round({b})", "years({d}, today())", "max({a}, 3)"],
    "float": ["{b} / {a}", "hours({t}, {u})", "abs({a} - {b})", "round({b} * 1.1, 2)", "{a} if {b} > 2 else -1"],
    "money": ["{m} * {a} * (1 - {b} / 100)", "min({m}, 5000)"],
    "date": ["add_days({d}, {a})", "add_months({d}, 6)"],
    "datetime": ["add_hours({t}, 2)"],
    "bool": ["{d} < today()", "filled({s}) and {a} != 0", "not contains({s}, '%')"],
    "char": ["join({s}, 'x')", "'yes' if {a} > 1 else 'no'"],
    "choice": ["'a' if {b} >= 10 else 'b_2'"],
}
CHECKS = ["{a} >= 0", "{b} > 0 and {b} <= 100", "{e} >= {d}", "{u} > {t}", "len({s}) <= 40", "{m} > {b} or {a} == 1"]
EXAMPLES = [(8, 1), (9, 2), (100, 13)]
PLACES = [{}, {"after": "vat"}, {"before": "city"}, {"new_tab": "More"}, {"after": "website", "new_section": "More"}]


class Writer:
    def __init__(self, random):
        self.random, self.pick, self.serial = random, random.choice, count(1)

    def maybe(self, odds=0.3):
        return self.random.random() < odds

    def field(self, fields, kind, **more):
        free = [name for name in self.names if all(field["name"] != name for field in fields)]
        name = self.pick(free) if free and self.maybe(0.6) else f"field_{next(self.serial)}"
        fields.append({"name": name, "label": f"{self.pick(LABELS)} {next(self.serial)}", "type": kind, **more})
        if kind == "choice" and "choices" not in more:
            fields[-1]["choices"] = [{"key": key, "label": f"{self.pick(LABELS)} {key}"} for key in ("a", "b_2", "3")]
        return fields[-1]

    def typed(self, fields, links):
        field = self.field(fields, kind := self.pick(list(DEFAULTS)))
        field |= {"comodel": self.pick(links)} if kind in ("link", "links") else {}
        field |= {"required": kind != "bool" and field.get("comodel") != "my.main" and self.maybe()}
        if DEFAULTS[kind] and self.maybe():
            field["default"] = self.pick(DEFAULTS[kind])
        elif kind in ("char", "int", "date") and self.maybe():
            field["unique"] = True

    def over_own_fields(self, fields, expression):
        needed = {key: self.field(fields, kind)["name"] for key, kind in NEEDS.items() if f"{{{key}}}" in expression}
        return expression.format(**needed)

    def model(self, name, links, names=()):
        self.names = names or NAMES.split()
        fields, own_rules = [], []
        for _ in range(self.random.randint(1, 5)):
            self.typed(fields, links)
        while self.maybe(0.45):
            kind = self.pick(list(FORMULAS))
            self.field(fields, kind, formula=self.over_own_fields(fields, self.pick(FORMULAS[kind])))
        while self.maybe():
            own_rules.append({"check": self.over_own_fields(fields, self.pick(CHECKS))})
        if self.maybe(0.2):
            own_rules.append({"together": self.over_own_fields(fields, "{s} {a}").split()})
        if self.maybe(0.2):
            start, end, *per = self.over_own_fields(fields, self.pick(["{d} {e}", "{t} {u} {s}"])).split()
            own_rules.append({"overlap": {"start": start, "end": end, "per": per}})
        if self.maybe(0.15):
            seats = self.field(fields, "int")["name"]
            examples = [{"given": {seats: given}, "result": result} for given, result in EXAMPLES]
            method = {"wording": "tables of eight", "examples": examples, "body": f"return ({seats} + 7) // 8"}
            self.field(fields, "int", method=method)
        self.random.shuffle(fields)
        own_rules = [{"name": f"rule_{next(self.serial)}", **rule} for rule in own_rules]
        return {"name": name, "title": self.pick(LABELS), "fields": fields, "rules": own_rules}

    def main(self, spec):
        main = self.model("my.main", ["res.partner", "res.country", "my.list", "my.main"])
        fields = main["fields"]
        main |= {feature: self.maybe() for feature in ("chatter", "report", "multi_company")}
        if self.maybe():
            self.field(fields, "char", numbering={"prefix": self.pick(["", "A/{year}/", "%{month}-"]), "digits": 3})
        for field in fields:
            field["tracked"] = main["chatter"] and field["type"] in ("char", "int", "money", "choice") and self.maybe()
            field["place"] = {key: self.pick(LABELS) for key in ("new_tab", "new_section") if self.maybe(0.15)}
        if self.maybe(0.4):
            buttons = [
                {
                    "name": "go",
                    "sources": ["a"],
                    "target": "b_2",
                    "managers_only": "access" in spec and self.maybe(0.5),
                },
                {"name": "stop", "sources": ["a", "b_2"], "target": "3"},
            ]
            main["workflow"] = {
                "field": self.field(fields, "choice", default="a")["name"],
                "buttons": [{**button, "label": self.pick(LABELS)} for button in buttons],
                "locked": ["b_2"] * self.maybe(0.5),
                "void": ["3"] * self.maybe(0.5),
            }
        return main

    def lines(self, main):
        lines = self.model("my.line", ["res.partner", "my.list"])
        owner = self.field(lines["fields"], "link", comodel="my.main", required=True)["name"]
        amount = self.field(lines["fields"], "money")["name"]
        held = self.field(main["fields"], "lines", comodel="my.line", inverse=owner)["name"]
        total = self.pick([f"sum({held}.{amount})", f"avg({held}.{amount} * 2)", f"count({held})"])
        self.field(main["fields"], "money", formula=total)
        return lines | ({"owner": owner} if self.maybe(0.8) else {})

    def extension(self):
        partner = self.model("res.partner", ["res.country", "my.list"], ["order", "kode", "harga"])
        for field in partner["fields"]:
            field |= {"place": self.pick(PLACES), "in_list": self.maybe(), "in_search": self.maybe()}
        # Odoo makes contacts of its own, as for each user, and a rule would have to let those by.
        return partner | {"extends": True, "rules": []}

    def spec(self):
        spec = {"name": "my_module", "title": self.pick(LABELS), "request": self.pick(["", "Buatkan modul dengan ini"])}
        if self.maybe(0.4):
            may = self.pick([["read"], ["read", "create", "write"], ["read", "create", "write", "delete"]])
            spec["access"] = {"user": self.pick(LABELS), "user_may": may, "own_only": self.maybe(0.5)}
        models = [main := self.main(spec)]
        models += [self.lines(main)] if self.maybe(0.4) else []
        models += [self.extension()] if self.maybe(0.25) else []
        entry = {"name": "name", "label": "Name", "type": "char", "required": True}
        records = self.random.sample(LABELS, self.pick([0, 2]))
        models.append({"name": "my.list", "title": "List", "fields": [entry], "records": records})
        if self.maybe():
            spec["translations"] = {field["label"]: self.pick(LABELS) for field in main["fields"] if self.maybe(0.5)}
        return {**spec, "models": models}


SPECS = st.randoms(use_true_random=True).map(lambda random: Writer(random).spec())


def test_the_static_stages_and_the_requirement_pass(for_all, tmp_path_factory):
    index = Index()

    @for_all(SPECS, quick=6, full=60, shrink=False)
    def holds(content):
        spec, folder = ModuleSpec.model_validate(content), tmp_path_factory.mktemp("spec") / "my_module"
        rules.leave_odoo_whole(spec, index)
        spec = repair.relocate(spec, index, Judge(None, nobody, "en"), anew=False)
        rules.make_sense(spec, index)
        render(spec, index, folder)
        report = verify(folder, stages=STATIC_STAGES, index=index)
        assert report.verdict is Verdict.PASS, (folder, report.error, report.findings)
        assert requirement.check(spec, folder, index, None) == []


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.full_size) for seed in range(1, 6))])
def test_it_installs_and_its_tests_pass(tmp_path, record_property, seed):
    (file := tmp_path / "spec.json").write_text(json.dumps(Writer(Random(seed)).spec()))
    command = [Path(sys.executable).with_name("teliti"), "new", "--spec", file, "--out", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, done.stderr + done.stdout[-3000:]
    record_property("examples", 1)
