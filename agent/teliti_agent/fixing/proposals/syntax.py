"""Python that does not parse. Each candidate changes one mark, and those that parse alike are one."""

import ast
import re
import warnings
from collections.abc import Iterator

from teliti_agent.fixing.repair import CERTAIN, LIKELY, POSSIBLE, SURE, Repair, mends
from teliti_agent.fixing.site import Site

CLOSERS = {"(": ")", "[": "]", "{": "}"}
MAX_LINES, MAX_PARSED_BYTES = 40, 30 * 2**20
TOKEN = re.compile(r"""#.*|\w*(?:"[^"\n]*"|'[^'\n]*')|\w+|\S""")
RESPELT = ((r"[“”]", '"'), (r"[‘’]", "'"), ("\u00a0", " "), (r"(?<![=!<>])=(?!=)", "=="), ("<>", "!="), ("&&", "and"))
RESPELT_TOO = (
    (r"\|\|", "or"),
    (r"\belse if\b", "elif"),
    (r"(?<=[\w)]), (?=\w+:)", " as "),
    (r"^(\s*)def(?=_)", r"\1def "),
)

Variant = tuple[int, str, float]
"""A line's number, its new text, and the odds if other variants parse too."""


@mends("python-syntax manifest-syntax")
def punctuation(site: Site) -> Iterator[Repair]:
    try:
        text = site.text.content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return
    lines = [site.text.line(number + 1) for number in range(len(site.text.lines))]
    if not isinstance(error := _parsed("\n".join(lines)), SyntaxError) or not 0 < (error.lineno or 0) <= len(lines):
        return
    readings: dict[str, Variant] = {}
    variants = sorted(set(_variants(lines, error)), key=lambda each: (-each[2], each))
    for number, line, odds in variants[: MAX_PARSED_BYTES // len(text)]:
        result = _parsed("\n".join([*lines[: number - 1], line, *lines[number:]]))
        if isinstance(result, str):
            readings.setdefault(result, (number, line, odds))
        elif odds == CERTAIN and (result.lineno or 0) > number + 1:
            readings.setdefault("as far as the next fault", (number, line, odds))
    for number, line, odds in readings.values():
        old = lines[number - 1].encode()
        start = site.text.content.index(old, site.text.starts[number - 1])
        how = (
            f"Indent line {number} by {len(line) - len(line.lstrip())}" if line.strip() == old.decode().strip() else ""
        )
        edits = site.text.edit(start, start + len(old), line)
        yield Repair(how or f"Write `{line.strip()}`", CERTAIN if len(readings) == 1 else odds, [edits], line.strip())


def _parsed(text: str) -> str | SyntaxError:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.dump(ast.parse(text + "\n"))
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        return SyntaxError()


def _variants(lines: list[str], error: SyntaxError) -> Iterator[Variant]:
    number, message = error.lineno or 1, error.msg
    line = lines[number - 1]
    above = next((each for each in range(number - 1, 0, -1) if lines[each - 1].split("#")[0].strip()), number)
    if isinstance(error, IndentationError):
        yield from _indentations(lines, number, above)
    elif "expected ':'" in message:
        yield number, _inserted(line, _ends(line)[-1], ":"), CERTAIN
    if unclosed := re.search(r"'(.)' was never closed|opening parenthesis '(.)'(?: on line (\d+))?", message):
        first, closer = int(unclosed[3] or number), CLOSERS[unclosed[1] or unclosed[2]]
        for each in range(first, (min(first + MAX_LINES, len(lines)) if unclosed[1] else number) + 1):
            # The next statement is no part of the brackets.
            if each > first and re.match(rf"\s{{0,{len(_indent(lines[first - 1]))}}}[\w@]", lines[each - 1]):
                break
            yield from ((each, *variant) for variant in closings(lines[each - 1], closer))
    for each in {above, number, min(error.end_lineno or number, len(lines)) or number}:
        yield from ((each, *variant) for variant in one_mark_changed(lines[each - 1]))
        for opener, closer in CLOSERS.items() if not unclosed else ():
            if lines[each - 1].count(opener) > lines[each - 1].count(closer):
                yield from ((each, *variant) for variant in closings(lines[each - 1], closer))


def closings(line: str, closer: str) -> Iterator[tuple[str, float]]:
    """A lone call is closed at its end, unless an operator or a second bracket leaves room for doubt."""
    for end in _ends(line):
        rest = line[end:].split("#")[0].strip()
        if rest[:1] in ("(", "[") or (rest[:1] == "." and line[end - 1] not in "()]"):
            continue
        is_plain_argument = rest[:1] == "," and sum(map(line[:end].count, CLOSERS)) == 1
        yield (
            _inserted(line, end, closer),
            SURE if not rest.strip(")]},:") else POSSIBLE if is_plain_argument else SURE - 0.05,
        )


def _quotings(line: str) -> Iterator[tuple[str, float]]:
    """A quote that makes a string of one name is likelier than one that takes in more."""
    for quote in (each for each in "\"'" if line.count(each) % 2):
        for found in re.finditer(r"""(?<=[^\s(\[{'"])(?=\s*(?:[,)\]}:]|$))|(?<=[(\[{=\s])(?=[^\s'"])""", line):
            new, at = _inserted(line, found.start(), quote), found.start()
            strings = (
                each[0]
                for each in re.finditer(rf"{quote}[^{quote}]*{quote}", new)
                if at in (each.start(), each.end() - 1)
            )
            yield new, SURE if re.fullmatch(r".[\w./-]+.", next(strings, "")) else LIKELY


def one_mark_changed(line: str) -> Iterator[tuple[str, float]]:
    yield from _quotings(line)
    for end in _ends(line):
        yield from ((_inserted(line, end, mark), LIKELY) for mark in ",:")
    for found in re.finditer(r"""(?<=\w)['")]""", line) if line.count(")") > line.count("(") else ():
        yield _inserted(line, found.start(), "("), SURE
    for found in TOKEN.finditer(line):
        before, after = line[: found.start()], line[found.end() :]
        if found[0] in (")", "]", "}", '"', "'"):
            yield from ((before + mark + after, LIKELY) for mark in (")]}" if found[0] in ")]}" else "'\""))
        # After a name, a bracket that closes nothing shows that a call has lost its other one.
        if found[0] in (")", "]", "}", ",", ":", '"', "'") and not re.search(r"\w$", before):
            yield before + after, SURE if before.endswith(found[0]) else LIKELY
    for old, new in (*RESPELT, *RESPELT_TOO):
        if new != "==" or re.match(r"\s*(if|elif|while|assert|return)\b", line):
            yield re.sub(old, new, line, count=new == "=="), SURE


def _indentations(lines: list[str], number: int, above: int) -> Iterator[Variant]:
    """Indentation is meaning, so only a line that is off by one space is sure."""
    nearby = {_indent(line) for line in lines[max(number - 30, 0) : number + 5] if line.strip()}
    for each in (above, number):
        written = len(_indent(lines[each - 1]).expandtabs(4))
        for new in nearby | {_indent(lines[above - 1]) + "    "}:
            yield each, new + lines[each - 1].lstrip(), SURE if abs(len(new.expandtabs(4)) - written) < 2 else POSSIBLE


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _ends(line: str) -> list[int]:
    return [found.end() for found in TOKEN.finditer(line[:400]) if found[0][0] != "#"] or [0]


def _inserted(line: str, at: int, mark: str) -> str:
    return line[:at] + mark + line[at:]
