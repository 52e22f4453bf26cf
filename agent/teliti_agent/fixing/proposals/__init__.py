"""The repairs that code can propose. To add one, write a function under `@mends` in the file of its subject."""

from collections.abc import Iterator

from teliti_agent.fixing.proposals import (
    access,
    calls,
    client,
    data,
    declarations,
    expressions,
    fields,
    imports,
    manifest,
    markup,
    methods,
    models,
    names,
    obsolete,
    porting,
    signatures,
    syntax,
    views,
    xpath,
)
from teliti_agent.fixing.repair import Proposer, Repair
from teliti_agent.fixing.site import Site

_SUBJECTS = (
    *(syntax, markup, expressions, manifest, imports, fields, names, declarations, models),
    *(methods, signatures, calls, views, xpath, data, access, client, porting, obsolete),
)
PROPOSERS = [each for subject in _SUBJECTS for each in vars(subject).values() if isinstance(each, Proposer)]


def propose(site: Site) -> Iterator[Repair]:
    for proposer in PROPOSERS if site.text.content else ():
        yield from proposer(site)
