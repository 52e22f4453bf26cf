"""From a question about the books to one call of `query_books`. Each word is used, asked about, or declined."""

from collections.abc import Mapping
from itertools import pairwise

from teliti_agent.accounting.books import Request
from teliti_agent.accounting.marks import Marks
from teliti_agent.querying import amending, dating, narrowing, shaping, states
from teliti_agent.querying.grouping import read_group
from teliti_agent.querying.implying import read_implied
from teliti_agent.querying.meanings import Guess, asks_for_count, guess
from teliti_agent.querying.measuring import read_measure
from teliti_agent.querying.naming import MOST_NAMES, mark_accounts, read_names
from teliti_agent.querying.ordering import read_order
from teliti_agent.querying.query import TOOL, Query
from teliti_agent.querying.reading import FAMILIES, Reading, code_of, family_of
from teliti_agent.querying.schema import ROLES, Catalogue
from teliti_agent.querying.splitting import Splitter
from teliti_agent.querying.subject import read_subject
from teliti_agent.querying.terms import Term, Terms
from teliti_agent.querying.thresholds import read_thresholds
from teliti_agent.querying.validation import checked_source
from teliti_agent.querying.vocabulary import WORD, Vocabulary
from teliti_agent.rules import Refusal
from teliti_agent.tools import Call, Plan

MOST_WORDS = 80


def plan_question(marks: Marks, request: Request, catalogue: Catalogue) -> Plan:
    judge = marks.judge
    if len(WORD.findall(marks.text)) > MOST_WORDS:
        english = f"A question about the books has up to {MOST_WORDS} words."
        raise Refusal(judge.say(english, f"Pertanyaan tentang pembukuan paling panjang {MOST_WORDS} kata."))
    topic = request.antecedent and request.antecedent.topic
    earlier = Query.model_validate(topic.arguments["query"]) if topic and topic.tool == TOOL else None
    reading = Reading(marks, _split(marks, request, catalogue, earlier), catalogue, request.today, earlier)
    terms = reading.terms
    unknown = terms.having("unknown")
    if terms.having("unsupported") or len(unknown) > MOST_NAMES:
        reading.decline(*(terms.having("unsupported") or unknown))
    if earlier:
        checked_source(earlier, catalogue.sources, judge.language)
    _take_pronouns(reading, request)
    if (odds := shaping.odds_of_count(terms)) is not None:
        reading.counting = asks_for_count(reading, odds)
    return _calls(reading, {term: guess(judge, term.plain) for term in unknown})


def _split(marks: Marks, request: Request, catalogue: Catalogue, earlier: Query | None) -> Terms:
    """Twice: the first tells which sources are named, and so whose fields' labels count."""
    terms = Splitter(marks, Vocabulary(catalogue), request.today).terms()
    named = [code_of(term) for term in terms.all] + [earlier.source if earlier else ""]
    codes = [code for each in named for code in FAMILIES.get(each, [each]) if code in catalogue.sources]
    codes = codes or [code for code in catalogue.sources if terms.having("party") and code == "contacts"]
    splitter = Splitter(marks, Vocabulary(catalogue, [catalogue.sources[code] for code in codes]), request.today)
    for written, meant in splitter.corrections.items():
        marks.assume(f"“{written}” is read as “{meant}”.", f"“{written}” dibaca “{meant}”.")
    terms = splitter.terms()
    mark_accounts(terms)
    states.negate(terms)
    states.read_verbs(terms)
    shaping.drop_idle_asks(terms)
    return terms


def _take_pronouns(reading: Reading, request: Request) -> None:
    """ "This customer" is the open contact, and "they" the partner that is named or was last asked about."""
    terms = reading.terms
    known = request.partner_id or _last_partner(request)
    for term in terms.having("them"):
        named = (
            terms.has("unknown") or terms.having("name", "partner") or (term.plain == "mereka" and terms.has("party"))
        )
        if named or (reading.earlier and not request.same_partner):
            term.means("filler")
        elif known:
            reading.partners[term] = known
            term.means("filler")
    for one, other in pairwise(terms.all) if not reading.earlier else ():
        for noun, word in (one, other.plain in ("ini", "tersebut")), (other, one.plain in ("this", "these", "those")):
            # "This invoice" must never get the figure of all invoices.
            if word and family_of(noun["topic"]) in ("documents", "credit_notes", "payments"):
                reading.decline(one, other)


def _last_partner(request: Request) -> int | None:
    for topic in (each.topic for each in request.history[:1] if each.topic and each.topic.tool == TOOL):
        for each in Query.model_validate(topic.arguments["query"]).filters:
            if each.field in ROLES["partner"] and each.operator == "in" and isinstance(each.value, list):
                return int(each.value[0]) if len(each.value) == 1 else None
    return None


def _calls(reading: Reading, guesses: Mapping[Term, Guess]) -> Plan:
    terms, earlier = reading.terms, reading.earlier
    yield from read_names(reading, guesses)
    yield from read_subject(reading)
    states.read_status(reading)
    states.read_ages(reading)
    dating.read_dates(reading)
    read_group(reading)
    states.read_settlement(reading)
    narrowing.read_named(reading)
    narrowing.read_party(reading)
    narrowing.read_values(reading)
    read_thresholds(reading)
    if earlier:
        amending.carry_filters(reading, earlier)
    read_measure(reading)
    read_order(reading)
    shaping.read_aggregate(reading)
    if earlier:
        amending.carry_shape(reading, earlier)
    read_implied(reading)
    if spreadsheet := bool(terms.take("file")):
        terms.take("export")
    if left := terms.left():
        reading.decline(*left)
    parts = {name: value for name, value in reading.parts.items() if name in Query.model_fields}
    query = Query(source=reading.source.code, filters=tuple(reading.filters), **parts)
    yield Call(TOOL, {"query": query, "spreadsheet": spreadsheet})
