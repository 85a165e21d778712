"""Opening the database, transactions, and the locks by which processes take turns.

Every lock here goes when its holder dies, so a restart never has to wait for one to lapse.
"""

import fcntl
import os
import sqlite3
import threading
import zlib
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from sqlalchemy import Connection, Engine, Executable, create_engine, event, exc, func, make_url, select
from sqlalchemy.orm import Session, sessionmaker

_BUSY_SECONDS = 60
_PASSING = (exc.OperationalError, exc.InterfaceError, exc.TimeoutError, sqlite3.OperationalError, OSError)
_LASTING = (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError)


def will_pass(error: Exception) -> bool:
    """Whether the same work may well succeed later: a full disk, a lost connection, a deadlock."""
    return isinstance(error, _PASSING) and not isinstance(error, _LASTING)


class Database:
    def __init__(self, url: str) -> None:
        self.engine = _engine(url)
        self.has_one_writer = self.engine.dialect.name == "sqlite"
        # SQLite's own lock keeps no queue, so a thread with much to write would starve the others.
        self._turn: AbstractContextManager[object] = threading.RLock() if self.has_one_writer else nullcontext()
        self._writers = sessionmaker(self.engine, expire_on_commit=False)
        self._readers = sessionmaker(self.engine.execution_options(only_reads=True), expire_on_commit=False)
        self._singly = self.engine.execution_options(singly=True)

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        """Commits at the end, unless the block raises."""
        with self._turn, self._writers.begin() as session:
            yield session

    def reading(self) -> Session:
        """A session that changes nothing, and so waits for no writer."""
        return self._readers()

    def take_turn(self, session: Session, alone: bool) -> None:
        """On PostgreSQL, wait until no one else has a turn, or only until no one has it alone. The queue is fair."""
        session.execute(_advisory_lock("turn", shared=not alone))

    @contextmanager
    def holding(self, name: str, shared: bool = False) -> Iterator[Connection]:
        """Hold a named lock, for which no other work waits. Changes go through `write`."""
        with self._file_lock(name, shared), self._singly.begin() as connection:
            if not self.has_one_writer:
                connection.execute(_advisory_lock(name, shared))
            yield connection

    def claiming(self, name: str) -> AbstractContextManager[Connection]:
        """For slow work on a row that is selected FOR UPDATE. SQLite has no row locks, so there it is one at a time."""
        return self.holding(name) if self.has_one_writer else self._singly.begin()

    def write(self, connection: Connection, statement: Executable, values: Mapping[str, Any]) -> None:
        """One change while holding or claiming. It is committed by the time that the lock is let go."""
        with self._turn:
            connection.execute(statement, values)

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _file_lock(self, name: str, shared: bool) -> Iterator[None]:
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
    lock = func.pg_advisory_xact_lock_shared if shared else func.pg_advisory_xact_lock
    return select(lock(zlib.crc32(f"mailgm {name}".encode())))


def _engine(url: str) -> Engine:
    address = make_url(url)
    if address.get_backend_name() != "sqlite":
        engine = create_engine(address, pool_pre_ping=True, hide_parameters=True, max_overflow=-1)
        event.listen(engine, "connect", _prepare_postgresql)
        return engine
    # A connection forgets its pages whenever another has written, so the one last used is used again.
    engine = create_engine(
        address, hide_parameters=True, max_overflow=-1, pool_use_lifo=True, connect_args={"timeout": _BUSY_SECONDS}
    )
    event.listen(engine, "connect", _prepare_sqlite)
    event.listen(engine, "begin", _begin_sqlite)
    return engine


def _prepare_postgresql(connection: Any, _record: Any) -> None:
    """A host that loses power says no goodbye. By default the server would keep its locks for two hours."""
    connection.execute("SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3")
    connection.commit()


def _prepare_sqlite(connection: sqlite3.Connection, _record: Any) -> None:
    connection.isolation_level = None
    # Secure deletion, so that a password struck out of a letter doesn't linger in a free page.
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    """A writer takes the lock before it reads. Otherwise two could each act on what the other is changing."""
    options = connection.get_execution_options()
    if not options.get("singly"):
        driver: Any = connection.connection.driver_connection
        driver.execute("BEGIN" if options.get("only_reads") else "BEGIN IMMEDIATE")
