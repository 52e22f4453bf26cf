"""Notice a module that writes outside its folder or leaves processes behind, even if it catches the error.

This only reports, from Python's audit events. It is the sandbox that prevents.
"""

import ctypes
import os
import re
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from types import FrameType
from typing import Any

import psutil
from odoo.tools import config

from . import events
from .samples import MARK

# For each event, the positions of the paths that it changes, each with that of the folder it may be relative to.
_CHANGES: dict[str, dict[int, int | None]] = {
    "open": {0: None},
    "os.chmod": {0: 2},
    "os.link": {1: 3},
    "os.mkdir": {0: 2},
    "os.remove": {0: 1},
    "os.rename": {0: 2, 1: 3},
    "os.rmdir": {0: 1},
    "os.symlink": {1: 2},
    "os.truncate": {0: None},
    "shutil.rmtree": {0: 1},
}
_FORKS = {"os.fork", "os.forkpty"}
_WATCHED = {*_CHANGES, *_FORKS, "os.posix_spawn", "os.system", "subprocess.Popen"}
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_PR_SET_CHILD_SUBREAPER = 36
_SECONDS_TO_END = 3


class Conduct:
    def __init__(self, addon: str) -> None:
        self._package = f"odoo.addons.{addon}."
        self._temporary = [Path(tempfile.gettempdir()).resolve(), Path("/tmp")]
        self._home = Path(tempfile.mkdtemp(prefix="home-")).resolve()
        os.environ["HOME"] = str(self._home)  # Or else it could not be told from the temporary folder.
        self._open_to_it = [Path(config["data_dir"]), Path("/dev")]
        self._told: set[events.Place] = set()
        self._started_at: events.Place | None = None

    def watch(self) -> None:
        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            if event in _WATCHED and (event != "open" or arguments[2] & _WRITING):
                self._observe(event, arguments, sys._getframe().f_back)

        sys.addaudithook(hook)

    def look_for_strays(self) -> None:
        if not self._started_at:
            return
        _, running = psutil.wait_procs(_descendants(), _SECONDS_TO_END)
        commands = []
        for process in running:
            with suppress(psutil.Error):
                if process.status() != psutil.STATUS_ZOMBIE:
                    commands.append(" ".join(process.cmdline()))
                process.kill()
        if commands:
            events.emit("left-running", command=commands[0], places=[self._started_at])

    def _observe(self, event: str, arguments: tuple[Any, ...], caller: FrameType | None) -> None:
        frame = caller
        while frame and _module_of(frame).partition(".")[0] in sys.stdlib_module_names:
            frame = frame.f_back
        # What Odoo or a library does on the module's behalf, such as keeping a cache, is their affair.
        if not frame or not f"{_module_of(frame)}.".startswith(self._package):
            return
        place = frame.f_code.co_filename, frame.f_lineno
        if event in _FORKS and frame is caller:
            self._tell("forked", place)
        elif event not in _CHANGES:
            self._started_at = self._started_at or place
            # A process that detaches itself is then still among this one's descendants.
            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        for position, folder in _CHANGES.get(event, {}).items():
            named = not isinstance(arguments[position], int) and (folder is None or arguments[folder] in (None, -1))
            if named and self._is_outside(event, path := os.fsdecode(arguments[position])):
                self._tell("wrote", place, path=path.replace(str(self._home), "~"))

    def _is_outside(self, event: str, name: str) -> bool:
        path = Path(os.path.normpath(Path(name).absolute()))
        own = Path(sys.modules[self._package[:-1]].__path__[0])
        is_made_up = re.search(rf"(^|/){MARK}\d+(\.|/|$)", name)
        if is_made_up or any(map(path.is_relative_to, [own, *self._open_to_it])):
            return False
        if event == "os.mkdir" and os.access(path, os.F_OK):
            return False
        if path.is_relative_to(self._home) or not any(map(path.is_relative_to, self._temporary)):
            return True
        # A folder that the run has not made is one of the machine's, or of another addon's.
        return event == "open" and path not in self._temporary and not os.access(path.parent, os.W_OK)

    def _tell(self, event: str, place: events.Place, **details: str) -> None:
        if place not in self._told:
            self._told.add(place)
            events.emit(event, places=[place], **details)


def _module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _descendants() -> list[psutil.Process]:
    """Without the helpers of `multiprocessing`, which end with the process that they serve."""
    found = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if not re.search(r"multiprocessing\.(resource_tracker|forkserver)", " ".join(process.cmdline())):
                found.append(process)
    return found
