"""How the judge is doing, from the database alone. It reads no position and no letter's text."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, func, or_, select
from sqlalchemy.orm import Session

from mailgm.club.outbox import notices
from mailgm.config import Config
from mailgm.store.games import Game, GameState
from mailgm.store.mail import Letter, LetterState, MailState, Outgoing

_DAY = timedelta(days=1)
_BETWEEN_TRIES = timedelta(minutes=10)
"""How far the clock puts off a game on which the judge has failed."""
_OPEN = (LetterState.WAITING, LetterState.HELD, LetterState.SET_ASIDE)


@dataclass(frozen=True)
class GameLine:
    name: str
    state: str
    deadline: datetime | None
    trouble: str | None


@dataclass(frozen=True)
class Health:
    games: list[GameLine]
    """All but the closed ones."""
    letters: dict[str, int]
    outbox: dict[str, int]
    problems: list[str]


def examine(session: Session, config: Config, now: datetime, patience: timedelta) -> Health:
    """Work that has waited longer than `patience` is a problem."""
    columns = select(Game.name, Game.state, Game.deadline, Game.wake, Game.told)
    games = [
        GameLine(name, state.value, deadline, _game_trouble(wake, told, now, patience))
        for name, state, deadline, wake, told in session.execute(
            columns.where(Game.state != GameState.CLOSED).order_by(Game.name)
        )
    ]
    letters = {state.name.lower(): _count(session, Letter.state == state) for state in _OPEN}
    outbox = {
        "queued": _count(session, Outgoing.state == MailState.QUEUED),
        "sent_in_the_last_day": _count(session, Outgoing.sent > now - _DAY),
        "refused": _count(session, Outgoing.state == MailState.REFUSED),
        "bounced": _count(session, Outgoing.state == MailState.BOUNCED),
    }
    # Issues are held back well before the daily quota is spent, to leave room for results.
    rationed = outbox["sent_in_the_last_day"] * 2 >= (config.outgoing.per_day or float("inf"))
    problems = [
        *_letter_problems(session, letters["set_aside"], now - patience),
        *_mail_problems(session, now, patience, rationed),
        *(f"The game {game.name} {game.trouble}" for game in games if game.trouble),
    ]
    return Health(games, letters, outbox, problems)


def _count(session: Session, *conditions: ColumnElement[bool]) -> int:
    return session.scalars(select(func.count()).where(*conditions)).one()


def _game_trouble(wake: datetime | None, told: tuple[str, ...], now: datetime, patience: timedelta) -> str | None:
    """Grace, a review and a first turn that waits for a player are the GM's affair, and set a later wake or none."""
    if wake is None:
        return None
    reasons = notices.reasons_for_waiting(told)
    is_put_off = bool(reasons) and "has failed" in reasons[-1]
    if reasons and wake <= (now + _BETWEEN_TRIES if is_put_off else now):
        return f"waits because {reasons[-1]}."
    if wake < now - patience:
        return f"has been overdue since {wake:%Y-%m-%d %H:%M} UTC. Is `mailgm serve` running, and can it read mail?"
    return None


def _letter_problems(session: Session, set_aside: int, long_ago: datetime) -> list[str]:
    problems = [f"Letters set aside: {set_aside}. See `mailgm letters list`."] if set_aside else []
    if late := _count(session, Letter.state == LetterState.WAITING, Letter.arrived < long_ago):
        problems.append(f"Letters that have waited too long: {late}. Is `mailgm serve` running?")
    return problems


def _mail_problems(session: Session, now: datetime, patience: timedelta, rationed: bool) -> list[str]:
    """A long queue that is moving is no problem, nor is one recipient's server putting a mail off for some hours."""
    long_ago = now - patience
    stuck: list[ColumnElement[bool]] = [(Outgoing.tries > 0) & (Outgoing.written < now - _DAY)]
    if not _count(session, Outgoing.sent >= long_ago):
        ready = or_(Outgoing.next_try.is_(None), Outgoing.next_try < long_ago)
        stuck += [(Outgoing.tries == 0) & (Outgoing.trouble != ""), *([] if rationed else [ready])]
    which = Outgoing.state == MailState.QUEUED, Outgoing.written < long_ago, or_(*stuck)
    if not (count := _count(session, *which)):
        return []
    why = session.scalar(select(Outgoing.trouble).where(*which, Outgoing.trouble != "").limit(1))
    return [f"Mails that are stuck: {count}. {why or 'Is `mailgm serve` running?'}"]
