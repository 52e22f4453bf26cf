"""Which type a field has: as it was stated, as its name suggests, or as the user answers."""

import re
from typing import cast

from teliti_agent.coding import lookup, naming, prompts
from teliti_agent.coding.coherence import DATE_AND_TIME
from teliti_agent.coding.defaults import NO, YES
from teliti_agent.coding.draft import Draft, Wish
from teliti_agent.coding.spec import NUMBERS, FieldType
from teliti_agent.judge import Judge, normalised, together
from teliti_agent.memory.tagger import Odds
from teliti_agent.rules import Refusal
from teliti_verifiers.index import Index

SURE = 0.7

# Within a family, a wrong guess still holds what the user meant to enter.
_FAMILIES = (("char", "text", "html"), ("int", "float", "money"), ("date", "datetime"), ("image", "file"))
TYPE_NAMES = {
    "char": ("short text", "teks pendek"),
    "text": ("long text", "teks panjang"),
    "html": ("formatted text", "teks berformat"),
    "int": ("whole number", "bilangan bulat"),
    "float": ("decimal number", "bilangan desimal"),
    "money": ("amount of money", "nilai uang"),
    "bool": ("checkbox", "centang"),
    "date": ("date", "tanggal"),
    "datetime": ("date and time", "tanggal dan jam"),
    "choice": ("fixed choices", "pilihan tetap"),
    "image": ("image", "gambar"),
    "file": ("file", "berkas"),
    "link": ("link to one record", "tautan ke satu data"),
    "links": ("links to several records", "tautan ke beberapa data"),
}
# A developer who names Odoo's class means just that.
_BY_CLASS = {"char": "char", "Text": "text", "integer": "int", "float": "float", "monetary": "money", "html": "html"}


class TypeReader:
    def __init__(self, draft: Draft, index: Index, judge: Judge, *, has_lists: bool, text_by_default: bool) -> None:
        """`has_lists` says that the module can be given a list of its own to link to."""
        self._draft, self._tagging, self._index, self._judge = draft, draft.tagging, index, judge
        self._has_lists, self._text_by_default = has_lists, text_by_default

    def is_shared(self, wish: Wish, position: int) -> bool:
        others = (other for other in self._draft.wishes if other is not wish)
        return any(note.first == position for other in others for note in other.notes)

    def read(self, wish: Wish) -> FieldType:
        odds = by_name = self._tagging.value(wish.name, "type")
        for stated in wish.said("type")[-2:]:
            said = self._tagging.value(stated, "type")
            kind = next(iter(said))
            if sum(by_name[each] for each in _family(kind)) < 0.01 and self.is_shared(wish, stated.first):
                # "All with decimals" is not said of the names among them.
                continue
            if named := _BY_CLASS.get(stated.text if stated.text == "Text" else stated.text.lower()):
                said = dict.fromkeys(said, 0.0) | {named: 1.0}
            if re.search(r"(?i)\b(long|panjang|pn?jn?g)\b", stated.text) and kind in _FAMILIES[0][:2]:
                return "text"
            if stated.text in ("text", "teks"):
                # To most people this is any text. Only a developer's `Text` means a long one.
                said = dict.fromkeys(said, 0.001) | {"char": 0.5, "text": 0.5}
            odds = normalised({kind: (odds[kind] + 0.01) ** 0.5 * said[kind] for kind in odds})
        best, choices = next(iter(odds)), [naming.plain(choice) for choice in self.options(wish)]
        if choices:
            if best == "links" and wish.said("type"):
                raise Refusal(
                    self._judge.say(
                        f"Several choices at once for “{wish.name.text}” need a model of their own.",
                        f"Beberapa pilihan sekaligus untuk “{wish.name.text}” butuh model tersendiri.",
                    )
                )
            yes_or_no = len(choices) == 2 and re.fullmatch(YES, choices[0]) and re.fullmatch(NO, choices[1])
            if yes_or_no or odds["choice"] > 0.2 or not wish.said("opt"):
                return "bool" if yes_or_no else "choice"
            return self._ask(wish, ["choice", best])
        if wish.said("to"):
            odds = normalised({kind: odds[kind] for kind in ("link", "links")})
        elif not wish.said("type"):
            odds = self._unstated(wish, odds)
        best = next(iter(odds))
        kinds = {next(iter(self._tagging.value(span, "type"))) for span in wish.said("type")}
        if "bool" in kinds and len(kinds) > 1:
            return self._ask(wish, sorted(kinds))
        if sum(by_name[kind] for kind in _family(best)) < 0.01 and best in ("link", "links", "bool"):
            # The words that state this type were probably said of another field, which was missed.
            return self._ask(wish, [next(iter(by_name)), best])
        if sum(odds.get(kind, 0) for kind in _family(best)) >= SURE:
            # A decimal field holds a whole number too, so it takes more than a slim margin to forbid decimals.
            unsure = best == "int" and odds["int"] < 0.55 and not wish.said("type")
            if best == "text" and (odds["text"] < 2 * odds.get("char", 0) or (by_name["text"] < 0.5 and not kinds)):
                return "char"
            if best == "html" and not re.search(r"(?i)html|rich|format|editor|bold|tebal", self._draft.source(wish)):
                return "text" if by_name["text"] + by_name["html"] > 0.5 else "char"
            return "float" if unsure else cast(FieldType, best)
        if not wish.said("type") and "links" not in odds and sum(odds[kind] for kind in _FAMILIES[0]) > 0.55:
            # Text holds whatever was meant.
            return "char"
        return self._ask(wish, list(odds)[:3])

    def options(self, wish: Wish) -> list[str]:
        """The choices, which may be all that names the field: "indoor or outdoor"."""
        named = re.split(r"(?i)\s*/\s*|\s+(?:or|atau|ato|apa)\s+", wish.name.text)
        spans = wish.name, *wish.said("type")
        listed = len(named) > 2 and " " not in "".join(named)
        by_name = listed or (
            len(named) > 1 and any(self._tagging.value(span, "type")["choice"] > 0.6 for span in spans)
        )
        return [choice.text for choice in wish.said("opt")] or named * by_name

    def _unstated(self, wish: Wish, odds: Odds) -> Odds:
        """With no choices given it is no dropdown, and with no clear target it is no link: it is typed in."""
        if re.search(
            r"(?i)\b(url|tautan|link|e-?mail|surel)\b(?! (body|text|content|template))(?<!isi email)", wish.name.text
        ):
            return {"char": 1}
        if DATE_AND_TIME.search(wish.name.text):
            return {"datetime": 1}
        if self._is_a_quantity(wish):
            return {"float": 1}
        odds = dict(odds)
        odds["char"] += odds.pop("choice")
        if wish.said("unit") and sum(odds[kind] for kind in NUMBERS) > 0.15:
            return normalised({kind: odds[kind] for kind in NUMBERS})
        target, sure = next(iter(lookup.model_odds(wish.name, self._tagging, self._index).items()))
        known = target in self._index.models or (
            target == lookup.OWN_LIST and self._has_lists and self._draft.marked("sub")
        )
        if known and sure >= lookup.SURE and odds["link"] + odds["links"] > 0.5:
            return normalised({kind: odds[kind] for kind in ("link", "links")})
        if odds["links"] > 0.15:
            return normalised(odds)
        odds["char"] += odds.pop("link") + odds.pop("links")
        words = " ".join([wish.name.text, *(f"({unit.text})" for unit in wish.said("unit"))])
        shares = self._judge.vote(prompts.field_type(words))
        # The model sees the name alone. So it weighs the families, and within one it yields to a sure memory.
        support = {kind: sum(shares.get(prompts.TYPE_WORDS.get(k, ""), 0) for k in _family(kind)) for kind in odds}
        if odds["text"] < 0.85:
            support |= {kind: shares[prompts.TYPE_WORDS[kind]] for kind in ("char", "text")}
        return together(odds, support)

    def _is_a_quantity(self, wish: Wish) -> bool:
        """ "Jumlah" is an amount of money too, but not beside a price or a product and no other quantity."""
        others = " ".join(w.name.text for w in self._draft.wishes if w is not wish and w.owner == wish.owner)
        priced = re.search(r"(?i)\b(harga|hrg|tarif|produk|barang|bahan|item)", others)
        counted = re.search(r"(?i)\b(qty|kuantitas|banyak\w*|berat|volume|jumlah|jml)\b", others)
        bare = re.fullmatch(r"(jumlah|jml)( b(e?)ra?pa?)?", naming.plain(wish.name.text))
        return bool(bare and priced and not counted and not wish.said("unit"))

    def _ask(self, wish: Wish, kinds: list[str]) -> FieldType:
        if self._text_by_default and self._may_be_text(wish, kinds[0]):
            return "char"
        options = {kind: self._judge.say(*TYPE_NAMES[kind]) for kind in [*kinds, *TYPE_NAMES]}
        question = f"What does “{wish.name.text}” hold?", f"Apa isi field “{wish.name.text}”?"
        return cast(FieldType, self._judge.choose(*question, options))

    def _may_be_text(self, wish: Wish, likeliest: str) -> bool:
        """No type was asked for, the name leans to text or to nothing, and text can hold any other."""
        odds = self._tagging.value(wish.name, "type")
        is_open = not any(wish.said(tag) for tag in ("type", "opt", "to", "unit", "default"))
        # A dropdown with no choices given is typed in.
        leans_to_text = likeliest == "char" and odds["char"] + odds["text"] + odds["choice"] > 0.5
        return is_open and (leans_to_text or max(odds.values()) < 0.4)


def _family(kind: str) -> tuple[str, ...]:
    return next((family for family in _FAMILIES if kind in family), (kind,))
