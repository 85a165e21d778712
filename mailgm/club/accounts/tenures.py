"""Each player's time in a seat, and how it ended, by the part of a game's log that is in force."""

from dataclasses import dataclass
from itertools import zip_longest

from sqlalchemy import select
from sqlalchemy.orm import Session

from mailgm.club.games import history
from mailgm.club.games.history import SeatChange
from mailgm.rules import sides
from mailgm.rules.position import Position
from mailgm.store.accounts import Fate
from mailgm.store.games import Game, Verdict
from mailgm.store.log import LogEntry, Topic

_BY_THE_GM = (SeatChange.REPLACED, SeatChange.REMOVED)
_SEAT_TOPICS = (Topic.SEAT, Topic.SUCCESSION)


@dataclass(frozen=True)
class Tenure:
    """One person's unbroken time in one seat."""

    seating: int
    """The entry that gave them the seat."""
    person: int
    began_the_game: bool
    fate: Fate


def tenures(session: Session, game: Game) -> list[Tenure]:
    """Return every tenure in the game, oldest first."""
    changes: dict[str, list[LogEntry]] = {}
    for entry in history.entries(session, game, *_SEAT_TOPICS):
        changes.setdefault(entry.data.power, []).append(entry)
    found = []
    for power, entries in changes.items():
        for taking, leaving in zip_longest(entries, entries[1:]):
            if not taking.data.person:
                continue
            fate = _fate_of_leaver(session, game, leaving) if leaving else _fate_of_holder(game, power)
            began_the_game = taking.data.why == SeatChange.STARTED
            found.append(Tenure(taking.id, taking.data.person, began_the_game, fate))
    return sorted(found, key=lambda tenure: tenure.seating)


def _fate_of_holder(game: Game, power: str) -> Fate:
    outcome = game.outcome
    if outcome and power in outcome.powers:
        return Fate.DREW if outcome.verdict is Verdict.DRAWN else Fate.WON
    if not game.survives(power):
        return Fate.ELIMINATED
    if outcome is None:
        return Fate.PLAYING
    if outcome.verdict is Verdict.ABANDONED:
        return Fate.NO_RESULT
    return Fate.SURVIVED


def _fate_of_leaver(session: Session, game: Game, leaving: LogEntry) -> Fate:
    if leaving.topic is Topic.SUCCESSION:
        return Fate.QUIT
    if not _survived_until(session, game, leaving):
        return Fate.ELIMINATED
    if leaving.data.why in _BY_THE_GM or _leaver_was_an_undone_successor(session, leaving):
        return Fate.NO_RESULT
    return Fate.QUIT


def _survived_until(session: Session, game: Game, leaving: LogEntry) -> bool:
    positions = history.numbers_in_force(session, game, Topic.STEP, Topic.EDIT)
    earlier = [number for number in positions if number < leaving.id]
    if not earlier:
        return True
    last = session.get_one(LogEntry, earlier[-1])
    position: Position = last.data.played.position if last.topic is Topic.STEP else last.data.position
    return sides.survives(game.variant, position, leaving.data.power)


def _leaver_was_an_undone_successor(session: Session, leaving: LogEntry) -> bool:
    """Say whether the one who really left had the seat by a drop that a later rollback undid.

    Suppose that Ann is dropped, Bob takes over and resigns, and the turn is rolled back. The drop is undone but the
    resignation stands, so the log in force reads as if Ann had resigned. She mustn't lose her deposit for that.
    """
    log = select(LogEntry).where(LogEntry.game_id == leaving.game_id)
    rollbacks = session.scalars(log.where(LogEntry.topic == Topic.ROLLBACK)).all()
    if not rollbacks:
        return False
    earlier_changes = log.where(LogEntry.topic.in_(_SEAT_TOPICS), LogEntry.id < leaving.id)
    for change in session.scalars(earlier_changes.order_by(LogEntry.id.desc())).all():
        if change.data.power != leaving.data.power:
            continue
        undone_by = [rollback.id for rollback in rollbacks if (rollback.undoes or 0) < change.id < rollback.id]
        if change.topic is Topic.SEAT or not undone_by:
            return False
        if min(undone_by) > leaving.id:
            return True
    return False
