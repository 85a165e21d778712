"""The zine: copy, issues and subscribers."""

from datetime import datetime

from sqlalchemy import select

from mailgm.club.context import Services
from mailgm.club.zine import addressing, editing, timetable
from mailgm.store.log import JudgeRow
from mailgm.store.zine import Issue

_BEING_ADDRESSED = select(Issue).where(Issue.addressed_to.is_not(None))
_HAS_WORK = select(_BEING_ADDRESSED.exists() | timetable.IS_DUE)


def work(services: Services, now: datetime) -> bool:
    """Address one batch of an issue, or publish one that is due. Return False if there was nothing to do."""
    times = timetable.times_at(now)
    with services.database.reading() as session:
        if not session.scalar(_HAS_WORK, times):
            return False
    with services.transaction(now) as transaction:
        session = transaction.session
        # Under this lock, no two processes address one reader or number one issue.
        session.execute(select(JudgeRow.id).with_for_update())
        issue = session.scalar(_BEING_ADDRESSED.order_by(Issue.number).limit(1))
        if issue:
            addressing.address_batch(transaction, issue)
        elif session.scalar(select(timetable.IS_DUE), times):
            editing.publish(transaction)
            timetable.advance(transaction)
    return True
