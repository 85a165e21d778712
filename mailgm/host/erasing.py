"""Erasing rows and text from the database, whichever tables hold them.

Tables and columns are found through SQLAlchemy's metadata, so that one which is added later can't be overlooked.
"""

import sqlite3
from typing import Any

from sqlalchemy import Column, ColumnElement, LargeBinary, Table, select
from sqlalchemy.orm import Session

from mailgm.host import HostError
from mailgm.host.redaction import Redactor
from mailgm.store.base import Base
from mailgm.store.columns import Recorded, SafeText
from mailgm.store.database import Database
from mailgm.store.mail import Letter

_TABLES_NOT_REDACTED = ("people", "rulesets")
_TABLES_NEVER_DELETED_FROM = ("games", "ledger")
"""Their rows stay with the blank person. Without its lines, the ledger would charge that person's fees again."""
_TEXT_TYPES = (SafeText, Recorded, LargeBinary)
_ROWS_AT_ONCE = 50


def delete_rows(session: Session, table: Table, condition: ColumnElement[bool]) -> int:
    """Delete some rows, with whatever depends on them, and return how many met the condition."""
    id_column, *_ = table.primary_key
    row_ids = select(id_column).where(condition)
    count = len(session.execute(row_ids).all())
    remove_references(session, table, row_ids)
    session.execute(table.delete().where(condition))
    return count


def remove_references(session: Session, parent: Table, row_ids: Any) -> None:
    """Clear each foreign key that points at these rows. A row that can't do without its key is deleted."""
    for column in _columns_that_refer_to(parent):
        if column.nullable:
            session.execute(column.table.update().where(column.in_(row_ids)).values({column: None}))
        elif column.table.name not in _TABLES_NEVER_DELETED_FROM:
            delete_rows(session, column.table, column.in_(row_ids))


def _columns_that_refer_to(parent: Table) -> list[Column[Any]]:
    columns = []
    for table in Base.metadata.tables.values():
        columns += [key.parent for key in table.foreign_keys if key.column.table is parent]
    return columns


def redact_tables(session: Session, redactor: Redactor) -> int:
    """Redact all the text in the database, and return the number of rows that changed."""
    tables = [table for name, table in Base.metadata.tables.items() if name not in _TABLES_NOT_REDACTED]
    return sum(_redact_table(session, table, redactor) for table in tables)


def _redact_table(session: Session, table: Table, redactor: Redactor) -> int:
    """Redact every column that can hold text, and return the number of rows that changed."""
    columns = [column for column in table.columns if isinstance(column.type, _TEXT_TYPES) and not column.primary_key]
    rows = select(*table.primary_key, *columns).execution_options(yield_per=_ROWS_AT_ONCE)
    # The updates wait until all the rows have been read, since the rows come from a cursor that is still open.
    updates = []
    for row in session.execute(rows).mappings():
        changes = {}
        for column in columns:
            redact = redactor.letter if column is Letter.__table__.c.raw else redactor.value
            redacted = redact(row[column])
            if redacted != row[column]:
                changes[column] = redacted
        if changes:
            this_row = [column == row[column] for column in table.primary_key]
            updates.append(table.update().where(*this_row).values(changes))
    for update in updates:
        session.execute(update)
    return len(updates)


def compact(database: Database) -> None:
    """Write the database's files afresh, since deleted rows linger in free pages and in the write-ahead log."""
    connection = database.engine.raw_connection()
    driver: Any = connection.driver_connection
    try:
        if database.engine.dialect.name == "sqlite":
            _compact_sqlite(driver)
        else:
            driver.autocommit = True
            driver.execute("VACUUM (FULL, ANALYZE)")
    finally:
        connection.invalidate()


def _compact_sqlite(connection: sqlite3.Connection) -> None:
    try:
        connection.execute("VACUUM")
        was_blocked, *_ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if was_blocked:
            raise sqlite3.OperationalError("another program is reading it")
    except sqlite3.Error as error:
        raise HostError(f"The rows are gone, but the file may hold traces: {error}. Run this again.") from None
