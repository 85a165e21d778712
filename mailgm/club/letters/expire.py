"""Dropping the contents of letters that were never proved or acted on, once their time is up."""

from datetime import datetime, timedelta

from sqlalchemy import select, update

from mailgm.club.context import Services
from mailgm.store.mail import Letter, LetterState

HELD_FOR = timedelta(days=30)


def expire_letters(services: Services, now: datetime) -> None:
    """Empty the held and ignored letters that are too old. The row stays, so that a second copy is still known."""
    is_stale = Letter.state.in_((LetterState.HELD, LetterState.IGNORED)) & (Letter.arrived < now - HELD_FOR)
    with services.database.reading() as session:
        if session.scalar(select(Letter.id).where(is_stale).limit(1)) is None:
            return
    with services.transaction(now, alone=True) as transaction:
        transaction.session.execute(
            update(Letter).where(is_stale).values(state=LetterState.EXPIRED, raw=b"", held=None)
        )
