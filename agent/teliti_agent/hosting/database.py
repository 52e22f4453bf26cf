"""The few settings that each start writes. They go in by SQL before Odoo runs, so no login can come too early."""

import base64
import hashlib
import secrets
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from typing import Any

import psycopg2

from teliti_agent.hosting.installation import Installation
from teliti_verifiers.environment.postgres import ROLE
from teliti_verifiers.errors import CannotJudge

ROUNDS = 600_000  # Odoo's own.
_ADMIN = "(SELECT res_id FROM ir_model_data WHERE module = 'base' AND name = 'user_admin')"
_SET = "INSERT INTO ir_config_parameter (key, value) VALUES (%s, %s) ON CONFLICT (key) DO UPDATE SET value = %s"
# By whole intervals, so that a nightly job stays nightly.
_SKIP_OVERDUE_JOBS = """
    UPDATE ir_cron SET nextcall = (
        SELECT max(moment) FROM CAST(interval_number || ' ' || interval_type AS interval) AS pause,
            generate_series(nextcall, now()::timestamp + pause, pause) AS moment
    ) WHERE nextcall < now() AND interval_number > 0
"""
_WAITING = """
    SELECT 1 FROM teliti_run WHERE state IN ('queued', 'running') AND write_date < now() - interval '3 s' LIMIT 1
"""


class Database:
    def __init__(self, installation: Installation) -> None:
        self._name = installation.database
        self._socket = installation.cluster.socket

    def parameter(self, key: str) -> str | None:
        rows = self._execute("SELECT value FROM ir_config_parameter WHERE key = %s", key)
        return str(rows[0][0]) if rows else None

    def set_parameter(self, key: str, value: str) -> None:
        self._execute(_SET, key, value, value)

    def set_key(self, server: str, key: str) -> None:
        save = "INSERT INTO teliti_server_key (server, key) VALUES (%s, %s) ON CONFLICT (server) DO UPDATE SET key = %s"
        self._execute(save, server, key, key)

    def note_addon(self, digest: str) -> None:
        self.set_parameter("teliti.addon_digest", digest)

    def installed(self) -> set[str]:
        return {name for (name,) in self._execute("SELECT name FROM ir_module_module WHERE state = 'installed'")}

    def addon_version(self) -> str:
        """Of the addon that last installed or upgraded these books. Empty if it is not installed."""
        rows = self._execute("SELECT latest_version FROM ir_module_module WHERE name = 'teliti'")
        return (rows and rows[0][0]) or ""

    def has_addon(self, digest: str) -> bool:
        return "teliti" in self.installed() and self.parameter("teliti.addon_digest") == digest

    def forget_identity(self) -> None:
        """For a template, whose copies must share no secret, and admit nobody until they have a password."""
        self._execute("DELETE FROM ir_config_parameter WHERE key IN ('database.secret', 'database.uuid')")
        self._execute(f"UPDATE res_users SET password = NULL WHERE id = {_ADMIN}")

    def take_identity(self) -> None:
        """Make a copy of a template a database of its own. Later calls change nothing."""
        if not self.parameter("database.secret"):
            # Else all that fell due since the template was made would run alongside the first request.
            self._execute(_SKIP_OVERDUE_JOBS)
            self._execute("DELETE FROM ir_cron_trigger")
            self.set_parameter("database.create_date", f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S}")
            self.set_parameter("database.uuid", str(uuid.uuid4()))
            self.set_parameter("database.secret", str(uuid.uuid4()))

    def admin_login(self) -> str:
        return str(self._execute(f"SELECT login FROM res_users WHERE id = {_ADMIN}")[0][0])

    def has_admin_password(self) -> bool:
        return bool(self._execute(f"SELECT 1 FROM res_users WHERE id = {_ADMIN} AND password IS NOT NULL"))

    def set_admin_password(self, password: str) -> None:
        self._execute(f"UPDATE res_users SET password = %s WHERE id = {_ADMIN}", _hashed(password))

    def schedule_runs(self) -> None:
        """What the last stop left queued or running is then dealt with at once."""
        cron = "FROM ir_model_data WHERE module = 'teliti' AND name = 'cron_runs'"
        self._execute(f"INSERT INTO ir_cron_trigger (cron_id, call_at) SELECT res_id, now()::timestamp(0) {cron}")

    def wake_scheduler(self) -> bool:
        """Have Odoo's scheduler look for work now, not in a minute. False if it is not listening yet."""
        idle = "SELECT 1 FROM pg_stat_activity WHERE datname = 'postgres' AND state = 'idle' AND query = 'COMMIT'"
        if listening := bool(self._execute(idle)):
            self._execute("SELECT pg_notify('cron_trigger', %s)", self._name, database="postgres")
        return listening

    def watch_queue(self) -> Iterator[bool]:
        """Whether a run has stood still, at each look. The one connection breaks with any crash of PostgreSQL's."""
        with self._cursor(self._name, "stopped") as cursor:
            while True:
                cursor.execute(_WAITING)
                yield bool(cursor.fetchall())

    def _execute(self, query: str, *values: str, database: str = "") -> list[tuple[Any, ...]]:
        with self._cursor(database or self._name, "failed") as cursor:
            cursor.execute(query, values)
            return cursor.fetchall() if cursor.description else []

    @contextmanager
    def _cursor(self, database: str, fault: str) -> Iterator[psycopg2.extensions.cursor]:
        # Each is named, even if empty, so that no PG variable of the user's leads to another server.
        address = {"host": str(self._socket), "hostaddr": "", "port": "5432", "user": ROLE, "options": ""}
        dsn = psycopg2.extensions.make_dsn(dbname=database, **address)
        try:
            with closing(psycopg2.connect(dsn)) as connection, connection.cursor() as cursor:
                connection.autocommit = True
                yield cursor
        except psycopg2.Error as error:
            raise CannotJudge(f"PostgreSQL {fault}: {str(error).strip().splitlines()[0]}") from error


def _hashed(password: str) -> str:
    """In passlib's `pbkdf2_sha512` format, which is how Odoo stores a password."""
    salt = secrets.token_bytes(16)
    parts = (salt, hashlib.pbkdf2_hmac("sha512", password.encode(), salt, ROUNDS))
    return f"$pbkdf2-sha512${ROUNDS}$" + "$".join(base64.b64encode(part, b"./").decode().rstrip("=") for part in parts)
