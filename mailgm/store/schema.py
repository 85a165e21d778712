"""Creating and upgrading the schema, which only Alembic's migrations do, and the copy that is made first."""

import logging
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from sqlalchemy import URL, Connection, Engine, inspect, text

from mailgm import shipped
from mailgm.files import atomic_draft

log = logging.getLogger(__name__)

_UPGRADE_LOCK = 0x6D61696C


class SchemaError(Exception):
    """Says that the database can't be used by this version."""


def upgrade(engine: Engine, to: str | None = None) -> None:
    """Bring the schema to a revision, by default the latest. Several processes may try at once."""
    wanted = to or _known_revisions()[-1]
    with engine.execution_options(only_reads=True).connect() as connection:
        found = known_revision(connection)
    file = sqlite_file(engine.url)
    if found is None and file:
        _make_private(file)
    if found != wanted:
        _migrate(engine, wanted)


def known_revision(connection: Connection) -> str | None:
    """Read the database's revision, which is None if it is empty. Raises SchemaError for one from a newer mailgm."""
    found = revision(connection)
    known = _known_revisions()
    if found is not None and found not in known:
        raise SchemaError(
            f"The database is at revision {found}, from a newer mailgm. This one knows up to {known[-1]}."
        )
    return found


def revision(connection: Connection) -> str | None:
    """Read the database's revision, whatever it is. It is None if the database is empty."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    found: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return found


def alembic_config(connection: Connection) -> Config:
    """Set Alembic up to run the shipped migrations on this connection."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(shipped.MIGRATIONS).replace("%", "%%"))
    return config


def sqlite_file(url: URL) -> Path | None:
    """Find the database's file. It is None unless the database is SQLite."""
    if url.get_backend_name() == "sqlite" and url.database:
        return Path(url.database)
    return None


def copy_sqlite(source: Path, target: Path) -> None:
    """Copy one moment's state of a database that may be in use, as a single file."""
    with (
        closing(sqlite3.connect(f"{source.absolute().as_uri()}?mode=ro", uri=True)) as original,
        closing(sqlite3.connect(target)) as copy,
    ):
        original.backup(copy)
        copy.execute("PRAGMA journal_mode=DELETE")


def _make_private(file: Path) -> None:
    """Let only the owner read a database. Later journals inherit its mode. Some file systems have no modes."""
    for suffix in ("", "-wal", "-shm"):
        with suppress(OSError):
            Path(f"{file}{suffix}").chmod(0o600)


def _known_revisions() -> list[str]:
    files = (shipped.MIGRATIONS / "versions").glob("*_*.py")
    return sorted(file.name.partition("_")[0] for file in files)


def _migrate(engine: Engine, wanted: str) -> None:
    file = sqlite_file(engine.url)
    try:
        with engine.connect() as connection:
            if file:
                _migrate_sqlite(connection, file, wanted)
            else:
                _migrate_postgresql(connection, wanted)
    finally:
        # The connection must not be used again, since on SQLite its foreign keys are off.
        engine.dispose()


def _migrate_postgresql(connection: Connection, wanted: str) -> None:
    with connection.begin():
        connection.execute(text("SELECT pg_advisory_xact_lock(:lock)"), {"lock": _UPGRADE_LOCK})
        # A newer mailgm may have upgraded the database while we waited for the lock. If so, this raises.
        known_revision(connection)
        command.upgrade(alembic_config(connection), wanted)


def _migrate_sqlite(connection: Connection, file: Path, wanted: str) -> None:
    """Back the file up and migrate it. If the migration fails it is undone, and the needless backup is deleted."""
    # Altering a table with foreign keys on would delete its children, so they are turned off and checked afterwards.
    # The driver is told directly, because SQLite ignores this inside a transaction.
    driver: Any = connection.connection.driver_connection
    driver.execute("PRAGMA foreign_keys=OFF")
    backup = None
    try:
        with connection.begin():
            # The revision is read again under the lock, since another process may have got there first.
            if known_revision(connection) not in (None, wanted):
                backup = _back_up(file, wanted)
            command.upgrade(alembic_config(connection), wanted)
            if connection.execute(text("PRAGMA foreign_key_check")).first():
                raise SchemaError("The upgrade would have left rows that refer to nothing, so it was undone.")
    except BaseException:
        if backup:
            backup.unlink()
        raise


def _back_up(file: Path, wanted: str) -> Path:
    """Copy the database to a new file beside it, and return that file's path."""
    backup = file.with_name(f"{file.name}.before-{wanted}")
    number = 1
    while backup.exists():
        number += 1
        backup = file.with_name(f"{file.name}.before-{wanted}.{number}")
    try:
        with atomic_draft(backup, mode=0o600) as draft:
            copy_sqlite(file, draft)
    except (OSError, sqlite3.Error) as error:
        raise SchemaError(f"The database was not upgraded, because it can't be backed up first: {error}") from None
    log.info("Upgrading the database to revision %s. A copy of it as it was is in %s", wanted, backup)
    return backup
