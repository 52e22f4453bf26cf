"""Settle a doubtful mark by the marks around it. The tagger weighs each word, and does not count or compare names."""

from teliti_agent.coding.neighbours import names, wishes
from teliti_agent.memory.tagger import Tagging

# Each yields the tagging with one mark set right, if there is one.
_MENDS = (
    wishes.lines_on_the_form,
    wishes.second_reading,
    wishes.names_after_all,
    wishes.set_phrases,
    wishes.automatic_names,
    wishes.missed_names,
    names.announced_models,
    names.other_roles,
    names.headings,
    names.one_word,
    names.second_constraints,
    names.unnamed_choices,
    names.further_choices,
    names.first_mentions,
    names.described_fields,
    names.two_moments,
    names.further_models,
    wishes.given_anyway,
)


def settle(tagging: Tagging) -> Tagging:
    for mend in _MENDS:
        for _ in tagging.words.bounds:
            if not (mended := next(mend(tagging), None)):
                break
            tagging = mended
    return tagging
