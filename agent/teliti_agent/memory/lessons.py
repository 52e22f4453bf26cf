"""What led to a PASS before: repairs, and the user's answers. Kept in SQLite, where the user can forget them.

corrections = Corrections(Lessons(), ask, request)
judge = Judge(model, corrections.ask, language)
...
corrections.keep()      # only after a PASS
"""

import json
import sqlite3
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any, Literal

from teliti_agent.data import data_dir
from teliti_agent.questions import Ask, Question
from teliti_verifiers.errors import CannotJudge

FORMAT = 1
MAX_LESSONS = 10_000
Kind = Literal["repair", "correction"]
# AUTOINCREMENT, so that the id of a forgotten lesson never comes to mean another.
_SCHEMA = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS lesson (
        id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, cue TEXT NOT NULL, summary TEXT NOT NULL,
        answer TEXT NOT NULL, run TEXT NOT NULL, time INTEGER NOT NULL, UNIQUE (kind, cue));
    PRAGMA user_version = {FORMAT};
    COMMIT;
"""


@dataclass(frozen=True)
class Lesson:
    id: int
    kind: Kind
    summary: str
    answer: Any
    time: int


class Lessons:
    """A cue and an answer are anything that JSON can hold. A later answer to a cue replaces the earlier."""

    def __init__(self) -> None:
        self.file = data_dir() / "lessons.sqlite3"

    def recall(self, kind: Kind, cue: object) -> Lesson | None:
        return next(iter(self._select("kind = ? AND cue = ?", kind, json.dumps(cue))), None)

    def all(self) -> list[Lesson]:
        return self._select("1")

    def learn(self, kind: Kind, cue: object, answer: object, summary: str, run: str = "") -> None:
        """`run` is that of the module's history, so that taking the run back can forget what it taught."""
        summary = " ".join(summary.encode(errors="replace").decode().split())
        with self._open() as database:
            database.execute(
                "INSERT OR REPLACE INTO lesson (kind, cue, summary, answer, run, time) VALUES (?, ?, ?, ?, ?, ?)",
                (kind, json.dumps(cue), summary, json.dumps(answer), run, int(time.time())),
            )
            oldest = "SELECT id FROM lesson ORDER BY id DESC LIMIT -1 OFFSET ?"
            database.execute(f"DELETE FROM lesson WHERE id IN ({oldest})", (MAX_LESSONS,))

    def forget(self, ids: Iterable[int]) -> int:
        return self._delete("id IN (SELECT value FROM json_each(?))", json.dumps(list(ids)))

    def forget_run(self, run: str) -> int:
        return self._delete("run = ?", run)

    def _select(self, condition: str, *values: str) -> list[Lesson]:
        if not self.file.exists():
            return []
        with self._open() as database:
            query = f"SELECT id, kind, summary, answer, time FROM lesson WHERE {condition} ORDER BY id"
            rows = database.execute(query, values).fetchall()
        return [Lesson(number, kind, text, json.loads(answer), when) for number, kind, text, answer, when in rows]

    def _delete(self, condition: str, value: str) -> int:
        if not self.file.exists():
            return 0
        with self._open() as database:
            return database.execute(f"DELETE FROM lesson WHERE {condition}", (value,)).rowcount

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self.file, timeout=30)) as database, database:
                if (version := database.execute("PRAGMA user_version").fetchone()[0]) not in (0, FORMAT):
                    raise CannotJudge(f"{self.file} is of another release of Teliti. Use that release, or delete it.")
                if not version:
                    database.executescript(_SCHEMA)
                # What is forgotten is gone from the file too.
                database.execute("PRAGMA secure_delete = ON")
                yield database
        except sqlite3.Error as error:
            raise CannotJudge(
                f"The memory in {self.file} cannot be used ({error}). Delete it to start afresh."
            ) from error


class Corrections:
    """Stands between a run and the user, and answers what the user has answered before."""

    def __init__(self, lessons: Lessons, ask: Ask, request: str) -> None:
        self._lessons, self._ask, self._request = lessons, ask, " ".join(request.casefold().split())
        self._asked: set[Question] = set()
        self._new: dict[Question, str] = {}

    def ask(self, question: Question) -> str:
        # A question that comes again in one run may have been given an answer that is no longer usable.
        lesson = None if question in self._asked else self._lessons.recall("correction", self._cue(question))
        self._asked.add(question)
        if lesson:
            print(f"Remembered (`teliti memory forget {lesson.id}` to be asked): {lesson.summary!r}", file=sys.stderr)
            return str(lesson.answer)
        self._new[question] = self._ask(question)
        return self._new[question]

    def keep(self, run: str = "") -> None:
        """Remember this run's answers. Call it only when the run has passed."""
        for question, answer in self._new.items():
            self._lessons.learn("correction", self._cue(question), answer, f"{question.text} -> {answer}", run)

    def _cue(self, question: Question) -> object:
        """What some quoted words mean holds for any request. A yes or no, or free text, holds only for this one."""
        is_general = len(question.options) > 2 and "“" in question.text
        return [question.text, sorted(question.options), "" if is_general else self._request]
