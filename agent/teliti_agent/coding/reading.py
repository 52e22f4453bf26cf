"""From a marked request to a module's spec."""

import re
from collections import defaultdict
from collections.abc import Collection
from itertools import pairwise
from typing import Literal

from teliti_agent.coding import doubts, lookup, naming
from teliti_agent.coding.draft import Draft, Wish
from teliti_agent.coding.fields import FieldReader
from teliti_agent.coding.form import home_addon, main_form
from teliti_agent.coding.placing import Placer
from teliti_agent.coding.recall import model_names
from teliti_agent.coding.spec import FieldSpec, ModelSpec, ModuleSpec, Place
from teliti_agent.judge import Judge
from teliti_agent.memory.tagger import Tagging
from teliti_agent.rules import Refusal
from teliti_verifiers.index import Index

# Odoo gives a field of one of these names a meaning of its own: `active` hides records, for instance.
SPECIAL_NAMES = {"active", "x_active", "parent_path", "currency_id", "context", "parent", "uid", "today", "now", "self"}
_IN_APP = re.compile(r"(?i)( form)? (di|in|of|pada)( the| modul| aplikasi| menu)? ")
_PLACE_KEYS = {"newtab": "new_tab", "newsection": "new_section"}

Said = tuple[tuple[str, tuple[str, ...]], ...]
"""The user's words for each key of a `Place`."""


class Reader:
    def __init__(self, tagging: Tagging, index: Index, judge: Judge) -> None:
        self._tagging, self._index, self._judge = tagging, index, judge
        self._draft = Draft(tagging, doubts.settle(tagging, judge), judge)

    @property
    def has_fields(self) -> bool:
        return bool(self._draft.wishes)

    def read(self) -> ModuleSpec:
        host = self._host()
        model, depends = self._extension(host) if host else (self._new_model(), [])
        given = self._first("module")
        suggested = f"{model.table}_{model.fields[0].name.removesuffix('_id')}" if host else model.table
        name = naming.python_name(given or suggested, "module", 45)
        if name in self._index.core:
            name = f"custom_{name}"
        title = f"{model.title}: {', '.join(field.label for field in model.fields)}" if host else model.title
        request = self._tagging.words.text
        return ModuleSpec(name=name, title=title[:200], request=request, depends=tuple(depends), models=(model,))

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
        if surest.odds - rival < 0.4 and not self._judge.confirm(
            f"Do the fields go on Odoo's existing “{surest.text}”, rather than on a new model?",
            f"Apakah field ini ditambahkan ke “{surest.text}” yang sudah ada di Odoo, bukan ke model baru?",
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

    def _fields(self, taken: Collection[str]) -> dict[Wish, FieldSpec]:
        reader, names = FieldReader(self._draft, self._index, self._judge), {*taken, *SPECIAL_NAMES}
        fields = {}
        for wish in self._draft.wishes:
            fields[wish] = reader.read(wish, names)
            names.add(fields[wish].name)
        return fields

    def _extension(self, host: str) -> tuple[ModelSpec, list[str]]:
        model, home = self._index.models[host], home_addon(self._index, host)
        if not main_form(self._index.scope([home]), host) or host.endswith(".line") or host == "stock.move":
            raise Refusal(
                self._judge.say(
                    f"{host} is not edited on a form of its own, and I can only add fields to such a form.",
                    f"{host} tidak diisi lewat form sendiri, dan saya hanya bisa menambah field di form seperti itu.",
                )
            )
        fields = self._fields({*model.fields, *model.members})
        document = self._document() if host == "account.move" else None
        placer = Placer(self._index, host, document, [home], self._judge)
        said = {wish: self._said(wish) for wish in fields}
        leaders = self._follow_new_fields(fields, said)
        # A later place may bring in an app that changes the form, so every XPath is taken from the final one.
        places = {key: placer.place(dict(key)) for key in dict.fromkeys(said[leaders[wish]] for wish in fields)}
        shown = {"in_list": bool(self._draft.marked("list")), "in_search": bool(self._draft.marked("search"))}
        placed = []
        for wish in leaders:
            place = places[said[leaders[wish]]]
            located = place.model_copy(update={"xpath": placer.form.locate(place)})
            placed.append(fields[wish].model_copy(update={"place": located, **shown}))
        title = self._index.scope([home]).models[host].description
        return ModelSpec(name=host, title=title, extends=True, document=document, fields=tuple(placed)), placer.depends

    def _new_model(self) -> ModelSpec:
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
        base = self._index.scope([]).models["base"]
        fields = self._fields({*base.fields, *base.members})
        said = {wish: self._said(wish) for wish in fields}
        leaders = self._follow_new_fields(fields, said)
        placed = [fields[wish].model_copy(update={"place": self._own_place(said[leaders[wish]])}) for wish in leaders]
        menu = self._first("menu")
        return ModelSpec(
            name=name,
            title=naming.label(self._first("title") or words.replace(".", " ").strip() or name)[:200],
            parent_menu=lookup.find_menu(menu, self._index, self._judge) if menu else None,
            fields=tuple(placed),
        )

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
            words[_PLACE_KEYS.get(span.tag, span.tag)].append(span.text[:200])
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
