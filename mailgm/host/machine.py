"""What is wrong with the judge's process, its disk or its database, as against the work that it has waiting."""

import errno
import sqlite3
import tempfile
from datetime import UTC, datetime, timedelta

from sqlalchemy import Text, cast, func, literal_column, select, text
from sqlalchemy.exc import DatabaseError, OperationalError
from sqlalchemy.orm import Session

from mailgm.club.turns import listening
from mailgm.config import Config
from mailgm.store import schema
from mailgm.store.base import Base
from mailgm.store.database import Database
from mailgm.store.serving_lock import is_serving

_ROOM_NEEDED = 4 * 1024 * 1024
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)
_REMEDY = "Restore a backup."


def process_problems(database: Database, config: Config, now: datetime, patience: timedelta) -> list[str]:
    """Report a judge that is meant to be running and isn't, and one that can't read its mailbox.

    It is meant to be running if it last ran as `serve`, or has been ticked steadily.
    """
    with database.reading() as session:
        period = listening.latest_period(session)
    if period is None:
        return []
    last_seen = f"{period.ended:%Y-%m-%d %H:%M} UTC"
    if period.serving:
        if not is_serving(database):
            return [f"The judge has stopped. Its last heartbeat was at {last_seen}. Start `mailgm serve`."]
        # A running process keeps real time, whatever time the host asks about.
        silence = min(now, datetime.now(UTC)) - period.ended
        if silence > listening.LONGEST_BETWEEN_HEARTBEATS:
            return [f"The judge is running, but has had no heartbeat since {last_seen}. Its log may say why."]
    elif listening.is_steady(period) and now - period.ended > listening.LONGEST_BETWEEN_TICKS + patience:
        return [f"`mailgm tick` has stopped being run. It last ran at {last_seen}."]
    if config.imap and period.mailbox_trouble:
        return [f"The mailbox can't be read. {period.mailbox_trouble}"]
    return []


def disk_problems(database: Database) -> list[str]:
    """Report a SQLite database that has no room to grow. A file is written beside it, so that quotas count too."""
    file = schema.sqlite_file(database.engine.url)
    if file is None:
        return []
    try:
        with tempfile.TemporaryFile(dir=file.parent) as trial:
            trial.write(bytes(_ROOM_NEEDED))
    except OSError as error:
        if error.errno in _NO_ROOM:
            return [f"The disk that holds {file} is full, or can't be written: {error.strerror}."]
    return []


def damage(database: Database, thorough: bool) -> list[str]:
    """Report damage to the database.

    On SQLite every page is checked and, if `thorough`, every index and reference too. PostgreSQL has no such check
    built in, so there a thorough one reads every row.
    """
    try:
        with database.reading() as session:
            fault = _first_fault(session, thorough)
    except (OperationalError, sqlite3.OperationalError):
        raise  # The database can't be reached, which is not damage.
    except DatabaseError as error:
        fault = str(error.orig)
    except sqlite3.DatabaseError as error:
        fault = str(error)
    if fault is None:
        return []
    return [f"The database is damaged: {' '.join(fault.split())}. {_REMEDY}"]


def _first_fault(session: Session, thorough: bool) -> str | None:
    if session.get_bind().dialect.name != "sqlite":
        if thorough:
            for table in Base.metadata.sorted_tables:
                whole_row = cast(literal_column(f'"{table.name}".*'), Text)
                session.execute(select(func.max(func.length(whole_row))).select_from(table))
        return None
    check = "integrity_check" if thorough else "quick_check"
    verdict: str = session.scalars(text(f"PRAGMA {check}(1)")).one()
    if verdict != "ok":
        return verdict
    orphan = session.execute(text("PRAGMA foreign_key_check")).first() if thorough else None
    if orphan:
        return f"a row of {orphan.table} refers to a missing row of {orphan.parent}"
    return None
