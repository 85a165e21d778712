"""The record of what has already been said about a game's present deadline, so that nothing is said twice.

The record is the column `Game.told`, a tuple of strings, and setting a new deadline empties it. The strings are stored,
so none of them may change without a migration. No other module reads or writes them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from mailgm.store.games import Game
from mailgm.store.people import Person

_WAITING_BECAUSE = "waiting "
_DECOY = "decoy "


@dataclass(frozen=True)
class Notice:
    """Something that is said or done at most once for each deadline."""

    stored_as: str


WAITING = Notice("waiting")
"""The game was due, and had to wait because of a fault of the judge's."""
HELD_LETTERS = Notice("held letters")
"""The GM has been told of any letters that were still unconfirmed at the deadline."""
FIRST_TURN = Notice("first turn")
"""The GM has been told that the first turn waits for a player."""
GRACE = Notice("grace")
"""The players who missed the deadline have been told when the grace period ends."""
MISSED_REMINDER = Notice("missed reminder")
"""A reminder didn't leave in time, so there is grace even in a game that gives little or none."""
LATE_RESULTS = Notice("late results")
"""The deadline has been put off because the last results went out late."""
REVIEW = Notice("review")
"""The GM has been sent the results to review."""
SEALED_ORDERS = Notice("bundle")
"""The GM of a game judged by hand has been sent the orders."""


def reminder(time: datetime) -> Notice:
    """Return the notice for the reminder that falls due at this time."""
    return Notice(f"reminder {time.isoformat()}")


def waiting_because(why: str) -> Notice:
    """Return the notice that tells the GM why the game waits.

    A detail in brackets, such as a server's own message, may differ at each try, so it is no part of the notice.
    """
    reason, _, _ = why.partition("(")
    return Notice(_WAITING_BECAUSE + reason)


def bounce(power: str) -> Notice:
    """Return the notice that tells the GM that mail to this power's player has bounced."""
    return Notice(f"bounce {power}")


def decoy(person: Person) -> Notice:
    """Return the notice that this person has asked for a decoy receipt in an anonymous game."""
    return Notice(f"{_DECOY}{person.id}")


def is_recorded(game: Game, notice: Notice) -> bool:
    """Say whether the notice has been recorded since the deadline was set."""
    return notice.stored_as in game.told


def record(game: Game, notice: Notice) -> bool:
    """Record the notice, and return whether this is the first time since the deadline was set."""
    if is_recorded(game, notice):
        return False
    game.told = (*game.told, notice.stored_as)
    return True


def forget(game: Game, notice: Notice) -> None:
    """Take the notice off the record, so that it is given again."""
    game.told = tuple(stored for stored in game.told if stored != notice.stored_as)


def forget_all(game: Game) -> None:
    """Empty the record, for a new deadline."""
    game.told = ()


def decoy_users(game: Game) -> list[int]:
    """Return the numbers of the people for whom `decoy` is recorded."""
    return [int(stored.removeprefix(_DECOY)) for stored in game.told if stored.startswith(_DECOY)]


def reasons_for_waiting(told: Sequence[str]) -> list[str]:
    """Return each reason recorded by `waiting_because` in a value of `Game.told`, oldest first."""
    return [stored.removeprefix(_WAITING_BECAUSE).strip() for stored in told if stored.startswith(_WAITING_BECAUSE)]
