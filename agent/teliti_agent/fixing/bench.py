"""The copy under repair, with what the verifier says of it."""

from collections.abc import Callable
from pathlib import Path

from teliti_agent.history import Files, Workshop
from teliti_agent.history.files import changed, put
from teliti_verifiers import Options, Report, Subject, fix, verify
from teliti_verifiers.chain import all_stages
from teliti_verifiers.index import Index
from teliti_verifiers.runtime.standby import Standby

Prove = Callable[[Path], Report]
"""Takes the module in a folder through the whole chain."""


class Bench:
    def __init__(
        self,
        workshop: Workshop,
        addons_paths: tuple[Path, ...],
        options: Options,
        prove: Prove,
        standby: Standby | None = None,
    ) -> None:
        self.workshop, self._standby = workshop, standby
        self._paths, self._options, self._prove = addons_paths, options, prove
        # One for all the static trials, which takes most of the time out of each.
        self._index = Index((workshop.folder.parent, *addons_paths))
        self._proved: tuple[Files, Report] | None = None
        self.look()

    def look(self) -> None:
        """Read the copy anew, after it has changed."""
        self.files = self.workshop.files()
        self.subject = Subject(self.workshop.folder, self._paths, self._options, self._index)
        if self._standby:
            self._standby.prepare(self.subject)
        self.report = self._static()

    def prove(self) -> Report:
        self.report = self._full(self.files)
        return self.report

    def write(self, files: Files) -> None:
        self._move(self.files, files)
        self.look()

    def apply_safe_fixes(self) -> list[str]:
        fixed = fix(self.workshop.folder, addons_paths=self._paths, options=self._options)
        self.look()
        return list(dict.fromkeys(finding.rule for finding in fixed))

    def try_out(self, files: Files, *, full: bool = False) -> Report:
        """What the verifier would say of these files. The copy is left as it was."""
        try:
            self._move(self.files, files)
            return self._full(files) if full else self._static()
        finally:
            self._move(files, self.files)

    def _move(self, old: Files, new: Files) -> None:
        for name in changed(old, new):
            put(self.workshop.folder, name, new.get(name))

    def _static(self) -> Report:
        stages = [name for name in all_stages() if name != "runtime"]
        return verify(self.workshop.folder, stages=stages, options=self._options, index=self._index)

    def _full(self, files: Files) -> Report:
        if not self._proved or self._proved[0] != files:
            self._proved = files, self._prove(self.workshop.folder)
        return self._proved[1]
