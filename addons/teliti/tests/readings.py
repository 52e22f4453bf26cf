"""Questions with the queries that they mean, in the short notation of readings.txt."""

from datetime import date, timedelta
from pathlib import Path
from types import SimpleNamespace

from teliti_agent.accounting.books import Message, Request
from teliti_agent.accounting.marks import Marks
from teliti_agent.judge import Judge
from teliti_agent.language import detect
from teliti_agent.memory.markup import parse_example
from teliti_agent.memory.words import Words
from teliti_agent.querying.planner import plan_question
from teliti_agent.querying.validation import checked_source
from teliti_agent.questions import NeedsAnswer
from teliti_agent.rules import Refusal
from teliti_agent.tools import Call

FILE = Path(__file__).with_suffix(".txt")
TODAY = date(2026, 6, 17)
PARTNERS = {
    "sales": (
        "PT Arunika Boga",
        "Toko Dahayu",
        "UD Gemintang",
        "Hotel Himawari",
        "PT Jenggala Farma",
        "Marlowe Trading Ltd",
        "PT Nirwasita Retail",
        "Koperasi Kirana Tani",
    ),
    "purchases": (
        "PT Oryza Properti",
        "PT Rajendra Pangan",
        "CV Saujana Kemasan",
        "Vantara Consulting",
        "Bengkel Wiradesa",
        "PT Tirtayasa Kargo",
    ),
}


def short(name):
    return name.split()[not name.startswith(("Marlowe", "Vantara"))]


def cases(file=FILE):
    lines = (line for line in file.read_text(encoding="utf-8").splitlines() if line and not line.startswith("#"))
    return [tuple(line.split(" => ")) for line in lines]


def marked(text):
    """Stands in for memory: only the words in brackets bear a mark."""
    example = parse_example(text)
    words = Words.split(example.text)
    starts, ends = ([bounds[side] for bounds in words.bounds] for side in (0, 1))
    spans = [SimpleNamespace(tag=m.tag, first=starts.index(m.start), last=ends.index(m.end) + 1) for m in example.marks]
    return SimpleNamespace(words=words, spans=spans)


def read(text, catalogue, use, *answers, tag=marked, model=None):
    """The query of the last of the messages between `>>`, or why there is none. `use` makes the look-ups."""
    waiting, earlier = list(answers), None

    def ask(question):
        if not waiting:
            raise NeedsAnswer(question)
        return waiting.pop(0)

    for message in text.split(" >> "):
        tagging = tag(message)
        marks = Marks(tagging, Judge(model, ask, detect(tagging.words.text)))
        try:
            call = next(plan := plan_question(marks, Request(marks.text, TODAY, antecedent=earlier), catalogue))
            while "spreadsheet" not in call.arguments:
                call = plan.send(use(call))
            checked_source(query := call.arguments["query"], catalogue.sources, "en")
        except (NeedsAnswer, Refusal) as stop:
            return stop
        earlier = Message(1, message, "", "done", Call(call.tool, {"query": query.model_dump(mode="json")}))
    return query


def notation(query, catalogue, names):
    """`names` has a short name for each id, by `partner` and `account`."""
    if isinstance(query, Exception):
        return "?"
    source = catalogue.sources[query.source]

    def short(name):
        return source.role(name) or name

    parts = [query.source, *[query.status] * (query.status != "posted"), query.aggregate]
    if query.measure not in (None, source.amount) and query.aggregate != "count":
        parts[-1] += f":{short(query.measure)}"
    conditions = []
    for name in dict.fromkeys(each.field for each in query.filters):
        ends = {each.operator: each.value for each in query.filters if each.field == name}
        if source.columns[name].type == "date" and {">=", "<="} <= set(ends):
            conditions.append(f"{short(name)}={_span(ends.pop('>='), ends.pop('<='))}")
        conditions += filter(None, (_condition(short(name), *end, names) for end in ends.items()))
    parts += sorted(conditions)
    parts += [f"by:{query.interval or short(query.group)}"] if query.group else []
    parts += [f"each{bound.operator}{_number(bound.value)}" for bound in query.having if bound.value]
    parts += [f"then:{query.across}"] if query.across else []
    if query.order and (query.limit or short(query.order_by) != "due"):
        by = f":{short(query.order_by)}" if query.order_by else ""
        parts.append(f"{query.order.removesuffix('ending')}{query.limit or ''}{by}")
    return " ".join(parts)


def _condition(name, operator, value, names):
    if name == "party" or (name, value) == ("partner", False):
        return None
    if (name, operator, value) == ("residual", "!=", 0):
        return "open"
    if isinstance(value, list):
        listed = ",".join(str(names[name][each] if name in names else each) for each in value)
        return (
            listed.removesuffix(",in_payment")
            if name == "settlement"
            else f"{name}{'=' if operator == 'in' else '!='}{listed}"
        )
    return f"{name}{operator.replace('contains', '~')}{_number(value)}".replace(str(TODAY), "today").replace(
        "2026-", ""
    )


def _number(value):
    return value if not isinstance(value, float) else f"{value / 1e6:g}jt" if value >= 1e5 else f"{value:g}"


def _span(first, last):
    after = date.fromisoformat(last) + timedelta(1)
    for size, start in (4, "-01-01"), (7, "-01"):
        if first == last[:size] + start and str(after).endswith(start):
            return first[:size].removeprefix("2026-")
    return "..".join(dict.fromkeys((first, last))).replace(str(TODAY), "today").replace("2026-", "")
