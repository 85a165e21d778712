"""Erasing a person, and keeping the games.

The logs know people by number, so the person's row stays, with nothing in it. Tables are found through the metadata.
"""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, LargeBinary, Table, delete, select
from sqlalchemy.orm import Session

from mailgm.club import archive
from mailgm.club.context import Job, Services, Transaction
from mailgm.club.games import history
from mailgm.club.games import seats as seating
from mailgm.club.games.history import Attendee, SeatChange
from mailgm.club.outbox import keys
from mailgm.host import HostError
from mailgm.host.redaction import MARK, Redactor
from mailgm.post.reading import read_heading
from mailgm.store.base import Base
from mailgm.store.columns import Prose, Recorded
from mailgm.store.database import Database
from mailgm.store.games import Game, GameState, Member, Seat
from mailgm.store.log import Topic
from mailgm.store.mail import Letter, Outgoing
from mailgm.store.people import FORGOTTEN, Person

_NOT_REDACTED = ("people", "rulesets")
_KEPT = ("games", "ledger")
"""Their rows stay with the blank person. Without its lines, the ledger would charge that person's fees again."""
_SHORTEST_NAME = 3
_ROWS_AT_ONCE = 50


@dataclass(frozen=True)
class Traces:
    """What the judge knows of an address."""

    letters: int
    mails: int
    seats: tuple[str, ...]
    name: str
    why_name_stays: str | None


def traces(services: Services, address: str) -> Traces:
    if keys.is_ours(services, address):
        raise HostError("That is the judge's own address.")
    if address in services.config.judge.gamemasters:
        raise HostError(f"{address} is one of the gamemasters. Take it out of the configuration first.")
    with services.database.reading() as session:
        person = session.scalar(select(Person).where(Person.address == address))
        mails = session.scalars(select(Outgoing.id).where(Outgoing.recipient == address)).all()
        seats = [
            f"{game.power_name(seat.power)} in {game.name}"
            for game in (_games(session, person) if person else ())
            if person and game.in_play and (seat := game.seat_of(person))
        ]
        why = _why_name_stays(session, person) if person and person.name else None
        return Traces(
            len(_letters_from(session, address)), len(mails), tuple(seats), person.name if person else "", why
        )


def forget(services: Services, address: str, names: Sequence[str], now: datetime) -> bool:
    """False if the judge knew nothing of the address or the names. `compact` then clears what the disk remembers."""
    with services.transaction(now, alone=True) as transaction:
        session, tables = transaction.session, Base.metadata.tables
        if person := transaction.known(address):
            session.execute(delete(Member).where(Member.person_id == person.id, Member.game_id.is_(None)))
            for game in _games(session, person):
                _leave(transaction, transaction.game(game.id), person)
            transaction.run_deferred()
            transaction.run_followers()
            session.flush()
            _cut_ties(session, tables["people"], [person.id])
            _blank(session, person)
        session.flush()
        removed = _delete(session, tables["outbox"], Outgoing.recipient == address)
        for number in _letters_from(session, address):
            removed += _delete(session, tables["letters"], Letter.id == number)
        known = (
            each
            for column in (Person.address, Letter.sender, Outgoing.recipient)
            for each in session.scalars(select(column).distinct())
        )
        others = [services.config.judge.address, *services.config.judge.gamemasters, *filter(None, known)]
        redactor = Redactor(address, names, others)
        struck = sum(_redact(session, table, redactor) for name, table in tables.items() if name not in _NOT_REDACTED)
        return bool(person or removed or struck)


def rewrite_site(services: Services, now: datetime) -> None:
    """The judge's own refresh would pass over old issues and reports, since they never otherwise change."""
    site = services.config.site
    if site and site.directory and (faults := archive.write_site(services, site.directory, now).faults):
        raise HostError(f"The person is erased, but the site may still name them: {faults[0]}. Run `mailgm site`.")


def compact(database: Database) -> None:
    """Deleted rows linger in free pages and in the write-ahead log until the files are written afresh."""
    connection = database.engine.raw_connection()
    driver: Any = connection.driver_connection
    try:
        if database.engine.dialect.name != "sqlite":
            driver.autocommit = True
            driver.execute("VACUUM (FULL, ANALYZE)")
            return
        driver.execute("VACUUM")
        if driver.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            raise sqlite3.OperationalError("another program is reading it")
    except sqlite3.Error as error:
        raise HostError(f"The rows are gone, but the file may hold traces: {error}. Run this again.") from None
    finally:
        connection.invalidate()


def _games(session: Session, person: Person) -> list[Game]:
    seated = select(Seat.game_id).where((Seat.player_id == person.id) | (Seat.standby_id == person.id))
    tied = select(Member.game_id).where(Member.person_id == person.id)
    # A standby who was once asked for orders leaves no tie but in the log of a game that may yet be rolled back.
    unclosed = Game.state.in_((GameState.RUNNING, GameState.PAUSED, GameState.ENDED))
    return list(
        session.scalars(select(Game).where(Game.id.in_(seated) | Game.id.in_(tied) | unclosed).order_by(Game.id))
    )


def _why_name_stays(session: Session, person: Person) -> str | None:
    name = person.name
    if len(name) < _SHORTEST_NAME or (" " not in name and name.islower()):
        return "it could be any word"
    namesakes = select(Person.id).where(Person.name.contains(name, autoescape=True), Person.id != person.id)
    if session.scalar(namesakes.limit(1)):
        return "someone else here has that name"
    variants = {game.variant for game in session.scalars(select(Game))}
    if any(variant.find_power(name) or variant.board.find(name) for variant in variants):
        return "it is also a power or a province"
    return None


def _letters_from(session: Session, address: str) -> list[int]:
    """A letter that hasn't been handled has no sender on record yet."""
    unread = session.execute(select(Letter.id, Letter.raw).where(Letter.sender.is_(None)))
    waiting = [number for number, raw in unread if read_heading(raw).sender == address]
    return [*session.scalars(select(Letter.id).where(Letter.sender == address)), *waiting]


def _leave(transaction: Transaction, game: Game, person: Person) -> None:
    game.members = [member for member in game.members if member.person is not person]
    if shadowed := game.shadowed_by(person):
        shadowed.standby, shadowed.shadow = None, None
        transaction.defer(Job.CALL_STANDBYS, game, lambda: seating.call_standbys(transaction, game))
    if game.in_play and (seat := game.seat_of(person)):
        seating.replace_player(transaction, game, seat, SeatChange.RESIGNED)
    if game.state is not GameState.CLOSED:
        _keep_out_of_rollbacks(transaction.session, game, person)


def _keep_out_of_rollbacks(session: Session, game: Game, person: Person) -> None:
    """A rollback gives each seat back to whoever had it then, unless someone has since asked for a change."""
    reseated = {entry.data.power: entry.id for entry in history.entries(session, game, Topic.SEAT)}

    def without(attendee: Attendee) -> Attendee:
        attendee = replace(attendee, standby=None, shadow=None) if attendee.standby == person.id else attendee
        return replace(attendee, player=None) if attendee.player == person.id else attendee

    for entry in history.entries(session, game, Topic.STEP):
        seats = entry.data.seats.items()
        kept = {power: each if reseated.get(power, 0) > entry.id else without(each) for power, each in seats}
        entry.data = replace(entry.data, seats=kept)


def _blank(session: Session, person: Person) -> None:
    """Every column goes back to its default, so that none is overlooked."""
    people = Base.metadata.tables["people"]
    defaults = {each.name: getattr(each.default, "arg", None) for each in people.columns if not each.primary_key}
    marks = {"address": f"forgotten-{person.id}{FORGOTTEN}", "name": MARK}
    session.execute(people.update().where(people.c.id == person.id).values(defaults | marks))


def _cut_ties(session: Session, parent: Table, numbers: Any) -> None:
    """Rows that can do without these lose the link, and the others go."""
    links = (key for table in Base.metadata.tables.values() for key in table.foreign_keys if key.column.table is parent)
    for column in (key.parent for key in links):
        if column.nullable:
            session.execute(column.table.update().where(column.in_(numbers)).values({column: None}))
        elif column.table.name not in _KEPT:
            _delete(session, column.table, column.in_(numbers))


def _delete(session: Session, table: Table, which: ColumnElement[bool]) -> int:
    doomed = select(next(iter(table.primary_key))).where(which)
    count = len(session.execute(doomed).all())
    _cut_ties(session, table, doomed)
    session.execute(table.delete().where(which))
    return count


def _redact(session: Session, table: Table, redactor: Redactor) -> int:
    """Returns the number of rows changed."""
    key = list(table.primary_key)
    kinds = (Prose, Recorded, LargeBinary)
    columns = [each for each in table.columns if isinstance(each.type, kinds) and not each.primary_key]
    strikes = [redactor.letter if each is Letter.__table__.c.raw else redactor.value for each in columns]
    changes = []
    for row in session.execute(select(*key, *columns).execution_options(yield_per=_ROWS_AT_ONCE)):
        cells = zip(columns, strikes, row[len(key) :], strict=True)
        if changed := {column: new for column, strike, old in cells if (new := strike(old)) != old}:
            changes.append((row[: len(key)], changed))
    for identity, changed in changes:
        session.execute(table.update().where(*(k == v for k, v in zip(key, identity, strict=True))).values(changed))
    return len(changes)
