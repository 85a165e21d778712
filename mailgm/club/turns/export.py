"""A whole game as JSON, secrets included."""

import base64
import json
from collections.abc import Mapping
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from mailgm.club.games import history, setup
from mailgm.club.games.history import Attendee, Report, Seating, Step
from mailgm.language.orders.write import write_order
from mailgm.language.positions import write_position, write_step
from mailgm.reports.plans import describe_plans
from mailgm.reports.words import explain
from mailgm.rules.orders import Override
from mailgm.rules.position import Position
from mailgm.rules.records import encode, record
from mailgm.rules.sheet import OrderSheet
from mailgm.rules.variant import Variant
from mailgm.store.columns import FORMAT
from mailgm.store.games import Game, GameState, Outcome, Standing
from mailgm.store.log import Column, Entry, GameCopy, Topic
from mailgm.store.mail import Blob
from mailgm.store.people import Person
from mailgm.store.settings import Settings


@record("exported-person")
class ExportedPerson:
    number: int
    address: str
    name: str
    timezone: str | None


@record("exported-member")
class ExportedMember:
    person: int
    standing: Standing
    preferences: tuple[str, ...]
    country: str
    number: int | None


@record("exported-entry")
class ExportedEntry:
    number: int
    at: str
    topic: Topic
    phase: str
    undoes: int | None
    data: object


@record("exported-copy")
class ExportedCopy:
    column: Column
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
    guest: int | None
    seats: Mapping[str, Attendee]
    people: tuple[ExportedPerson, ...]
    members: tuple[ExportedMember, ...]
    log: tuple[ExportedEntry, ...]
    copy: tuple[ExportedCopy, ...]
    pictures_in_base64: tuple[str, ...]

    def variant(self) -> Any:
        return json.loads(self.ruleset)["value"]

    def pictures(self) -> list[bytes]:
        return [base64.b64decode(text) for text in self.pictures_in_base64]


def export(session: Session, game: Game) -> dict[str, Any]:
    variant, outcome = game.variant, game.outcome
    interventions = history.entries(session, game, Topic.EDIT, Topic.ROLLBACK)
    exported = write_position(game.position, variant) | {
        "game": game.name,
        "variant": variant.id,
        "rulebook": variant.rulebook.name,
        "state": game.state.value,
        "deadline": game.deadline.isoformat() if game.deadline else None,
        "seed": game.seed,
        "seed_sha256": setup.seed_hash(game),
        "gamemaster": game.gm.address,
        "players": {seat.power: seat.player.address for seat in game.seats if seat.player},
        "names": {seat.power: game.power_name(seat.power) for seat in game.seats},
        "orders": written_orders(game),
        "conditional_orders": {
            seat.power: plans for seat in game.seats if (plans := describe_plans(seat.sheet, variant))
        },
        "start": write_position(history.opening(session, game), variant),
        "steps": [_step(step, variant) for step in history.steps(session, game) if step.eventful],
        "interventions": [
            {"at": e.at.isoformat(), "phase": e.phase, "what": e.data if e.topic is Topic.ROLLBACK else e.data.what}
            for e in interventions
        ],
    }
    if outcome:
        exported["outcome"] = {"verdict": outcome.verdict.value, "powers": list(outcome.powers)}
        exported["winner"] = outcome.powers[0] if len(outcome.powers) == 1 else None
    return exported


def written_orders(game: Game) -> dict[str, list[str]]:
    return _orders({seat.power: seat.sheet for seat in game.seats}, game.variant)


def _orders(sheets: Mapping[str, OrderSheet], variant: Variant) -> dict[str, list[str]]:
    return {power: [write_order(o, variant) for o in sheet.orders] for power, sheet in sheets.items() if sheet.orders}


def _step(step: Step, variant: Variant) -> dict[str, Any]:
    written = write_step(step.played, variant, lambda reason: explain(reason, variant))
    return written | {"orders": _orders(step.sheets, variant)}


def dossier(session: Session, game: Game) -> dict[str, Any]:
    """The whole log goes in, with what rollbacks have undone."""
    log = list(session.scalars(select(Entry).where(Entry.game_id == game.id).order_by(Entry.id)))
    seats = {
        seat.power: Attendee(seat.player_id, seat.standby_id, seat.misses, seat.sheet, seat.shadow)
        for seat in game.seats
    }
    attendees = [*seats.values(), *(seat for e in log if isinstance(e.data, Step) for seat in e.data.seats.values())]
    numbers = {
        game.guest_id,
        *(m.person_id for m in game.members),
        *(n for a in attendees for n in (a.player, a.standby)),
    }
    numbers |= {entry.data.person for entry in log if isinstance(entry.data, Seating)}
    people = (session.get_one(Person, number) for number in sorted(filter(None, numbers)))
    copy = session.scalars(select(GameCopy).where(GameCopy.game_id == game.id).order_by(GameCopy.rank, GameCopy.id))
    pictures = (e.data.picture.digest for e in log if isinstance(e.data, Report) and e.data.picture)
    whole = Dossier(
        ruleset=game.ruleset.data,
        settings=game.settings,
        position=game.position,
        state=game.state,
        outcome=game.outcome,
        overrides=game.overrides,
        poll=game.poll,
        guest=game.guest_id,
        seats=seats,
        people=tuple(ExportedPerson(p.id, p.address, p.name, p.timezone) for p in people),
        members=tuple(
            ExportedMember(m.person_id, m.standing, m.preferences, m.country, m.number) for m in game.members
        ),
        log=tuple(ExportedEntry(e.id, e.at.isoformat(), e.topic, e.phase, e.undoes, e.data) for e in log),
        copy=tuple(ExportedCopy(c.column, c.written.isoformat(), c.heading, c.rank, c.text, c.report_id) for c in copy),
        pictures_in_base64=tuple(
            base64.b64encode(session.get_one(Blob, digest).content).decode() for digest in pictures
        ),
    )
    return {"format": FORMAT, "value": encode(whole)}
