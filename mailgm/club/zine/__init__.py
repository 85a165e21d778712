"""The zine: copy, issues and subscribers."""

from datetime import datetime

from sqlalchemy import select

from mailgm.club.context import Services
from mailgm.club.zine import addressing, editing, timetable
from mailgm.store.log import Zine
from mailgm.store.zine import Issue

_UNFINISHED = select(Issue).where(Issue.addressed_to.is_not(None))


def work(services: Services, now: datetime) -> bool:
    """Address one batch of an issue, or publish one that is due. False if there was nothing to do.

    It takes the lock that letters are handled under, so no two processes address one reader or number one issue.
    """
    with services.database.reading() as session:
        if not session.scalar(select(_UNFINISHED.exists() | timetable.is_due(now))):
            return False
    with services.transaction(now) as transaction:
        transaction.session.execute(select(Zine.id).with_for_update())
        if issue := transaction.session.scalar(_UNFINISHED.order_by(Issue.number).limit(1)):
            addressing.address_batch(transaction, issue)
        elif transaction.session.scalar(select(timetable.is_due(now))):
            editing.publish(transaction)
            timetable.advance(transaction)
    return True
