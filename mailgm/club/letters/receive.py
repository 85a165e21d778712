"""Storing letters as they arrive. Nothing is read or answered here, so nothing here can fail on a letter's account."""

from collections.abc import Callable
from datetime import datetime

from sqlalchemy import insert, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from mailgm.club.context import Services
from mailgm.post.imap import Cursor
from mailgm.store.mail import Letter, Mailbox, Via

_HEADERS_KEPT = 64 * 1024
_DOOR = "arrivals"
_NEW_LETTER = insert(Letter)


def store(services: Services, raw: bytes, arrived: datetime, via: Via, recipients: tuple[str, ...] = ()) -> None:
    receive(services, raw, lambda: arrived, via, recipients)


def receive(
    services: Services, raw: bytes, clock: Callable[[], datetime], via: Via, recipients: tuple[str, ...] = ()
) -> None:
    """Store a letter that is arriving now. The time is read with the door held, for `wait_for_arrivals`."""
    oversize = len(raw) > services.config.limits.message_bytes
    raw = raw[:_HEADERS_KEPT] if oversize else raw
    with services.database.holding(_DOOR, shared=True) as connection:
        letter = {"raw": raw, "arrived": clock(), "via": via, "recipients": recipients, "oversize": oversize}
        services.database.write(connection, _NEW_LETTER, letter)


def wait_for_arrivals(services: Services) -> None:
    """Returns once every letter that any process began to receive before this call is stored."""
    with services.database.holding(_DOOR):
        pass


class Inbox:
    """Where the poller puts what it fetches, and keeps its place. Several processes may poll one mailbox."""

    def __init__(self, services: Services, on_letter: Callable[[], None] = lambda: None) -> None:
        imap = services.config.imap
        self._database, self._on_letter = services.database, on_letter
        self._account = f"{imap.username}@{imap.host}" if imap else ""

    def cursor(self, mailbox: str) -> Cursor | None:
        with self._database.reading() as session:
            row = session.get(Mailbox, f"{self._account}/{mailbox}")
            return Cursor(row.uidvalidity, row.uid, row.arrived) if row else None

    def move_to(self, mailbox: str, cursor: Cursor) -> None:
        self._commit(lambda session: self._move(session, mailbox, cursor))

    def store(self, mailbox: str, cursor: Cursor, raw: bytes, arrived: datetime, oversize: bool) -> None:
        source = f"{self._account}/{mailbox};{cursor.uidvalidity};{cursor.uid}"

        def keep(session: Session) -> None:
            self._move(session, mailbox, cursor)
            if session.scalar(select(Letter.id).where(Letter.source == source)) is None:
                session.add(Letter(raw=raw, arrived=arrived, via=Via.IMAP, source=source, oversize=oversize))

        self._commit(keep)
        self._on_letter()

    def _move(self, session: Session, mailbox: str, cursor: Cursor) -> None:
        name = f"{self._account}/{mailbox}"
        row = session.get(Mailbox, name, with_for_update=True) or Mailbox(name=name)
        row.uidvalidity, row.uid, row.arrived = cursor.uidvalidity, cursor.uid, cursor.arrived
        session.add(row)

    def _commit(self, change: Callable[[Session], None]) -> None:
        try:
            with self._database.transaction() as session:
                change(session)
        except IntegrityError:  # Another process added the same row first, and a second try will find it.
            with self._database.transaction() as session:
                change(session)
