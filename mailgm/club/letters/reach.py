"""What a waiting letter may touch, which decides whether it can be handled beside another on PostgreSQL.

This is judged roughly, from all of the letter's text, and errs towards a wider reach. A letter that turns out to go
further than it seemed to is begun again, alone.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import CompoundSelect, select, union
from sqlalchemy.orm import Session

from mailgm.club.commands.script import Item, commands_in
from mailgm.club.commands.table import COMMANDS
from mailgm.club.context import Transaction
from mailgm.language.commands import first_word, read_command, verbs
from mailgm.limits import Limits
from mailgm.post.reading import Heading, read_all_text, read_heading
from mailgm.store.games import Game, GameState, Member, Seat
from mailgm.store.mail import Letter, LetterState, Outgoing
from mailgm.store.people import Person

_MOST_BYTES = 100_000
_MOST_COMMAND_LINES = 50
_MOST_WORDS = 1000
_WORD = re.compile(r"\w[\w-]*")


class MustBeAloneError(Exception):
    """A letter that is being handled beside others asks for something that could touch any game."""


@dataclass(frozen=True)
class Reach:
    """The sender of a letter, and the numbers of all the games that it might be for."""

    sender: str
    games: frozenset[int]

    def overlaps(self, other: "Reach") -> bool:
        """Say whether the two letters must be handled in their order of arrival."""
        return self.sender == other.sender or not self.games.isdisjoint(other.games)


def reach_of(session: Session, letter: Letter, limits: Limits) -> Reach | None:
    """Work out a letter's reach. Return None if it may touch anything, and so must be handled alone."""
    if len(letter.raw) > _MOST_BYTES:
        return None
    heading = read_heading(letter.raw)
    if heading.is_bounce or not heading.sender:
        return None
    lines = [heading.subject, *read_all_text(letter.raw, limits).splitlines()]
    command_lines = [line[: limits.line_length] for line in lines if first_word(line) in verbs()]
    if len(command_lines) > _MOST_COMMAND_LINES or not all(map(_is_everyday, command_lines)):
        return None
    may_name_games = [heading.subject, *command_lines, *letter.recipients, *heading.recipients]
    words = set(_WORD.findall(" ".join(may_name_games).lower()))
    if len(words) > _MOST_WORDS or _has_held_letter(session, heading.sender):
        return None
    return Reach(heading.sender, _games(session, heading, words))


def require_alone_unless_everyday(transaction: Transaction, items: Iterable[Item]) -> None:
    """Raise `MustBeAloneError` if these items could disturb work that is going on beside this transaction."""
    if transaction.is_alone:
        return
    if not all(item.spec.stays_in_its_game for item in commands_in(items)):
        raise MustBeAloneError


def _is_everyday(line: str) -> bool:
    command = read_command(line)
    return command is None or COMMANDS[command.name].stays_in_its_game


def _has_held_letter(session: Session, sender: str) -> bool:
    """Say whether a letter from this sender could release an earlier one, which might say anything."""
    held = select(Letter.id).where(Letter.sender == sender, Letter.state == LetterState.HELD)
    return session.scalar(held.limit(1)) is not None


def _games(session: Session, heading: Heading, words: set[str]) -> frozenset[int]:
    """Find the games that the letter names, that of the mail which it answers, and those that its sender is in."""
    sender = select(Person.id).where(Person.address == heading.sender).scalar_subquery()
    possible: CompoundSelect[int | None] = union(
        select(Game.id).where(Game.name.in_(words)),
        select(Outgoing.game_id).where(Outgoing.message_id == (heading.in_reply_to or "")),
        select(Member.game_id).where(Member.person_id == sender),
        select(Seat.game_id).where((Seat.player_id == sender) | (Seat.standby_id == sender)),
        select(Game.id).where((Game.gm_id == sender) | (Game.guest_id == sender)),
    )
    return frozenset(session.scalars(select(Game.id).where(Game.id.in_(possible), Game.state != GameState.CLOSED)))
