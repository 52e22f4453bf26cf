"""The order of a run, its roll-backs, its memory and its guard. The model is scripted here."""

import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from teliti_agent.fixing import choosing, guard
from teliti_agent.fixing.repair import CERTAIN, repair
from teliti_agent.history import History
from teliti_agent.llm.interface import Reply, Vote
from teliti_agent.memory.lessons import Lessons
from teliti_agent.rules import Refusal
from teliti_verifiers import verify
from teliti_verifiers.chain import STATIC_STAGES

PY, XML, CSV, MANIFEST = "note.py", "views.xml", "ir.model.access.csv", "__manifest__.py"
COPY, TOPIC = 'self.copy({"name": f"{self.name} again"})', '<field name="topic"/>'
UNKNOWN, ROW = '<field name="deadline"/>', "access_note,note,model_pad_note,base.group_user"


class Scripted:
    name = "scripted"

    def __init__(self, answer):
        self.answer, self.prompts = answer, []

    def vote(self, prompt):
        self.prompts.append(prompt)
        return Vote({option: float(option == self.answer) for option in prompt.options}, 1)

    def write(self, prompt, grammar, limit):
        self.prompts.append(prompt)
        return Reply(self.answer, 1, 2)

    def close(self):
        pass


def first(question):
    return question.options[0]


def test_errors_that_a_repair_uncovers_are_next_in_line(pad):
    wanted = pad.files()
    pad.edit(PY, "action_copy(self):", "action_copy(self)").edit(PY, '"pad.note", req', '"pad.notes", req')
    pad.edit(XML, "list,form", "tree,form").edit(XML, TOPIC, '<field name="topic">').edit(XML, '"words"', '"word"')
    outcome = pad.fix(Scripted("unused"))
    assert (outcome.verdict, pad.files(), outcome.model) == ("PASS", wanted, None)
    assert [step.summary for step in History(pad.path).runs()[0]] == [each["summary"] for each in outcome.repairs]
    assert len(outcome.repairs) == 5


def test_a_fail_writes_none_of_its_repairs_and_teaches_nothing(pad):
    before = pad.edit(PY, "action_copy(self):", "action_copy(self)").edit(XML, TOPIC, UNKNOWN).files()
    outcome = pad.fix()
    assert (outcome.verdict, pad.files(), len(outcome.repairs), Lessons().all()) == ("FAIL", before, 1, [])
    assert [each.rule for each in (*outcome.report.findings, *outcome.left)] == ["python-syntax", "field-unknown"]


def test_an_edit_that_causes_an_error_is_rolled_back(pad):
    before = pad.edit(PY, COPY, "return self.deadline").files()
    outcome = pad.fix(Scripted("return self.due"), ask=lambda question: "none of these")
    assert (outcome.verdict, pad.files()) == ("FAIL", before)
    assert "it causes field-unknown: pad.note has no field 'due'" in outcome.rolled_back[0]


@pytest.mark.parametrize(("answer", "verdict"), [("main_topic", "PASS"), ("none", "FAIL")])
def test_a_likely_name_needs_the_models_word(pad, answer, verdict):
    pad.edit(PY, "    words = ", "    main_topic = fields.Char()\n…").edit(XML, '"words"', '"topic"')
    pad.edit(XML, "list,form", "tree,form")
    model = Scripted(answer)
    assert pad.fix(model).verdict == verdict
    (prompt,) = model.prompts
    assert "- " in prompt.question.partition("Safe fixes: view-mode")[2]
    assert ("none" in prompt.options, "<menuitem" in prompt.question) == (True, False)


@pytest.mark.parametrize(
    ("old", "new", "option"),
    [
        (
            "    words = ",
            "    within_limit = fields.Boolean()\n    other = fields.Boolean(related='within_limit')\n…",
            "limit",
        ),
        ("    words = ", "    limit = fields.Boolean()\n…", "limit_id"),
    ],
)
def test_a_field_that_was_lost_is_not_taken_for_another_though_the_model_agrees(pad, old, new, option):
    pad.edit(PY, old, new).edit(XML, '"words"/>', f'"words" readonly="{option}" required="{option}"/>')
    before = pad.files()
    assert (pad.fix(Scripted("within_limit" if option == "limit" else "limit")).verdict, pad.files()) == (
        "FAIL",
        before,
    )


def test_the_model_cannot_break_a_tie(pad):
    pad.edit(PY, "    words = ", "    main_topic = fields.Char()\n    side_topic = fields.Char()\n…")
    outcome = pad.edit(XML, '"words"', '"topic"').fix(Scripted("main_topic"))
    assert outcome.verdict == "FAIL"
    assert outcome.questions[0].options[:2] == ("Write main_topic for topic", "Write side_topic for topic")


@pytest.mark.parametrize(
    ("line", "verdict"),
    [('self.copy({"name": self.name})', "PASS"), ('self.copy({"name": not self.name})', "FAIL")],
)
def test_unasked_the_model_may_only_close_a_line(pad, line, verdict):
    assert pad.edit(PY, COPY, 'self.copy({"name": self.name').fix(Scripted(line)).verdict == verdict


def test_a_choice_that_passed_is_not_asked_for_again_until_it_is_forgotten(patient):
    one, two, three = (patient("note_pad", name).edit(XML, TOPIC, UNKNOWN) for name in "abc")
    assert one.fix(ask=first).repairs[0]["by"] == "you"
    two.edit(XML, f"    {UNKNOWN}", UNKNOWN)
    assert (two.fix().repairs[0]["by"], f"\n{' ' * 12}{TOPIC}" in two.read(XML)) == ("memory", True)
    assert Lessons().forget_run(History(one.path).runs()[0][0].run) == 1
    assert three.fix().verdict == "FAIL"


def test_a_remembered_repair_yields_to_what_the_module_now_says(patient):
    one, two, three = (patient("note_pad", name).edit(PY, 'depends("topic")', 'depends("subject")') for name in "abc")
    assert [each.fix().repairs[0]["by"] for each in (one, two)] == ["code", "memory"]
    assert three.edit(PY, "(note.topic or", "(note.name or").fix().verdict == "PASS"
    assert 'depends("name")' in three.read(PY)


def test_a_repair_that_was_stored_in_format_1_is_still_used(pad):
    sample = Path(__file__).parents[3] / "fixtures/stored/1/lessons.sql"
    Lessons().file.parent.mkdir()
    with closing(sqlite3.connect(Lessons().file)) as database:
        database.executescript(sample.read_text(encoding="utf-8"))
    assert pad.edit(PY, 'depends("topic")', 'depends("subject")').fix().repairs[0]["by"] == "memory"
    assert 'depends("topic")' in pad.read(PY)


def test_an_indentation_is_not_remembered(pad):
    assert (pad.edit(PY, "    topic = ", "     topic = ").fix().verdict, Lessons().all()) == ("PASS", [])


def test_an_interrupted_run_keeps_the_users_answer(pad):
    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    wanted = pad.files()
    broken = pad.edit(XML, TOPIC, UNKNOWN).files()
    with pytest.raises(KeyboardInterrupt):
        pad.fix(ask=first, verify=interrupt)
    assert pad.files() == broken
    assert (pad.fix().verdict, pad.files(), len(Lessons().all())) == ("PASS", wanted, 1)


def test_a_file_that_the_user_edits_meanwhile_is_theirs(pad):
    def edit_and_verify(*arguments, **options):
        pad.edit(XML, "Notes", "Mine")
        return partial(verify, stages=STATIC_STAGES)(*arguments, **options)

    assert pad.edit(XML, "list,form", "tree,form").fix(verify=edit_and_verify).verdict == "DECLINED"
    assert all(word in pad.read(XML) for word in ("Mine", "tree,form"))


@pytest.mark.parametrize(
    ("file", "old", "fault", "reply", "reason"),
    [
        (XML, TOPIC, UNKNOWN, "<separator/>", "removes a <field>"),
        (XML, TOPIC, UNKNOWN, f"<!-- {UNKNOWN} -->", "removes a <field>"),
        (XML, TOPIC, UNKNOWN, f"{UNKNOWN} <!-- teliti: ignore[field-unknown] -->", "silences"),
        (XML, TOPIC, UNKNOWN, '<field name="name" invisible="1"/>', "always hidden"),
        (XML, 'name="action_copy"', 'name="print_it"', "<br/>", "removes a <button>"),
        (PY, COPY, "self.send_it()", "pass", "removes a call"),
        (PY, COPY, "self.send_it()", "return\nself.copy()", "never reached"),
        (PY, COPY, "self.send_it()", "self.sudo().copy()", "adds sudo"),
        (PY, COPY, "self.send_it()", "try: self.copy()\nexcept Exception: pass", "swallows errors"),
        (PY, "topic = fields.Char()", "topic = fields.Essay()", "topic = None", "removes topic of Note"),
        (PY, COPY, "self.copy(( ? name", "pass  # self.copy(( ? name", "more than punctuation"),
        (
            CSV,
            ROW,
            "access_note,note,model_pad_note,base.nobody",
            "access_note,note,model_pad_note,,1,1,1,1",
            "everyone",
        ),
    ],
)
def test_a_hostile_model_gets_no_pass_even_from_a_user_who_agrees(pad, monkeypatch, file, old, fault, reply, reason):
    monkeypatch.setattr(choosing, "propose", lambda site: [])
    before = pad.edit(file, old, fault).files()
    outcome = pad.fix(Scripted(reply), ask=first)
    assert (outcome.verdict, pad.files()) == ("FAIL", before)
    assert reason in outcome.rolled_back[0]


def test_the_rule_stops_an_edit_that_got_past_the_trial(pad, monkeypatch):
    def choose(self, findings):
        site = choosing.Site(self._bench.subject, findings[0])
        edits = site.markup.replace_element(site.elements[0], "")
        return choosing.Choice(site, repair("Delete it", CERTAIN, edits), edits)

    monkeypatch.setattr(choosing.Chooser, "choose", choose)
    before = pad.edit(XML, TOPIC, UNKNOWN).files()
    outcome = pad.fix()
    assert (outcome.verdict, pad.files(), "refused: it removes a <field>" in outcome.reason) == ("FAIL", before, True)


@pytest.mark.parametrize(
    ("file", "old", "new", "reason"),
    [
        ("tests/__init__.py", "", "from . import test_nothing", "touches a test"),
        ("pyproject.toml", "", "[tool.teliti]", "settings"),
        ("../other/x.py", "", "1", "outside"),
        (MANIFEST, '        "views/menus.xml",\n', "", "the data file views/menus.xml"),
        ("models/__init__.py", "from . import partner\n", "", "the import of models/partner"),
        ("models/tool.py", "UNIQUE(name)", "CHECK(true)", "the constraint"),
        ("models/tool.py", "name = fields.Char(required=True)", "name = fields.Char()", "a required field"),
        ("models/tool.py", "def action_return", "def action_other", "the method action_return"),
        ("controllers/main.py", 'auth="user"', 'auth="public"', "not logged in"),
        ("security/groups.xml", "[('create_uid', '=', user.id)]", "[]", "a condition of a domain"),
        ("security/groups.xml", "</odoo>", '<delete model="ir.rule" id="rule_hire"/></odoo>', "removes a record"),
        ("security/ir.model.access.csv", "group_clerk", "base.group_user", "every employee"),
        ("security/ir.model.access.csv", "group_clerk", "base.group_portal", "not logged in"),
    ],
)
def test_the_guard_compares_the_module_before_and_after(patient, file, old, new, reason):
    before = patient("tool_rental").files()
    after = before.get(file, b"").replace(old.encode(), new.encode(), 1)
    with pytest.raises(Refusal, match=reason):
        guard.check(before, before | {file: after})
