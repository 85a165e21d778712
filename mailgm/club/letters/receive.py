"""Storing letters as they arrive. Nothing is read or answered here, so nothing that a letter says can lose it."""

from collections.abc import Callable
from datetime import datetime

from sqlalchemy import func, insert, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from mailgm.club.context import Services
from mailgm.club.outbox import keys
from mailgm.post.imap import Cursor
from mailgm.post.reading import read_heading
from mailgm.store.games import Game, GameState
from mailgm.store.mail import Letter, Mailbox, Via
from mailgm.store.people import Person

_OVERSIZE_BYTES_KEPT = 64 * 1024
_ARRIVALS_LOCK = "arrivals"


def store(services: Services, raw: bytes, arrived: datetime, via: Via, recipients: tuple[str, ...] = ()) -> None:
    """Store a letter whose time of arrival is already known."""
    receive(services, raw, lambda: arrived, via, recipients)


def receive(
    services: Services, raw: bytes, clock: Callable[[], datetime], via: Via, recipients: tuple[str, ...] = ()
) -> None:
    """Store a letter that is arriving now. Of one that is too large, only enough is kept to answer it.

    The clock is read under a shared lock that `wait_for_arrivals` waits for. So a letter can't be stamped before a
    deadline and yet be stored after that deadline has been run.
    """
    oversize = len(raw) > services.config.limits.message_bytes
    if oversize:
        raw = raw[:_OVERSIZE_BYTES_KEPT]
    with services.database.holding(_ARRIVALS_LOCK, shared=True) as connection:
        letter = {"raw": raw, "arrived": clock(), "via": via, "recipients": recipients, "oversize": oversize}
        services.database.write(connection, insert(Letter), letter)


def wait_for_arrivals(services: Services) -> None:
    """Wait until every letter that any process began to receive before this call is stored."""
    with services.database.holding(_ARRIVALS_LOCK):
        pass


class EarlierGameMail:
    """Picks out the letters for running games in a mailbox that the judge has never read, as after a move."""

    def __init__(self, services: Services) -> None:
        self._services = services

    def wanted_since(self) -> datetime | None:
        """Return when the oldest phase that is still open began, or None if no game is in play."""
        in_play = Game.state.in_((GameState.RUNNING, GameState.PAUSED))
        with self._services.database.reading() as session:
            return session.scalar(select(func.min(Game.opened)).where(in_play))

    def is_wanted(self, header: bytes) -> bool:
        """Say whether a letter is from someone whom the judge knows, or is to an address that names a game or key."""
        heading = read_heading(header)
        for address in heading.recipients:
            label = keys.read_label(self._services.config.judge.address, address)
            if label and (label.game or label.token):
                return True
        with self._services.database.reading() as session:
            return session.scalar(select(Person.id).where(Person.address == heading.sender)) is not None


class DatabaseInbox:
    """Where the poller puts what it fetches, and keeps its place. Several processes may poll one mailbox."""

    def __init__(self, services: Services, on_letter: Callable[[], None] = lambda: None) -> None:
        imap = services.config.imap
        self._database = services.database
        self._on_letter = on_letter
        self._login = f"{imap.username}@{imap.host}" if imap else ""

    def cursor(self, mailbox: str) -> Cursor | None:
        """Return how far this mailbox has been read, or None if it never has."""
        with self._database.reading() as session:
            row = session.get(Mailbox, self._full_name(mailbox))
            if row is None:
                return None
            return Cursor(row.uidvalidity, row.uid, row.arrived)

    def move_to(self, mailbox: str, cursor: Cursor) -> None:
        """Record that the mailbox has been read this far."""
        self._commit(lambda session: self._move(session, mailbox, cursor))

    def store(self, mailbox: str, cursor: Cursor, raw: bytes, arrived: datetime, oversize: bool) -> None:
        """Store the letter at this cursor, unless another process has, and move on to it in the same transaction."""
        source = f"{self._full_name(mailbox)};{cursor.uidvalidity};{cursor.uid}"

        def keep(session: Session) -> None:
            self._move(session, mailbox, cursor)
            if session.scalar(select(Letter.id).where(Letter.source == source)) is None:
                session.add(Letter(raw=raw, arrived=arrived, via=Via.IMAP, source=source, oversize=oversize))

        self._commit(keep)
        self._on_letter()

    def _full_name(self, mailbox: str) -> str:
        return f"{self._login}/{mailbox}"

    def _move(self, session: Session, mailbox: str, cursor: Cursor) -> None:
        name = self._full_name(mailbox)
        row = session.get(Mailbox, name, with_for_update=True) or Mailbox(name=name)
        row.uidvalidity = cursor.uidvalidity
        row.uid = cursor.uid
        row.arrived = cursor.arrived
        session.add(row)

    def _commit(self, change: Callable[[Session], None]) -> None:
        try:
            with self._database.transaction() as session:
                change(session)
        except IntegrityError:  # Another process added the same row first, and a second try will find it.
            with self._database.transaction() as session:
                change(session)
