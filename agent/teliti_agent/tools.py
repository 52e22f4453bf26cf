"""A tool is a typed function. Its name, description and argument schema all come from that one declaration."""

import inspect
from collections.abc import Callable, Generator, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, get_type_hints

from pydantic import BaseModel, ConfigDict, create_model


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: Mapping[str, Any] = field(default_factory=dict)


Plan = Generator[Call, Any, None]
"""Yields calls, and is sent each one's result, so that a call can build on those before it."""


def in_order(*calls: Call) -> Plan:
    for call in calls:  # noqa: UP028 (a tuple's iterator cannot be sent a result)
        yield call


class Tool:
    def __init__(self, function: Callable[..., object]) -> None:
        self.name = function.__name__
        self.description = inspect.getdoc(function) or ""
        self._function = function
        hints = get_type_hints(function, include_extras=True)
        self.returns: object = hints.get("return", Any)
        parameters: dict[str, Any] = {
            name: (hints[name], ... if parameter.default is parameter.empty else parameter.default)
            for name, parameter in inspect.signature(function).parameters.items()
        }
        self.arguments: type[BaseModel] = create_model(self.name, __config__=ConfigDict(extra="forbid"), **parameters)

    def __call__(self, arguments: BaseModel) -> object:
        return self._function(**dict(arguments))


def toolbox(functions: Iterable[Callable[..., object]]) -> dict[str, Tool]:
    return {tool.name: tool for tool in map(Tool, functions)}
