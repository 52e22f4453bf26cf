"""Which words are a wish, and which only sound like one."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from teliti_agent.coding.coherence import declines, is_declined
from teliti_agent.coding.doubts import FAINT, LIKELY, SURE
from teliti_agent.coding.features import SET_PHRASE
from teliti_agent.coding.naming import likeness, plain
from teliti_agent.coding.recall import load_wish_tagger
from teliti_agent.memory.tagger import Span, Tagging

_NAMES = {"var", "out", "via"}
_FEATURES = {"number", "pattern", "print", "chatter", "flow", "company"}
_PLUMBING = re.compile(r"(hak )?akses|access( rights)?|menu|security|(list|form|tree)( views?)?|views?|(in|out)puts?")
_CONDITIONAL = re.compile(
    r"(?i)n[’']t|\b(not|no|never|only|once|after|if|when|tidak|tdk|n?gg?ak?|jangan|hanya|cuma|setelah|kalau|jika|"
    r"kanban|[ck]alend[ae]r|gra(ph|fik)|total\w*|count|number|jumlah\w*|sort\w*|urut\w*|colou?r\w*|warna)\b"
)
_EDITED = re.compile(r"(?i)\b(di-? ?(edit|isi|input|ubah|tambah)\w*|edit\w*|enter\w*|typed|filled|added)\b")
_SHOWN = re.compile(r"(?i)\b(show\w*|\w*tampil\w*|\w*lihat\w*|keliatan|nongol|muncul\w*|list\w*|see|appear\w*)\b")
_ON_THE_FORM = re.compile(r"(?i)\b(inline|form\w*|tabel|table|halaman\w*|page|tab)\b")
_UNWANTED = re.compile(
    r"(?i)((please|tolong) )?(no|without|don[’']?t|do not|tanpa|(tidak|tak|n?gg?ak?) ?(usah|perlu))\b"
)
_MAY_BE = re.compile(r"(?i)(\w+ ){0,2}(boleh|bisa|may be|can be) (minus|negati\w+)( kok| juga| too)?")
_SHOWS = re.compile(r"(?i)\b(shows?|displays?|menampilkan)( the| its| an?)?$")
_ANNOUNCES = re.compile(r"(?i)\b(add|show|put|\w*[tn]ambah\w*|taruh) (\w+ ){0,2}(fields?|kolom|both|them|keduanya)\b")
_ROOM_FOR = re.compile(r"(?i)\b(?:space|room|box|tempat|kolom) (?:for|untuk|buat) (?:an? |some )?(\w+(?: \w+)?) *[.,]")
_AUTOMATIC = re.compile(r"(?i)otomatis|auto|automatic(ally)?")


def _wishes(tagging: Tagging) -> list[Span]:
    """Each run of words that may be a wish, however faintly."""
    return tagging.runs("x", (tagging.odds("x") > FAINT).tolist())


@lru_cache(maxsize=256)
def _second_tags(words: str) -> list[Span]:
    return load_wish_tagger().tag(words).spans


def lines_on_the_form(tagging: Tagging) -> Iterator[Tagging]:
    """To show or edit one model's records on another's form is no special view."""
    models = tagging.having("sub")
    for run in _wishes(tagging) if models else ():
        if _CONDITIONAL.search(run.text) or not _ON_THE_FORM.search(run.text) or tagging.peak(run, "f") > 0.5:
            continue
        words = (tagging.span("many", word, word + 1) for word in range(run.first, run.last))
        named = next(
            (w for w in words if len(w.text) > 3 and any(likeness(w.text, m.text) > 0.7 for m in models)), None
        )
        cleared = tagging.marked(run.first, run.last, "")
        if named and _SHOWN.search(run.text):
            yield cleared.marked(named.first, named.last, "many")
        elif _EDITED.search(run.text):
            yield cleared


def second_reading(tagging: Tagging) -> Iterator[Tagging]:
    """Where the first tagger doubts that words are a wish, the second may find one in them, or nothing but names."""
    for run in _wishes(tagging):
        if (peak := tagging.peak(run, "x")) > SURE:
            continue
        found = _second_tags(run.text)
        tags = {span.tag for span in found if plain(span.text) not in ("", "and", "dan", "sama")}
        declined = peak < 0.5 and _UNWANTED.match(run.text) and not tags & {"op", "num", "do", "role", "lock", "bad"}
        idle = peak < 0.4 and tags <= _NAMES and (bool(tags) or run.last - run.first < 4)
        idle |= peak < 0.55 and bool(_ANNOUNCES.search(run.text) or re.fullmatch(r"(?i)%|status\w*", run.text))
        idle |= peak < 0.4 and bool(_SHOWS.search(run.text) or any(map(run.overlaps, tagging.having("eg"))))
        if declined or idle or (tags <= _NAMES and tagging.peak(run, "f") > max(0.3, peak - 0.3)):
            yield tagging.without(run.first, run.last, "x")
        elif peak > 0.3 > tagging.peak(run, "f") and tags and tags <= _FEATURES and min(s.odds for s in found) > SURE:
            yield tagging.marked(run.first, run.last, "x")


def names_after_all(tagging: Tagging) -> Iterator[Tagging]:
    """Words are no wish if they lie in a field that has a line to itself, or are names that a later wish uses."""
    for run in (run for run in _wishes(tagging) if tagging.peak(run, "x") < 0.7):
        otherwise = tagging.without(run.first, run.last, "x")
        names = [span for span in otherwise.having("f") if span.overlaps(run)]
        later = " ".join(span.text for span in tagging.having("x") if span.first >= run.last).casefold()
        used = len(names) > 1 and all(name.text.casefold() in later for name in names)
        alone = len(names) == 1 and re.search(rf"(?m)^[-*•] {re.escape(names[0].text)}$", tagging.words.text)
        if used or (alone and tagging.peak(run, "x") < 0.4):
            yield otherwise


def set_phrases(tagging: Tagging) -> Iterator[Tagging]:
    """Some features have set phrases, which need no question."""
    for found in SET_PHRASE.finditer(tagging.words.text):
        wish = tagging.span_at("x", *found.span(found.lastindex or 0))
        if not wish or any(is_declined(wish, tagging, language) for language in ("en", "id")):
            continue
        if not any(span.overlaps(wish) and span.odds >= LIKELY for span in tagging.having("x")):
            runs = [run for run in _wishes(tagging) if run.overlaps(wish) and tagging.peak(run, "f") < 0.5]
            yield tagging.marked(min(s.first for s in (wish, *runs)), max(s.last for s in (wish, *runs)), "x")


def automatic_names(tagging: Tagging) -> Iterator[Tagging]:
    """In "nomor otomatis", the last word is a wish."""
    for span in tagging.having("f"):
        last = tagging.span("x", span.last - 1, span.last)
        if span.first < last.first and _AUTOMATIC.fullmatch(last.text) and tagging.value(span, "type")["bool"] < 0.3:
            yield tagging.marked(last.first, last.last, "x")


def missed_names(tagging: Tagging) -> Iterator[Tagging]:
    """A field that bears no mark: the result that a formula's sentence opens with, or what there should be room for."""
    known = [span.text for span in tagging.having("f")]
    for earlier, wish in pairwise(tagging.spans):
        if wish.tag == "x" and earlier.last < wish.first and tagging.value(wish, "kind")["compute"] > 0.6:
            for span in _second_tags(tagging.span("x", earlier.last, wish.last).text):
                name = tagging.span("f", earlier.last + span.first, earlier.last + span.last)
                new = name.last <= wish.first and all(likeness(name.text, each) < 0.6 for each in known)
                if span.tag == "out" and span.odds > 0.6 and new and tagging.peak(name, "f") > 0.1:
                    yield tagging.marked(name.first, name.last, "f")
    for found in _ROOM_FOR.finditer(tagging.words.text):
        whole, wanted = tagging.span_at("f", *found.span()), tagging.span_at("f", *found.span(1))
        free = whole and not any(whole.overlaps(span) for span in tagging.spans)
        if whole and wanted and free and tagging.peak(whole, "f") > 0.2:
            cleared = tagging.marked(max(whole.first - 1, 0), wanted.first, "")
            yield cleared.marked(wanted.first, wanted.last, "f")


def given_anyway(tagging: Tagging) -> Iterator[Tagging]:
    """What each module has or allows, and the legend of "name*", ask for nothing."""
    text, bounds = tagging.words.text, tagging.words.bounds
    for run in _wishes(tagging):
        if _MAY_BE.fullmatch(run.text) and not any(declines(run.text, language) for language in ("en", "id")):
            yield tagging.marked(run.first, run.last, "")
    for span in tagging.spans:
        plumbing = span.tag == "f" and span.odds < SURE and _PLUMBING.fullmatch(plain(span.text))
        legend = span.tag == "req" and re.search(r"(^|[.\n(] *)\(?\*\)? *[=:] *$", text[: bounds[span.first][0]])
        if plumbing or legend:
            yield tagging.marked(span.first, span.last, "")
