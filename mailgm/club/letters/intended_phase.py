"""What a letter's headers say about the phase that it was written for."""

import re

from sqlalchemy import func, select

from mailgm.club.commands.authenticate import Envelope
from mailgm.club.commands.request import IntendedPhase
from mailgm.club.context import Transaction
from mailgm.store.games import Game
from mailgm.store.mail import Outgoing

_REPLY_MARKS = re.compile(r"(?:\w{1,4}(?:\[\d+\])? ?[:：] ?|\[[^\]]*\] ?)+")
"""What mail programs and servers put before a subject, such as "Re: ", "AW[2]: " or "[External] "."""


def from_headers(transaction: Transaction, envelope: Envelope, game: Game | None) -> IntendedPhase:
    """Find which of the judge's mails the letter replies to, and its subject if the sender wrote that themselves.

    A subject that was only copied from the mail being answered may name an old phase, and says nothing of this letter.
    """
    subject = envelope.heading.subject
    marks = _REPLY_MARKS.match(subject)
    answered = envelope.answered
    if answered:
        inherited = answered.subject in subject or bool(marks and subject[marks.end() :] in answered.subject)
        answers = (answered.game_id, answered.turn or 0) if answered.game_id else None
        return IntendedPhase("" if inherited else subject, answers)
    # A reply to the judge has a second colon, after the game's name, as in "Re: vienna: results".
    looks_like_reply = marks and re.search(r"[:：].*\w: ", subject)
    if not looks_like_reply:
        return IntendedPhase(subject)
    if game and game.last_run:
        return IntendedPhase("", _answered_by_subject(transaction, envelope, game))
    return IntendedPhase()


def _answered_by_subject(transaction: Transaction, envelope: Envelope, game: Game) -> tuple[int, int] | None:
    """Find the game and turn of the mail being answered by its subject alone.

    Some programs write no In-Reply-To, and some servers replace the Message-ID that it would name.
    """
    _, prefix, rest = envelope.heading.subject.partition(f"{game.name}: ")
    earliest_turn = select(func.min(Outgoing.turn)).where(
        Outgoing.recipient == envelope.sender, Outgoing.game_id == game.id, Outgoing.subject == prefix + rest
    )
    turn = transaction.session.scalar(earliest_turn)
    if not turn:
        return None
    return game.id, turn
