"""Keeping the record of when the judge was listening, for `serve`, `tick` and `deliver`."""

import threading
from contextlib import suppress
from datetime import UTC, datetime
from os import utime
from pathlib import Path

from mailgm.club.context import Services
from mailgm.club.turns import listening
from mailgm.club.turns.listening import Heartbeat
from mailgm.store.serving_lock import ServingLock, is_serving


def failure_note(config_path: Path) -> Path:
    """Name the empty file whose date says when `deliver` first failed to store a letter.

    It lies beside the configuration, because what failed may be the reading of that file, or the database.
    """
    return config_path.with_name(f"{config_path.name}.deferred")


def note_failure(note: Path, now: datetime) -> None:
    """Leave the note, unless an earlier failure has left it or it can't be made."""
    with suppress(OSError):
        note.touch(exist_ok=False)
        utime(note, (now.timestamp(), now.timestamp()))


class Recorder:
    """Writes one process's heartbeats. Every method may block, and may be called from any thread."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._serving_lock = ServingLock(services.database)
        self._one_at_a_time = threading.Lock()
        self._serving = False
        self._listener_was_closed = False
        self._failures: list[datetime] = []

    def start_serving(self) -> None:
        """Show other processes that this one is serving, until `stop_serving`."""
        database = self._services.database
        self._listener_was_closed = self._services.config.listen is not None and not is_serving(database)
        self._serving_lock.share()
        self._serving = True

    def stop_serving(self) -> None:
        """Show that this process no longer serves."""
        with self._one_at_a_time:
            self._serving = False
            self._serving_lock.close()

    def turned_away(self, now: datetime) -> None:
        """Remember for the next heartbeat that a letter couldn't be stored."""
        if not self._failures:
            self._failures.append(now)

    def listener_is_down(self) -> bool:
        """Say whether letters are meant to come to a listener, which has been open before and is not now."""
        if self._serving or self._services.config.listen is None or is_serving(self._services.database):
            return False
        with self._services.database.reading() as session:
            period = listening.latest_period(session)
        return period is not None and period.serving

    def has_failure_note(self) -> bool:
        """Say whether `deliver` has turned a letter away since the last heartbeat."""
        return self._noted_failure() is not None

    def beat(self, now: datetime, mailbox_trouble: str | None) -> None:
        """Record that the judge is listening. A tick leaves that to any process that is serving."""
        services = self._services
        with self._one_at_a_time:
            noted_failure = self._noted_failure()
            serving = self._serving or is_serving(services.database)
            if self._serving:
                self._serving_lock.share()
            elif serving and noted_failure is None:
                return
            failures = list(self._failures)
            turned_away = min(filter(None, [*failures, noted_failure]), default=None)
            heartbeat = Heartbeat(now, serving, self._listener_was_closed, turned_away, mailbox_trouble or "")
            with services.database.transaction() as session:
                listening.record(session, services.config, heartbeat)
            self._listener_was_closed = False
            del self._failures[: len(failures)]
            if noted_failure and services.failure_note:
                services.failure_note.unlink(missing_ok=True)

    def _noted_failure(self) -> datetime | None:
        note = self._services.failure_note
        if note is None:
            return None
        try:
            return datetime.fromtimestamp(note.stat().st_mtime, UTC)
        except FileNotFoundError:
            return None
