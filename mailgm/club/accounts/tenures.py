"""Each player's spell in a seat, and how it ended, by the part of a game's log that is in force."""

from dataclasses import dataclass
from itertools import zip_longest

from sqlalchemy import select
from sqlalchemy.orm import Session

from mailgm.club.games import history
from mailgm.club.games.history import SeatChange
from mailgm.store.accounts import Fate
from mailgm.store.games import Game, Verdict
from mailgm.store.log import Entry, Topic

_BY_THE_GM = (SeatChange.REPLACED, SeatChange.REMOVED)


@dataclass(frozen=True)
class Tenure:
    seating: int
    """The entry that gave them the seat."""
    person: int
    began_the_game: bool
    fate: Fate


def is_secret(game: Game) -> bool:
    """Who sits where, and so who has left or lost, can't be told yet."""
    return game.settings.anonymous and game.in_play


def spells(session: Session, game: Game) -> list[Tenure]:
    """Oldest first."""
    changes: dict[str, list[Entry]] = {}
    for entry in history.entries(session, game, Topic.SEAT, Topic.SUCCESSION):
        changes.setdefault(entry.data.power, []).append(entry)
    found = [
        Tenure(
            taking.id,
            taking.data.person,
            taking.data.why == SeatChange.STARTED,
            _on_leaving(session, game, leaving) if leaving else _in_the_seat(game, power),
        )
        for power, entries in changes.items()
        for taking, leaving in zip_longest(entries, entries[1:])
        if taking.data.person
    ]
    return sorted(found, key=lambda spell: spell.seating)


def _in_the_seat(game: Game, power: str) -> Fate:
    outcome = game.outcome
    if outcome and power in outcome.powers:
        return Fate.DREW if outcome.verdict is Verdict.DRAWN else Fate.WON
    if not game.position.survives(power):
        return Fate.ELIMINATED
    if outcome is None:
        return Fate.PLAYING
    return Fate.NO_RESULT if outcome.verdict is Verdict.ABANDONED else Fate.SURVIVED


def _on_leaving(session: Session, game: Game, leaving: Entry) -> Fate:
    if leaving.topic is Topic.SUCCESSION:
        return Fate.QUIT
    if not _survived_until(session, game, leaving):
        return Fate.ELIMINATED
    return Fate.NO_RESULT if leaving.data.why in _BY_THE_GM or _was_a_successors(session, leaving) else Fate.QUIT


def _survived_until(session: Session, game: Game, leaving: Entry) -> bool:
    earlier = [number for number, _ in history.index(session, game, Topic.STEP, Topic.EDIT) if number < leaving.id]
    if not earlier:
        return True
    last = session.get_one(Entry, earlier[-1])
    survived: bool = (last.data.played if last.topic is Topic.STEP else last.data).position.survives(leaving.data.power)
    return survived


def _was_a_successors(session: Session, leaving: Entry) -> bool:
    """The one who left had the seat by a drop that a later rollback undid, so the player before them didn't leave."""
    log = select(Entry).where(Entry.game_id == leaving.game_id)
    rollbacks = session.scalars(log.where(Entry.topic == Topic.ROLLBACK)).all()
    if not rollbacks:
        return False
    earlier = log.where(Entry.topic.in_((Topic.SEAT, Topic.SUCCESSION)), Entry.id < leaving.id).order_by(
        Entry.id.desc()
    )
    for entry in session.scalars(earlier).all():
        undoing = [each.id for each in rollbacks if (each.undoes or 0) < entry.id < each.id]
        if entry.data.power != leaving.data.power:
            continue
        if entry.topic is Topic.SEAT or not undoing:
            return False
        if min(undoing) > leaving.id:
            return True
    return False
