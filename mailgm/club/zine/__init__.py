"""The zine: copy, issues and subscribers."""

from datetime import datetime

from sqlalchemy import select

from mailgm.club.context import Services
from mailgm.club.zine import addressing, editing, timetable
from mailgm.store.log import JudgeRow
from mailgm.store.zine import Issue


def work(services: Services, now: datetime) -> bool:
    """Address one batch of an issue, or publish one that is due. Return False if there was nothing to do."""
    being_addressed = select(Issue).where(Issue.addressed_to.is_not(None))
    with services.database.reading() as session:
        if not session.scalar(select(being_addressed.exists() | timetable.is_due(now))):
            return False
    with services.transaction(now) as transaction:
        session = transaction.session
        # Under this lock, no two processes address one reader or number one issue.
        session.execute(select(JudgeRow.id).with_for_update())
        issue = session.scalar(being_addressed.order_by(Issue.number).limit(1))
        if issue:
            addressing.address_batch(transaction, issue)
        elif session.scalar(select(timetable.is_due(now))):
            editing.publish(transaction)
            timetable.advance(transaction)
    return True
