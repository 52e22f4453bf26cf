"""Odoo's own command line, on a database that is kept between runs."""

import os
import subprocess
from collections.abc import Mapping, Sequence

from filelock import FileLock, Timeout

from teliti_verifiers.environment.cache import cache_dir, provide
from teliti_verifiers.environment.postgres import ROLE, Cluster
from teliti_verifiers.environment.progress import dying_with_parent
from teliti_verifiers.environment.sandbox import open_sandbox
from teliti_verifiers.errors import CannotJudge
from teliti_verifiers.runtime.trial import GUEST, Stack


def run_odoo(arguments: Sequence[str], variables: Mapping[str, str]) -> int:
    """Run Odoo as the user, outside any sandbox, with more environment variables. Returns its exit status."""
    stack = Stack.set_up()
    # Root's PostgreSQL runs as another user, who can reach a private cache only through the sandbox's mounts.
    with open_sandbox(confined=os.geteuid() == 0) as sandbox:
        cluster = Cluster(stack.postgres, sandbox)
        name = f"development-postgresql-{stack.postgres.version.partition('.')[0]}"
        folder = provide(name, lambda folder: cluster.create(sandbox.directory(folder / "cluster")))
        try:
            lock = FileLock(folder / "running.lock").acquire(timeout=0)
        except Timeout as error:
            raise CannotJudge("Another `teliti odoo` is using the development database: stop it first.") from error
        env = {
            "PYTHONPYCACHEPREFIX": str(cache_dir() / "python/bytecode"),
            "ODOO_DATA_DIR": str(folder / "data"),
            **variables,
            **os.environ,
            "TELITI_ODOO_PACKAGE": str(stack.odoo.package),
            "PGHOST": str(cluster.socket),
            "PGPORT": "5432",
            "PGUSER": ROLE,
        }
        with lock:
            sandbox.hand_over(folder / "cluster")
            cluster.start(folder / "cluster", durable=True)
            try:
                command = dying_with_parent([stack.python.executable, GUEST / "launch.py", *arguments], "TERM")
                return _wait(subprocess.Popen(command, env=env))
            finally:
                cluster.stop()


def _wait(odoo: "subprocess.Popen[bytes]") -> int:
    try:
        return odoo.wait()
    except KeyboardInterrupt:
        try:
            odoo.wait(1)  # Ctrl-C has reached Odoo too, and a second signal would make it stop uncleanly.
        except subprocess.TimeoutExpired:
            odoo.terminate()
            odoo.wait()
        raise
