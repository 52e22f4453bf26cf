"""Settle a doubtful mark by the marks around it. The tagger weighs each word, and does not count or compare names."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from teliti_agent.coding.coherence import DATE_AND_TIME, SENTENCE_END, is_listed
from teliti_agent.coding.doubts import FAINT
from teliti_agent.coding.naming import PRONOUN, likeness, plain
from teliti_agent.coding.recall import load_wish_tagger
from teliti_agent.memory.tagger import Span, Tagging

SURE = 0.85
_NOTES = ("type", "to", "req", "uniq", "opt")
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
_UNWANTED = re.compile(r"(?i)(no|without|tanpa|(tidak|tak|n?gg?ak?) ?(usah|perlu))\b")
_AUTOMATIC = re.compile(r"(?i)otomatis|auto|automatic(ally)?")

Mend = Callable[[Tagging], Iterator[Tagging]]
"""Yields the tagging with one mark set right, if there is one."""


def settle(tagging: Tagging) -> Tagging:
    for mend in _MENDS:
        for _ in tagging.words.bounds:
            if not (mended := next(mend(tagging), None)):
                break
            tagging = mended
    return tagging


def _marked(tagging: Tagging, *tags: str) -> list[Span]:
    return [span for span in tagging.spans if span.tag in tags]


def _peak(tagging: Tagging, span: Span, *tags: str) -> float:
    return float(tagging.odds(*tags)[span.first : span.last].max())


def _wishes(tagging: Tagging) -> list[Span]:
    """Each run of words that may be a wish, however faintly."""
    return tagging.runs("x", (tagging.odds("x") > FAINT).tolist())


def _given_anyway(tagging: Tagging) -> Iterator[Tagging]:
    """What each module has, and the legend of "name*", ask for nothing."""
    text, bounds = tagging.words.text, tagging.words.bounds
    for span in tagging.spans:
        plumbing = span.tag == "f" and span.odds < SURE and _PLUMBING.fullmatch(plain(span.text))
        legend = span.tag == "req" and re.search(r"(^|[.\n(] *)\(?\*\)? *[=:] *$", text[: bounds[span.first][0]])
        if plumbing or legend:
            yield tagging.marked(span.first, span.last, "")


def _lines_on_the_form(tagging: Tagging) -> Iterator[Tagging]:
    """To show or edit one model's records on another's form is no special view."""
    models = _marked(tagging, "sub")
    for run in _wishes(tagging) if models else ():
        if _CONDITIONAL.search(run.text) or not _ON_THE_FORM.search(run.text) or _peak(tagging, run, "f") > 0.5:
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


def _second_reading(tagging: Tagging) -> Iterator[Tagging]:
    """Where the first tagger doubts that words are a wish, the second may find one in them, or nothing but names."""
    for run in _wishes(tagging):
        if (peak := _peak(tagging, run, "x")) > SURE:
            continue
        found = load_wish_tagger().tag(run.text).spans
        tags = {span.tag for span in found if plain(span.text) not in ("", "and", "dan", "sama")}
        declined = peak < 0.5 and _UNWANTED.match(run.text) and not tags & {"op", "num", "do", "role", "lock", "var"}
        if declined or (tags <= _NAMES and _peak(tagging, run, "f") > max(0.3, peak - 0.3)):
            yield tagging.without(run.first, run.last, "x")
        elif peak > 0.3 > _peak(tagging, run, "f") and tags and tags <= _FEATURES and min(s.odds for s in found) > SURE:
            yield tagging.marked(run.first, run.last, "x")


def _automatic_names(tagging: Tagging) -> Iterator[Tagging]:
    """In "nomor otomatis", the last word is a wish."""
    for span in _marked(tagging, "f"):
        last = tagging.span("x", span.last - 1, span.last)
        if span.first < last.first and _AUTOMATIC.fullmatch(last.text) and tagging.value(span, "type")["bool"] < 0.3:
            yield tagging.marked(last.first, last.last, "x")


def _described_fields(tagging: Tagging) -> Iterator[Tagging]:
    """A new name that is given a type, choices, a constraint or a formula is a field."""
    for span, following in pairwise(tagging.spans):
        earlier = [plain(other.text) for other in _marked(tagging, "f") if other.first < span.first]
        if span.tag != "f" or not 0.4 < span.odds < SURE or following.odds < 0.6 or plain(span.text) in earlier:
            continue
        gap = tagging.between(span, following)
        computed = following.tag == "x" and tagging.value(following, "kind")["compute"] > 0.6
        close = not re.search(r"[,.;\n]|\w", gap) and _peak(tagging, span, "drop", "opt") < 0.2
        if close and (computed or following.tag in _NOTES):
            yield tagging.marked(span.first, span.last, "f")


def _headings(tagging: Tagging) -> Iterator[Tagging]:
    """Among bulleted fields, a name with a line to itself heads those of another model."""
    text, bounds, names = tagging.words.text, tagging.words.bounds, _marked(tagging, "f")
    for span in names[1:-1]:
        before, after = text[: bounds[span.first][0]], text[bounds[span.last - 1][1] :]
        if re.search(r"\n *[-*•] .*\n+$", before) and re.match(r" *\n *[-*•] ", after):
            yield tagging.marked(span.first, span.last, "sub")


def _one_word(tagging: Tagging) -> Iterator[Tagging]:
    """A name or a choice does not end inside "J&T", or "rata-rata"."""
    text, bounds = tagging.words.text, tagging.words.bounds
    for span in _marked(tagging, "f"):
        if text[bounds[span.last - 1][1] :].startswith(f"-{span.text.lower()}"):
            yield tagging.marked(span.first, span.last + 2, "f")
    for earlier, later in pairwise(tagging.spans):
        gaps = ("", "&") if earlier.tag == "opt" else ("-",) if earlier.tag == "f" else ()
        if earlier.tag == later.tag and tagging.between(earlier, later) in gaps:
            yield tagging.marked(earlier.first, later.last, earlier.tag)


def _further_choices(tagging: Tagging) -> Iterator[Tagging]:
    """A list of choices goes on while its own separator does, and fills the brackets that it stands in."""
    text, bounds = tagging.words.text, tagging.words.bounds
    for trio in zip(tagging.spans, tagging.spans[1:], tagging.spans[2:], strict=False):
        gaps = [tagging.between(*pair).strip() for pair in pairwise(trio)]
        bracketed = re.search(r"\([^()]*$", text[: bounds[trio[0].first][0]]) and gaps == [",", ","]
        if gaps[0] == gaps[1] and (gaps[0] in ("/", ">", "->", "→") or bracketed):
            for span in trio:
                others = [other.tag for other in trio if other != span]
                doubtful = _peak(tagging, span, "opt") > 0.2 and (span.tag != "opt" or span.odds < SURE)
                if doubtful and others == ["opt", "opt"]:
                    yield tagging.marked(span.first, span.last, "opt")


def _first_mentions(tagging: Tagging) -> Iterator[Tagging]:
    """Words that are a field, either new or named again, are new if no earlier one has that name."""
    for span in _marked(tagging, "f", "ref"):
        earlier = [other.text for other in _marked(tagging, "f") if other.first < span.first]
        new = not PRONOUN.fullmatch(plain(span.text)) and all(likeness(span.text, name) < 0.6 for name in earlier)
        either = tagging.odds("f", "ref")[span.first : span.last].mean() > SURE
        if span.odds < SURE and new and either and _peak(tagging, span, "f") > 0.25 and is_listed(span, tagging):
            yield tagging.marked(span.first, span.last, "f")


def _two_moments(tagging: Tagging) -> Iterator[Tagging]:
    """ "Start and end" are two fields, though "date and time" is one."""
    for span in _marked(tagging, "f"):
        kinds = tagging.value(span, "type")
        for word in range(span.first + 1, span.last - 1):
            joins = tagging.span("f", word, word + 1).text.lower() in ("and", "dan", "&")
            if joins and kinds["date"] + kinds["datetime"] > 0.6 and not DATE_AND_TIME.search(span.text):
                apart = tagging.marked(span.first, word, "f").marked(word, word + 1, "")
                yield apart.marked(word + 1, span.last, "f")


def _further_models(tagging: Tagging) -> Iterator[Tagging]:
    """Fields that are plainly another model's have its name before them, and one name is enough."""
    names, models = _marked(tagging, "f"), _marked(tagging, "sub")
    for earlier, later in pairwise(models):
        apart = any(earlier.first < name.first < later.first for name in names)
        alike = max(likeness(earlier.text, later.text), likeness(later.text, earlier.text)) >= 0.5
        if not apart and (alike or min(earlier.odds, later.odds) < 0.6):
            weaker = min(earlier, later, key=lambda span: span.odds)
            yield tagging.marked(weaker.first, weaker.last, "")
    for position, name in enumerate(names[1:], 1):
        before, odds = names[position - 1].last, tagging.odds("sub")
        theirs = [tagging.value(each, "owner")["sub"] for each in names[position : position + 2]]
        own = [model for model in models if before <= model.first < name.first]
        if min(theirs) > 0.6 and len(own) == 1 and odds[before : name.first].sum() != own[0].last - own[0].first:
            yield tagging.without(before, name.first, "sub").marked(own[0].first, own[0].last, "sub")
        if min(theirs) > 0.7 and not any(model.first < name.first for model in models) and before < name.first:
            least = max(odds[before : name.first].max() / 2, 0.1)
            runs = tagging.runs("sub", [before <= at < name.first and each > least for at, each in enumerate(odds)])
            if runs and not SENTENCE_END.search(runs[-1].text):
                yield tagging.marked(runs[-1].first, runs[-1].last, "sub")


_MENDS: tuple[Mend, ...] = (
    _lines_on_the_form,
    _second_reading,
    _automatic_names,
    _headings,
    _one_word,
    _further_choices,
    _first_mentions,
    _described_fields,
    _two_moments,
    _further_models,
    _given_anyway,
)
