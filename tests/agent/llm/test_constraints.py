"""Grammars, schemas and vocabularies, without a model."""

import json

import pytest

from teliti_agent.fixing.prompts import lines_grammar
from teliti_agent.llm.gbnf import matches
from teliti_agent.llm.interface import BadPrompt
from teliti_agent.llm.schema import grammar_of, keeps_to
from teliti_agent.llm.vocabulary import counter

NESTED = 'root ::= "(" root* ")" | leaf  # a comment\nleaf ::= [a-c]{2,3} "."? | "\\"#"'
ORDER = {
    "type": "object",
    "properties": {
        "note": {"type": ["string", "null"], "maxLength": 3},
        "lines": {"type": "array", "items": {"$ref": "#/$defs/Line"}, "minItems": 1, "maxItems": 2},
        "paid": {"type": "boolean"},
    },
    "required": ["lines"],
    "$defs": {"Line": {"anyOf": [{"type": "integer", "minimum": 1, "maximum": 12}, {"enum": ['PT "É"']}]}},
}


@pytest.mark.parametrize(
    ("grammar", "good", "bad"),
    [
        (NESTED, ["()", "(ab(abc.))", '"#'], ["", "(", "a", "abca", "abx"]),
        (lines_grammar(2), ["x = 1", "if a:\n    b"], [" x", "`x`", "a\nb\nc", "a\n"]),
        ('root ::= ("a"*)* "b"', ["aab"], ["a" * 200]),
    ],
)
def test_a_text_is_held_against_a_grammar(grammar, good, bad):
    assert [text for text in good + bad if matches(grammar, text)] == good


@pytest.mark.parametrize("grammar", ["root ::= (", 'other ::= "a"', "root ::= root", "root ::= )", "root ::= ["])
def test_a_bad_grammar_is_refused(grammar):
    with pytest.raises(BadPrompt, match="not valid GBNF"):
        matches(grammar, "a")


@pytest.mark.parametrize(
    ("value", "valid"),
    [
        ({"lines": [12]}, True),
        ({"note": "a\nc", "lines": [1, 'PT "É"'], "paid": False}, True),
        ({"note": None, "lines": [1]}, True),
        ({"note": "abcd", "lines": [1]}, False),
        ({"lines": [13]}, False),
        ({"lines": []}, False),
        ({"lines": [1, 2, 3]}, False),
        ({"paid": True}, False),
    ],
)
def test_a_schemas_grammar_admits_what_the_schema_does(value, valid):
    text = json.dumps(value, ensure_ascii=False)
    assert (matches(grammar_of(ORDER), text), keeps_to(ORDER, text)) == (valid, valid)


@pytest.mark.parametrize("schema", [{}, {"type": "colour"}, {"type": "array"}, {"$ref": "other.json"}, {"enum": []}])
def test_a_schema_that_has_no_grammar_is_refused(schema):
    with pytest.raises(BadPrompt, match="The schema "):
        grammar_of(schema)


@pytest.mark.parametrize(("text", "valid"), [(r'"\u0000"', False), (r'"\ud800"', False), (r'"\\u0000"', True)])
def test_a_string_that_no_database_takes_is_not_valid(text, valid):
    assert keeps_to({"type": "string"}, text) is valid


def test_sentencepiece_joins_the_likeliest_pair_first_and_spells_the_unknown_in_bytes():
    scores = {"▁": 0, "a": 0, "b": 0, "c": 0, "bc": -1, "ab": -2, "▁a": -3, "▁abc": -4}
    metadata = {"model": "llama", "tokens": list(scores), "scores": list(scores.values())}
    count = counter({f"tokenizer.ggml.{key}": value for key, value in metadata.items()})
    assert [count(text) for text in ("abc", "ab", "abc é")] == [1, 2, 4]
    assert counter({"tokenizer.ggml.model": "t5"}) is None
