"""A request as it was typed or pasted."""

import re

from teliti_verifiers import CannotJudge

MAX_REQUEST = 4000


def clean_request(text: str) -> str:
    if len(text) > MAX_REQUEST:
        raise CannotJudge(f"The request has {len(text)} characters, and the limit is {MAX_REQUEST}.")
    if re.search(r"[\ud800-\udfff]", text):
        raise CannotJudge("The request is not valid UTF-8. Check the terminal's encoding.")
    # Text pasted from a document brings invisible characters along.
    text = re.sub(r"[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufffe\uffff]", "", text)
    text = re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", "\n".join(filter(str.strip, text.splitlines()))).strip()
    if not text:
        raise CannotJudge('The request is empty. Try: teliti new "A module for books: title (required), ISBN, price"')
    return text
