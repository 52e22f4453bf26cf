"""The user's PostgreSQL server, and what is done to its databases as wholes."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import Any

import psycopg2
from psycopg2.extensions import cursor as Cursor
from psycopg2.sql import SQL, Composable, Identifier

from teliti_verifiers.errors import CannotJudge

MAINTENANCE = "postgres"  # As for Odoo.
LINGER_SECONDS = 2
_SESSIONS = """
    SELECT pid, usename, application_name FROM pg_stat_activity
    WHERE datname = %s AND usesysid IS NOT NULL AND pid <> pg_backend_pid() ORDER BY pid
"""
_ENDING = """
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE usename = current_user AND (application_name = %s OR datname = %s)
"""
_GRANTS = """
    SELECT privilege_type, rolname, is_grantable
    FROM pg_database, aclexplode(datacl) LEFT JOIN pg_roles ON pg_roles.oid = grantee WHERE datname = %s
"""
_SETTINGS = """
    SELECT rolname, unnest(setconfig) FROM pg_db_role_setting
    JOIN pg_database ON pg_database.oid = setdatabase LEFT JOIN pg_roles ON pg_roles.oid = setrole WHERE datname = %s
"""


class Declined(Exception):
    """The target is in no state to be deployed to. It has not been changed."""


@dataclass(frozen=True)
class Server:
    named: Mapping[str, str] = field(repr=False)
    """libpq's keywords. It takes the others from the PG* variables."""

    def variables(self) -> dict[str, str]:
        """The same connection, for another process."""
        inherited = {name: value for name, value in os.environ.items() if name.startswith("PG") and value}
        return inherited | {f"PG{key.upper()}": value for key, value in self.named.items()}

    @contextmanager
    def connect(self, database: str = MAINTENANCE, application: str = "teliti deploy") -> Iterator["Session"]:
        dsn = psycopg2.extensions.make_dsn(**self.named, dbname=database, application_name=application)
        try:
            with closing(psycopg2.connect(dsn, connect_timeout=30)) as connection:
                connection.autocommit = True
                yield Session(connection.cursor())
        except psycopg2.errors.ObjectInUse as error:
            raise Declined(f"{_said(error)} Stop Odoo and whatever else uses it.") from error
        except psycopg2.Error as error:
            raise CannotJudge(f"PostgreSQL says: {_said(error)}") from error


class Session:
    def __init__(self, cursor: Cursor) -> None:
        self._cursor = cursor
        self.address = f"{cursor.connection.info.host}:{cursor.connection.info.port}"

    def rows(self, query: str | Composable, *values: object) -> list[tuple[Any, ...]]:
        self._cursor.execute(query, values or None)
        return self._cursor.fetchall() if self._cursor.description else []

    def oid(self, database: str) -> int | None:
        return next((oid for (oid,) in self.rows("SELECT oid FROM pg_database WHERE datname = %s", database)), None)

    def refuse_if_in_use(self, database: str) -> None:
        deadline = time.monotonic() + LINGER_SECONDS  # A session is listed for a moment after its client has gone.
        while sessions := self.rows(_SESSIONS, database):
            if time.monotonic() > deadline:
                who = ", ".join(f"{user} ({program or 'no name'}, pid {pid})" for pid, user, program in sessions[:5])
                count = f"{len(sessions)} other session{'s are' if len(sessions) > 1 else ' is'}"
                raise Declined(f"{count} using {database}: {who}. Stop Odoo and whatever else uses it.")
            time.sleep(0.05)

    def admit(self, database: str, connections: bool) -> None:
        self.rows(SQL("ALTER DATABASE {} ALLOW_CONNECTIONS %s").format(Identifier(database)), connections)

    def clone(self, database: str, name: str) -> None:
        """With the rights and settings that PostgreSQL's own copy leaves out."""
        copy = Identifier(name)
        facts = "SELECT datconnlimit, shobj_description(oid, 'pg_database') FROM pg_database WHERE datname = %s"
        [(limit, comment)] = self.rows(facts, database)
        self.rows(SQL("CREATE DATABASE {} TEMPLATE {} CONNECTION LIMIT %s").format(copy, Identifier(database)), limit)
        self.rows(SQL("COMMENT ON DATABASE {} IS %s").format(copy), comment)
        if grants := self.rows(_GRANTS, database):
            self.rows(SQL("REVOKE ALL ON DATABASE {} FROM PUBLIC").format(copy))
        for right, role, passes_on in grants:
            grantee, option = Identifier(role) if role else SQL("PUBLIC"), SQL("WITH GRANT OPTION" * passes_on)
            self.rows(SQL("GRANT {} ON DATABASE {} TO {} {}").format(SQL(right), copy, grantee, option))
        for role, setting in self.rows(_SETTINGS, database):
            key, _, value = setting.partition("=")
            whose = SQL("ROLE {} IN DATABASE").format(Identifier(role)) if role else SQL("DATABASE")
            # FROM CURRENT, since a list such as search_path would not survive being quoted.
            self.rows("BEGIN; SELECT set_config(%s, %s, true)", key, value)
            self.rows(SQL("ALTER {} {} SET {} FROM CURRENT; COMMIT").format(whose, copy, Identifier(key)))

    def swap(self, database: str, replacement: str, retired: str) -> None:
        """One transaction, which leaves the name to the replacement, open for connections."""
        statements = """
            BEGIN; SET LOCAL synchronous_commit = on;
            ALTER DATABASE {0} RENAME TO {2}; ALTER DATABASE {1} RENAME TO {0};
            ALTER DATABASE {0} ALLOW_CONNECTIONS true; COMMIT
        """
        self.rows(SQL(statements).format(*map(Identifier, (database, replacement, retired))))

    def drop(self, database: str) -> None:
        self.rows(SQL("DROP DATABASE IF EXISTS {}").format(Identifier(database)))

    def end_sessions_of(self, copy: str) -> None:
        """The statement of a client that was killed runs on, and might yet commit."""
        while self.rows(_ENDING, copy, copy):
            time.sleep(0.01)


def _said(error: psycopg2.Error) -> str:
    return " ".join(str(error).replace("DETAIL:", "").split())
