"""Sending what is in the outbox: in order of priority, within the quota, with retries that keep the Message-ID."""

import asyncio
import concurrent.futures
import logging
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection, Row, func, or_, select, update

from mailgm.club.context import Services
from mailgm.club.outbox import bounces
from mailgm.club.outbox.write import BULK, FIRST, ORDINARY
from mailgm.post.compose import Attachment, Mail
from mailgm.post.sending import Carrier, MaildirCarrier, TryLater, Undeliverable
from mailgm.store.database import is_temporary
from mailgm.store.mail import Blob, Enclosure, MailState, Outgoing

log = logging.getLogger(__name__)

Clock = Callable[[], datetime]
_Failure = TryLater | Undeliverable

_SHARE_OF_THE_DAY = {FIRST: 1.0, ORDINARY: 0.9, BULK: 0.7}
"""How much of the daily quota each priority may use up, so that results and reminders always find room."""
_GIVE_UP_AFTER = timedelta(days=5)
"""When one recipient's server has put a mail off for this long, it counts as refused."""
_TRIES_BEFORE_GIVING_UP = 10
_LONGEST_WAIT = timedelta(hours=1)
_EAGER_TRIES = 5
_SECONDS_TO_FINISH = 2
"""How long a mail that is being sent may hold up a stop."""
_SECONDS_BETWEEN_CHECKS = 0.2
_BLOBS_KEPT = 40
"""Enough for an issue's text and all of its maps, which thousands of mails in a row may carry."""
_PROGRESS_EVERY = 1000

_QUEUED = Outgoing.state == MailState.QUEUED


class Dispatch:
    """Hands queued mail to the carrier, one mail at a time.

    A mail is claimed by a lock and not by a mark, so one that was in flight at a crash goes again at once.
    """

    def __init__(self, services: Services, carrier: Carrier, clock: Clock, stop: asyncio.Event) -> None:
        self.services = services
        self.carrier = carrier
        self.clock = clock
        self.trouble: str | None = None
        """Why the server took no mail at the last try."""
        self.next_try: datetime | None = None
        """When the soonest of the mails that this process has put off is due."""
        self._stop = stop
        self._loop = asyncio.get_running_loop()
        self._blob = lru_cache(maxsize=_BLOBS_KEPT)(self._read_blob)

    async def drain(self) -> None:
        """Send all that can go now. Mail that the server as a whole won't take stays first in line."""
        try:
            await asyncio.to_thread(self._drain)
        except asyncio.CancelledError:
            self._stop.set()
            raise

    def retry_now(self) -> None:
        """Let mail that has been put off only a few times go at the next drain, without waiting its time."""
        put_off = select(Outgoing.id).where(_QUEUED, Outgoing.next_try.is_not(None), Outgoing.tries < _EAGER_TRIES)
        unclaimed = put_off.with_for_update(skip_locked=True)
        with self.services.database.transaction() as session:
            session.execute(update(Outgoing).where(Outgoing.id.in_(unclaimed)).values(next_try=None))

    def _drain(self) -> None:
        database = self.services.database
        self.trouble = None
        skipped_recipient = ""
        last_priority = ORDINARY
        sent = 0
        while not self._stop.is_set():
            with database.claiming("outbox") as connection:
                mail = self._claim_next(connection, skipped_recipient, last_priority)
                if mail is None:
                    return
                failure = self._try_to_send(mail)
                changes = self._changes_after_try(mail, failure)
                database.write(connection, update(Outgoing).where(Outgoing.id == mail.id), changes)
            last_priority = mail.priority
            if failure is None:
                self.trouble = None
                sent += 1
                if sent % _PROGRESS_EVERY == 0:
                    log.info("Sent %d mails, and %d are still in the outbox", sent, self._backlog())
            elif _is_whole_server(failure):
                self.trouble = str(failure)
                # When it keeps failing on one mail, the trouble may be that mail's, so another person's gets a try.
                if skipped_recipient or not mail.trouble:
                    return
                skipped_recipient = mail.recipient
            elif isinstance(failure, Undeliverable) or self._has_waited_too_long(mail):
                self._give_up(mail.id)

    def _claim_next(self, connection: Connection, skipped_recipient: str, last_priority: int) -> Row[Any] | None:
        """Lock and return the row of the next mail to send, or None if no mail can go now."""
        now = self.clock()
        # A try that is much further off than the longest wait was fixed before the clock was put back, and goes now.
        is_ready = or_(
            Outgoing.next_try.is_(None),
            Outgoing.next_try <= now,
            Outgoing.next_try > now + 2 * _LONGEST_WAIT,
        )
        first_in_line = (
            select(Outgoing.__table__)
            .where(_QUEUED, is_ready, Outgoing.recipient != skipped_recipient)
            .order_by(Outgoing.priority, Outgoing.id)
            .limit(1)
            .with_for_update(skip_locked=True)
        )
        outgoing = self.services.config.outgoing
        has_quota = outgoing.per_minute or outgoing.per_day
        mail = None
        if last_priority == FIRST and not has_quota:
            # With no quota to compete for, receipts take turns with results, of which thousands may be waiting.
            mail = connection.execute(first_in_line.where(Outgoing.priority == ORDINARY)).first()
        if mail is None:
            mail = connection.execute(first_in_line).first()
        if mail is None or not self._is_within_quota(connection, mail.priority, now):
            return None
        return mail

    def _is_within_quota(self, connection: Connection, priority: int, now: datetime) -> bool:
        outgoing = self.services.config.outgoing
        if outgoing.per_minute and _sent_within(connection, timedelta(minutes=1), now) >= outgoing.per_minute:
            return False
        if not outgoing.per_day:
            return True
        share = max(1, int(outgoing.per_day * _SHARE_OF_THE_DAY[priority]))
        return _sent_within(connection, timedelta(days=1), now) < share

    def _try_to_send(self, mail: Row[Any]) -> _Failure | None:
        try:
            raw = self.services.composer.compose(self._assemble(mail))
            self._hand_over(mail.recipient, raw)
        except (TryLater, Undeliverable) as error:
            failure = error
        except Exception as error:
            if is_temporary(error):
                raise
            failure = TryLater(f"The judge failed on this mail ({type(error).__name__})", whole_server=False)
        else:
            return None
        log.warning("Mail %d was not sent: %s", mail.id, failure)
        return failure

    def _hand_over(self, recipient: str, raw: bytes) -> None:
        """Give the mail to the carrier, which runs in the event loop, and wait in this thread for its answer."""
        if isinstance(self.carrier, MaildirCarrier):
            self.carrier.file(raw)
            return
        sending = asyncio.run_coroutine_threadsafe(self.carrier.send(recipient, raw), self._loop)
        while not (sending.done() or self._stop.is_set()):
            concurrent.futures.wait([sending], _SECONDS_BETWEEN_CHECKS)
        concurrent.futures.wait([sending], _SECONDS_TO_FINISH)
        if sending.cancel():
            raise TryLater("The judge was stopped before the server had answered")
        sending.result()

    def _changes_after_try(self, mail: Row[Any], failure: _Failure | None) -> dict[str, object]:
        """Return the new values for the mail's row. A failure of the whole server doesn't count as a try."""
        now = self.clock()
        if failure is None:
            return {"state": MailState.SENT, "sent": now, "trouble": ""}
        if _is_whole_server(failure):
            return {"trouble": str(failure), "next_try": None}
        wait = timedelta(seconds=2 * 3 ** min(mail.tries, 9))
        next_try = now + min(wait, _LONGEST_WAIT)
        if self.next_try is None or self.next_try <= now or next_try < self.next_try:
            self.next_try = next_try
        return {"trouble": str(failure), "tries": mail.tries + 1, "next_try": next_try}

    def _has_waited_too_long(self, mail: Row[Any]) -> bool:
        written: datetime = mail.written
        return mail.tries >= _TRIES_BEFORE_GIVING_UP and self.clock() - written > _GIVE_UP_AFTER

    def _give_up(self, mail_id: int) -> None:
        with self.services.transaction(self.clock(), alone=True) as transaction:
            mail = transaction.session.get_one(Outgoing, mail_id)
            if mail.state is MailState.QUEUED:
                mail.state = MailState.REFUSED
                mail.next_try = None
                bounces.count_undelivered(transaction, mail)

    def _backlog(self) -> int:
        with self.services.database.reading() as session:
            return session.scalars(select(func.count()).where(_QUEUED)).one()

    def _assemble(self, mail: Row[Any]) -> Mail:
        """Put the row together with the stored body and attachments that it refers to."""
        text = mail.text
        html = mail.html
        if mail.shared:
            text = self._blob(mail.shared.text).decode() + text
            html = mail.shared.html and self._blob(mail.shared.html).decode() + (html or "")
        return Mail(
            to=mail.recipient,
            subject=mail.subject,
            text=text,
            html=html,
            kind=mail.kind,
            message_id=mail.message_id,
            date=mail.written,
            game=mail.game_name,
            reply_to=mail.reply_to,
            in_reply_to=mail.thread[-1] if mail.thread else None,
            references=mail.thread,
            attachments=tuple(self._attachment(enclosure) for enclosure in mail.enclosures),
            headers=mail.headers or {},
        )

    def _attachment(self, enclosure: Enclosure) -> Attachment:
        content = self._blob(enclosure.digest)
        parameters = dict(enclosure.parameters)
        return Attachment(enclosure.filename, enclosure.media_type, content, enclosure.content_id, parameters)

    def _read_blob(self, digest: str) -> bytes:
        with self.services.database.reading() as session:
            return session.get_one(Blob, digest).content


def _is_whole_server(failure: _Failure) -> bool:
    return isinstance(failure, TryLater) and failure.whole_server


def _sent_within(connection: Connection, span: timedelta, now: datetime) -> int:
    """Count the mails sent this close to now. Some may be dated later than now, if the clock has been put back."""
    recent = select(func.count()).where(Outgoing.sent > now - span, Outgoing.sent < now + span)
    return connection.scalars(recent).one()
