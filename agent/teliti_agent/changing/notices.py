"""What a change means for the user's own records and files, where no trial on made-up ones can show it."""

from collections.abc import Iterator, Sequence

from teliti_agent.changing.changes import Change
from teliti_agent.changing.outline import Outline
from teliti_agent.changing.readback import STAGE
from teliti_agent.coding.spec import SPEC_FILE, ModelSpec, load_spec
from teliti_agent.judge import Judge
from teliti_verifiers import Finding
from teliti_verifiers.index.addon import MANIFEST


def notices(changes: Sequence[Change], old: Outline, unsaid: Sequence[str], judge: Judge) -> list[Finding]:
    said = [notice for change in changes for notice in _of_change(change, old)]
    if (old.folder / SPEC_FILE).is_file():
        models = load_spec(old.folder / SPEC_FILE).models
        said += [notice for change in changes for model in models for notice in _of_feature(change, model)]
    for each in unsaid:
        english = f"teliti-spec.json and what is generated from it do not follow this: {each}."
        said.append(("not-in-spec", english, f"teliti-spec.json dan berkas turunannya tidak memuat ini: {each}."))
    return [Finding(STAGE, rule, "warning", MANIFEST, 1, judge.say(*texts)) for rule, *texts in said]


def _of_feature(change: Change, model: ModelSpec) -> Iterator[tuple[str, str, str]]:
    """Teliti's own features list the fields that they cover."""
    name = change.field
    if change.model == model.name and change.kind == "add" and model.workflow and model.workflow.locked:
        states = ", ".join(model.workflow.locked)
        yield (
            "not-locked",
            f"{name} can still be edited when the other fields are locked ({states}).",
            f"{name} masih bisa diedit saat field lain terkunci ({states}).",
        )
    if change.model == model.name and change.kind in ("add", "label") and model.report:
        yield (
            "not-printed",
            f"The printed report was left alone, so it does not show this change to {name}.",
            f"Laporan cetak tidak diubah, jadi perubahan {name} tidak tampak di sana.",
        )


def _of_change(change: Change, old: Outline) -> Iterator[tuple[str, str, str]]:
    name = change.field
    if change.kind == "required" or (
        change.kind == "add" and change.new and change.new.required and change.new.default is None
    ):
        yield (
            "old-records",
            f"Unless {name} has a default, an old record without it cannot be saved on the form until it is filled in.",
            f"Bila {name} tidak punya default, data lama yang masih kosong baru bisa disimpan di form setelah diisi.",
        )
    if change.kind == "unique":
        yield (
            "old-records",
            f"If two of your records share a {name}, Odoo leaves the constraint out until they are corrected.",
            f"Bila ada data lama dengan {name} yang sama, Odoo baru memasang aturan ini setelah data itu diperbaiki.",
        )
    if change.kind in ("label", "help", "relabel") and any(old.folder.glob("i18n/*.po")):
        yield (
            "old-translations",
            f"The files in i18n/ were left alone, so other languages may still show the old text of {name}.",
            f"Berkas di i18n/ tidak diubah, jadi bahasa lain mungkin masih menampilkan teks lama {name}.",
        )
