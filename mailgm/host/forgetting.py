"""Erasing a person, and keeping the games.

The logs know people by number, so the person's row stays, with nothing in it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from mailgm.club import archive
from mailgm.club.context import Job, Services, Transaction
from mailgm.club.games import deletion, history, seats
from mailgm.club.games.history import Attendee, SeatChange
from mailgm.club.outbox import keys
from mailgm.host import HostError
from mailgm.host.erasing import delete_rows, redact_tables, remove_references
from mailgm.host.redaction import REPLACEMENT, Redactor
from mailgm.post.reading import read_heading
from mailgm.store.base import Base
from mailgm.store.games import Game, GameState, Member, Seat
from mailgm.store.log import Topic
from mailgm.store.mail import Letter, Outgoing
from mailgm.store.people import FORGOTTEN, Person

_SHORTEST_NAME = 3


@dataclass(frozen=True)
class PersonalData:
    """Sums up what the judge knows of an address, for the host to see before erasing it."""

    letters_from: int
    mails_to: int
    seats: tuple[str, ...] = ()
    """The powers that they are playing, as in "France in demo"."""
    name: str = ""
    why_name_stays: str | None = None
    """Why the name had better not be struck out of other people's text."""


def find_personal_data(services: Services, address: str) -> PersonalData:
    """Find what forgetting an address would erase. The judge's own address and the GMs' are refused."""
    if keys.is_ours(services, address):
        raise HostError("That is the judge's own address.")
    if address in services.config.judge.gamemasters:
        raise HostError(f"{address} is one of the gamemasters. Take it out of the configuration first.")
    with services.database.reading() as session:
        letter_ids = _letters_from(session, address)
        mail_ids = session.scalars(select(Outgoing.id).where(Outgoing.recipient == address)).all()
        person = session.scalar(select(Person).where(Person.address == address))
        if person is None:
            return PersonalData(len(letter_ids), len(mail_ids))
        return PersonalData(
            letters_from=len(letter_ids),
            mails_to=len(mail_ids),
            seats=_seats_in_play(session, person),
            name=person.name,
            why_name_stays=_why_name_stays(session, person),
        )


def forget(services: Services, address: str, names: Sequence[str], now: datetime) -> bool:
    """Erase a person and their mail, and strike their address and these names out of everything else.

    Returns False if the judge knew nothing of the address or the names. Call `erasing.compact` afterwards, to clear
    what the disk still holds.
    """
    with services.transaction(now, alone=True) as transaction:
        session = transaction.session
        person = transaction.known(address)
        if person:
            _erase_person(transaction, person)
        session.flush()
        deleted_rows = _delete_mail(session, address)
        redactor = Redactor(address, names, _known_addresses(services, session))
        changed_rows = redact_tables(session, redactor)
        return bool(person or deleted_rows or changed_rows)


def rewrite_site(services: Services, now: datetime) -> None:
    """Write the whole site again, if there is one.

    The judge's own refresh would pass over old issues and reports, since they never otherwise change.
    """
    site = services.config.site
    if not (site and site.directory):
        return
    faults = archive.write_site(services, site.directory, now).faults
    if faults:
        raise HostError(f"The person is erased, but the site may still name them: {faults[0]}. Run `mailgm site`.")


def _games_that_may_name(session: Session, person: Person) -> list[Game]:
    has_seat = select(Seat.game_id).where((Seat.player_id == person.id) | (Seat.standby_id == person.id))
    is_member = select(Member.game_id).where(Member.person_id == person.id)
    # A standby who was once asked for orders is named only in a game's log. That matters for as long as the game can
    # be rolled back, so every such game is included.
    can_be_rolled_back = Game.state.in_((GameState.RUNNING, GameState.PAUSED, GameState.ENDED))
    games = select(Game).where(Game.id.in_(has_seat) | Game.id.in_(is_member) | can_be_rolled_back)
    return list(session.scalars(games.order_by(Game.id)))


def _seats_in_play(session: Session, person: Person) -> tuple[str, ...]:
    descriptions = []
    for game in _games_that_may_name(session, person):
        seat = game.seat_of(person)
        if seat and game.in_play:
            descriptions.append(f"{game.power_name(seat.power)} in {game.name}")
    return tuple(descriptions)


def _why_name_stays(session: Session, person: Person) -> str | None:
    name = person.name
    if not name:
        return None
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
    letter_ids = list(session.scalars(select(Letter.id).where(Letter.sender == address)))
    # A letter that hasn't been handled has no sender on record yet, so its own header is read.
    for letter_id, raw in session.execute(select(Letter.id, Letter.raw).where(Letter.sender.is_(None))):
        if read_heading(raw).sender == address:
            letter_ids.append(letter_id)
    return letter_ids


def _known_addresses(services: Services, session: Session) -> list[str]:
    addresses = [services.config.judge.address, *services.config.judge.gamemasters]
    for column in (Person.address, Letter.sender, Outgoing.recipient):
        addresses += [address for address in session.scalars(select(column).distinct()) if address]
    return addresses


def _erase_person(transaction: Transaction, person: Person) -> None:
    """Take a person out of every list and game, as if they had resigned, and then empty their row."""
    session = transaction.session
    session.execute(delete(Member).where(Member.person_id == person.id, Member.game_id.is_(None)))
    practice_game = transaction.practice_game_of(person)
    if practice_game:
        deletion.delete_game(transaction, practice_game)
    for game in _games_that_may_name(session, person):
        _leave_game(transaction, transaction.game(game.id), person)
    # What follows from their leaving must be done now, so that anything it writes about them is erased with the rest.
    transaction.run_deferred()
    transaction.run_followers()
    session.flush()
    remove_references(session, Base.metadata.tables["people"], [person.id])
    _empty_row(session, person)


def _leave_game(transaction: Transaction, game: Game, person: Person) -> None:
    game.members = [member for member in game.members if member.person is not person]
    standby_seat = game.shadowed_by(person)
    if standby_seat:
        standby_seat.standby = None
        standby_seat.shadow = None
        transaction.defer(Job.CALL_STANDBYS, game, lambda: seats.call_standbys(transaction, game))
    own_seat = game.seat_of(person)
    if own_seat and game.in_play:
        seats.replace_player(transaction, game, own_seat, SeatChange.RESIGNED)
    if game.state is not GameState.CLOSED:
        _keep_out_of_rollbacks(transaction.session, game, person)


def _keep_out_of_rollbacks(session: Session, game: Game, person: Person) -> None:
    """Take a person out of the log's record of who had each seat, so that no rollback seats them again.

    A rollback gives a seat back to whoever had it then, unless someone has since asked for the seat to change hands.
    The record of such a seat is therefore left as it is.
    """
    last_seat_change = {entry.data.power: entry.id for entry in history.entries(session, game, Topic.SEAT)}
    for entry in history.entries(session, game, Topic.STEP):
        attendees = dict(entry.data.seats)
        for power, attendee in entry.data.seats.items():
            has_changed_since = last_seat_change.get(power, 0) > entry.id
            if not has_changed_since:
                attendees[power] = _without_person(attendee, person)
        entry.data = replace(entry.data, seats=attendees)


def _without_person(attendee: Attendee, person: Person) -> Attendee:
    if attendee.standby == person.id:
        attendee = replace(attendee, standby=None, shadow=None)
    if attendee.player == person.id:
        attendee = replace(attendee, player=None)
    return attendee


def _empty_row(session: Session, person: Person) -> None:
    """Put every column of a person's row back to its default, with an address to which nothing is ever sent."""
    people = Base.metadata.tables["people"]
    values = {column.name: getattr(column.default, "arg", None) for column in people.columns if not column.primary_key}
    values["address"] = f"forgotten-{person.id}{FORGOTTEN}"
    values["name"] = REPLACEMENT
    session.execute(people.update().where(people.c.id == person.id).values(values))


def _delete_mail(session: Session, address: str) -> int:
    """Delete the mails to an address and the letters from it, and return how many there were."""
    tables = Base.metadata.tables
    count = delete_rows(session, tables["outbox"], Outgoing.recipient == address)
    for letter_id in _letters_from(session, address):
        count += delete_rows(session, tables["letters"], Letter.id == letter_id)
    return count
