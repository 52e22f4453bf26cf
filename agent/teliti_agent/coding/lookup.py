"""Find what a request's words stand for in Odoo's source."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from html import unescape
from pathlib import Path

import polib
from rapidfuzz import fuzz

from teliti_agent.coding import prompts
from teliti_agent.coding.naming import plain
from teliti_agent.coding.recall import model_names
from teliti_agent.judge import Judge, normalised
from teliti_agent.memory.encoder import load_encoder
from teliti_agent.memory.tagger import Odds, Span, Tagging
from teliti_agent.rules import Refusal
from teliti_verifiers.index import Index
from teliti_verifiers.index.store import remembered

OWN_LIST = "new"
SURE = 0.8


@cache
def indonesian(addon: Path) -> dict[str, str]:
    """An addon's short texts, as Odoo translates them."""

    def read() -> tuple[dict[str, str], list[str]]:
        file = addon / "i18n/id.po"
        entries = polib.pofile(file.read_text(encoding="utf-8")) if file.is_file() else []
        short = (entry for entry in entries if entry.msgstr and len(entry.msgid) < 50)
        return {unescape(entry.msgid): unescape(entry.msgstr) for entry in short}, ["i18n/id.po"]

    return remembered(addon, "indonesian-2", read)


def spellings(text: str, addons: Iterable[Path]) -> list[str]:
    """An English label, and its Indonesian in each of these addons."""
    return list(dict.fromkeys([text, *filter(None, (indonesian(addon).get(text) for addon in addons))]))


def spelt_like(words: str, names: Mapping[str, Sequence[str]], least: int = 86) -> list[str]:
    """The keys with a name that is these words, give or take case, a plural or a slip. Earlier names count more."""
    said = plain(words)
    scores = {
        key: max(fuzz.ratio(said, plain(name)) - position / 100 for position, name in enumerate(listed))
        for key, listed in names.items()
    }
    best = max(scores.values(), default=0)
    return [key for key, score in scores.items() if score == best >= least]


def nearest(words: str, names: Mapping[str, Sequence[str]]) -> Odds:
    """How close in meaning or spelling each key's first name is, from 0 to 1, the closest first."""
    encoder, said = load_encoder(), plain(words)
    vector = encoder.phrase(said or "?")
    closeness = {
        key: max(
            float(encoder.phrase(plain(listed[0]) or "?") @ vector),
            *(0.9 * fuzz.token_set_ratio(said, plain(name)) / 100 for name in listed),
        )
        for key, listed in names.items()
    }
    return dict(sorted(closeness.items(), key=lambda item: -item[1]))


def agreed(words: str, names: Mapping[str, Sequence[str]], judge: Judge) -> tuple[str | None, list[str]]:
    """The key that memory and the model both take these words for, if there is one, and the closest keys."""
    if not judge.model:
        return None, sorted(names, key=lambda key: -max(fuzz.ratio(words, name) for name in names[key]))[:4]
    closeness = nearest(words, names)
    closest = list(closeness)[:4]
    if not closest or closeness[closest[0]] < 0.7:
        return None, closest
    offered = {names[key][0]: key for key in reversed(closest)}
    shares = judge.vote(prompts.same_meaning(words, sorted(offered)))
    margin = closeness[closest[0]] - max((closeness[key] for key in closest[1:]), default=0)
    return (closest[0] if shares[names[closest[0]][0]] > 0.5 and margin > 0.05 else None), closest


def find_model(span: Span, tagging: Tagging, index: Index, judge: Judge, or_own: bool = False) -> str:
    """The Odoo model that a span names. For a list that Odoo does not have: `OWN_LIST` if `or_own`, else `Refusal`."""
    models = {name: model for name, model in index.models.items() if not model.abstract and not model.transient}
    for typed in re.findall(r"[a-z]\w*(?:[._]\w+)+", span.text.casefold()):
        if known := next((name for name in (typed, typed.replace("_", ".")) if name in models), None):
            return str(known)
        if "." in typed and not (or_own and next(iter(tagging.value(span, "model"))) == OWN_LIST):
            raise Refusal(judge.say(f"Odoo 19 has no model {typed}.", f"Odoo 19 tidak punya model {typed}."))
    odds = model_odds(span, tagging, index)
    name, sure = next(iter(odds.items()))
    options = {key: f"{models[key].description} ({key})" for key in list(odds)[:4] if key in models}
    if sure < SURE and name in models:
        titles = {key: models[key].description if key in options else prompts.NONE for key in odds}
        prompt = prompts.same_meaning(span.text, sorted(set(titles.values()) - {prompts.NONE}))
        sure = judge.weigh(odds, prompt, titles)[name]
    if sure < (0.6 if or_own and name == OWN_LIST else SURE) or name == "other":
        question = f"Which of Odoo's records is “{span.text}”?", f"Data Odoo mana yang dimaksud “{span.text}”?"
        name = judge.choose(*question, {**options, OWN_LIST: judge.say("none of these", "bukan semuanya")})
    if name not in models and not or_own:
        raise Refusal(
            judge.say(
                f"I know no “{span.text}” in Odoo. Give the model's technical name.",
                f"Saya tidak menemukan “{span.text}” di Odoo. Sebutkan nama teknis modelnya.",
            )
        )
    return name


def model_odds(span: Span, tagging: Tagging, index: Index) -> Odds:
    """The tagger's odds, raised for a model that the bank or Odoo's source calls by these very words."""
    odds: Odds = defaultdict(float, tagging.value(span, "model"))
    remembered_as = model_names().get(plain(span.text), Counter())
    for name, count in remembered_as.items():
        odds[name] += 2 * count / sum(remembered_as.values())
    if not remembered_as:
        found = _described_as(span.text, index)
        for name in found:
            odds[name] += 5 / len(found)
        odds["other"] *= not found
    # A link to "product" means a variant, and a field on "product" means the template.
    kept, other = ("product.template", "product.product")[:: 1 if span.tag == "host" else -1]
    if not re.search(r"varian|templat", span.text, re.IGNORECASE):
        odds[kept] += odds.pop(other, 0)
    return normalised(odds)


def _described_as(words: str, index: Index) -> list[str]:
    """The models that Odoo's source calls by these words. Only the apps' Indonesian is read, as that is slow."""
    words = re.sub(r"(?i)\b(form|formulir|list|daftar|data|master|records?|odoo)\b", "", words)
    names = {}
    for name, model in index.models.items():
        if not model.abstract and not model.transient:
            addon = index.addons[model.addon]
            translated = [addon.path] if addon.application or addon.name == "base" else []
            names[name] = [*spellings(model.description, translated), f"{model.description}es"]
    return spelt_like(words, names, 93)


def find_menu(words: str, index: Index, judge: Judge) -> str:
    """The XML id of the app's menu that these words name."""
    roots = {key: menu for key, menu in index.everything.menus.items() if not menu.parent and menu.name}
    names = {}
    for key, menu in roots.items():
        addon = index.addons[key.partition(".")[0]]
        names[key] = [*spellings(menu.name, [addon.path]), addon.title, addon.name]
    found = spelt_like(words, names)
    agreed_on, closest = (found[0], found) if len(found) == 1 else agreed(words, names, judge)
    question = f"Under which app is “{words}”?", f"Di bawah aplikasi mana “{words}” itu?"
    return agreed_on or judge.choose(*question, {key: f"{roots[key].name} ({key})" for key in closest})
