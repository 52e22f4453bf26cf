"""The last resort, where code has no candidate: the model writes the line again."""

import re

from teliti_agent.fixing import prompts
from teliti_agent.fixing.repair import POSSIBLE, SURE, Repair
from teliti_agent.fixing.site import Site
from teliti_agent.judge import Judge

MAX_LINES, MAX_TOKENS = 3, 100


def is_about_syntax(site: Site) -> bool:
    return site.finding.rule.endswith("-syntax")


def rewrite(site: Site, judge: Judge, past: str) -> list[Repair]:
    old = site.text.line(site.line).strip()
    if not 0 < len(old) <= prompts.MAX_LINE or "\ufffd" in old or site.file.startswith("tests/"):
        return []
    reply = judge.write(prompts.rewrite(site, past, site.line), prompts.lines_grammar(MAX_LINES), MAX_TOKENS).rstrip()
    if reply in ("", prompts.NONE, old):
        return []
    start = site.text.content.index(old.encode(), site.text.starts[site.line - 1])
    edits = site.text.edit(start, start + len(old.encode()), reply.replace("\n", f"\n{site.text.indent(start)}"))
    odds = SURE if is_about_syntax(site) and _only_closes(old, reply) else POSSIBLE
    return [Repair(f"Write `{' '.join(reply.split())}`", odds, [edits])]


def _only_closes(old: str, new: str) -> bool:
    """Whether all that is new are marks that close something, none of them before an operator or a further argument.

    The verifier can prove such a line right. Of any other, it cannot tell whether it means what the author did.
    """
    pattern = "".join(
        re.escape(mark) + r"""["']*""" + r"[)\]}]*" * (after in ")]};:")
        for mark, after in zip(old, f"{old[1:]};", strict=True)
    )
    return bool(re.fullmatch(pattern + r"[:,;]?(/?>)?", new))
