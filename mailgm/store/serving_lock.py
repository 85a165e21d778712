"""The lock that shows whether any `mailgm serve` is running on a database.

Each serving process holds a share of it. It goes when its holder dies, so it is right even just after a `kill -9`.
"""

import fcntl
import os
import zlib
from contextlib import closing, suppress

from sqlalchemy import Connection, func, select
from sqlalchemy.exc import DBAPIError

from mailgm.store.database import Database

_KEY = zlib.crc32(b"mailgm serving")


class ServingLock:
    """Holds the lock until it is closed: on a file beside a SQLite database, or on a connection to PostgreSQL."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._descriptor: int | None = None
        self._connection: Connection | None = None

    def share(self) -> None:
        """Take a share of the lock. Call it again from time to time, since PostgreSQL may have hung up."""
        if self._database.has_one_writer:
            fcntl.flock(self._file(), fcntl.LOCK_SH)
            return
        if self._connection:
            with suppress(DBAPIError):
                self._connection.execute(select(1))
                return
            self.close()
        self._connect().execute(select(func.pg_advisory_lock_shared(_KEY)))

    def take_alone(self) -> bool:
        """Take the whole lock if nothing is serving, and return whether it was taken. No judge can start meanwhile."""
        if not self._database.has_one_writer:
            return bool(self._connect().scalar(select(func.pg_try_advisory_lock(_KEY))))
        try:
            fcntl.flock(self._file(), fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def close(self) -> None:
        """Let the lock go."""
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None
        if self._connection:
            # The server would drop the lock only a moment after the connection had closed.
            if not self._connection.invalidated:
                with suppress(DBAPIError):
                    self._connection.execute(select(func.pg_advisory_unlock_all()))
            self._connection.close()
            self._connection = None

    def _file(self) -> int:
        if self._descriptor is None:
            path = f"{self._database.engine.url.database}-serving.lock"
            self._descriptor = os.open(path, os.O_RDONLY | os.O_CREAT, 0o644)
        return self._descriptor

    def _connect(self) -> Connection:
        self._connection = self._database.engine.connect().execution_options(isolation_level="AUTOCOMMIT")
        return self._connection


def is_serving(database: Database) -> bool:
    """Say whether any process is serving this database."""
    with closing(ServingLock(database)) as lock:
        return not lock.take_alone()
