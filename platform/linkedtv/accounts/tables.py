"""Find a viewer's rows in the accounts database by its foreign keys, so that no new table is missed."""

from collections.abc import Collection, Iterator
from typing import Any

from linkedtv.accounts.database import Database
from linkedtv.accounts.viewers import Viewer


def rows_of(database: Database, viewer: Viewer) -> dict[str, list[dict[str, Any]]]:
    """By table. Hashes of passwords, tokens and events are left out."""
    found = {}
    with database.transaction():
        for table, condition in _conditions(database).items():
            columns = [name for name in database.columns(table) if not name.endswith("hash")]
            sql = f"SELECT {', '.join(columns)} FROM {table} WHERE {condition}"
            found[table] = [
                dict(
                    zip(
                        columns,
                        (cell.hex() if isinstance(cell, bytes) else cell for cell in row),
                        strict=True,
                    )
                )
                for row in database.rows(sql, *[viewer.key] * condition.count("?"))
            ]
    return found


def delete_rows(database: Database, viewer: Viewer, kept: Collection[str]) -> None:
    with database.transaction():
        for table, condition in _conditions(database).items():
            if table not in kept:
                database.rows(f"DELETE FROM {table} WHERE {condition}", *[viewer.key] * condition.count("?"))


def _conditions(database: Database) -> dict[str, str]:
    """For each table that leads to `viewers`, the SQL that picks one viewer's rows by their key."""
    references = database.references()

    def ways(table: str, visited: set[str]) -> Iterator[str]:
        if table == "viewers":
            yield "key = ?"
        for source, columns, target, target_columns in references:
            if source == table and target not in visited:
                for way in ways(target, visited | {target}):
                    yield f"({columns}) IN (SELECT {target_columns} FROM {target} WHERE {way})"

    tables = dict.fromkeys(["viewers", *(reference[0] for reference in references)])
    return {table: condition for table in tables if (condition := " OR ".join(ways(table, {table})))}
