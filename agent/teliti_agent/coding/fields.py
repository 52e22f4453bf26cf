"""From a field as it was asked for to its spec: type, choices, link, constraints and default."""

import re
from collections.abc import Collection

from teliti_agent.coding import lookup, naming
from teliti_agent.coding.defaults import with_default
from teliti_agent.coding.draft import Draft, Wish
from teliti_agent.coding.field_types import TYPE_NAMES, TypeReader
from teliti_agent.coding.outline import Outline
from teliti_agent.coding.recall import model_names
from teliti_agent.coding.spec import WITHOUT_COLUMN, Choice, FieldSpec, FieldType
from teliti_agent.judge import Judge
from teliti_agent.rules import Refusal
from teliti_verifiers.index import Index

_ANY_LIST = re.compile(r"(?i)((our|the|odoo\S*) )?(list|[ck]atalog\w*|daftar|master)( kami| odoo)?")


class FieldReader:
    def __init__(
        self, draft: Draft, index: Index, judge: Judge, outline: Outline | None = None, *, text_by_default: bool = False
    ) -> None:
        """Without an `outline`, a link can only point at one of Odoo's models.

        With `text_by_default`, a field that text would do for gets no question about its type.
        """
        self._outline = outline
        self._draft, self._tagging, self._index, self._judge = draft, draft.tagging, index, judge
        self._types = TypeReader(draft, index, judge, has_lists=bool(outline), text_by_default=text_by_default)

    def read(self, wish: Wish, taken: Collection[str]) -> FieldSpec:
        own = self._own_link(wish)
        kind, words = own[0] if own else self._types.read(wish), wish.name.text
        label = naming.label(words)
        if units := [unit.text for unit in wish.said("unit") if kind != "money"]:
            label += f" ({units[0]})"
        # "Everything is required" cannot mean the checkboxes, which always have a value.
        required = [note for note in wish.said("req") if kind != "bool" or not self._types.is_shared(wish, note.first)]
        if (required and kind == "bool") or (wish.said("uniq") and kind in (*WITHOUT_COLUMN, "bool")):
            rule = (wish.said("uniq") or required)[0].text
            raise Refusal(
                self._judge.say(
                    f"I cannot build “{rule}” for “{words}”, whose type is {TYPE_NAMES[kind][0]}.",
                    f"Saya belum bisa membuat “{rule}” untuk “{words}”, yang bertipe {TYPE_NAMES[kind][1]}.",
                )
            )
        comodel = own[1] if own else None
        if kind in ("link", "links") and not own:
            # The name decides where the target is only hinted at: "department (the HR one)".
            spans = [*wish.said("to"), wish.name]
            clear = [span for span in spans if naming.plain(span.text) in model_names() or "." in span.text]
            target = spans[0] if spans[0].odds > 0.8 or not clear else clear[0]
            target = wish.name if _ANY_LIST.fullmatch(target.text) and self._is_odoos(wish) else target
            comodel = lookup.find_model(target, self._tagging, self._index, self._judge, bool(self._outline))
            comodel = self._outline.target(wish) if self._outline and comodel == lookup.OWN_LIST else comodel
        field = FieldSpec(
            name=_name(words, kind, taken),
            label=label[:200],
            type=kind,
            required=bool(required),
            unique=bool(wish.said("uniq")),
            choices=self._choices(wish) if kind == "choice" else (),
            comodel=comodel,
            source=self._draft.source(wish),
        )
        return with_default(field, wish.said("default")[-1].text, self._judge) if wish.said("default") else field

    def _own_link(self, wish: Wish) -> tuple[FieldType, str] | None:
        """A field that is named after another model of the request, or that takes several of its own choices."""
        if not self._outline:
            return None
        stated = [next(iter(self._tagging.value(span, "type"))) for span in wish.said("type")]
        odds = self._tagging.value(wish.name, "type")
        if self._types.options(wish):
            return ("links", self._outline.target(wish, self._choices(wish))) if "links" in stated else None
        named = self._outline.named_by(wish)
        if not named or set(stated) - {"link", "links", "choice"} or odds["link"] + odds["links"] + odds["char"] < 0.5:
            return None
        return "links" if "links" in stated or (not stated and odds["links"] > odds["link"]) else "link", named.name

    def _is_odoos(self, wish: Wish) -> bool:
        return next(iter(lookup.model_odds(wish.name, self._tagging, self._index))) in self._index.models

    def _choices(self, wish: Wish) -> tuple[Choice, ...]:
        said = self._types.options(wish)
        if said and wish.said("opt") and self._tagging.between(wish.name, wish.said("opt")[0]).strip() == ",":
            # In "whether it is red, green or blue", the first choice may have been taken for part of the name.
            last = wish.name.text.split()[-1]
            question = f"Is “{last}” one of the choices?", f"Apakah “{last}” salah satu pilihannya?"
            said = [last, *said] if self._judge.confirm(*question) else said
        while len(labels := {" ".join(text.casefold().split()): text for text in said if text.strip()}) < 2:
            said = self._judge.ask(
                f"What are the choices for “{wish.name.text}”? Separate them with commas.",
                f"Apa saja pilihan untuk “{wish.name.text}”? Pisahkan dengan koma.",
            ).split(",")
        choices: dict[str, Choice] = {}
        for text in labels.values():
            key = naming.unused(naming.identifier(text, "choice"), choices)
            choices[key] = Choice(key=key, label=naming.label(text.strip())[:200])
        return tuple(choices.values())


def _name(words: str, kind: FieldType, taken: Collection[str]) -> str:
    suffix = {"link": "_id", "links": "_ids"}.get(kind, "")
    typed = re.fullmatch(r"[a-z]\w*_\w+", words, re.ASCII)
    stem = naming.python_name(words, "field", 45) if typed else naming.python_name(naming.label(words), "field")
    stem = re.sub(r"_ids?$", "", stem) if suffix else stem
    prefix = "is_" if kind == "bool" else "custom_"
    names = [stem + suffix, prefix + stem + suffix]
    return next((name for name in names if name not in taken), None) or naming.unused(names[1], taken)
