"""Sending what is in the outbox: in order of priority, within the quota, with retries that keep the Message-ID."""

import asyncio
import concurrent.futures
import logging
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, TypeVar

from sqlalchemy import Connection, Row, Select, bindparam, func, or_, select, update

from mailgm.club.context import Services
from mailgm.club.outbox import blame, bounces, pause, quota
from mailgm.club.outbox.assemble import Assembler
from mailgm.club.outbox.quota import Priority
from mailgm.post.sending import (
    Carrier,
    LoginRefused,
    MaildirCarrier,
    Refused,
    SenderRefused,
    Stage,
    TryLater,
    Undeliverable,
)
from mailgm.store.database import is_temporary
from mailgm.store.mail import MailState, Outgoing, PauseCause

log = logging.getLogger(__name__)

Clock = Callable[[], datetime]
_Answer = TypeVar("_Answer")

_GIVE_UP_AFTER = timedelta(days=5)
"""When one recipient's server has put a mail off for this long, it counts as refused."""
_TRIES_BEFORE_GIVING_UP = 10
_LONGEST_WAIT = timedelta(hours=1)
_LONGEST_WAIT_IN_DOUBT = timedelta(minutes=30)
_REFUSALS_BEFORE_PAUSE = 7
"""After this many mails in a row are refused with no recipient to blame, the judge's account is taken to be blocked."""
_TRIED_AGAIN_FIRST = 3
_EAGER_TRIES = 5
_SECONDS_TO_FINISH = 2
"""How long a mail that is being sent may hold up a stop."""
_SECONDS_BETWEEN_CHECKS = 0.2
_PROGRESS_EVERY = 1000

_QUEUED = Outgoing.state == MailState.QUEUED
_WAIT_IS_OVER = or_(
    Outgoing.next_try.is_(None),
    Outgoing.next_try <= bindparam("now"),
    Outgoing.next_try > bindparam("too_far_off"),
)
_READY = select(Outgoing.__table__).where(_QUEUED, _WAIT_IS_OVER)
_FIRST_IN_LINE = _READY.order_by(Outgoing.priority, Outgoing.id).limit(1).with_for_update(skip_locked=True)
_IN_DOUBT = select(Outgoing.id, Outgoing.recipient).where(blame.IN_DOUBT)
_LONGEST_IN_DOUBT = _IN_DOUBT.order_by(Outgoing.tried, Outgoing.id).limit(_TRIED_AGAIN_FIRST)
_UPDATE_MAIL = update(Outgoing).where(Outgoing.id == bindparam("mail"))


class _CannotComposeError(Exception):
    """The judge failed in making up this one mail."""


_Failure = TryLater | Undeliverable | _CannotComposeError


@dataclass
class _Round:
    """What one drain has seen so far."""

    next_mails: list[int] = field(default_factory=list)
    """The mails to try before any other, whether or not their wait is over."""
    refused: list[Row[Any]] = field(default_factory=list)
    """The mails that have been refused since one last went, with no recipient to blame."""
    overtaken_by: dict[int, Row[Any]] = field(default_factory=dict)
    """For each mail that was refused, the mail that the server took next."""
    over_quota: set[int] = field(default_factory=set)
    """The priorities that have no room left."""
    last_priority: int = Priority.ORDINARY
    sent: int = 0
    is_over: bool = False


class Dispatch:
    """Hands queued mail to the carrier, one mail at a time.

    A mail is claimed by a lock and not by a mark, so one that was in flight at a crash goes again at once. `blame`
    explains how a refusal is judged.
    """

    def __init__(self, services: Services, carrier: Carrier, clock: Clock, stop: asyncio.Event) -> None:
        self.services = services
        self.carrier = carrier
        self.clock = clock
        self.trouble: str | None = None
        """Why the server couldn't be used at the last try, if it is worth trying again soon."""
        self.next_try: datetime | None = None
        """When the soonest of the mails that this process has put off is due."""
        self._stop = stop
        self._loop = asyncio.get_running_loop()
        self._assembler = Assembler(services)

    async def drain(self) -> None:
        """Send all that can go now. Mail that the server as a whole won't take stays first in line."""
        try:
            await asyncio.to_thread(self._drain)
        except asyncio.CancelledError:
            self._stop.set()
            raise

    def retry_now(self) -> None:
        """Let mail that has been put off only a few times go at the next drain, without waiting its time."""
        with self.services.database.transaction() as session:
            pause.cut_short_if_new(session, self.clock())
            pause.release(session, Outgoing.tries < _EAGER_TRIES)

    def restart(self) -> None:
        """Try the server at the next drain, since the host may have mended the configuration."""
        with self.services.database.transaction() as session:
            pause.cut_short_unless_bounced(session, self.clock())

    def _drain(self) -> None:
        self.trouble = None
        quota.drop_stale_answers(self.services, self.clock())
        this_round = _Round(next_mails=self._mails_to_try_first())
        while not (this_round.is_over or self._stop.is_set()):
            self._try_next(this_round)

    def _mails_to_try_first(self) -> list[int]:
        """Choose some mails in doubt to go just ahead of a new one, whose fate will then say whose fault they are."""
        with self.services.database.reading() as session:
            mails = session.execute(_LONGEST_IN_DOUBT).all()
            if not mails:
                return []
            recipients = [mail.recipient for mail in mails]
            new_mail = _FIRST_IN_LINE.where(Outgoing.tries == 0, Outgoing.recipient.not_in(recipients))
            first_new = session.execute(new_mail, self._times_in_line()).first()
            if first_new is None:
                return []
            if not quota.has_room(session.connection(), self.services.config, first_new.priority, self.clock()):
                return []
        return [mail.id for mail in mails]

    def _try_next(self, this_round: _Round) -> None:
        """Try to send one mail, and record what came of it."""
        database = self.services.database
        with database.claiming("outbox") as connection:
            paused_by = pause.cause_in_force(connection, self.clock())
            mail = self._claim_next(connection, this_round, paused_by)
            if mail is None:
                this_round.is_over = True
                return
            if self._put_off_by_limits(connection, mail, this_round):
                return
            failure = self._try_to_send(mail)
            overtaker = this_round.overtaken_by.pop(mail.id, None)
            is_theirs = self._is_recipients_fault(connection, mail, failure, overtaker)
            changes = self._changes_after_try(mail, failure, is_theirs)
            database.write(connection, _UPDATE_MAIL, {"mail": mail.id, **changes})
            ends_trouble = failure is None and pause.is_recorded(connection)
        this_round.last_priority = mail.priority
        if failure is None:
            self._after_success(mail, this_round, ends_trouble)
        elif is_theirs:
            self._give_up_if_hopeless(mail, failure)
        elif isinstance(failure, Refused):
            # If the server has just taken another mail, this refusal is no sign of a blocked account.
            if overtaker is None:
                self._after_refusal_in_doubt(mail, failure, this_round)
        elif isinstance(failure, TryLater):
            self._pause(_cause_of(failure), failure, this_round)

    def _times_in_line(self) -> dict[str, datetime]:
        """Give the values for `_FIRST_IN_LINE`."""
        now = self.clock()
        # A try that is much further off than the longest wait was fixed before the clock was put back, and goes now.
        return {"now": now, "too_far_off": now + 2 * _LONGEST_WAIT}

    def _claim_next(self, connection: Connection, this_round: _Round, paused_by: PauseCause | None) -> Row[Any] | None:
        """Lock and return the row of the next mail to send, or None if no mail can go now."""
        if paused_by not in (None, PauseCause.REFUSALS):
            return None
        while this_round.next_mails:
            chosen = select(Outgoing.__table__).where(_QUEUED, Outgoing.id == this_round.next_mails.pop(0))
            mail = connection.execute(chosen.with_for_update(skip_locked=True)).first()
            if mail and not paused_by:
                return mail
        for query in self._queries_for_next(this_round, paused_by):
            mail = connection.execute(query, self._times_in_line()).first()
            if mail:
                return mail
        return None

    def _queries_for_next(self, this_round: _Round, paused_by: PauseCause | None) -> list[Select[Any]]:
        """List the queries for the next mail, of which the first that finds one decides."""
        first_in_line = _FIRST_IN_LINE
        if this_round.over_quota:
            first_in_line = first_in_line.where(Outgoing.priority.not_in(this_round.over_quota))
        if paused_by:
            # The refusals may have been only those recipients' own, so a new mail that matters still gets one try.
            first_in_line = first_in_line.where(Outgoing.tries == 0, Outgoing.priority < Priority.BULK)
        if this_round.refused:
            # Mail to someone else is the best test of the server, and bad addresses mustn't keep it waiting.
            refused = [mail.recipient for mail in this_round.refused]
            to_another = first_in_line.where(Outgoing.recipient.not_in(refused))
            longest_untried = to_another.order_by(None).order_by(Outgoing.tried, Outgoing.id)
            return [to_another.where(Outgoing.tries == 0), longest_untried, first_in_line]
        outgoing = self.services.config.outgoing
        has_quota = outgoing.per_minute or outgoing.per_day
        if this_round.last_priority == Priority.FIRST and not has_quota:
            # With no quota to compete for, receipts take turns with results, of which thousands may be waiting.
            answers = Outgoing.priority.in_((Priority.RESERVED, Priority.ORDINARY))
            return [first_in_line.where(answers), first_in_line]
        return [first_in_line]

    def _put_off_by_limits(self, connection: Connection, mail: Row[Any], this_round: _Round) -> bool:
        """Keep the mail back if the quota or its recipient's hourly limit requires, and return whether it did."""
        config = self.services.config
        now = self.clock()
        if not quota.has_room(connection, config, mail.priority, now):
            this_round.over_quota.add(mail.priority)
            return True
        if not mail.to_stranger:
            return False
        next_try = quota.end_of_hourly_limit(connection, config, mail.recipient, now)
        if next_try is None:
            return False
        theirs = select(Outgoing.id).where(_QUEUED, Outgoing.to_stranger, Outgoing.recipient == mail.recipient)
        put_off = update(Outgoing).where(Outgoing.id.in_(theirs.with_for_update(skip_locked=True)))
        self.services.database.write(connection, put_off, {"next_try": next_try})
        self._wake_at(next_try)
        return True

    def _try_to_send(self, mail: Row[Any]) -> _Failure | None:
        failure: _Failure
        try:
            raw = self.services.composer.compose(self._assembler.assemble(mail))
            if isinstance(self.carrier, MaildirCarrier):
                self.carrier.file(raw)
            else:
                self._wait_for(self.carrier.send(mail.recipient, raw))
        except (TryLater, Undeliverable) as error:
            failure = error
        except Exception as error:
            if is_temporary(error):
                raise
            failure = _CannotComposeError(f"The judge failed on this mail ({type(error).__name__})")
        else:
            return None
        log.warning("Mail %d was not sent: %s", mail.id, failure)
        return failure

    def _wait_for(self, call: Coroutine[Any, Any, _Answer]) -> _Answer:
        """Run a call of the carrier's in the event loop, and wait in this thread for its answer."""
        answer = asyncio.run_coroutine_threadsafe(call, self._loop)
        while not (answer.done() or self._stop.is_set()):
            concurrent.futures.wait([answer], _SECONDS_BETWEEN_CHECKS)
        concurrent.futures.wait([answer], _SECONDS_TO_FINISH)
        if answer.cancel():
            raise TryLater("The judge was stopped before the server had answered")
        return answer.result()

    def _is_recipients_fault(
        self, connection: Connection, mail: Row[Any], failure: _Failure | None, overtaker: Row[Any] | None
    ) -> bool:
        if not isinstance(failure, Refused):
            return isinstance(failure, Undeliverable)
        if mail.recipient_at_fault and failure.stage is not Stage.RECIPIENT and not failure.permanent:
            return True  # They are still putting it off, as was shown before, and only other mail could show it again.
        config = self.services.config
        if failure.stage is Stage.RECIPIENT:
            for address in blame.addresses_to_compare(connection, config, mail, failure):
                with suppress(TryLater):
                    if self._wait_for(self.carrier.takes_mail_for(address)):
                        return True
        return overtaker is not None and blame.is_shown_by(connection, config, mail, failure, overtaker)

    def _changes_after_try(self, mail: Row[Any], failure: _Failure | None, is_theirs: bool) -> dict[str, object]:
        """Return the new values for the mail's row. A failure of the whole server doesn't count as a try."""
        now = self.clock()
        if failure is None:
            return {"state": MailState.SENT, "sent": now, "tried": now, "trouble": "", "recipient_at_fault": False}
        if isinstance(failure, TryLater) and not isinstance(failure, Refused):
            return {"trouble": str(failure), "next_try": None}
        tries = _tries_so_far(mail, is_theirs)
        longest_wait = _LONGEST_WAIT if is_theirs else _LONGEST_WAIT_IN_DOUBT
        next_try = now + min(timedelta(seconds=2 * 3 ** min(tries, 9)), longest_wait)
        self._wake_at(next_try)
        return {
            "trouble": str(failure),
            "tried": now,
            "tries": tries + 1,
            "next_try": next_try,
            "recipient_at_fault": is_theirs,
        }

    def _wake_at(self, time: datetime) -> None:
        if self.next_try is None or self.next_try <= self.clock() or time < self.next_try:
            self.next_try = time

    def _after_success(self, mail: Row[Any], this_round: _Round, ends_trouble: bool) -> None:
        """End any pause, and have the mails that were refused just before this one tried again at once."""
        was_in_doubt = mail.tries > 0 and not mail.recipient_at_fault
        if ends_trouble or (was_in_doubt and not this_round.sent):
            with self.services.database.transaction() as session:
                pause.end(session, self.clock())
                pause.release(session, blame.IN_DOUBT)
        for refused in this_round.refused:
            this_round.overtaken_by[refused.id] = mail
            this_round.next_mails.append(refused.id)
        this_round.refused.clear()
        this_round.sent += 1
        if this_round.sent % _PROGRESS_EVERY == 0:
            log.info("Sent %d mails, and %d are still in the outbox", this_round.sent, self._backlog())

    def _after_refusal_in_doubt(self, mail: Row[Any], failure: Refused, this_round: _Round) -> None:
        this_round.refused.append(mail)
        if len(this_round.refused) >= _REFUSALS_BEFORE_PAUSE:
            self._pause(PauseCause.REFUSALS, failure, this_round)

    def _pause(self, cause: PauseCause, failure: TryLater, this_round: _Round) -> None:
        this_round.is_over = True
        if self._stop.is_set():
            return
        with self.services.database.transaction() as session:
            until = pause.begin(session, cause, str(failure), self.clock())
        if cause is PauseCause.SERVER:
            self.trouble = str(failure)
        else:
            log.warning("Sending is paused until %s UTC", f"{until:%Y-%m-%d %H:%M:%S}")
            self._wake_at(until)

    def _give_up_if_hopeless(self, mail: Row[Any], failure: _Failure) -> None:
        """Count a mail that is its recipient's fault as refused, unless they have put it off only briefly."""
        if isinstance(failure, Refused) and not failure.permanent:
            has_been_tried_enough = _tries_so_far(mail, is_theirs=True) >= _TRIES_BEFORE_GIVING_UP
            if not (has_been_tried_enough and self.clock() - mail.written > _GIVE_UP_AFTER):
                return
        with self.services.transaction(self.clock(), alone=True) as transaction:
            refused = transaction.session.get_one(Outgoing, mail.id)
            if refused.state is MailState.QUEUED:
                refused.state = MailState.REFUSED
                refused.next_try = None
                bounces.count_undelivered(transaction, refused)

    def _backlog(self) -> int:
        with self.services.database.reading() as session:
            return session.scalars(select(func.count()).where(_QUEUED)).one()


def _cause_of(failure: TryLater) -> PauseCause:
    if isinstance(failure, LoginRefused):
        return PauseCause.LOGIN
    if isinstance(failure, SenderRefused):
        return PauseCause.SENDER
    return PauseCause.SERVER


def _tries_so_far(mail: Row[Any], is_theirs: bool) -> int:
    """Count a mail's earlier tries. Those that failed by our fault don't count against its recipient."""
    if is_theirs and not mail.recipient_at_fault:
        return 0
    tries: int = mail.tries
    return tries
