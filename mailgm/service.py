"""The judge at work: the poller, the listener, the clock and the outbox, wired together."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable, Iterable
from datetime import UTC, datetime, timedelta

from mailgm.club import archive, zine
from mailgm.club.accounts import fees, ratings
from mailgm.club.commands import gm, player, table  # noqa: F401
from mailgm.club.commands import zine as zine_commands  # noqa: F401
from mailgm.club.context import Follower, Services
from mailgm.club.letters import queue, receive
from mailgm.club.outbox import keys
from mailgm.club.outbox.dispatch import Clock, Dispatch
from mailgm.club.turns import due as clock
from mailgm.club.zine import register
from mailgm.config import Config
from mailgm.parts import catalogue
from mailgm.post.imap import MailboxUnreachable, Poller
from mailgm.post.listener import Listener
from mailgm.post.sending import open_carrier
from mailgm.post.waiting import first_of
from mailgm.store.database import will_pass
from mailgm.store.mail import Via

log = logging.getLogger(__name__)

_HEARTBEAT_SECONDS = 15
"""How often the judge looks for work that nothing woke it for, such as what other processes have left."""
_FIRST_RETRY_SECONDS = 0.5
_LULL_SECONDS = 0.2
"""What may follow from a letter is looked for this much later, so that its receipt goes first."""
_MAILBOX_LAG = timedelta(seconds=2)
"""IMAP dates a letter to the second, rounding down, and shows it a little later. So one in time may yet turn up."""
_FIRST_LOOK_SECONDS = 10
_STOP_SECONDS = 20
_PROGRESS_EVERY = 100


FOLLOWERS: tuple[Follower, ...] = (fees.update_fees, register.number_game, ratings.update_showings)
"""What is brought up to date, in this order, for each game whose log has grown in a transaction."""


def open_services(config: Config) -> Services:
    """Open the database and wire up the club. Every entry point gets its `Services` here.

    A stored record can be read only once its class has been imported. This module imports all of the club's, and the
    catalogue brings in those of the rule parts, an installed package's included.
    """
    catalogue()
    return Services(config, FOLLOWERS)


def real_time() -> datetime:
    return datetime.now(UTC)


class Judge:
    """`now` is the judge's clock. It must be made inside a running event loop."""

    def __init__(self, services: Services, now: Clock = real_time) -> None:
        self.services, self.now = services, now
        self._letters, self._deadlines, self._mail = asyncio.Event(), asyncio.Event(), asyncio.Event()
        self._copy = asyncio.Event()
        self._loop = asyncio.get_running_loop()
        self._sorting = asyncio.Lock()
        self._alarms: dict[str, datetime] = {}
        self._lull: asyncio.TimerHandle | None = None
        self.stop = asyncio.Event()
        self._carrier = open_carrier(services.config)
        self.dispatch = Dispatch(services, self._carrier, now, self.stop)
        inbox = receive.Inbox(services, self._letter_stored)
        self._poller = Poller(services.config, inbox) if services.config.imap else None
        self.listener = Listener(services.config, self._accept, self._is_ours) if services.config.listen else None
        self.mailbox_trouble: str | None = None
        """Why the mailbox couldn't be read at the last try."""

    async def deliver(self, messages: Iterable[bytes]) -> None:
        """Store and handle these letters, and send what is waiting."""
        for raw in messages:
            await asyncio.to_thread(receive.receive, self.services, raw, self.now, Via.FILE)
        try:
            await self._handle_letters()
            await self._publish()
            await self.dispatch.drain()
        except Exception as error:
            if not will_pass(error):
                raise
            log.error("The letters are stored, and the rest will be done later: %s", _in_brief(error))

    async def tick(self) -> None:
        """Do all that is due, once."""
        await asyncio.to_thread(self.dispatch.hurry)
        await self.dispatch.drain()
        await self._attend_games(even_if_none_is_due=True)
        await self._publish()
        await self.dispatch.drain()

    async def close(self) -> None:
        await self._carrier.close()

    async def serve(self, ready: Callable[[], None] = lambda: None) -> None:
        """Work until `stop` is set. Whatever transaction is under way then is finished first."""
        from apscheduler.schedulers.asyncio import AsyncIOScheduler

        self._scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None, "coalesce": True})
        if self.listener:
            await self.listener.start()
        self._scheduler.start()
        jobs = (
            (self._letters, self._handle_letters),
            (self._deadlines, self._on_deadlines),
            (self._mail, self._on_mail),
            (self._copy, self._publish),
        )
        workers = [asyncio.create_task(_whenever(event, work, self.stop)) for event, work in jobs]
        polling = asyncio.create_task(self._poller.run()) if self._poller else None
        await self._wake()
        try:
            # A first look only finds the mailbox's end, so a letter sent on hearing `ready` must come after it.
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._read_mailbox(), _FIRST_LOOK_SECONDS)
            ready()
            # Not a job of the scheduler's, which goes by the wall clock and would stall if that were put back.
            while not await first_of(_HEARTBEAT_SECONDS, self.stop):
                await self._wake()
        finally:
            self.stop.set()
            self._scheduler.shutdown(wait=False)
            if self.listener:
                await self.listener.stop()
            await self._wake()
            if (await asyncio.wait(workers, timeout=_STOP_SECONDS))[1]:
                log.warning("Some work is cut short, and will be done after the next start.")
            for task in filter(None, [*workers, polling]):
                task.cancel()
                with contextlib.suppress(asyncio.CancelledError):
                    await task

    async def _wake(self) -> None:
        for event in (self._letters, self._deadlines, self._mail, self._copy):
            event.set()

    async def _is_ours(self, address: str) -> bool:
        own = keys.read_label(self.services.config.judge.address, address) is not None
        return own or await asyncio.to_thread(keys.is_ours, self.services, address)

    def _accept(self, raw: bytes, recipients: tuple[str, ...]) -> None:
        receive.receive(self.services, raw, self.now, Via.LISTENER, recipients)
        self._letter_stored()

    def _letter_stored(self) -> None:
        self._loop.call_soon_threadsafe(self._letters.set)

    async def _handle_letters(self) -> None:
        async with self._sorting:
            await asyncio.to_thread(self._sort)

    def _sort(self) -> None:
        for _ in queue.handle_waiting(self.services, self.now):
            self._loop.call_soon_threadsafe(self._letter_handled)
            if self.stop.is_set():
                return

    def _letter_handled(self) -> None:
        self._mail.set()
        if self._lull is None:
            self._lull = self._loop.call_later(_LULL_SECONDS, self._follow_up)

    def _follow_up(self) -> None:
        self._lull = None
        self._deadlines.set()
        self._copy.set()

    async def _on_mail(self) -> None:
        was_failing = self.dispatch.trouble
        await self.dispatch.drain()
        if self.dispatch.trouble:
            raise _WaitError
        if was_failing:
            self._deadlines.set()  # A game may be waiting for its results to go.
        self._wake_at("retry", self.dispatch.next_try)

    async def _on_deadlines(self) -> None:
        looked = self.now()
        await self._attend_games()
        self._wake_at("deadline", await asyncio.to_thread(clock.next_wake, self.services, looked))

    def _wake_at(self, name: str, time: datetime | None) -> None:
        if time and time != self._alarms.get(name) and not self.stop.is_set():
            self._alarms[name] = time
            self._scheduler.add_job(self._wake, "date", run_date=time, id=name, replace_existing=True)

    async def _attend_games(self, even_if_none_is_due: bool = False) -> None:
        """The time is taken before the mailbox is read, so every letter that had arrived by then is handled first."""
        now = self.now()
        due = await asyncio.to_thread(clock.due_games, self.services, now)
        if not (due or even_if_none_is_due):
            return
        lags = self._poller and not even_if_none_is_due
        if lags and due != await asyncio.to_thread(clock.due_games, self.services, now - _MAILBOX_LAG):
            await first_of(_MAILBOX_LAG.total_seconds(), self.stop)
        await self._read_mailbox()
        await asyncio.to_thread(receive.wait_for_arrivals, self.services)
        await self._handle_letters()
        due = await asyncio.to_thread(clock.due_games, self.services, now)
        for number, game in enumerate(due, 1):
            if self.stop.is_set():
                return
            await asyncio.to_thread(clock.attend, self.services, game, now, self.mailbox_trouble)
            self._mail.set()
            if number % _PROGRESS_EVERY == 0:
                log.info("Attended to %d of %d games that are due", number, len(due))

    async def _publish(self) -> None:
        """An issue is addressed a batch at a time, so that letters are answered in between."""
        while not self.stop.is_set() and await asyncio.to_thread(zine.work, self.services, self.now()):
            self._mail.set()
        await asyncio.to_thread(archive.refresh, self.services, self.now())

    async def _read_mailbox(self) -> None:
        try:
            if self._poller:
                await _unless_stopped(self._poller.read_now(), self.stop)
            self.mailbox_trouble = None
        except MailboxUnreachable as error:
            self.mailbox_trouble = str(error)


class _WaitError(Exception):
    """The work has to wait for something whose failure is already in the log."""


async def _whenever(event: asyncio.Event, work: Callable[[], Awaitable[None]], stop: asyncio.Event) -> None:
    """A failure, such as a full disk, loses nothing: the work is still in the database at the next try."""
    pause = _FIRST_RETRY_SECONDS
    while await event.wait() and not stop.is_set():
        event.clear()
        try:
            await work()
            pause = _FIRST_RETRY_SECONDS
        except Exception as error:
            if not isinstance(error, _WaitError):
                log.error("Will try again in %g s after %s", pause, _in_brief(error))
            await first_of(pause, stop)
            pause = min(pause * 2, _HEARTBEAT_SECONDS)
            event.set()


async def _unless_stopped(work: Awaitable[object], stop: asyncio.Event) -> None:
    doing, stopping = asyncio.ensure_future(work), asyncio.create_task(stop.wait())
    try:
        await asyncio.wait([doing, stopping], return_when=asyncio.FIRST_COMPLETED)
        if doing.done():
            doing.result()
    finally:
        doing.cancel()
        stopping.cancel()


def _in_brief(error: Exception) -> str:
    return f"{type(error).__name__}: " + str(error).partition("\n")[0]
