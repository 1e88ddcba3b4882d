"""The accounts database in PostgreSQL, whose advisory locks also keep the processes out of each other's way."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from hashlib import blake2b
from threading import local
from typing import Any

import psycopg
from psycopg_pool import ConnectionPool

from linkedtv.accounts.database import Database, schema
from linkedtv.errors import ConflictError, InputError, UnavailableError
from linkedtv.locks import Lock, OuterLock

# More than a process has threads, so that none waits for a connection while it holds a lock.
_MOST_CONNECTIONS = 40
_CONNECT_SECONDS = 10
# The server gives up the locks of a machine that has vanished after about half a minute.
_SESSION = "SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"
_COLUMN_LIST = (
    "(SELECT string_agg(attname, ',' ORDER BY place) FROM unnest({keys}) WITH ORDINALITY AS listed (number, place)"
    " JOIN pg_attribute ON attrelid = {table} AND attnum = number)"
)


@lru_cache(256)
def _with_placeholders(sql: str) -> str:
    return sql.replace("%", "%%").replace("?", "%s")


def _lock_number(name: str) -> int:
    return int.from_bytes(blake2b(name.encode(), digest_size=8).digest(), signed=True)


@contextmanager
def _faults() -> Iterator[None]:
    try:
        yield
    except psycopg.DataError as error:
        raise InputError(
            "the accounts database cannot hold this text; remove its control characters"
        ) from error
    except psycopg.errors.ForeignKeyViolation as error:
        raise ConflictError("the viewer was erased while this was under way") from error
    except (psycopg.OperationalError, psycopg.errors.InsufficientPrivilege) as error:
        raise UnavailableError(f"the accounts database failed: {error}") from error


def _connect(url: str) -> psycopg.Connection[Any]:
    try:
        return psycopg.connect(url, autocommit=True, connect_timeout=_CONNECT_SECONDS)
    except psycopg.ProgrammingError:
        # The library's message may quote the password.
        raise InputError(
            "setting accounts_url: PostgreSQL cannot read it; percent-encode the password"
        ) from None


def describe_server(url: str) -> str:
    with _faults(), _connect(url) as connection:
        sql = "SELECT COUNT(*), current_setting('max_connections') FROM pg_stat_activity WHERE datname IS NOT NULL"
        ((used, most),) = connection.execute(sql)
        return f"version {connection.info.server_version // 10_000} has {used} of {most} connections in use"


class _Held(local):
    connection: psycopg.Connection[Any] | None = None


class PostgresDatabase(Database):
    shared = True

    def __init__(self, url: str) -> None:
        options = {"autocommit": True, "connect_timeout": _CONNECT_SECONDS}
        # The pool would only say that it timed out.
        with _faults(), _connect(url) as first:
            first.execute(
                f"BEGIN; SELECT pg_advisory_xact_lock({_lock_number('transaction')}); {schema()} COMMIT"
            )
        self._held = _Held()
        self._pool = ConnectionPool(
            url,
            kwargs=options,
            min_size=1,
            max_size=_MOST_CONNECTIONS,
            max_idle=30,
            timeout=_CONNECT_SECONDS,
            configure=_configure,
            open=True,
        )
        self._transactions = OuterLock(partial(self._locked, "transaction"))
        super().__init__()

    def rows(self, sql: str, *values: object) -> list[tuple[Any, ...]]:
        with self._connection() as connection:
            cursor = connection.execute(_with_placeholders(sql), values)
            return cursor.fetchall() if cursor.description else []

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self._connection() as connection, connection.transaction(), connection.cursor() as cursor:
            cursor.executemany(_with_placeholders(sql), rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._transactions, self._connection() as connection, connection.transaction():
            yield

    def lock(self, name: str) -> Lock:
        return OuterLock(partial(self._locked, name))

    def columns(self, table: str) -> list[str]:
        sql = (
            "SELECT attname FROM pg_attribute WHERE attrelid = to_regclass(?) AND attnum > 0 ORDER BY attnum"
        )
        return [row[0] for row in self.rows(sql, table)]

    def references(self) -> list[tuple[Any, ...]]:
        own, named = (
            _COLUMN_LIST.format(keys=f"con{side}key", table=f"con{side}relid") for side in ("", "f")
        )
        return self.rows(
            f"SELECT conrelid::regclass::text, {own}, confrelid::regclass::text, {named} FROM pg_constraint"
            " WHERE contype = 'f' AND connamespace = current_schema()::regnamespace ORDER BY 1, 2"
        )

    def close(self) -> None:
        self._pool.close()

    @contextmanager
    def _locked(self, name: str) -> Iterator[None]:
        """The lock belongs to the connection, so it goes with a process that dies."""
        with self._connection() as connection:
            connection.execute("SELECT pg_advisory_lock(%s)", [_lock_number(name)])
            try:
                yield
            finally:
                with suppress(psycopg.OperationalError):
                    connection.execute("SELECT pg_advisory_unlock(%s)", [_lock_number(name)])

    @contextmanager
    def _connection(self) -> Iterator[psycopg.Connection[Any]]:
        """A thread keeps one for as long as it is within a lock or a transaction."""
        with _faults():
            if connection := self._held.connection:
                yield connection
                return
            connection = self._held.connection = self._pool.getconn()
            try:
                yield connection
            finally:
                self._held.connection = None
                self._pool.putconn(connection)
                if connection.broken:
                    # After a restart of the server, the others are broken too.
                    self._pool.check()


def _configure(connection: psycopg.Connection[Any]) -> None:
    connection.execute(_SESSION)
