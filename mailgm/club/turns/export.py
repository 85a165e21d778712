"""A whole game as JSON, secrets included.

`export` gives the documented keys, which other programs read. `dossier` gives the rest, which only mailgm reads.
"""

import base64
import json
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from mailgm.club.games import history, particulars
from mailgm.club.games.history import Attendee, Report, Seating, Step
from mailgm.language.orders.write import write_order
from mailgm.language.positions import write_position, write_step
from mailgm.reports.plans import describe_plans
from mailgm.reports.words import explain
from mailgm.rules import sides
from mailgm.rules.orders import Override
from mailgm.rules.position import Position
from mailgm.rules.records import encode, record
from mailgm.rules.sheet import OrderSheet
from mailgm.rules.variant import Variant
from mailgm.store.columns import FORMAT
from mailgm.store.games import Game, GameState, Member, MemberKind, Motion, Outcome, Past, Seat
from mailgm.store.log import CopyKind, GameCopy, LogEntry, Topic
from mailgm.store.mail import Blob
from mailgm.store.people import Person
from mailgm.store.settings import Settings


@record("exported-person")
class ExportedPerson:
    """Someone whom the game refers to. `number` is their number in the database that exported it."""

    number: int
    address: str
    name: str
    timezone: str | None


@record("exported-member")
class ExportedMember:
    """A person's tie to the game, other than a seat."""

    person: int
    standing: MemberKind
    preferences: tuple[str, ...]
    country: str
    number: int | None


@record("exported-entry")
class ExportedEntry:
    """An entry of the game's log."""

    number: int
    at: str
    topic: Topic
    phase: str
    undoes: int | None
    data: object


@record("exported-copy")
class ExportedCopy:
    """An item of press or news. `report` is the entry that printed it, if one has."""

    column: CopyKind
    written: str
    heading: str
    rank: str
    text: str
    report: int | None


@record("dossier")
class Dossier:
    """What an import needs beyond the public keys. It holds no password and no key."""

    ruleset: str
    settings: Settings
    position: Position
    state: GameState
    outcome: Outcome | None
    overrides: tuple[Override, ...]
    poll: str | None
    """The question of an open poll, in a dossier that has no `motions`."""
    guest: int | None
    seats: Mapping[str, Attendee]
    people: tuple[ExportedPerson, ...]
    members: tuple[ExportedMember, ...]
    log: tuple[ExportedEntry, ...]
    copy: tuple[ExportedCopy, ...]
    pictures_in_base64: tuple[str, ...]
    motions: tuple[Motion, ...] = ()
    title: str | None = None
    typed_name: str | None = None
    past: Past | None = None
    cycle: str | None = None
    """The last full deadline that has run, in ISO 8601."""
    follows_zine: bool = False

    def variant(self) -> Any:
        """Return the data of the variant that the game is played by."""
        return json.loads(self.ruleset)["value"]

    def pictures(self) -> list[bytes]:
        """Return the pictures that the GM attached to reports."""
        return [base64.b64decode(text) for text in self.pictures_in_base64]


def export(session: Session, game: Game) -> dict[str, Any]:
    """Write the game with the keys that docs/json.md describes."""
    variant = game.variant
    steps = [step for step in history.steps(session, game) if step.eventful]
    interventions = history.entries(session, game, Topic.EDIT, Topic.ROLLBACK)
    exported = write_position(game.position, variant) | {
        "game": game.name,
        "variant": variant.id,
        "rulebook": variant.rulebook.name,
        "state": game.state.value,
        "deadline": game.deadline.isoformat() if game.deadline else None,
        "seed": game.seed,
        "seed_sha256": particulars.seed_hash(game),
        "gamemaster": game.gm.address,
        "players": {power: seat.player.address for power, seat in _seats_by_power(game).items() if seat.player},
        "automatic": [power for power, seat in _seats_by_power(game).items() if seat.automatic],
        "names": {power: game.country_name(power) for power in sorted(variant.played_powers)},
        "orders": written_orders(game),
        "conditional_orders": _conditional_orders(game),
        "start": write_position(history.opening(session, game), variant),
        "steps": [_step(step, variant) for step in steps],
        "interventions": [_intervention(entry) for entry in interventions],
    }
    outcome = game.outcome
    if outcome:
        reason = {"because": outcome.because} if outcome.because else {}
        powers: list[str] = []
        for power in outcome.powers:
            powers += game.side_of(power)
        exported["outcome"] = {"verdict": outcome.verdict.value, "powers": powers, **reason}
        exported["winner"] = None
        if len(outcome.powers) == 1:
            exported["winner"] = sides.first_survivor(variant, game.position, outcome.powers[0])
    return exported


def _seats_by_power(game: Game) -> dict[str, Seat]:
    """Give the seat of each power, which in a game of sides it may share with others."""
    seats: dict[str, Seat] = {}
    for seat in game.seats:
        seats.update(dict.fromkeys(game.side_of(seat.power), seat))
    return seats


def written_orders(game: Game) -> dict[str, list[str]]:
    """Write the orders on file, for each power that has any."""
    return _orders({seat.power: seat.sheet for seat in game.seats}, game.variant)


def _orders(sheets: Mapping[str, OrderSheet], variant: Variant) -> dict[str, list[str]]:
    written: dict[str, list[str]] = {}
    for sheet in sheets.values():
        for order in sheet.orders:
            written.setdefault(order.power, []).append(write_order(order, variant))
    return written


def _conditional_orders(game: Game) -> dict[str, Any]:
    seats = _seats_by_power(game)
    described = {power: describe_plans(seat.sheet.given_by(power), game.variant) for power, seat in seats.items()}
    return {power: plans for power, plans in described.items() if plans}


def _step(step: Step, variant: Variant) -> dict[str, Any]:
    written = write_step(step.played, variant, lambda reason: explain(reason, variant))
    return written | {"orders": _orders(step.sheets, variant)}


def _intervention(entry: LogEntry) -> dict[str, str]:
    what = entry.data if entry.topic is Topic.ROLLBACK else entry.data.what
    return {"at": entry.at.isoformat(), "phase": entry.phase, "what": what}


def dossier(session: Session, game: Game) -> dict[str, Any]:
    """Write all else that an import needs to carry the game on. The whole log goes in, with what has been undone."""
    log = session.scalars(select(LogEntry).where(LogEntry.game_id == game.id).order_by(LogEntry.id)).all()
    copy = session.scalars(select(GameCopy).where(GameCopy.game_id == game.id).order_by(GameCopy.rank, GameCopy.id))
    whole = Dossier(
        ruleset=game.ruleset.data,
        settings=game.settings,
        position=game.position,
        state=game.state,
        outcome=game.outcome,
        overrides=game.overrides,
        poll=None,
        motions=game.motions,
        title=game.title,
        typed_name=game.typed_name,
        past=game.earlier_history,
        cycle=game.cycle.isoformat() if game.cycle else None,
        follows_zine=game.follows_zine,
        guest=game.guest_id,
        seats={seat.power: _exported_seat(seat) for seat in game.seats},
        people=_people(session, game, log),
        members=tuple(_exported_member(member) for member in game.members),
        log=tuple(_exported_entry(entry) for entry in log),
        copy=tuple(_exported_copy(item) for item in copy),
        pictures_in_base64=_pictures_in_base64(session, log),
    )
    return {"format": FORMAT, "value": encode(whole)}


def _exported_seat(seat: Seat) -> Attendee:
    return Attendee(
        seat.player_id,
        seat.standby_id,
        seat.misses,
        seat.sheet,
        seat.shadow,
        automatic=seat.automatic,
        arrangements=seat.arrangements,
    )


def _exported_member(member: Member) -> ExportedMember:
    return ExportedMember(member.person_id, member.standing, member.preferences, member.country, member.number)


def _exported_entry(entry: LogEntry) -> ExportedEntry:
    return ExportedEntry(entry.id, entry.at.isoformat(), entry.topic, entry.phase, entry.undoes, entry.data)


def _exported_copy(item: GameCopy) -> ExportedCopy:
    return ExportedCopy(item.column, item.written.isoformat(), item.heading, item.rank, item.text, item.report_id)


def _people(session: Session, game: Game, log: Sequence[LogEntry]) -> tuple[ExportedPerson, ...]:
    """Gather everyone whom the game or its log refers to by number."""
    numbers = {game.guest_id}
    numbers.update(member.person_id for member in game.members)
    for seat in game.seats:
        numbers.update((seat.player_id, seat.standby_id))
    for entry in log:
        if isinstance(entry.data, Seating):
            numbers.add(entry.data.person)
        elif isinstance(entry.data, Step):
            for attendee in entry.data.seats.values():
                numbers.update((attendee.player, attendee.standby))
    people = [session.get_one(Person, number) for number in sorted(filter(None, numbers))]
    return tuple(ExportedPerson(person.id, person.address, person.name, person.timezone) for person in people)


def _pictures_in_base64(session: Session, log: Sequence[LogEntry]) -> tuple[str, ...]:
    pictures = []
    for entry in log:
        if isinstance(entry.data, Report) and entry.data.picture:
            blob = session.get_one(Blob, entry.data.picture.digest)
            pictures.append(base64.b64encode(blob.content).decode())
    return tuple(pictures)
