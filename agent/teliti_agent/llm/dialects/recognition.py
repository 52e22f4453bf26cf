"""Which kind of server an address is, and which models it offers. None of this costs inference."""

import json
from contextlib import suppress
from typing import Any, NamedTuple

from teliti_agent.llm.dialects.ollama import Ollama
from teliti_agent.llm.dialects.openai import Dialect, LlamaServer, TelitiServe
from teliti_agent.llm.endpoint import MALFORMED, MAX_TEXT, Endpoint, Refused

MAX_MODELS = 200
_OWNERS = {"teliti": TelitiServe, "llamacpp": LlamaServer}
_NO_SUCH_ROUTE = (404, 405, 501)


class Offer(NamedTuple):
    dialect: type[Dialect]
    models: list[str]


def recognise(endpoint: Endpoint) -> Offer:
    names, dialect = [], Dialect
    with suppress(*MALFORMED):
        for model in _get(endpoint, "v1/models")["data"][:MAX_MODELS]:
            names += [model["id"]] if _is_name(model["id"]) else []
            dialect = _OWNERS.get(model.get("owned_by"), dialect)
    # Ollama names a model's publisher as its owner.
    with suppress(Refused, *MALFORMED):
        if dialect is Dialect and _is_name(_get(endpoint, "api/version")["version"]):
            dialect = Ollama
    return Offer(dialect, names)


def _get(endpoint: Endpoint, route: str) -> Any:
    try:
        return json.loads(endpoint.read(route))
    except Refused as refusal:
        if refusal.status in _NO_SUCH_ROUTE:
            return None
        raise


def _is_name(name: object) -> bool:
    return isinstance(name, str) and bool(name.strip()) and name.isprintable() and len(name) <= MAX_TEXT
