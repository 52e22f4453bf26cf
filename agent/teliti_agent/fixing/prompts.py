"""What the model is asked about a finding. It sees the finding, the lines around it and the compact history."""

from collections.abc import Sequence

from teliti_agent.fixing.site import Site
from teliti_agent.llm.interface import Prompt

NONE = "none"
MAX_LINE, MAX_MESSAGE, PAST = 200, 400, 400
"""In characters. Even at a token for each, a prompt fits the model's context."""

_PICKS = (
    ("shop.order has no field 'delivery_day'.", '<field name="delivery_day"/>', "deposit | planned_delivery_day", 1),
    ("farm.plot has no field 'soil_type'.", "plot.soil_type", "type | size", None),
    ("gym.visit has no method 'action_finish'.", '<button name="action_finish"/>', "action_done | action_reset", 0),
    ("hotel.room has no field 'min_guests'.", "room.min_guests", "max_guests | guest_ids", None),
    ("car.trip has no field 'distance'.", 'trip.write({"distance": 0})', "duration | distance_km", 1),
    ("clinic.visit has no method 'action_print'.", '<button name="action_print"/>', "action_cancel", None),
    ("lab.test has no field 'last_check_date'.", "test.last_check_date", "last_date | create_date", 0),
)
_REWRITES = (
    (
        "Python cannot parse this: invalid syntax.",
        "if sum(line.qty for line in lines > 0",
        "if sum(line.qty for line in lines) > 0:",
    ),
    ("The XML cannot be parsed.", '<field name="code required="1"', '<field name="code" required="1"/>'),
    (
        "AttributeError: 'bool' object has no attribute 'strip'",
        "key = bin.code.strip()",
        'key = (bin.code or "").strip()',
    ),
    ("The record breaks the constraint CHECK(seats > 0).", '<field name="seats">0</field>', NONE),
)


def pick(site: Site, past: str, labels: Sequence[str]) -> Prompt:
    instruction = (
        "A line of an Odoo module has an error. Answer with the option that its author meant. "
        f"If each option means something else, answer {NONE}."
    )
    examples = tuple(
        (f"Error: {error}\nLine: {line}\nOptions: {options} | {NONE}", NONE if at is None else options.split(" | ")[at])
        for error, line, options, at in _PICKS
    )
    options = (*labels, NONE)
    return Prompt(instruction, examples, f"{_about(site, past)}\nOptions: {' | '.join(options)}", options)


def rewrite(site: Site, past: str, line: int) -> Prompt:
    instruction = (
        "A line of an Odoo 19 module has an error. Write the line again with the error corrected, and change nothing "
        f"else. If you cannot tell how, answer {NONE}."
    )
    examples = tuple((f"Error: {error}\nLine: {old}", new) for error, old, new in _REWRITES)
    above = "\n".join(filter(None, (site.text.line(each).strip()[:100] for each in range(line - 2, line))))
    return Prompt(instruction, examples, _about(site, past, above))


def lines_grammar(most: int) -> str:
    line = r"line ::= [^\x00-\x20`] [^\x00-\x1f`]*"
    return f'root ::= line ("\\n" " "* line){{0,{most - 1}}}\n{line}'


def _about(site: Site, past: str, above: str = "") -> str:
    finding = site.finding
    parts = [past, above and f"Above it:\n{above}", f"Error: {finding.message[:MAX_MESSAGE]}"]
    # A hint that guesses at a name would only be echoed.
    parts += [
        above and finding.hint and f"Hint: {finding.hint[:MAX_LINE]}",
        f"Line: {site.text.line(site.line).strip()[:MAX_LINE]}",
    ]
    return "\n".join(filter(None, parts))
