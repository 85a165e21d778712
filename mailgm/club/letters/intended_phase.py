"""What a letter's headers say about the phase that it was written for."""

import re

from sqlalchemy import func, select

from mailgm.club.commands.authenticate import Envelope
from mailgm.club.commands.request import IntendedPhase
from mailgm.club.context import Transaction
from mailgm.store.games import Game
from mailgm.store.mail import Outgoing

_REPLY_MARKS = re.compile(r"(?:\w{1,4}(?:\[\d+\])? ?[:：] ?|\[[^\]]*\] ?)+")


def circumstances(transaction: Transaction, envelope: Envelope, game: Game | None) -> IntendedPhase:
    subject, answered = envelope.heading.subject, envelope.answered
    marks = _REPLY_MARKS.match(subject)
    if answered:
        inherited = answered.subject in subject or bool(marks and subject[marks.end() :] in answered.subject)
        answers = (answered.game_id, answered.turn or 0) if answered.game_id else None
        return IntendedPhase("" if inherited else subject, answers)
    if not (marks and re.search(r"[:：].*\w: ", subject)):
        return IntendedPhase(subject)
    return IntendedPhase("", _answered_by_subject(transaction, envelope, game) if game and game.last_run else None)


def _answered_by_subject(transaction: Transaction, envelope: Envelope, game: Game) -> tuple[int, int] | None:
    """Some programs write no In-Reply-To, and some servers replace the Message-ID that it would name."""
    _, name, rest = envelope.heading.subject.partition(f"{game.name}: ")
    alike = Outgoing.recipient == envelope.sender, Outgoing.game_id == game.id, Outgoing.subject == name + rest
    turn = transaction.session.scalar(select(func.min(Outgoing.turn)).where(*alike))
    return (game.id, turn) if turn else None
