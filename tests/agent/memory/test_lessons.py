import json
import sqlite3
from contextlib import closing

import click
import pytest
from click.testing import CliRunner

from teliti_agent.cli.main import teliti
from teliti_agent.memory import lessons
from teliti_agent.memory.lessons import Corrections, Lessons
from teliti_agent.questions import NeedsAnswer, Question, nobody
from teliti_verifiers import CannotJudge

TYPE = Question("What type is “berat”?", ("text", "number", "date"))
YES_OR_NO = Question("Is “berat” required?", ("yes", "no"))
FREE = Question("Which fields should it have?")


@pytest.fixture(autouse=True)
def _empty(tmp_path, monkeypatch):
    monkeypatch.setenv("TELITI_DATA", str(tmp_path))


def memory(*arguments):
    return CliRunner().invoke(teliti, ["memory", *arguments], standalone_mode=False, catch_exceptions=False).stdout


def test_an_answer_counts_only_after_a_pass_and_only_where_it_holds():
    answers = {TYPE: "number", YES_OR_NO: "no", FREE: "name'); DROP TABLE lesson; --"}
    first = Corrections(Lessons(), answers.get, "Modul ikan")
    assert [first.ask(question) for question in answers] == list(answers.values())
    assert Lessons().all() == []
    first.keep()
    again, other = Corrections(Lessons(), nobody, "modul  ikan"), Corrections(Lessons(), nobody, "Modul sapi")
    assert [again.ask(question) for question in answers] == list(answers.values())
    assert other.ask(TYPE) == "number"
    for corrections, question in [(other, YES_OR_NO), (other, FREE), (again, FREE)]:
        with pytest.raises(NeedsAnswer):
            corrections.ask(question)


def test_the_user_lists_and_forgets():
    assert memory("list") == "Nothing is remembered.\n"
    for cue in "abc":
        Lessons().learn("repair", cue, [cue], f"secret {cue}\x1b")
    assert "   2  repair      secret b\ufffd\n" in memory("list")
    with pytest.raises(CannotJudge, match="id 9"):
        memory("forget", "1", "9")
    with pytest.raises(click.UsageError):
        memory("forget")
    assert memory("forget", "1", "3") == "Forgot 2.\n"
    assert [(each["id"], each["answer"]) for each in json.loads(memory("list", "--json"))["lessons"]] == [(2, ["b"])]
    assert memory("forget", "--all") == "Forgot 1.\n"
    assert b"secret" not in Lessons().file.read_bytes()


def test_the_latest_answer_stands_and_the_oldest_lesson_goes(monkeypatch):
    monkeypatch.setattr(lessons, "MAX_LESSONS", 2)
    for cue, answer in ["a1", "b2", "b3", "c4"]:
        Lessons().learn("repair", cue, answer, "")
    assert [lesson.answer for lesson in Lessons().all()] == ["3", "4"]


def test_a_file_of_another_format_or_a_damaged_one_is_left_alone():
    with closing(sqlite3.connect(Lessons().file)) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(CannotJudge, match="another release"):
        Lessons().learn("repair", "a", "b", "")
    Lessons().file.write_text("not a database" * 20)
    with pytest.raises(CannotJudge, match="cannot be used"):
        Lessons().all()
