"""Draining the outbox: in order of priority, within the quota, with retries that keep the Message-ID."""

import asyncio
import concurrent.futures
import logging
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection, Row, bindparam, exists, func, or_, select, update

from mailgm.club.context import Services
from mailgm.club.outbox import bounces
from mailgm.club.outbox.write import BULK, FIRST, ORDINARY
from mailgm.post.compose import Attachment, Mail
from mailgm.post.sending import Carrier, MaildirCarrier, TryLater, Undeliverable
from mailgm.store.database import will_pass
from mailgm.store.mail import Blob, MailState, Outgoing

log = logging.getLogger(__name__)

Clock = Callable[[], datetime]

_SHARE_OF_THE_DAY = {FIRST: 1.0, ORDINARY: 0.9, BULK: 0.7}
"""How much of the daily quota each priority may use up, so that results and reminders always find room."""
_GIVE_UP = timedelta(days=5)
"""When one recipient's server has put a mail off for this long, it counts as refused."""
_LONGEST_WAIT = timedelta(hours=1)
_EAGER_TRIES = 5
_SECONDS_TO_FINISH = 2
"""How long a mail that is being sent may hold up a stop."""
_BLOBS_KEPT = 40
"""Enough for an issue's text and all of its maps."""
_PROGRESS_EVERY = 1000

_QUEUED = Outgoing.state == MailState.QUEUED
# A try that is further off than the longest wait was fixed before the clock was put back.
_READY = or_(Outgoing.next_try.is_(None), ~Outgoing.next_try.between(bindparam("soonest"), bindparam("latest")))
_OTHER = Outgoing.__table__.alias().c
_NEXT = (
    select(Outgoing.__table__, exists().where(_OTHER.state == MailState.QUEUED, _OTHER.id != Outgoing.id).label("more"))
    .where(_QUEUED, _READY, Outgoing.recipient != bindparam("passed_over"))
    .order_by(Outgoing.priority, Outgoing.id)
    .limit(1)
    .with_for_update(of=Outgoing, skip_locked=True)
)
_NEXT_ORDINARY = _NEXT.where(Outgoing.priority == ORDINARY)
_CHANGE = update(Outgoing).where(Outgoing.id == bindparam("mail"))


class Dispatch:
    """A mail is claimed by a lock and not by a mark, so one that was in flight at a crash goes again at once."""

    def __init__(self, services: Services, carrier: Carrier, clock: Clock, stop: asyncio.Event) -> None:
        self.services, self.carrier, self.clock, self._stop = services, carrier, clock, stop
        self.trouble: str | None = None
        """Why the server took no mail at the last try."""
        self.next_try: datetime | None = None
        """When the soonest of the mails that this process has put off is due."""
        self._loop = asyncio.get_running_loop()
        self._blob = lru_cache(maxsize=_BLOBS_KEPT)(self._read_blob)

    async def drain(self) -> None:
        """Send all that can go now. Mail that the server as a whole won't take stays first in line."""
        try:
            await asyncio.to_thread(self._drain)
        except asyncio.CancelledError:
            self._stop.set()
            raise

    def hurry(self) -> None:
        """Let mail that has been put off only a few times go at the next drain, since someone has asked."""
        put_off = _QUEUED, Outgoing.next_try.is_not(None), Outgoing.tries < _EAGER_TRIES
        free = select(Outgoing.id).where(*put_off).with_for_update(skip_locked=True)
        with self.services.database.transaction() as session:
            session.execute(update(Outgoing).where(Outgoing.id.in_(free)).values(next_try=None))

    def _drain(self) -> None:
        self.trouble, passed_over, last_priority, sent = None, "", ORDINARY, 0
        while not self._stop.is_set():
            with self.services.database.claiming("outbox") as connection:
                if (mail := self._claim(connection, passed_over, last_priority)) is None:
                    return
                error = self._try(mail)
                self.services.database.write(connection, _CHANGE, {"mail": mail.id, **self._outcome(mail, error)})
            last_priority = mail.priority
            if error is None:
                self.trouble, sent = None, sent + 1
                if sent % _PROGRESS_EVERY == 0:
                    log.info("Sent %d mails, and %d are still in the outbox", sent, self._backlog())
                if not mail.more:
                    return
            elif isinstance(error, TryLater) and error.whole_server:
                self.trouble = str(error)
                # When it keeps failing on one mail, the trouble may be that mail's, so another person's gets a try.
                if passed_over or not mail.trouble:
                    return
                passed_over = mail.recipient
            elif isinstance(error, Undeliverable) or (mail.tries >= 10 and self.clock() - mail.written > _GIVE_UP):
                self._give_up(mail.id)

    def _claim(self, connection: Connection, passed_over: str, last_priority: int) -> Row[Any] | None:
        """With no quota to compete for, receipts take turns with results, of which thousands may be waiting."""
        now, outgoing = self.clock(), self.services.config.outgoing
        values = {"soonest": now + timedelta.resolution, "latest": now + 2 * _LONGEST_WAIT, "passed_over": passed_over}
        takes_turns = last_priority == FIRST and not (outgoing.per_minute or outgoing.per_day)
        mail = connection.execute(_NEXT_ORDINARY, values).first() if takes_turns else None
        mail = mail or connection.execute(_NEXT, values).first()
        return mail if mail and self._within_quota(connection, mail.priority, now) else None

    def _within_quota(self, connection: Connection, priority: int, now: datetime) -> bool:
        outgoing = self.services.config.outgoing
        daily = outgoing.per_day and max(1, int(outgoing.per_day * _SHARE_OF_THE_DAY[priority]))
        for quota, span in ((outgoing.per_minute, timedelta(minutes=1)), (daily, timedelta(days=1))):
            if quota:
                lately = Outgoing.sent > now - span, Outgoing.sent < now + span
                if connection.scalars(select(func.count()).where(*lately)).one() >= quota:
                    return False
        return True

    def _try(self, mail: Row[Any]) -> TryLater | Undeliverable | None:
        try:
            self._hand_over(mail.recipient, self.services.composer.compose(self._assemble(mail)))
        except (TryLater, Undeliverable) as error:
            failure = error
        except Exception as error:
            if will_pass(error):
                raise
            failure = TryLater(f"The judge failed on this mail ({type(error).__name__})", whole_server=False)
        else:
            return None
        log.warning("Mail %d was not sent: %s", mail.id, failure)
        return failure

    def _hand_over(self, recipient: str, raw: bytes) -> None:
        if isinstance(self.carrier, MaildirCarrier):
            self.carrier.file(raw)
            return
        sending = asyncio.run_coroutine_threadsafe(self.carrier.send(recipient, raw), self._loop)
        stopping = False
        while not (stopping or sending.done()):
            stopping = self._stop.is_set()
            concurrent.futures.wait([sending], _SECONDS_TO_FINISH if stopping else 0.2)
        if sending.cancel():
            raise TryLater("The judge was stopped before the server had answered")
        sending.result()

    def _outcome(self, mail: Row[Any], error: TryLater | Undeliverable | None) -> dict[str, object]:
        now = self.clock()
        if error is None:
            return {"state": MailState.SENT, "sent": now, "trouble": ""}
        if isinstance(error, TryLater) and error.whole_server:
            return {"trouble": str(error), "next_try": None}
        next_try = now + min(timedelta(seconds=2 * 3 ** min(mail.tries, 9)), _LONGEST_WAIT)
        self.next_try = min(next_try, self.next_try) if self.next_try and self.next_try > now else next_try
        return {"trouble": str(error), "tries": mail.tries + 1, "next_try": next_try}

    def _give_up(self, mail_id: int) -> None:
        with self.services.transaction(self.clock(), alone=True) as transaction:
            mail = transaction.session.get_one(Outgoing, mail_id)
            if mail.state is MailState.QUEUED:
                mail.state, mail.next_try = MailState.REFUSED, None
                bounces.came_back(transaction, mail)

    def _backlog(self) -> int:
        with self.services.database.reading() as session:
            return session.scalars(select(func.count()).where(_QUEUED)).one()

    def _assemble(self, mail: Row[Any]) -> Mail:
        text, html = mail.text, mail.html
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
            attachments=tuple(
                Attachment(
                    each.filename, each.media_type, self._blob(each.digest), each.content_id, dict(each.parameters)
                )
                for each in mail.enclosures
            ),
            headers=mail.headers or {},
        )

    def _read_blob(self, digest: str) -> bytes:
        with self.services.database.reading() as session:
            return session.get_one(Blob, digest).content
