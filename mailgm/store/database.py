"""Opening the database, transactions, and the locks by which processes take turns.

Every lock here goes when its holder dies, so a restart never has to wait for one to lapse.
"""

import fcntl
import hashlib
import os
import sqlite3
import threading
import zlib
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import partial
from typing import Any

from sqlalchemy import Connection, Engine, Executable, create_engine, event, exc, func, make_url, select
from sqlalchemy.orm import Session, sessionmaker

from mailgm import budget

_BUSY_SECONDS = 60
_STEPS_PER_STATEMENT = 55
_TEMPORARY_ERRORS = (exc.OperationalError, exc.InterfaceError, exc.TimeoutError, sqlite3.OperationalError, OSError)
_PERMANENT_ERRORS = (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError)


def is_temporary(error: Exception) -> bool:
    """Tell whether the same work may well succeed later, as after a full disk, a lost connection or a deadlock."""
    return isinstance(error, _TEMPORARY_ERRORS) and not isinstance(error, _PERMANENT_ERRORS)


class Database:
    """Hands out sessions and locks, which work alike on SQLite and PostgreSQL."""

    def __init__(self, url: str) -> None:
        self.engine = _open_engine(url)
        event.listen(self.engine, "before_cursor_execute", _count_statement)
        self.has_one_writer = self.engine.dialect.name == "sqlite"
        # SQLite's own lock keeps no queue, so a thread with much to write would starve the others.
        self._write_lock: AbstractContextManager[object] = nullcontext()
        if self.has_one_writer:
            self._write_lock = threading.RLock()
        self._writers = sessionmaker(self.engine, expire_on_commit=False)
        self._readers = sessionmaker(self.engine.execution_options(only_reads=True), expire_on_commit=False)
        # On SQLite these connections begin no transaction, so holding a named lock keeps no writer waiting.
        self._lock_holders = self.engine.execution_options(no_sqlite_transaction=True)
        self._late_writers = sessionmaker(self._lock_holders, expire_on_commit=False)

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        """Open a session that may write. It commits at the end, unless the block raises."""
        with self._write_lock, self._writers.begin() as session:
            yield session

    @contextmanager
    def turn(self, alone: bool, reads_first: bool) -> Iterator[Session]:
        """Open a session that may write, once it has its turn among the others that are opened in this way.

        On PostgreSQL a turn taken `alone` waits for all others to end, and any other waits only for one taken alone.
        On SQLite every turn is alone. Since the turn keeps the games as they are, a session that `reads_first` can put
        off SQLite's write lock until its first change, and letters can be stored and mail sent in the meantime.
        """
        if not self.has_one_writer:
            with self.transaction() as session:
                session.execute(_advisory_lock("turn", shared=not alone))
                yield session
            return
        opening = self._late_transaction() if reads_first else self.transaction()
        with self._file_lock("turn", shared=False), opening as session:
            yield session

    @contextmanager
    def _late_transaction(self) -> Iterator[Session]:
        """Open a session whose SQLite transaction begins only with its first change."""
        with ExitStack() as held, self._late_writers.begin() as session:
            session.connection().execution_options(before_first_change=partial(held.enter_context, self._write_lock))
            yield session

    def reading(self) -> Session:
        """Open a session that changes nothing, and so waits for no writer."""
        return self._readers()

    def claim(self, session: Session, name: str, wait: bool = False) -> bool:
        """Claim a piece of work until the session's transaction ends. Return False if another process has it.

        On SQLite the claim is always granted, since work is done there in turns.
        """
        if self.has_one_writer:
            return True
        key = int.from_bytes(hashlib.sha256(name.encode()).digest()[:8], signed=True)
        if wait:
            session.execute(select(func.pg_advisory_xact_lock(key)))
            return True
        return bool(session.scalar(select(func.pg_try_advisory_xact_lock(key))))

    @contextmanager
    def holding(self, name: str, shared: bool = False) -> Iterator[Connection]:
        """Hold a named lock, which delays only those who ask for the same name. Make changes through `write`."""
        with self._file_lock(name, shared), self._lock_holders.begin() as connection:
            if not self.has_one_writer:
                connection.execute(_advisory_lock(name, shared))
            yield connection

    def claiming(self, name: str) -> AbstractContextManager[Connection]:
        """Open a connection for slow work on a row that is selected FOR UPDATE.

        SQLite has no row locks, so there the named lock lets one worker in at a time.
        """
        if self.has_one_writer:
            return self.holding(name)
        return self._lock_holders.begin()

    def write(self, connection: Connection, statement: Executable, values: Mapping[str, Any]) -> None:
        """Make one change while holding or claiming. It is committed by the time that the lock is let go."""
        with self._write_lock:
            connection.execute(statement, values)

    def close(self) -> None:
        """Close the connections."""
        self.engine.dispose()

    @contextmanager
    def _file_lock(self, name: str, shared: bool) -> Iterator[None]:
        """On SQLite, lock a file that lies beside the database. On PostgreSQL, do nothing."""
        if not self.has_one_writer:
            yield
            return
        descriptor = os.open(f"{self.engine.url.database}-{name}.lock", os.O_RDONLY | os.O_CREAT, 0o644)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)


def _advisory_lock(name: str, shared: bool) -> Executable:
    """Make the statement that takes a named lock on PostgreSQL, until the transaction ends."""
    key = zlib.crc32(f"mailgm {name}".encode())
    if shared:
        return select(func.pg_advisory_xact_lock_shared(key))
    return select(func.pg_advisory_xact_lock(key))


def _open_engine(url: str) -> Engine:
    address = make_url(url)
    if address.get_backend_name() != "sqlite":
        engine = create_engine(address, pool_pre_ping=True, hide_parameters=True, max_overflow=-1)
        event.listen(engine, "connect", _prepare_postgresql)
        return engine
    engine = create_engine(
        address,
        hide_parameters=True,
        max_overflow=-1,
        # A connection forgets the pages that it has read whenever another writes, so the one last used is used again.
        pool_use_lifo=True,
        connect_args={"timeout": _BUSY_SECONDS},
    )
    event.listen(engine, "connect", _prepare_sqlite)
    event.listen(engine, "begin", _begin_sqlite)
    event.listen(engine, "before_cursor_execute", _begin_sqlite_late)
    return engine


def _count_statement(*_: object) -> None:
    budget.spend(_STEPS_PER_STATEMENT)


def _prepare_postgresql(connection: Any, _record: Any) -> None:
    """Have the server notice a host that has lost power. By default it would keep that host's locks for two hours."""
    connection.execute("SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3")
    connection.commit()


def _prepare_sqlite(connection: sqlite3.Connection, _record: Any) -> None:
    # The driver is told to begin no transactions, since `_begin_sqlite` does.
    connection.isolation_level = None
    # Deletion is secure so that a password struck out of a letter doesn't linger in a free page.
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    """Begin a transaction. A writer takes the lock before it reads, or two could act on what the other is changing."""
    options = connection.get_execution_options()
    if options.get("no_sqlite_transaction"):
        return
    # The driver is told directly, so that SQLAlchemy's log and events show the same statements as on PostgreSQL.
    driver: Any = connection.connection.driver_connection
    if options.get("only_reads"):
        driver.execute("BEGIN")
    else:
        driver.execute("BEGIN IMMEDIATE")


def _begin_sqlite_late(connection: Connection, cursor: sqlite3.Cursor, statement: str, *_: object) -> None:
    """Begin the transaction of a session that reads first, if this statement is its first change."""
    if cursor.connection.in_transaction or statement.startswith("SELECT"):
        return
    before_first_change = connection.get_execution_options().get("before_first_change")
    if before_first_change:
        before_first_change()
        cursor.connection.execute("BEGIN IMMEDIATE")
