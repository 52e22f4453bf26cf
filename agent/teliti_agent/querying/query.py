"""A typed, read-only question to one source, and its answer."""

from typing import Annotated, Any, Literal

from pydantic import Field, FiniteFloat, StrictBool, StrictInt

from teliti_agent.accounting.records import Record, Text
from teliti_agent.accounting.reports import Report
from teliti_agent.querying.schema import Type

TOOL = "query_books"
MOST_ROWS = 500

Name = Annotated[str, Field(pattern=r"^\w{1,64}$")]
Comparison = Literal["=", "!=", "<", "<=", ">", ">="]
Interval = Literal["day", "week", "month", "quarter", "year"]
Status = Literal["posted", "draft", "posted_or_draft", "cancelled", "any"]
Values = Annotated[list[StrictInt | Text], Field(min_length=1, max_length=50)]


class Filter(Record):
    field: Name
    operator: Comparison | Literal["in", "not in", "contains"] = "="
    value: StrictBool | StrictInt | FiniteFloat | Text | Values = Field(
        description="A date as YYYY-MM-DD, a record by its id, an amount in its natural sign, or false for none."
    )


class Bound(Record):
    operator: Comparison
    value: FiniteFloat


class Query(Record):
    format: Literal[1] = 1
    source: Name = Field(description="A source's code.")
    status: Status = "posted"
    filters: tuple[Filter, ...] = Field(default=(), max_length=20)
    aggregate: Literal["sum", "count", "average", "list"] = "sum"
    measure: Name | None = Field(default=None, description="Without it, the source's amount.")
    group: Name | None = None
    interval: Interval | None = Field(default=None, description="Where `group` is a date.")
    having: tuple[Bound, ...] = Field(default=(), max_length=2, description="Keeps the groups whose figure fits.")
    across: Literal["count", "average"] | None = Field(default=None, description="One figure over the groups.")
    order: Literal["descending", "ascending"] | None = None
    order_by: Name | None = Field(default=None, description="For a list. Without it, the measure.")
    limit: int | None = Field(default=None, ge=1, le=MOST_ROWS)


class Heading(Record):
    label: str
    type: Type


class Row(Record):
    key: int | str | None = Field(description="A record's id, or a group's id, value or first day.")
    cells: tuple[str | float | None, ...]


class View(Record):
    """The same records, for Odoo's list and graph."""

    model: str
    domain: list[Any]
    group: str | None
    measure: str | None


class Answer(Report):
    kind: Literal["query"] = "query"
    format: Literal[1] = 1
    query: Query
    title: str
    value: float | None = Field(description="The figure asked for. With rows, their total, where they have one.")
    currency: str | None = Field(description="Of the amounts.")
    count: int = Field(description="The records that fit.")
    headings: tuple[Heading, ...]
    rows: tuple[Row, ...]
    found: int = Field(description="The rows there are, before any limit.")
    view: View
