"""How likely it is that one name was written for another.

Nearness alone is no evidence: `min_qty` is nearer to `max_qty` than `page_count` is to `pages`.
"""

import re
from collections.abc import Collection, Iterable

from rapidfuzz import fuzz, process
from rapidfuzz.distance import DamerauLevenshtein

from teliti_agent.fixing.repair import LIKELY, POSSIBLE, SURE, Repair, respelling
from teliti_agent.fixing.site import Site

SAME = 0.95
MAX_CANDIDATES = 4
_SYNONYMS = """
    state status, name title, quantity qty, description desc, reference ref, number no num nr nbr, amount amt,
    list tree, cancel canceled cancelled, reject refuse refused, action act, sequence seq,
    email mail, phone tel telephone
"""
_WORD_FOR = {word: group.split()[0] for group in _SYNONYMS.split(",") for word in group.split()}


def words(name: str) -> list[str]:
    parts = (part.lower() for part in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name))
    return [_stem(_WORD_FOR.get(part, part)) for part in parts if part not in ("id", "ids")]


def _stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(ies|y|ed|es|e|(?<!s)s)$", "", word)


def likeness(written: str, name: str, filler: Collection[str] = ()) -> float:
    """`filler` has the words that add nothing to this name, such as `date` for a field that is a date."""
    ours, theirs = words(written), words(name)
    if not ours or not theirs or re.findall(r"\d+", written) != re.findall(r"\d+", name):
        return 0.0
    if "".join(ours) == "".join(theirs):
        return SAME
    if set(ours) & set(theirs) and set(ours) ^ set(theirs) <= {word for each in filler for word in words(each)}:
        return SURE
    if slip := _slip(written.lower(), name.lower()):
        return slip
    shorter, longer = sorted((ours, theirs), key=len)
    if set(shorter) < set(longer):
        if len(shorter) > 1 and (ours[0], ours[-1]) == (theirs[0], theirs[-1]):
            return LIKELY + 0.05
        # A word less may name the same thing loosely. A word more names something that is not there.
        return LIKELY if shorter is ours else POSSIBLE + 0.1
    return POSSIBLE * fuzz.ratio(written, name) / 100


def _slip(written: str, name: str) -> float:
    """A slip of the finger, unless it makes another short word, as `rate` is to `date`."""
    distance = DamerauLevenshtein.distance(written, name)
    pairs = zip(re.split(r"[\W_]", written), re.split(r"[\W_]", name), strict=False)
    wrong, right = next(((first, second) for first, second in pairs if first != second), ("", ""))
    if distance == 1:
        is_other_word = len(wrong) == len(right) < 6 and sorted(wrong) != sorted(right)
        return (LIKELY + 0.1 if len(name) > 6 else POSSIBLE) if is_other_word else SAME if len(name) > 3 else LIKELY
    return LIKELY + 0.1 if distance == 2 and min(len(wrong), len(right)) > 6 and wrong[:2] == right[:2] else 0.0


def shortlist(written: str, names: Iterable[str]) -> list[str]:
    """Of thousands of names, those worth weighing."""
    known = sorted(set(names) - {written})
    if len(known) < 400:
        return known
    return [found[0] for found in process.extract(written[:200], known, scorer=fuzz.WRatio, limit=400)]


def respellings(site: Site, written: str, odds: dict[str, float]) -> list[Repair]:
    odds = {
        name: POSSIBLE if LIKELY <= each < SURE and _both_in_use(site, written, name) else each
        for name, each in odds.items()
    }
    best = sorted(odds, key=lambda name: (-odds[name], name))[:MAX_CANDIDATES]
    return [respelling(site, written, name, odds[name]) for name in best if odds[name] >= POSSIBLE * 0.7]


def _both_in_use(site: Site, *names: str) -> bool:
    """A slip is made once. Two names that the module keeps using are two things, one of which has been lost."""
    return all(site.subject.mentions[name.rpartition(".")[2]] > 1 for name in names)


def nearest(site: Site, written: str, names: Iterable[str], filler: Collection[str] = ()) -> list[Repair]:
    return respellings(site, written, {name: likeness(written, name, filler) for name in shortlist(written, names)})
