"""Dropping the contents of letters that were never proved or acted on, once their time is up."""

from datetime import datetime, timedelta

from sqlalchemy import bindparam, select, update

from mailgm.club.context import Services
from mailgm.store.mail import Letter, LetterState

HELD_FOR = timedelta(days=30)

_IS_STALE = Letter.state.in_((LetterState.HELD, LetterState.IGNORED)) & (Letter.arrived < bindparam("before"))
_FIRST_STALE = select(Letter.id).where(_IS_STALE).limit(1)


def expire_letters(services: Services, now: datetime) -> None:
    """Empty the held and ignored letters that are too old. The row stays, so that a second copy is still known."""
    before = {"before": now - HELD_FOR}
    with services.database.reading() as session:
        if session.scalar(_FIRST_STALE, before) is None:
            return
    emptying = update(Letter).where(_IS_STALE).values(state=LetterState.EXPIRED, raw=b"", held=None)
    with services.transaction(now, alone=True) as transaction:
        transaction.session.execute(emptying, before)
