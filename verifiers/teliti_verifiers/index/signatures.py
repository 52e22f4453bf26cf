"""A method's parameters, as one short string in the index and as something that a call can be tried on."""

import ast
from dataclasses import dataclass
from functools import cache
from inspect import Parameter
from inspect import Signature as Parameters

# Decorators that leave a method's parameters as they are.
TRANSPARENT = {
    *("autovacuum", "constrains", "depends", "depends_context", "deprecated", "model", "model_create_multi"),
    *("onchange", "ondelete", "ormcache", "override", "private", "readonly"),
}


def encode(function: ast.FunctionDef | ast.AsyncFunctionDef, decorators: list[str]) -> str | None:
    """Such as `self domain limit= **kw @model`. None if a decorator may have changed the parameters."""
    if not TRANSPARENT.issuperset(decorators):
        return None
    args = function.args
    positional = [*args.posonlyargs, *args.args]
    required = len(positional) - len(args.defaults)
    words = [each.arg + "=" * (place >= required) for place, each in enumerate(positional)]
    if args.vararg or args.kwonlyargs:
        words.append(f"*{args.vararg.arg if args.vararg else ''}")
    words += (each.arg + "=" * bool(default) for each, default in zip(args.kwonlyargs, args.kw_defaults, strict=True))
    words += [f"**{args.kwarg.arg}"] if args.kwarg else []
    return " ".join([*words, *(f"@{name}" for name in decorators if name in ("model", "private"))])


@dataclass(frozen=True)
class Signature:
    parameters: Parameters
    decorators: frozenset[str]

    def __str__(self) -> str:
        return str(self.parameters).replace("=Ellipsis", "=...")

    @property
    def required(self) -> int:
        """The number of positional arguments that a call needs, apart from `self`."""
        positional = (each for each in self.parameters.parameters.values() if each.kind is each.POSITIONAL_OR_KEYWORD)
        return max(0, sum(each.default is Parameter.empty for each in positional) - 1)

    @property
    def places(self) -> int:
        """The number of positional arguments that it has a name for, apart from `self`."""
        return sum(each.kind is each.POSITIONAL_OR_KEYWORD for each in self.parameters.parameters.values()) - 1

    @property
    def takes_anything(self) -> bool:
        kinds = [each.kind for each in self.parameters.parameters.values()]
        return kinds[1:] == [Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD]

    def refusal(self, positional: int, keywords: tuple[str, ...] = ()) -> str:
        """Why Python would refuse a call with these arguments on a recordset, or the empty string."""
        try:
            self.parameters.bind(*range(positional + 1), **dict.fromkeys(keywords))
        except TypeError as error:
            return str(error)
        return ""


@cache
def decode(text: str) -> Signature | None:
    parameters, by_name = [], False
    words = text.split()
    try:
        for word in words:
            if word.startswith("**"):
                parameters.append(Parameter(word[2:], Parameter.VAR_KEYWORD))
            elif word.startswith("*"):
                by_name = True
                parameters += [Parameter(word[1:], Parameter.VAR_POSITIONAL)] if word[1:] else []
            elif not word.startswith("@"):
                kind = Parameter.KEYWORD_ONLY if by_name else Parameter.POSITIONAL_OR_KEYWORD
                parameters.append(Parameter(word.rstrip("="), kind, default=... if "=" in word else Parameter.empty))
        return Signature(Parameters(parameters), frozenset(word[1:] for word in words if word.startswith("@")))
    except ValueError:  # Two parameters of one name, which the ast stage reports.
        return None
