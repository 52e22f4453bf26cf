"""The text of a clause as a label, a help, a default or choices."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby

from pydantic import ValidationError

from teliti_agent.changing.changes import Change
from teliti_agent.changing.clauses import Clause
from teliti_agent.changing.editing.declarations import TYPES
from teliti_agent.changing.examples import load_examples
from teliti_agent.changing.outline import Outline
from teliti_agent.changing.words import SEPARATORS, VIEWS, Token, is_plain_value
from teliti_agent.coding import lookup, naming
from teliti_agent.coding.defaults import read_default
from teliti_agent.coding.spec import Choice, Constant, FieldSpec, Place
from teliti_agent.judge import Judge
from teliti_agent.rules import Refusal

MAX_WORDS, MAX_LABEL = 3, 200


def read(clause: Clause, change: Change, request: str, outline: Outline, judge: Judge) -> Iterator[Change]:
    def words(tokens: Sequence[Token]) -> str:
        return tokens[0].text if len(tokens) == 1 else " ".join(request[tokens[0].start : tokens[-1].end].split())

    def label(tokens: Sequence[Token], is_sure: bool = True) -> str:
        """Without quotes, nothing but its look says where a text ends."""
        text, quoted = words(tokens), tokens[0].sort == "quoted"
        question = f"Is all of “{text}” the text?", f"Apakah seluruh “{text}” itu teksnya?"
        if not quoted and not (is_sure and _is_a_name(tokens)) and not judge.confirm(*question):
            raise Refusal(
                judge.say("Ask again, with the text in quotes.", "Minta lagi, dengan teksnya di dalam tanda kutip.")
            )
        if not 0 < len(text) <= MAX_LABEL:
            raise Refusal(
                judge.say(f"A label has 1 to {MAX_LABEL} characters.", f"Panjang label 1 sampai {MAX_LABEL} karakter.")
            )
        return text if quoted or not text.islower() else naming.label(text)

    if change.kind == "choice":
        groups = groupby(clause.text, lambda token: token.sort in SEPARATORS or token.text == "/")
        parts = [list(tokens) for parts_them, tokens in groups if not parts_them]
        are_alike = len({tokens[0].text[:1].isupper() for tokens in parts}) == 1
        taken, place = set(outline.choice_names(change.model, change.field)), change.place
        for text in [label(tokens, are_alike) for tokens in parts]:
            taken.add(key := naming.unused(naming.identifier(text, "choice"), taken))
            yield change.model_copy(update={"choice": Choice(key=key, label=text), "place": place})
            place = Place(after=key) if place.after else place
    elif change.kind == "relabel":
        key = next(t.key for t in clause.choices[0].targets if (t.model, t.field) == (change.model, change.field))
        # The key is the module's own, and need not be one that Teliti would write.
        yield change.model_copy(update={"choice": Choice.model_construct(key=key, label=label(clause.text))})
    elif change.kind == "default":
        is_text = outline.field(change.model, change.field).type in ("char", "text", "html")
        if is_text:
            label(clause.text)
        yield change.model_copy(update={"default": _as_default(words(clause.text), change, outline, judge)})
    elif change.kind == "help":
        runs_on = any(token.sort in SEPARATORS for token in clause.text)
        question = f"Is all of “{words(clause.text)}” the text?", f"Apakah seluruh “{words(clause.text)}” itu teksnya?"
        if runs_on and not judge.confirm(*question):
            raise Refusal(
                judge.say("Ask again, with the text in quotes.", "Minta lagi, dengan teksnya di dalam tanda kutip.")
            )
        yield change.model_copy(update={"text": words(clause.text)})
    else:
        yield change.model_copy(update={"text": label(clause.text)})


def _is_a_name(tokens: Sequence[Token]) -> bool:
    """A few words, of which any that might say something else has a capital."""
    telling = (*VIEWS, "preposition", "small", "not", "after", "before", *SEPARATORS)
    doubtful = [t for t in tokens if t.sort in telling or t.stem in load_examples().all_cues or not t.text[0].isalnum()]
    is_title = all(token.text[0].isupper() for token in tokens)
    return len(tokens) <= MAX_WORDS + 2 * is_title and all(token.text[0].isupper() for token in doubtful)


def _as_default(words: str, change: Change, outline: Outline, judge: Judge) -> Constant:
    field = outline.field(change.model, change.field)
    if field.type == "selection":
        if len(found := lookup.spelt_like(words, outline.choice_names(change.model, change.field))) == 1:
            return found[0]
    elif field.type in TYPES:
        with suppress(ValidationError):
            spec = {"name": "field", "label": "Field", "type": TYPES[field.type], "comodel": field.comodel or None}
            default = read_default(FieldSpec.model_validate(spec), words)
            is_worded = field.type in ("boolean", "many2one") or default in ("today", "now")
            FieldSpec.model_validate({**spec, "default": default})
            if default is not None and (not is_worded or is_plain_value(words)):
                return default
    raise Refusal(
        judge.say(
            f"I cannot read “{words}” as a default of “{field.label}”, which is of type {field.type}.",
            f"“{words}” tidak terbaca sebagai nilai default “{field.label}”, yang bertipe {field.type}.",
        )
    )
