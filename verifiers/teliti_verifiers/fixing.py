"""Apply the safe fixes of the static stages, round after round, since one fix can uncover the next fault."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from teliti_verifiers.chain import all_stages, verify
from teliti_verifiers.environment.disk import write_whole
from teliti_verifiers.errors import CannotJudge
from teliti_verifiers.findings import Edit, Finding
from teliti_verifiers.module import Options

MAX_ROUNDS = 25


def fix(
    path: Path | str,
    *,
    stages: Iterable[str] | None = None,
    addons_paths: Iterable[Path | str] = (),
    options: Options = Options(),  # noqa: B008 (it is frozen)
) -> tuple[Finding, ...]:
    """Edit the module in place, and return the findings that were fixed. The arguments are those of `verify`."""
    static = [name for name in (all_stages() if stages is None else stages) if name != "runtime"]
    folder, paths = Path(path), tuple(addons_paths)
    fixed: list[Finding] = []
    seen: set[tuple[tuple[str, bytes], ...]] = set()
    for _ in range(MAX_ROUNDS if static else 0):
        chosen = _compatible(verify(folder, stages=static, addons_paths=paths, options=options).findings)
        contents = _edited(folder, {edit for finding in chosen for edit in finding.edits})
        # Two files that need each other would be reordered for ever.
        if not contents or (state := tuple(sorted(contents.items()))) in seen:
            break
        seen.add(state)
        for file, content in contents.items():
            try:
                write_whole(folder / file, content)
            except OSError as error:
                raise CannotJudge(f"Could not fix {folder / file}: {error.strerror}.") from error
        fixed += chosen
    return tuple(fixed)


def _compatible(findings: Iterable[Finding]) -> list[Finding]:
    """A fix that touches the same bytes as another waits for the next round."""
    chosen, accepted = [], set[Edit]()
    touched: dict[str, set[int]] = defaultdict(set)
    for finding in findings:
        new = set(finding.edits) - accepted
        if finding.edits and all(touched[edit.file].isdisjoint(range(edit.start, edit.end + 1)) for edit in new):
            chosen.append(finding)
            accepted |= new
            for edit in new:
                touched[edit.file].update(range(edit.start, edit.end + 1))
    return chosen


def _edited(folder: Path, edits: set[Edit]) -> dict[str, bytes]:
    contents = {}
    for file in {edit.file for edit in edits}:
        old, parts, position = (folder / file).read_bytes(), list[bytes](), 0
        for edit in sorted(edit for edit in edits if edit.file == file):
            parts += old[position : edit.start], edit.text
            position = edit.end
        contents[file] = b"".join([*parts, old[position:]])
    return contents
