"""From a request to changes. Each is applied as it is read, so that a later clause can name what it made."""

import re
from collections.abc import Iterator, Sequence
from typing import cast

from teliti_agent.changing import kinds, values
from teliti_agent.changing.adding import Addition
from teliti_agent.changing.anchors import Anchor, Anchors
from teliti_agent.changing.changes import VIEW_KINDS, Change, Kind, ViewKind
from teliti_agent.changing.clauses import Clause, targets
from teliti_agent.changing.editing.editor import Editor
from teliti_agent.changing.examples import load_examples
from teliti_agent.changing.leftovers import Leftovers
from teliti_agent.changing.mentions import Field, Mentions, Past
from teliti_agent.changing.rules import allow
from teliti_agent.changing.sentences import is_whole, next_clause
from teliti_agent.changing.words import VOID, Token
from teliti_agent.coding.spec import Place
from teliti_agent.judge import Judge
from teliti_agent.rules import Refusal

MAX_CHANGES = 60
# "Is the barcode unique?" has the words of a change. "Is Active should be required" has no question mark.
_QUESTION = re.compile(r"(?i)(is|are|was|does|did|why|should|must|apa|apakah|kenapa|mengapa)\b[^.!?\n]*\?")
_SECOND_THOUGHT = re.compile(
    r"(?i)(?:[,.]|\beh\b)\s*((?:tidak|tdk|n?gg?ak?) ?jadi|never ?mind|(?:scratch|forget) (?:that|it))"
    r"(?: deh| ya| ding)?\s*(?:$|[,.!])"
)


class Reader:
    def __init__(self, request: str, editor: Editor, past: Past, judge: Judge) -> None:
        self._request, self._editor, self._past, self._judge = request, editor, past, judge
        self._leftovers = Leftovers(judge)
        self.background = self._leftovers.background
        self.needless: list[Change] = []
        """What was asked for, and is so already."""
        self._previous: Clause | None = None
        self._fields: list[Field] = []

    def read(self) -> list[Change]:
        if found := _SECOND_THOUGHT.search(self._request):
            said = f"“{found[1]}” takes something back. Say only what to change."
            raise Refusal(self._judge.say(said, f"“{found[1]}” membatalkan sesuatu. Sebutkan yang jadi diubah saja."))
        changes: list[Change] = []
        position = 0
        while rest := [t for t in Anchors(self._editor.outline).tokens(self._request) if t.start >= position]:
            tokens, readings = next_clause(self._request, rest)
            fields = []
            for change in self._changes(tokens, readings):
                allow(change, self._editor.outline, self._judge)
                (changes if self._editor.apply(change) else self.needless).append(change)
                fields.append((change.model, change.field))
                if len(changes) > MAX_CHANGES:
                    raise Refusal(
                        self._judge.say("That is too much for one request.", "Terlalu banyak untuk satu permintaan.")
                    )
            self._fields, position = list(dict.fromkeys(fields)) or self._fields, tokens[-1].end
        self._leftovers.close(self._request, bool(changes or self.needless))
        return changes

    def _changes(self, tokens: Sequence[Token], readings: Sequence[Clause]) -> Iterator[Change]:
        said = [token for token in tokens if token.sort not in VOID]
        words = self._request[said[0].start : said[-1].end] if said else ""
        previous = self._previous.kind if self._previous else ""
        is_aside = not said or said[0].sort == "reason" or not any(map(is_whole, readings[:1]))
        is_purpose = any(token.sort == "purpose" for token in tokens) and (is_aside or readings[0].cost > 0.1)
        clause = None if is_aside or is_purpose else kinds.choose(words, readings, previous, self._judge)
        if not clause:
            self._leftovers.aside(self._request, tokens)
            return
        if _QUESTION.match(self._request[tokens[0].start :].lstrip(" ,")):
            said_so = f"“{words}” is a question. Say what to change.", f"“{words}” itu pertanyaan. Apa yang diubah?"
            raise Refusal(self._judge.say(*said_so))
        # "Weight shouldn't" has no word for removing, and "hide" names no field.
        is_wordless = clause.kind == "remove" and not clause.wording.cues
        is_verb = any(each.sort == "loose" and each.stem in load_examples().all_cues for each in clause.subjects)
        if clause.kind == "other" or is_wordless or is_verb:
            self._leftovers.decline([words])
        if clause.kind == "add":
            outline = self._editor.outline
            goes_on = self._fields and (previous == "add" or not outline.main_model)
            addition = Addition(self._request, tokens, outline, self._judge, self._leftovers)
            yield from addition.changes(self._fields[0][0] if goes_on else None)
        else:
            self._keep_data(clause, words)
            self._settle_negation(clause, words)
            doing = [", ".join(each.text for each in clause.subjects), self._judge.say(*kinds.NAMES[clause.kind])]
            self._leftovers.settle(self._request, clause.unused, ": ".join(filter(None, doing)))
            fields = self._subjects(clause, words)
            # Each goes right after the place's field, so the last goes first.
            for model, name in fields[:: -1 if any(key == "after" for key, _ in clause.places) else 1]:
                yield from self._of_field(clause, model, name, words)
        self._previous = clause

    def _keep_data(self, clause: Clause, words: str) -> None:
        is_renaming = clause.kind == "label" and "label" not in clause.wording.cues and clause.text[0].sort != "quoted"
        if clause.kind in ("remove", "retype") or (is_renaming and re.fullmatch(r"[a-z]\w*_\w+", clause.text[0].text)):
            raise Refusal(
                self._judge.say(
                    f"“{words}” would lose stored data, so I will not do it. I can hide a field, or add another.",
                    f"“{words}” akan menghilangkan data yang tersimpan, jadi tidak saya kerjakan. Field-nya bisa saya"
                    " sembunyikan, atau saya tambahkan field lain.",
                )
            )

    def _settle_negation(self, clause: Clause, words: str) -> None:
        """The "not" of "not required and unique" may or may not reach the second word."""
        is_bare = len(clause.wording.stems) == 1 and clause.tokens[0].text.casefold() in ("and", "dan", "&")
        if is_bare and self._previous and self._previous.wording.negations:
            doing = self._judge.say(*kinds.NAMES[clause.kind])
            if not self._judge.confirm(f"Does “{words}” mean to {doing}?", f"Apakah “{words}” berarti {doing}?"):
                self._leftovers.decline([words])

    def _subjects(self, clause: Clause, words: str) -> list[Field]:
        outline, mentions = self._editor.outline, Mentions(self._editor.outline, self._judge)
        named = [*clause.subjects, *clause.choices, *clause.models, *(token for _, token in clause.places)]
        anchors = [token for token in named if isinstance(token, Anchor)]
        models = [name for name in outline.models if all(any(t.model == name for t in a.targets) for a in anchors)]
        subjects = [token for token in clause.subjects if token.sort not in ("it", "them")]
        if clause.choices:
            owners = {(target.model, target.field) for token in subjects for target in targets(token, "field")}
            choices = [t for t in clause.choices[0].targets if not owners or (t.model, t.field) in owners]
            return [mentions.field(clause.choices[0].text, choices, models)]
        found = [mentions.field(token.text, targets(token, "field"), models) for token in subjects]
        if len(subjects) == len(clause.subjects) > 0:
            return found
        if clause.kind == "choice":
            return [mentions.with_choices(words, self._fields or next(iter(self._past.steps), ()), models)]
        several = any(token.sort == "them" for token in clause.subjects)
        # After "add A and B", a bare "show in the list" is said of both, but "it" is not.
        earlier = self._fields if several or not clause.subjects or len(self._fields) < 2 else []
        past = Past([self._fields], self._past.view) if self._fields else self._past
        earlier = earlier or mentions.earlier(words, past, several)
        if any(model not in models for model, _ in earlier):
            earlier = [mentions.field(words, [], models)]
        return [*found, *earlier]

    def _of_field(self, clause: Clause, model: str, name: str, words: str) -> Iterator[Change]:
        outline, kind = self._editor.outline, cast(Kind, clause.kind.replace("undefault", "default"))
        change = Change(kind=kind, model=model, field=name)
        if clause.kind in ("show", "hide", "move"):
            place = self._place(clause, model)
            for view in self._views(clause, model, name, words):
                yield change.model_copy(update={"view": view, "place": place})
        elif clause.text:
            place = self._place(clause, model, name)
            yield from values.read(
                clause, change.model_copy(update={"place": place}), self._request, outline, self._judge
            )
        else:
            yield change

    def _views(self, clause: Clause, model: str, name: str, words: str) -> list[ViewKind]:
        every, outline = VIEW_KINDS, self._editor.outline
        if named := [view for view in every if view in clause.views]:
            return named
        showing = [view for view in every if any(screen.showing(name) for screen in outline.screens(model, view))]
        if clause.kind == "hide":
            return showing or ["form"]
        if self._previous and self._previous.views and not clause.subjects:
            return [view for view in every if view in self._previous.views]
        if clause.kind == "move" or clause.places:
            return showing[:1] if clause.kind == "move" and showing else ["form"]
        question = f"In which view: “{words}”?", f"Di tampilan mana: “{words}”?"
        options = {str(view): str(view) for view in every} | {"": self._judge.say("none of these", "bukan semuanya")}
        if not (chosen := self._judge.choose(*question, options)):
            self._leftovers.decline([words])
        return [cast(ViewKind, chosen)]

    def _place(self, clause: Clause, model: str, chosen_in: str = "") -> Place:
        """With `chosen_in`, it is a place among that field's choices."""
        found, mentions = dict[str, str](), Mentions(self._editor.outline, self._judge)
        for key, token in clause.places:
            keys = [t.key for t in getattr(token, "targets", ()) if t.key and (t.model, t.field) == (model, chosen_in)]
            if (
                key in found
                or found.keys() | {key} >= {"after", "before"}
                or ((chosen_in or token.sort == "choice") and not keys)
            ):
                self._leftovers.decline([self._request[clause.tokens[0].start : clause.tokens[-1].end].strip(" ,.")])
            if keys:
                found[key] = keys[0]
            elif token.sort == "it":
                found[key] = (self._fields or mentions.earlier(token.text, self._past, False))[-1][1]
            else:
                found[key] = mentions.field(token.text, targets(token, "field"), [model])[1]
        return Place.model_validate(found)
