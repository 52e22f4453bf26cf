"""From a marked request to a module's spec."""

import re
from collections import defaultdict
from itertools import pairwise
from typing import Any, Literal

from teliti_agent.coding import doubts, lookup, naming, neighbours, repair, rules
from teliti_agent.coding.draft import Draft, Wish
from teliti_agent.coding.fields import FieldReader
from teliti_agent.coding.form import home_addon, main_form
from teliti_agent.coding.glossary import translate
from teliti_agent.coding.logic.clauses import Clause, clauses
from teliti_agent.coding.logic.examples import ask_for_examples
from teliti_agent.coding.logic.wishes import Wishes, is_beyond_templates
from teliti_agent.coding.outline import Outline, Sketch
from teliti_agent.coding.placing import AppPlacer
from teliti_agent.coding.recall import model_names
from teliti_agent.coding.render.translation import labels
from teliti_agent.coding.spec import FieldSpec, ModuleSpec, Place
from teliti_agent.judge import Judge
from teliti_agent.memory.tagger import Tagging
from teliti_agent.rules import Refusal
from teliti_verifiers.index import Index

# Odoo gives a field of one of these names a meaning of its own: `active` hides records, for instance.
SPECIAL_NAMES = {"active", "x_active", "parent_path", "currency_id", "context", "parent", "uid", "today", "now", "self"}
_IN_APP = re.compile(r"(?i)( form)? (di|in|of|pada)( the| modul| aplikasi| menu)? ")
PLACE_KEYS = {"newtab": "new_tab", "newsection": "new_section"}

Said = tuple[tuple[str, tuple[str, ...]], ...]
"""The user's words for each key of a `Place`."""


class Reader:
    """With `partial`, a wish that cannot be built is left out and named in the spec, rather than refused."""

    def __init__(self, tagging: Tagging, index: Index, judge: Judge, partial: bool = False) -> None:
        self._tagging = tagging = neighbours.settle(tagging)
        self._index, self._judge, self._partial = index, judge, partial
        self._left_out: list[str] = []
        # No question is worth the user's time if the answer will be no.
        sure = [span for span in tagging.spans if span.tag != "x" or span.odds >= doubts.LIKELY]
        self._leave_out([] if partial else list(filter(is_beyond_templates, clauses(tagging, sure, judge))))
        self._draft = Draft(tagging, doubts.settle(tagging, judge, plain_only=False), judge)
        found = clauses(tagging, self._draft.spans, judge)
        self._clauses = [clause for clause in found if not is_beyond_templates(clause)]
        self._leave_out([clause for clause in found if clause not in self._clauses])

    @property
    def has_fields(self) -> bool:
        return bool(self._draft.wishes)

    def read(self) -> ModuleSpec:
        host = self._host()
        main = self._extension(host) if host else self._new_model()
        outline = Outline(main, self._draft, self._index, self._judge)
        taken = {
            *rules.taken_names(self._index, None, any(c.has("chatter", "track") for c in self._clauses)),
            *SPECIAL_NAMES,
        }
        in_main = rules.taken_names(self._index, host) | taken if host else taken
        reader, depends = FieldReader(self._draft, self._index, self._judge, outline), list[str]()
        for sketch in list(outline.sketches):
            fields: dict[Wish, FieldSpec] = {}
            for wish in (wish for wish in self._draft.wishes if outline.of(wish) is sketch):
                fields[wish] = reader.read(
                    wish, {*(in_main if sketch is main else taken), *(f.name for f in fields.values())}
                )
            if sketch.parent and not fields:
                raise self._judge.cannot(sketch.words)
            sketch.wishes = {wish: field.name for wish, field in fields.items()}
            if host and sketch is main:
                depends = self._place_on_host(sketch, fields)
            else:
                self._place_on_own_form(sketch, fields)
        outline.connect()
        wishes = Wishes(outline, self._draft, self._index, self._judge, in_main)
        wishes.read(self._clauses)
        self._leave_out(wishes.unbuilt)
        for clause, sketch, name in wishes.methods:
            if not ask_for_examples(clause, sketch, name, self._judge, self._partial):
                self._leave_out([clause])
        return self._module(outline, depends, wishes.settings)

    def _module(self, outline: Outline, depends: list[str], settings: dict[str, Any]) -> ModuleSpec:
        if not outline.main.fields:
            raise self._judge.cannot(self._tagging.words.text[:200])
        models = tuple(sketch.spec() for sketch in outline.sketches)
        model = models[0]
        suggested = f"{model.table}_{re.sub('_ids?$', '', model.fields[0].name)}" if model.extends else model.table
        name = naming.python_name(self._first("module") or suggested, "module", 45)
        if name in self._index.core:
            name = f"custom_{name}"
        title = f"{model.title}: {', '.join(field.label for field in model.fields)}" if model.extends else model.title
        spec = ModuleSpec(
            name=name,
            title=title[:200],
            request=self._tagging.words.text,
            depends=tuple(depends),
            models=models,
            left_out=tuple(self._left_out),
            **settings,
        )
        if spec.translations is not None and self._judge.language == "en":
            spec = spec.model_copy(update={"translations": translate(labels(spec), self._index, self._judge)})
        return repair.relocate(spec, self._index, self._judge, anew=False)

    def _leave_out(self, wishes: list[Clause]) -> None:
        if wishes and not self._partial:
            parts = "; ".join(doubts.describe(clause.words, clause.kind, self._judge) for clause in wishes)
            raise Refusal(
                self._judge.say(
                    f"I cannot build {parts}. Say it another way, or add --partial to build the rest.",
                    f"Saya belum bisa membuat {parts}. Tulis dengan cara lain, atau pakai --partial untuk sisanya.",
                )
            )
        self._left_out += [clause.quoted for clause in wishes]

    def _first(self, *tags: str) -> str:
        """The surest span with the first of these tags that has one."""
        spans = next(filter(None, map(self._draft.marked, tags)), [])
        return max(spans, key=lambda span: round(span.odds, 1)).text if spans else ""

    def _host(self) -> str | None:
        spans = self._draft.marked("host")
        if not spans:
            odds = self._tagging.odds("host")
            runs = self._tagging.runs("host", (odds > doubts.UNLIKELY).tolist())
            spans = [run for run in runs if naming.plain(run.text) in model_names()]
        if not spans:
            return None
        surest = max(spans, key=lambda span: span.odds)
        rival = max((span.odds for span in self._draft.marked("topic")), default=0)
        if (
            surest.odds - rival < 0.4
            and surest.text not in self._index.models
            and not self._judge.confirm(
                f"Do the fields go on Odoo's existing “{surest.text}”, rather than on a new model?",
                f"Apakah field ini ditambahkan ke “{surest.text}” yang sudah ada di Odoo, bukan ke model baru?",
            )
        ):
            return None
        sure = [span for span in spans if span.odds >= doubts.LIKELY] or [surest]
        # In "the task form in Project", the second is the app.
        apps = [app for form, app in pairwise(sure) if _IN_APP.fullmatch(self._tagging.between(form, app))]
        sure = [span for span in sure if span not in apps]
        # A technical name settles what everyday words beside it mean.
        technical = [span for span in sure if re.search(r"[a-z]\.[a-z]", span.text)]
        models = {lookup.find_model(span, self._tagging, self._index, self._judge) for span in technical or sure}
        if len(models) > 1:
            listed = ", ".join(sorted(models))
            raise Refusal(
                self._judge.say(
                    f"This names several forms ({listed}). I add fields to one at a time: ask for each separately.",
                    f"Permintaan ini menyebut beberapa form ({listed}). Mohon minta satu form dalam satu permintaan.",
                )
            )
        return models.pop()

    def _extension(self, host: str) -> Sketch:
        home = home_addon(self._index, host)
        if not main_form(self._index.scope([home]), host) or host.endswith(".line") or host == "stock.move":
            raise Refusal(
                self._judge.say(
                    f"{host} is not edited on a form of its own, and I can only add fields to such a form.",
                    f"{host} tidak diisi lewat form sendiri, dan saya hanya bisa menambah field di form seperti itu.",
                )
            )
        settings = {"extends": True, "document": self._document() if host == "account.move" else None}
        title = self._index.scope([home]).models[host].description
        return Sketch(host, title, self._first("host") or title, settings=settings)

    def _place_on_host(self, sketch: Sketch, fields: dict[Wish, FieldSpec]) -> list[str]:
        """Returns the addons that the places need."""
        home = home_addon(self._index, sketch.name)
        placer = AppPlacer(self._index, sketch.name, sketch.settings["document"], [home], self._judge)
        said = {wish: self._said(wish) for wish in fields}
        leaders = self._follow_new_fields(fields, said)
        # A later place may bring in an app that changes the form, so every XPath is taken from the final one.
        places = {key: placer.place(dict(key)) for key in dict.fromkeys(said[leaders[wish]] for wish in fields)}
        shown = {"in_list": bool(self._draft.marked("list")), "in_search": bool(self._draft.marked("search"))}
        for wish in leaders:
            place = places[said[leaders[wish]]]
            located = place.model_copy(update={"xpath": placer.form.locate(place)})
            sketch.add(fields[wish].model_copy(update={"place": located, **shown}))
        return placer.depends

    def _place_on_own_form(self, sketch: Sketch, fields: dict[Wish, FieldSpec]) -> None:
        # Fields of lines have their place in the table.
        said = {wish: () if sketch.parent else self._said(wish) for wish in fields}
        for wish, leader in self._follow_new_fields(fields, said).items():
            sketch.add(fields[wish].model_copy(update={"place": self._own_place(said[leader])}))

    def _new_model(self) -> Sketch:
        names = [wish.name for wish in self._draft.wishes]
        named = any(span.odds > 0.8 for span in self._draft.marked("topic", "title", "module", "model"))
        # Any sentence has a noun or two that could be a field.
        if not named and (len(names) == 1 or (len(names) == 2 and min(name.odds for name in names) < doubts.SURE)):
            listed = ", ".join(f"“{name.text}”" for name in names)
            question = (
                f"Do you want a new model with only {listed}?",
                f"Apakah Anda mau model baru berisi {listed} saja?",
            )
            if not self._judge.confirm(*question):
                raise self._judge.cannot(self._tagging.words.text[:200])
        words = (
            self._first("topic", "title", "module", "model")
            or self._unnamed_topic()
            or self._judge.ask(
                "What does it keep records of, such as “office assets”? To extend a form, name it in the request.",
                "Modul ini mencatat apa, misalnya “aset kantor”? Untuk menambah ke form, sebut formnya di permintaan.",
            )
        )
        given = self._first("model").casefold()
        if not re.fullmatch(r"[a-z]\w{0,20}(\.\w{1,14}){1,2}", given, re.ASCII):
            given = naming.python_name(words, "record").replace("_", ".")
            given += "" if "." in given else ".record"
        tables = {name.replace(".", "_") for name in self._index.models}
        name = f"custom.{given}" if given.replace(".", "_") in tables else given
        menu = self._first("menu")
        title = naming.label(self._first("title") or words.replace(".", " ").strip() or name)[:200]
        settings = {"parent_menu": lookup.find_menu(menu, self._index, self._judge) if menu else None}
        return Sketch(name, title, words, settings=settings)

    def _unnamed_topic(self) -> str:
        """Any fair name will do for a new module. But "add a field" with no form named may not mean a new one."""
        text = self._tagging.words.text
        if len(self._draft.wishes) < 2 or re.search(r"(?i)\b(add|tambah\w*|nambah\w*|extend|inherit)\b", text):
            return ""
        odds = self._tagging.odds("topic")
        runs = self._tagging.runs("topic", (odds > max(odds.max() / 2, 0.02)).tolist())
        return max(runs, key=lambda run: run.odds).text if runs else self._draft.wishes[0].name.text

    def _own_place(self, said: Said) -> Place:
        words = {key.removeprefix("new_"): each[0] for key, each in said}
        if anchor := words.get("after") or words.get("before"):
            raise Refusal(
                self._judge.say(
                    f"A new form has no “{anchor}” to place fields by. To add to one of Odoo's forms, name that form.",
                    f"Form baru tidak punya “{anchor}” sebagai patokan. Untuk menambah di form Odoo, sebutkan formnya.",
                )
            )
        return Place(new_tab=words.get("tab"), new_section=words.get("section"))

    def _said(self, wish: Wish) -> Said:
        words = defaultdict(list)
        for span in wish.place:
            words[PLACE_KEYS.get(span.tag, span.tag)].append(span.text[:200])
        return tuple((key, tuple(each)) for key, each in words.items())

    def _follow_new_fields(self, fields: dict[Wish, FieldSpec], said: dict[Wish, Said]) -> dict[Wish, Wish]:
        """The fields in the order of the form, each with the one whose place it takes."""
        order, leaders = list(fields), {wish: wish for wish in fields}
        for wish in fields:
            others = {str(at): [other.name.text] for at, other in enumerate(fields) if said[other] != said[wish]}
            for key, words in said[wish]:
                if key in ("after", "before") and (found := lookup.spelt_like(words[0], others)):
                    leader = list(fields)[int(found[0])]
                    order.remove(wish)
                    order.insert(order.index(leader) + (key == "after"), wish)
                    leaders[wish] = leaders[leader]
        return {wish: leaders[wish] for wish in order}

    def _document(self) -> Literal["out_invoice", "in_invoice", "entry"]:
        words = " ".join(span.text for span in self._draft.marked("host")).casefold()
        if re.search(r"bill|vendor|supplier|pemasok|pembelian|purchase", words):
            return "in_invoice"
        return "entry" if re.search(r"journal|jurnal", words) else "out_invoice"
