"""Backups. Each is one SQLite file whichever database it came from, so restoring one also moves a zine."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, MetaData, Table, func, literal, make_url, select, text

from mailgm.files import atomic_draft
from mailgm.host import HostError
from mailgm.store import schema
from mailgm.store.database import Database
from mailgm.store.serving_lock import ServingLock

_ROWS_AT_ONCE = 50
_TABLES_NEVER_EMPTY = ("zine", "mailboxes", "listening")
"""A judge that has never had a letter already has rows in these."""


def back_up(url: str, target: Path, replace: bool = False) -> None:
    """Copy the whole database to one file, which only its owner can read.

    The database is copied as it is and never upgraded, so a new version can back up an old one's data.
    """
    sqlite_file = schema.sqlite_file(make_url(url))
    _check_target(target, sqlite_file, replace)
    with closing(Database(url)) as database, _snapshot(database) as source:
        revision = schema.known_revision(source)
        if revision is None:
            raise HostError("The database is empty, so there is nothing to back up.")
        with atomic_draft(target, mode=0o600) as draft:
            if sqlite_file:
                schema.copy_sqlite(sqlite_file, draft)
            else:
                _write_as_sqlite(source, revision, draft)
            _check_integrity(draft, "The database")


def restore(url: str, backup: Path, replace: bool = False) -> None:
    """Fill the database from a backup, in one transaction.

    An older backup is upgraded on the way. That is done to a copy, so its own file is left as it is.
    """
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "backup.db")
        _copy_backup(backup, copy)
        with closing(_open_sqlite(copy)) as saved:
            _upgrade_backup(saved, backup)
            with closing(Database(url)) as database, closing(ServingLock(database)) as lock:
                if not lock.take_alone():
                    raise HostError("Nothing was restored, because a judge is running. Stop `mailgm serve` first.")
                _fill(database, saved, replace)


def _fill(database: Database, saved: Database, replace: bool) -> None:
    schema.upgrade(database.engine)
    with _snapshot(saved) as source, database.engine.begin() as target:
        _lock_tables(target)
        if not replace and _holds_data(target):
            raise HostError(
                "The database is not empty, and restoring would destroy what it holds. "
                "Back it up, stop `mailgm serve`, and add --replace."
            )
        _copy_rows(source, target)


def _check_target(target: Path, sqlite_file: Path | None, replace: bool) -> None:
    database_files = []
    if sqlite_file:
        database_files = [Path(f"{sqlite_file}{suffix}").resolve() for suffix in ("", "-wal", "-shm")]
    if target.resolve() in database_files:
        raise HostError(f"{target} is the database itself. Name another file.")
    if not target.parent.is_dir():
        raise HostError(f"There is no folder {target.parent}.")
    if target.exists() and not target.is_file():
        raise HostError(f"{target} is not an ordinary file.")
    if target.exists() and not replace:
        raise HostError(f"{target} exists. Name another file, or add --replace.")


def _open_sqlite(file: Path) -> Database:
    return Database(URL.create("sqlite", database=str(file)).render_as_string())


@contextmanager
def _snapshot(database: Database) -> Iterator[Connection]:
    """Open a transaction in which every query sees the same moment, and which keeps no writer waiting."""
    engine = database.engine.execution_options(only_reads=True)
    if engine.dialect.name != "sqlite":
        engine = engine.execution_options(isolation_level="REPEATABLE READ")
    with engine.begin() as connection:
        yield connection


def _write_as_sqlite(source: Connection, revision: str, file: Path) -> None:
    """Copy a PostgreSQL database into a new SQLite file of the same revision."""
    working = file.with_name("working")
    with closing(_open_sqlite(working)) as copy:
        schema.upgrade(copy.engine, revision)
        with copy.engine.begin() as target:
            _copy_rows(source, target)
        schema.copy_sqlite(working, file)


def _copy_backup(backup: Path, copy: Path) -> None:
    try:
        schema.copy_sqlite(backup, copy)
        _check_integrity(copy, str(backup))
    except sqlite3.DatabaseError as error:
        raise HostError(f"{backup} can't be read as a backup: {error}. If it is compressed, unpack it.") from None


def _check_integrity(file: Path, name: str) -> None:
    with closing(sqlite3.connect(file)) as connection:
        (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise HostError(f"{name} is damaged: {' '.join(verdict.split())}")


def _upgrade_backup(saved: Database, backup: Path) -> None:
    with _snapshot(saved) as connection:
        if schema.revision(connection) is None:
            raise HostError(f"{backup} is not a mailgm backup.")
    try:
        schema.upgrade(saved.engine)
    except schema.SchemaError as error:
        raise HostError(f"{backup} can't be restored. {error}") from None


def _tables(connection: Connection) -> list[Table]:
    """List the tables, each before those that refer to it.

    They are taken from the database and not from our classes, so that values are copied unread and at any revision.
    """
    metadata = MetaData()
    metadata.reflect(connection)
    return [table for table in metadata.sorted_tables if table.name != "alembic_version"]


def _lock_tables(connection: Connection) -> None:
    """Keep other writers out. On SQLite the transaction already has the only lock there is."""
    if connection.dialect.name != "sqlite":
        names = map(connection.dialect.identifier_preparer.format_table, _tables(connection))
        connection.execute(text(f"LOCK TABLE {', '.join(names)} IN EXCLUSIVE MODE"))


def _holds_data(connection: Connection) -> bool:
    tables = (table for table in _tables(connection) if table.name not in _TABLES_NEVER_EMPTY)
    return any(connection.scalar(select(literal(1)).select_from(table).limit(1)) for table in tables)


def _copy_rows(source: Connection, target: Connection) -> None:
    originals = {table.name: table for table in _tables(source)}
    tables = _tables(target)
    missing = [table.name for table in tables if table.name not in originals]
    if missing:
        raise HostError(f"Nothing was copied, because these tables are missing: {', '.join(missing)}.")
    for table in reversed(tables):
        target.execute(table.delete())
    for table in tables:
        original = originals[table.name]
        rows = select(original).order_by(*original.primary_key).execution_options(yield_per=_ROWS_AT_ONCE)
        for batch in source.execute(rows).mappings().partitions():
            target.execute(table.insert(), [dict(row) for row in batch])
    if target.dialect.name != "sqlite":
        _advance_sequences(target, tables)


def _advance_sequences(connection: Connection, tables: list[Table]) -> None:
    """Make PostgreSQL number each table's next row after the copied ones, which came with their own numbers."""
    for table in tables:
        column = table.autoincrement_column
        if column is None:
            continue
        table_name = connection.dialect.identifier_preparer.format_table(table)
        sequence = func.pg_get_serial_sequence(table_name, column.name)
        next_number = func.coalesce(func.max(column), 0) + 1
        connection.execute(select(func.setval(sequence, next_number, False)))
