"""A tool is a typed method of `teliti.tools` that is marked with `@tool`."""

import functools
import inspect
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeVar

from odoo import api, models

from teliti_agent.tools import Tool, toolbox

Method = TypeVar("Method", bound=Callable[..., object])
Around = Callable[[], AbstractContextManager[object]]

_MARK = "_teliti_tool"


def tool(method: Method) -> Method:
    """Offer the method as a tool. RPC reaches it only through `teliti.run.call_tool`."""
    setattr(method, _MARK, True)
    api.private(method)
    return method


def declared_tools(model: models.AbstractModel, around: Around = nullcontext) -> dict[str, Tool]:
    declarations = {
        name: member
        for cls in reversed(type(model).__mro__)
        for name, member in vars(cls).items()
        if inspect.isfunction(member) and hasattr(member, _MARK)
    }
    return toolbox(_bound(model, name, declaration, around) for name, declaration in declarations.items())


def _bound(model: models.AbstractModel, name: str, declaration: Any, around: Around) -> Callable[..., object]:
    """The schema is the declaration's, while the call goes through any plain override of it."""

    @functools.wraps(declaration.__get__(model))
    def call(**arguments: Any) -> object:
        with around():
            return getattr(model, name)(**arguments)

    return call
