"""Where a field, a choice or a model is named."""

import re
from collections.abc import Iterator
from itertools import pairwise

from teliti_agent.coding.coherence import DATE_AND_TIME, SENTENCE_END, is_listed
from teliti_agent.coding.doubts import SURE
from teliti_agent.coding.naming import PRONOUN, likeness, plain
from teliti_agent.coding.recall import model_names
from teliti_agent.memory.tagger import Tagging

_NOTES = ("type", "to", "req", "uniq", "opt")
_TYPE_WORD = re.compile(r"te(ks|xt)|char|integer|float|boolean|angka|checkbox|centang")
_BESIDE = re.compile(r"(?i)\b(next to|after|below|under|di ?bawah|setelah|di ?sebelah) (the )?$")
_CONSTRAINTS = {
    "req": "blank|empty|kosong|skipped|omitted",
    "uniq": r"reused|repeated|duplicated?|shared|dobel|kembar|ganda|sama|duplikat",
}
_IS = re.compile(r"is|was|are|were|itu|adalah")
_FROM_A_LIST = re.compile(r"(?i) (from|dari) .*\b(list|catalog\w*|katalog|master|daftar)\b.*")


def other_roles(tagging: Tagging) -> Iterator[Tagging]:
    """A type in brackets and "from our list" are no names. The main model in a list of fields is one of them."""
    text, bounds = tagging.words.text, tagging.words.bounds
    for span in tagging.spans:
        before = text[: bounds[span.first][0]]
        if span.tag == "f" and _TYPE_WORD.fullmatch(plain(span.text)) and re.search(r"\([^()]*$", before):
            yield tagging.marked(span.first, span.last, "type")
        if span.tag == "f" and (source := _FROM_A_LIST.search(span.text)):
            start = bounds[span.first][0]
            rest = tagging.span_at("f", start + source.start(), start + source.end())
            if rest and plain(span.text[: source.start()]) in model_names():
                yield tagging.marked(rest.first, rest.last, "")
        topics = [topic.text for topic in tagging.having("topic")]
        if (
            span.tag == "many"
            and re.search(r"(, |\bdan )$", before)
            and any(likeness(t, span.text) > 0.7 for t in topics)
        ):
            yield tagging.marked(span.first, span.last, "f")
        if span.tag == "drop" and span.odds < SURE and _BESIDE.search(before) and tagging.having("host"):
            yield tagging.marked(span.first, span.last, "after")


def announced_models(tagging: Tagging) -> Iterator[Tagging]:
    """In "teams and players. A team has ...", the first two words are no fields, and the team is the main model."""
    models = tagging.having("sub")
    early = [name for name in tagging.having("f") if models and name.first < models[0].first]
    announced = all(any(likeness(name.text, model.text) > 0.9 for model in models) for name in early)
    if len(models) > 1 and announced and not tagging.having("host") and tagging.value(models[0], "part")["own"] > 0.3:
        for span in [*early, *tagging.having("topic")]:
            tagging = tagging.marked(span.first, span.last, "")
        yield tagging.marked(models[0].first, models[0].last, "topic")


def headings(tagging: Tagging) -> Iterator[Tagging]:
    """Among bulleted fields, a name with a line to itself heads those of another model."""
    text, bounds, names = tagging.words.text, tagging.words.bounds, tagging.having("f")
    for span in names[1:-1]:
        before, after = text[: bounds[span.first][0]], text[bounds[span.last - 1][1] :]
        if re.search(r"\n *[-*•] .*\n+$", before) and re.match(r" *\n *[-*•] ", after):
            yield tagging.marked(span.first, span.last, "sub")


def one_word(tagging: Tagging) -> Iterator[Tagging]:
    """A name or a choice does not end inside "J&T", or "rata-rata"."""
    text, bounds = tagging.words.text, tagging.words.bounds
    for span in tagging.having("f"):
        if text[bounds[span.last - 1][1] :].startswith(f"-{span.text.lower()}"):
            yield tagging.marked(span.first, span.last + 2, "f")
    for earlier, later in pairwise(tagging.spans):
        gaps = {"opt": ["", "&"], "f": ["-"]}.get(earlier.tag, [])
        follower = next((span for span in tagging.spans if span.first == later.last and span.tag == "type"), None)
        gaps += ["/"] * (
            earlier.tag == "f" and follower is not None and tagging.value(follower, "type")["choice"] > 0.5
        )
        if earlier.tag == later.tag and tagging.between(earlier, later) in gaps:
            yield tagging.marked(earlier.first, later.last, earlier.tag)


def second_constraints(tagging: Tagging) -> Iterator[Tagging]:
    """In "can't be blank or reused", the last word is a constraint of its own."""
    for span in tagging.having("req", "uniq"):
        end, other = tagging.words.bounds[span.last - 1][1], "uniq" if span.tag == "req" else "req"
        found = re.match(rf"(?i),? (?:or|nor|and|atau|maupun|dan) ({_CONSTRAINTS[other]})\b", tagging.words.text[end:])
        more = tagging.span_at(other, end + found.start(1), end + found.end(1)) if found else None
        if more and not any(map(more.overlaps, tagging.spans)):
            yield tagging.marked(more.first, more.last, other)


def unnamed_choices(tagging: Tagging) -> Iterator[Tagging]:
    """In "cow/goat/sheep", the first word is no name for the other two."""
    for at, span in enumerate(tagging.spans):
        last = span
        for choice in tagging.spans[at + 1 :] if span.tag == "f" and " " not in span.text else ():
            if choice.tag != "opt" or tagging.between(last, choice).strip() != "/":
                break
            last = choice
        if last != span:
            yield tagging.marked(span.first, last.last, "f")


def further_choices(tagging: Tagging) -> Iterator[Tagging]:
    """A list of choices goes on while its own separator does, and fills the brackets that it stands in."""
    text, bounds = tagging.words.text, tagging.words.bounds
    for trio in zip(tagging.spans, tagging.spans[1:], tagging.spans[2:], strict=False):
        tags, openings = [span.tag for span in trio], {span.text.partition(" ")[0] for span in trio}
        if tags == ["opt", "opt", "f"] and len(openings) == 1:
            yield tagging.marked(trio[2].first, trio[2].last, "opt")
        if tags == ["f", "opt", "opt"] and tagging.between(*trio[:2]).strip() == ",":
            # "Whether it is red, green or blue".
            verbs = [at for at in range(trio[0].first + 1, trio[0].last - 1) if _IS.fullmatch(text[slice(*bounds[at])])]
            if verbs:
                yield tagging.marked(verbs[-1], verbs[-1] + 1, "").marked(verbs[-1] + 1, trio[0].last, "opt")
        gaps = [tagging.between(*pair).strip() for pair in pairwise(trio)]
        if (
            tags == ["f", "opt", "opt"]
            and gaps == ["", ""]
            and trio[1].odds < 0.7
            and text[bounds[trio[2].last - 1][1] :].lstrip().startswith(("/", ","))
        ):
            # The other choices have a separator, so a first one that has none ends the name.
            yield tagging.marked(trio[0].first, trio[1].last, "f")
        if tags == ["opt"] * 3 and gaps[0] in ("/", ">", "->", "→") and gaps[1] == "," and trio[2].odds < 0.7:
            yield tagging.without(trio[2].first, trio[2].last, "opt")
        bracketed = re.search(r"\([^()]*$", text[: bounds[trio[0].first][0]]) and gaps == [",", ","]
        if gaps[0] == gaps[1] and (gaps[0] in ("/", ">", "->", "→") or bracketed):
            for span in trio:
                others = [other.tag for other in trio if other != span]
                doubtful = tagging.peak(span, "opt") > 0.2 and (span.tag != "opt" or span.odds < SURE)
                if doubtful and others == ["opt", "opt"]:
                    yield tagging.marked(span.first, span.last, "opt")


def first_mentions(tagging: Tagging) -> Iterator[Tagging]:
    """Words that are a field, either new or named again, are new if no earlier one has that name."""
    for span in tagging.having("f", "ref"):
        earlier = [other.text for other in tagging.having("f") if other.first < span.first]
        new = not PRONOUN.fullmatch(plain(span.text)) and all(likeness(span.text, name) < 0.6 for name in earlier)
        either = tagging.odds("f", "ref")[span.first : span.last].mean() > SURE
        if span.odds < SURE and new and either and tagging.peak(span, "f") > 0.25 and is_listed(span, tagging):
            yield tagging.marked(span.first, span.last, "f")


def described_fields(tagging: Tagging) -> Iterator[Tagging]:
    """A new name that is given a type, choices, a constraint or a formula is a field."""
    for span, following in pairwise(tagging.spans):
        earlier = [plain(other.text) for other in tagging.having("f") if other.first < span.first]
        least = 0.25 if following.text.startswith("=") else 0.4
        if span.tag != "f" or not least < span.odds < SURE or following.odds < 0.6 or plain(span.text) in earlier:
            continue
        if any(plain(span.text) == plain(model.text) for model in tagging.having("topic")) and earlier:
            yield tagging.marked(span.first, span.last, "f")
        gap = re.sub(r"(?i)\b(itu|yaitu|adalah|is|being)\b", "", tagging.between(span, following))
        computed = following.tag == "x" and tagging.value(following, "kind")["compute"] > 0.6
        close = not re.search(r"[,.;\n]|\w", gap) and tagging.peak(span, "drop", "opt") < 0.2
        if close and (computed or following.tag in _NOTES):
            yield tagging.marked(span.first, span.last, "f")


def two_moments(tagging: Tagging) -> Iterator[Tagging]:
    """ "Start and end" are two fields, though "date and time" is one."""
    for span in tagging.having("f"):
        kinds = tagging.value(span, "type")
        for word in range(span.first + 1, span.last - 1):
            joins = tagging.span("f", word, word + 1).text.lower() in ("and", "dan", "&")
            if joins and kinds["date"] + kinds["datetime"] > 0.6 and not DATE_AND_TIME.search(span.text):
                apart = tagging.marked(span.first, word, "f").marked(word, word + 1, "")
                yield apart.marked(word + 1, span.last, "f")


def further_models(tagging: Tagging) -> Iterator[Tagging]:
    """Fields that are plainly another model's have its name before them, and one name is enough."""
    names, models = tagging.having("f"), tagging.having("sub")
    for earlier, later in pairwise(models):
        apart = any(earlier.first < name.first < later.first for name in names)
        alike = max(likeness(earlier.text, later.text), likeness(later.text, earlier.text)) >= 0.5
        if not apart and alike and earlier.odds < later.odds:
            yield tagging.marked(earlier.first, earlier.last, "many")
        if not apart and (alike or min(earlier.odds, later.odds) < 0.6):
            weaker = min(earlier, later, key=lambda span: span.odds)
            yield tagging.marked(weaker.first, weaker.last, "")
    for model in models:
        following = [tagging.value(name, "owner")["sub"] for name in names if name.first > model.first][:2]
        if model.odds < 0.6 and max(following, default=0) < 0.5:
            yield tagging.marked(model.first, model.last, "f" if tagging.peak(model, "f") > 0.2 else "")
    for position, name in enumerate(names[1:], 1):
        before, odds = names[position - 1].last, tagging.odds("sub")
        theirs = [tagging.value(each, "owner")["sub"] for each in names[position : position + 2]]
        own = [model for model in models if before <= model.first < name.first]
        if min(theirs) > 0.6 and len(own) == 1 and odds[before : name.first].sum() != own[0].last - own[0].first:
            yield tagging.without(before, name.first, "sub").marked(own[0].first, own[0].last, "sub")
        if min(theirs) > 0.7 and not any(model.first < name.first for model in models) and before < name.first:
            least = max(odds[before : name.first].max() / 2, 0.1)
            runs = tagging.runs("sub", [before <= at < name.first and each > least for at, each in enumerate(odds)])
            words = (tagging.span("sub", at, at + 1) for at in range(before, name.first))
            runs = runs or [word for word in words if re.fullmatch(r"(?i)baris|rincian|lines|rows?", word.text)]
            if runs and not SENTENCE_END.search(runs[-1].text):
                yield tagging.marked(runs[-1].first, runs[-1].last, "sub")
