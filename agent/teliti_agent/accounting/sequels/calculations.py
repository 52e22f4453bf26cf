"""Work out PPN anew, with what a follow-up changes or adds."""

from teliti_agent.accounting.amendments import Amendment
from teliti_agent.accounting.books import Message, Request
from teliti_agent.accounting.dating import rate_date
from teliti_agent.accounting.intents import name_the_rest
from teliti_agent.accounting.marks import Marks
from teliti_agent.accounting.sequels.earlier import check_rupiah, stored_day
from teliti_agent.accounting.subjects import lines_of, terms_of
from teliti_agent.tools import Call, Plan, in_order


def ppn(marks: Marks, request: Request, earlier: Message) -> Plan:
    name_the_rest(marks, booking=False)
    check_rupiah(marks, earlier)
    day = rate_date(marks, request.today) or stored_day(terms_of(earlier).get("date")) or request.today
    amendment = Amendment(marks, lines_of(earlier), day, None, booking=False)
    lines = amendment.added() if request.adding else amendment.changed()
    return in_order(Call("calculate_ppn", {"lines": lines, "date": day}))
