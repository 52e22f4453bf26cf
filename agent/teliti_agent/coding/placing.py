"""From the words for a place to a place on the form, and the addon that puts it there."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from teliti_agent.coding import lookup
from teliti_agent.coding.form import Form
from teliti_agent.coding.spec import Place
from teliti_agent.judge import Judge
from teliti_agent.rules import Refusal
from teliti_verifiers.index import Addon, Index

Names = dict[str, list[str]]

# What offices, and earlier releases of Odoo, call things that Odoo 19 labels otherwise.
OFFICE_WORDS = {
    "Tax ID": ("NPWP", "VAT number", "tax number"),
    "Internal Reference": ("SKU", "product code", "kode produk", "kode barang"),
    "Phone": ("phone number", "nomor telepon", "no telp"),
    "Email": ("email address", "alamat email"),
    "Invoice Date": ("tanggal invoice", "tgl invoice", "tgl faktur"),
    "Payment Terms": ("termin pembayaran", "syarat pembayaran"),
    "Due Date": ("jatuh tempo", "tanggal jatuh tempo"),
    "Vendor Reference": ("referensi vendor",),
    "Personal": ("Private Information", "informasi pribadi"),
    "Work": ("informasi kerja", "informasi pekerjaan"),
    "Other Info": ("Other Information", "informasi lainnya", "info lain"),
    "Other Information": ("Other Info", "info lainnya"),
    "Inventory": ("inventaris", "persediaan"),
}


class Placer:
    """Finds places on one form as it is."""

    def __init__(self, form: Form, judge: Judge) -> None:
        self.form, self._model, self._judge = form, form.model.name, judge

    def place(self, said: Mapping[str, Sequence[str]]) -> Place:
        """`said` holds the user's words for each key of a `Place`. Several are other names for one thing."""
        found = {key: said[key][0] for key in ("new_tab", "new_section") if said.get(key)}
        for key, names in ("tab", tab_names), ("section", section_names):
            if said.get(key):
                name = self._find(said[key], names, "tab" if key == "tab" else self._judge.say("section", "bagian"))
                found |= {key: name} if name else {f"new_{key}": said[key][0]}
        for key in ("after", "before"):
            if said.get(key):
                found[key] = self._anchor(said[key], found)
        if "after" in found and "before" in found:
            order = [node.get("string" if "new_tab" in found else "name") for node in self.form.arch.iter()]
            if order.index(found["after"]) >= order.index(found.pop("before")):
                raise self._nowhere(said)
        if "new_tab" in found and found.keys() & {"tab", "section"}:
            raise self._nowhere(said)
        place = Place.model_validate(found)
        if not (xpath := self.form.locate(place)):
            raise self._nowhere(said)
        return place.model_copy(update={"xpath": xpath})

    def _anchor(self, words: Sequence[str], found: Mapping[str, str]) -> str:
        if "new_tab" in found:
            name = self._find(words, tab_names, "tab", creatable=False)
        else:

            def fields_there(form: Form) -> Names:
                within = {key: found[key] for key in ("tab", "section") if key in found}
                names = _field_names(form).items()
                return {
                    name: listed for name, listed in names if not within or form.locate(Place(after=name, **within))
                }

            name = self._find(words, fields_there, "field", creatable=False)
        if not name:
            raise self._nowhere({"after": words})
        return name

    def _find(
        self, words: Sequence[str], names_on: Callable[[Form], Names], what: str, creatable: bool = True
    ) -> str | None:
        if spelt := self._spelt(words, names_on):
            return spelt
        names = names_on(self.form)
        name, closest = lookup.agreed(words[0], names, self._judge)
        if name:
            return name
        options = {key: names[key][0] + (f" ({key})" if what == "field" else "") for key in closest}
        other = (f"a new {what}", f"{what} baru") if creatable else ("none of these", "bukan semuanya")
        return (
            self._judge.choose(
                f"I see no {what} “{words[0]}” there on the form of {self._model}. Which do you mean?",
                f"Tidak ada {what} “{words[0]}” di situ pada form {self._model}. Mana yang dimaksud?",
                {**options, "": self._judge.say(*other)},
            )
            or None
        )

    def _spelt(self, words: Sequence[str], names_on: Callable[[Form], Names]) -> str | None:
        return _spelt_among(words, names_on(self.form))

    def _nowhere(self, said: Mapping[str, Sequence[str]]) -> Refusal:
        words = ", ".join(f"“{each[0]}”" for each in said.values() if each)
        return Refusal(
            self._judge.say(
                f"The form of {self._model} has no such place: {words}. Name a field or tab that is on it.",
                f"Letak ini tidak ada di form {self._model}: {words}. Sebutkan field atau tab yang ada di sana.",
            )
        )


class AppPlacer(Placer):
    """`depends` grows as places turn out to lie in another app's part of the form."""

    def __init__(self, index: Index, model: str, document: str | None, depends: Sequence[str], judge: Judge) -> None:
        super().__init__(Form(index.scope(depends), model, document), judge)
        self._index, self._document = index, document
        self.depends = list(depends)

    def _spelt(self, words: Sequence[str], names_on: Callable[[Form], Names]) -> str | None:
        for depends, form in self._forms():
            if name := _spelt_among(words, names_on(form)):
                self.depends, self.form = depends, form
                return name
        return None

    def _forms(self) -> Iterator[tuple[list[str], Form]]:
        """The form as it is, and then with each app that adds to it, the lightest first."""
        yield self.depends, self.form
        views, addons = self._index.everything.views, self._index.addons
        adding = {view.addon for view in views.sequence(self.form.view.id)} - self.form.scope.addons.keys()
        apps = [name for name in sorted(adding) if _is_an_app(addons[name])]
        for name in sorted(apps, key=lambda name: len(self._index.scope([name]).addons)):
            depends = [*self.depends, name]
            yield depends, Form(self._index.scope(depends), self._model, self._document)


def _spelt_among(words: Sequence[str], names: Names) -> str | None:
    return next((name for each in words for name in lookup.spelt_like(each, names)), None)


def _is_an_app(addon: Addon) -> bool:
    """An app, or the glue that Odoo installs by itself between apps. Never one country's localisation."""
    glue = addon.manifest.get("auto_install") and not addon.name.startswith("l10n_")
    return bool(addon.application or glue or addon.name in ("product", "sale"))


def _in_both_languages(form: Form, labels: Sequence[str]) -> list[str]:
    addons = {view.addon for view in form.scope.views.sequence(form.view.id)} | {a for a, _ in form.model.classes}
    paths = [form.scope.addons[name].path for name in sorted(addons)]
    return [each for label in labels for each in [*lookup.spellings(label, paths), *OFFICE_WORDS.get(label, ())]]


def _field_names(form: Form) -> Names:
    names: Names = {}
    for node in form.fields:
        name = node.get("name", "")
        names.setdefault(name, [*_in_both_languages(form, form.labels(node)), name, name.removesuffix("_id")])
    return names


def tab_names(form: Form) -> Names:
    titles = ((tab.get("string", ""), tab.get("name", "")) for tab in form.tabs)
    return {title: [*_in_both_languages(form, [title]), name] for title, name in titles}


def section_names(form: Form) -> Names:
    titles = ((group.get("string") or group.get("name", ""), group.get("name", "")) for group in form.sections)
    return {title: [*_in_both_languages(form, [title]), name] for title, name in titles}
