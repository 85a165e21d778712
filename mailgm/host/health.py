"""How the judge is doing, from the database alone. It reads no position and no letter's text."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, func, or_, select
from sqlalchemy.orm import Session

from mailgm.club.outbox import blame, notices, quota
from mailgm.club.turns.due import RETRY_AFTER_FAILURE
from mailgm.config import Config
from mailgm.host.outbox import pause_in_words
from mailgm.store.games import Game, GameState
from mailgm.store.mail import Letter, LetterState, MailState, Outgoing

_DAY = timedelta(days=1)
_COUNTED_LETTER_STATES = (LetterState.WAITING, LetterState.HELD, LetterState.SET_ASIDE)


@dataclass(frozen=True)
class GameStatus:
    """Describes one game. Its fields are keys of `mailgm status --json`."""

    name: str
    state: str
    deadline: datetime | None
    trouble: str | None


@dataclass(frozen=True)
class Health:
    """Describes the whole judge. Its fields are keys of `mailgm status --json`."""

    games: list[GameStatus]
    """All but the closed ones."""
    letters: dict[str, int]
    outbox: dict[str, int]
    problems: list[str]


def check_health(session: Session, config: Config, now: datetime, patience: timedelta) -> Health:
    """Count what is in the queues, and list what needs the host, such as work that has waited beyond `patience`."""
    games = _game_statuses(session, now, patience)
    letters = {state.name.lower(): _count(session, Letter.state == state) for state in _COUNTED_LETTER_STATES}
    sent_today = _count(session, Outgoing.sent > now - _DAY)
    outbox = {
        "queued": _count(session, Outgoing.state == MailState.QUEUED),
        "sent_in_the_last_day": sent_today,
        "refused": _count(session, Outgoing.state == MailState.REFUSED),
        "bounced": _count(session, Outgoing.state == MailState.BOUNCED),
    }
    # Issues are held back well before the daily quota is spent, to leave room for results.
    per_day = config.outgoing.per_day
    unreserved_percent = 100 - config.outgoing.reserve_percent
    may_wait_for_quota = per_day is not None and sent_today >= per_day * min(50, unreserved_percent) // 100

    problems = _letter_problems(session, letters["set_aside"], now - patience)
    problems += _mail_problems(session, now, patience, may_wait_for_quota)
    problems += [f"The game {game.name} {game.trouble}" for game in games if game.trouble]
    return Health(games, letters, outbox, problems)


def _count(session: Session, *conditions: ColumnElement[bool]) -> int:
    return session.scalars(select(func.count()).where(*conditions)).one()


def _game_statuses(session: Session, now: datetime, patience: timedelta) -> list[GameStatus]:
    columns = select(Game.name, Game.state, Game.deadline, Game.wake, Game.told)
    rows = session.execute(columns.where(Game.state != GameState.CLOSED, ~Game.practice).order_by(Game.name))
    statuses = []
    for name, state, deadline, wake, told in rows:
        trouble = _game_trouble(wake, told, now, patience)
        statuses.append(GameStatus(name, state.value, deadline, trouble))
    return statuses


def _game_trouble(wake: datetime | None, told: tuple[str, ...], now: datetime, patience: timedelta) -> str | None:
    """Say what holds a game up, if it is something for the host to mend.

    `wake` is when the judge next has work to do on the game. Grace, a review and a first turn that waits for a player
    are the GM's affair, and they set a later `wake` or none.
    """
    if wake is None:
        return None
    reasons = notices.reasons_for_waiting(told)
    if reasons:
        reason = reasons[-1]
        # After a failure the judge sets `wake` a little ahead, to try again, but the game is in trouble all the same.
        allowance = RETRY_AFTER_FAILURE if "has failed" in reason else timedelta(0)
        if wake <= now + allowance:
            return f"waits because {reason}."
    if wake < now - patience:
        return f"has been overdue since {wake:%Y-%m-%d %H:%M} UTC. Is `mailgm serve` running, and can it read mail?"
    return None


def _letter_problems(session: Session, set_aside: int, long_ago: datetime) -> list[str]:
    problems = []
    if set_aside:
        problems.append(f"Letters set aside: {set_aside}. See `mailgm letters list`.")
    overdue = _count(session, Letter.state == LetterState.WAITING, Letter.arrived < long_ago)
    if overdue:
        problems.append(f"Letters that have waited too long: {overdue}. Is `mailgm serve` running?")
    return problems


def _mail_problems(session: Session, now: datetime, patience: timedelta, may_wait_for_quota: bool) -> list[str]:
    """Report mail that is stuck in the outbox.

    A long queue that is moving is no problem, nor is one recipient's server putting a mail off for some hours.
    """
    long_ago = now - patience
    paused = pause_in_words(session, outage_began_by=long_ago)
    if paused:
        return [paused]
    in_doubt = _count(session, blame.IN_DOUBT)
    if in_doubt:
        said = session.scalar(select(Outgoing.trouble).where(blame.IN_DOUBT).limit(1))
        return [f"Mails that fail, with no recipient to blame: {in_doubt}. {said}"]

    put_off_for_a_day = (Outgoing.tries > 0) & (Outgoing.written < now - _DAY)
    signs_of_trouble: list[ColumnElement[bool]] = [put_off_for_a_day]
    queue_is_moving = _count(session, Outgoing.sent >= long_ago) > 0
    if not queue_is_moving:
        failed_before_first_try = (Outgoing.tries == 0) & (Outgoing.trouble != "")
        signs_of_trouble.append(failed_before_first_try)
        if not may_wait_for_quota:
            long_due = or_(Outgoing.next_try.is_(None), Outgoing.next_try < long_ago)
            signs_of_trouble.append(long_due & ~quota.TO_A_STRANGER)

    is_stuck = (Outgoing.state == MailState.QUEUED) & (Outgoing.written < long_ago) & or_(*signs_of_trouble)
    count = _count(session, is_stuck)
    if not count:
        return []
    why = session.scalar(select(Outgoing.trouble).where(is_stuck, Outgoing.trouble != "").limit(1))
    return [f"Mails that are stuck: {count}. {why or 'Is `mailgm serve` running?'}"]
