"""A temporary folder, and processes confined to it, that all end with the run."""

import os
import platform
import random
import re
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from teliti_verifiers.environment.progress import Command, dying_with_parent, kill_group, last_error
from teliti_verifiers.environment.system import require
from teliti_verifiers.errors import CannotJudge

Process = subprocess.Popen[bytes]

NOBODY = 65534
UNOWNED = range(61184, 65520)  # Kept free of accounts, by convention, for users that last one run.
MAX_TASKS = 512
OPT_OUT = "pass --no-sandbox if you trust the module"
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
_ETC = ("alternatives", "chromium.d", "fonts", "ld.so.cache", "localtime", "mime.types", "os-release", "ssl/certs")
# Its input closes when Teliti ends, however that happens. Dying processes may still write, so it tries again.
_JANITOR = 'read _; for _ in 1 2 3; do rm -rf "$0" && exit; chmod -R u+rwx "$0"; sleep 1; done'


class Sandbox:
    """Starts processes under bubblewrap or, if not `confined`, with no more than a clean environment."""

    def __init__(self, folder: Path, confined: bool, cleanup: ExitStack) -> None:
        self.folder = folder
        self.confined = confined
        self._cleanup = cleanup
        self._root = os.geteuid() == 0
        # Root's runs each get a user of their own, so that one cannot use up another's processes. Unconfined, the
        # user must be one that /etc/passwd knows.
        self._user = random.choice(UNOWNED) if confined else NOBODY
        if self._root:
            self._setpriv = require("setpriv", "util-linux")
            os.chown(folder, 0, self._user)
            folder.chmod(0o710)
        if confined:
            self._bwrap = require("bwrap", "bubblewrap", OPT_OUT)
            self._write_accounts()

    def directory(self, name: str | Path, copy_of: Path | None = None) -> Path:
        """Make a folder that the sandbox's user owns. Only one at an absolute path outlasts the sandbox."""
        path = self.folder / name
        if copy_of:
            copy(copy_of, path)
        else:
            path.mkdir()
        self.hand_over(path)
        return path

    def hand_over(self, path: Path) -> None:
        if self._root:
            subprocess.run(["chown", "-hR", f"{self._user}:{self._user}", path], check=True)

    def start(
        self,
        command: Command,
        *,
        readable: Iterable[Path] = (),
        writable: Iterable[Path] = (),
        env: Mapping[str, str] | None = None,
        server: bool = False,
        **streams: Any,
    ) -> Process:
        """Start a command that sees the system's programs and these folders, at their usual paths.

        Even unconfined, a `server` does not run as root, and is ended by SIGQUIT so that it ends its own children.
        """
        scratch = Path(tempfile.mkdtemp(prefix="tmp-", dir=self.folder))
        self.hand_over(scratch)
        home = "/tmp" if self.confined else str(scratch)
        variables = {"PATH": "/usr/local/bin:/usr/bin:/bin", "LANG": "C.UTF-8", "HOME": home, "TMPDIR": home}
        if self.confined:
            command = [*self._bubblewrap(scratch, readable, writable), *self._limits(), *command]
        elif server:
            # A change of user clears the death signal, so it is asked for afterwards.
            command = [*self._drop_root(), *dying_with_parent(command, "QUIT")]
        else:
            command = dying_with_parent(command)
        streams.setdefault("stdin", subprocess.DEVNULL)
        process = subprocess.Popen(
            command, env={**variables, **(env or {})}, cwd=scratch, start_new_session=True, umask=0o022, **streams
        )
        self._cleanup.callback(_quit if server and not self.confined else _kill, process)
        return process

    def check(self) -> None:
        """Raise `CannotJudge` if this machine does not let bubblewrap work."""
        output, _ = (probe := self.start(["true"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT)).communicate()
        if probe.returncode:
            reason = last_error(output.decode(errors="replace"))
            raise CannotJudge(f"The sandbox does not work here ({reason}): allow user namespaces, or {OPT_OUT}.")

    def _bubblewrap(self, scratch: Path, readable: Iterable[Path], writable: Iterable[Path]) -> Command:
        options: list[str | Path] = [self._bwrap, "--die-with-parent", "--new-session"]
        options += [f"--unshare-{space}" for space in ("net", "pid", "ipc", "uts", "cgroup-try")]
        options += ["--hostname", "sandbox", "--cap-drop", "ALL"]
        # In a user namespace root would still own root's files. So root mounts, and then really becomes another user.
        options += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"] if self._root else ["--unshare-user"]
        options += ["--proc", "/proc", "--dev", "/dev", "--bind", scratch, "/dev/shm", "--bind", scratch, "/tmp"]
        mounts = [("--ro-bind-try", Path(path)) for path in (*_SYSTEM, *(f"/etc/{name}" for name in _ETC))]
        mounts += [("--ro-bind", path) for path in readable] + [("--bind", path) for path in writable]
        for option, path in sorted(set(mounts), key=lambda mount: mount[1]):
            # Left to bubblewrap, the folders above a mount would be closed to other users.
            options += ["--dir", path.parent, option, path, path]
        for name in ("passwd", "group", "hosts"):
            options += ["--ro-bind", self.folder / name, f"/etc/{name}"]
        options += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/", "--"]
        return [*options, *self._drop_root()]

    def _drop_root(self) -> Command:
        if not self._root:
            return []
        user = [f"--reuid={self._user}", f"--regid={self._user}", "--clear-groups"]
        return [self._setpriv, *user, "--inh-caps=-all", "--no-new-privs"]

    def _limits(self) -> Command:
        # Before Linux 5.14 the limit would count the user's processes outside the namespace too.
        kernel = tuple(map(int, re.findall(r"\d+", platform.release())[:2]))
        if not shutil.which("prlimit", path="/usr/bin:/bin") or (kernel < (5, 14) and not self._root):
            return []
        return ["prlimit", "--core=0", f"--nproc={MAX_TASKS}"]

    def _write_accounts(self) -> None:
        uid, gid = (self._user, self._user) if self._root else (os.getuid(), os.getgid())
        files = {
            "passwd": f"sandbox:x:{uid}:{gid}::/tmp:/bin/sh\n",
            "group": f"sandbox:x:{gid}:\n",
            "hosts": "127.0.0.1 localhost sandbox\n",
        }
        for name, text in files.items():
            (self.folder / name).write_text(text)
            (self.folder / name).chmod(0o644)


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """It is removed on leaving, and also if this process is killed."""
    # A Unix socket's path holds about 100 bytes.
    parent = tempfile.gettempdir() if len(os.fsencode(tempfile.gettempdir())) < 60 else "/tmp"
    folder = Path(tempfile.mkdtemp(prefix="teliti-", dir=parent)).resolve()
    janitor = ["/bin/sh", "-c", _JANITOR, str(folder)]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(janitor, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True):
        yield folder


@contextmanager
def open_sandbox(confined: bool = True) -> Iterator[Sandbox]:
    """On leaving, and also if this process is killed, its processes end and its folder is removed."""
    with temporary_folder() as folder, ExitStack() as cleanup:
        try:
            sandbox = Sandbox(folder, confined, cleanup)
            if confined:
                sandbox.check()
            yield sandbox
        except (OSError, subprocess.CalledProcessError) as error:
            message = f"Could not work in {folder.parent} ({error}): check its free space, or set TMPDIR."
            raise CannotJudge(message) from error


def copy(source: Path, target: Path) -> None:
    """Copy a folder, with links kept as links. For thousands of small files `cp` is faster than Python."""
    copied = subprocess.run(["cp", "-RP", source, target], capture_output=True, text=True, umask=0o022)
    if copied.returncode:
        raise CannotJudge(f"Could not copy {source}: {last_error(copied.stderr)}")


def _quit(process: Process) -> None:
    process.send_signal(signal.SIGQUIT)
    with suppress(subprocess.TimeoutExpired):
        process.wait(10)
    _kill(process)


def _kill(process: Process) -> None:
    kill_group(process)
    if process.stdin:
        with suppress(BrokenPipeError):
            process.stdin.close()
