"""The running judge: the mailbox poller, the listener, the deadlines and the outbox, wired together.

There are four kinds of work: handling letters, running the games that are due, sending mail, and publishing the zine
and its site. All of it is recorded in the database and nowhere else. The events and timers here only say that it is
worth looking, so a crash or a lost wake-up can delay work but never lose it.
"""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable, Iterable
from datetime import UTC, datetime, timedelta

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from mailgm.club import archive, zine
from mailgm.club.accounts import fees, ratings
from mailgm.club.context import Follower, Services
from mailgm.club.letters import expire, queue, receive, remarks
from mailgm.club.outbox import keys
from mailgm.club.outbox.dispatch import Clock, Dispatch
from mailgm.club.turns import due
from mailgm.club.zine import register
from mailgm.config import Config
from mailgm.heartbeat import Recorder
from mailgm.parts import catalogue
from mailgm.post import received
from mailgm.post.imap import MailboxUnreachable, Poller
from mailgm.post.listener import Listener
from mailgm.post.sending import open_carrier
from mailgm.post.waiting import first_of
from mailgm.store.database import is_temporary
from mailgm.store.mail import Via

log = logging.getLogger(__name__)

FOLLOWERS: tuple[Follower, ...] = (fees.update_fees, register.number_game, ratings.update_showings)
"""What is brought up to date, in this order, for each game whose log has grown in a transaction."""

_HEARTBEAT_SECONDS = 15
"""How often the judge records that it is listening, and looks for work that nothing woke it for."""
_FIRST_RETRY_SECONDS = 0.5
_FOLLOW_UP_SECONDS = 0.2
"""What may follow from a letter is looked for this much later, so that its receipt goes first."""
_MAILBOX_LAG = timedelta(seconds=2)
"""How long a letter that was sent in time may take to show in the mailbox."""
_FIRST_LOOK_SECONDS = 10
_STOP_SECONDS = 20
_PROGRESS_EVERY = 100


def open_services(config: Config) -> Services:
    """Open the database and wire up the club. Every entry point gets its `Services` here.

    A stored record can be read only once its class has been imported. This module imports all of the club's, and the
    catalogue brings in those of the rule parts, an installed package's included.
    """
    catalogue()
    return Services(config, FOLLOWERS)


def real_time() -> datetime:
    """Return the time now, in UTC."""
    return datetime.now(UTC)


class Judge:
    """Does the judge's work, either once (`deliver`, `tick`) or until it is stopped (`serve`).

    It must be made inside a running event loop. `now` is the judge's clock.
    """

    def __init__(self, services: Services, now: Clock = real_time) -> None:
        config = services.config
        self.services = services
        self.now = now
        self.stop = asyncio.Event()
        self.mailbox_trouble: str | None = None
        """Why the mailbox couldn't be read at the last try."""

        self.recorder = Recorder(services)
        self._time_for_heartbeat = asyncio.Event()
        self._look_for_letters = asyncio.Event()
        self._look_for_deadlines = asyncio.Event()
        self._look_for_mail = asyncio.Event()
        self._look_for_issues = asyncio.Event()
        self._loop = asyncio.get_running_loop()
        self._handling_letters = asyncio.Lock()
        self._scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None, "coalesce": True})
        self._alarms: dict[str, datetime] = {}
        self._follow_up_timer: asyncio.TimerHandle | None = None

        self._carrier = open_carrier(config)
        self.dispatch = Dispatch(services, self._carrier, now, self.stop)
        inbox = receive.DatabaseInbox(services, self._letter_stored)
        self._poller = Poller(config, inbox, receive.EarlierGameMail(services)) if config.imap else None
        self.listener = Listener(config, self._accept, self._is_ours) if config.listen else None

    async def deliver(self, messages: Iterable[bytes]) -> None:
        """Store and handle these letters, and send what is waiting."""
        await self.store(messages)
        await self.answer()

    async def store(self, messages: Iterable[bytes]) -> None:
        """Store these letters, which have come from files or by a pipe."""
        for raw in messages:
            taken = received.time_behind_pipe(self.services.config, raw)
            await asyncio.to_thread(receive.receive, self.services, raw, self._clock_for(taken), Via.FILE)

    async def answer(self) -> None:
        """Handle the stored letters, and send what is waiting."""
        try:
            if self.recorder.has_failure_note():
                await self._beat()
            await self._handle_letters()
            await self._publish()
            await self.dispatch.drain()
        except Exception as error:
            if not is_temporary(error):
                raise
            log.error("The letters are stored, and the rest will be done later: %s", _in_brief(error))

    async def tick(self) -> None:
        """Do all that is due, once."""
        await asyncio.to_thread(self.dispatch.retry_now)
        await self.dispatch.drain()
        await self._catch_up_and_run_games(self.now())
        await self._publish()
        await self.dispatch.drain()

    async def close(self) -> None:
        """Close the connection to the outgoing mail server."""
        await self._carrier.close()

    async def serve(self, ready: Callable[[], None] = lambda: None) -> None:
        """Work until `stop` is set. Whatever transaction is under way then is finished first.

        `ready` is called once any letter that is sent will be read.
        """
        await asyncio.to_thread(self.recorder.start_serving)
        try:
            await self._serve(ready)
        finally:
            await asyncio.to_thread(self.recorder.stop_serving)

    async def _serve(self, ready: Callable[[], None]) -> None:
        if self.listener:
            await self.listener.start()
        await asyncio.to_thread(self.dispatch.restart)
        self._scheduler.start()
        jobs = (
            (self._time_for_heartbeat, self._beat),
            (self._look_for_letters, self._handle_letters),
            (self._look_for_deadlines, self._meet_deadlines),
            (self._look_for_mail, self._send_mail),
            (self._look_for_issues, self._publish),
        )
        workers = [asyncio.create_task(_whenever(event, work, self.stop)) for event, work in jobs]
        polling = asyncio.create_task(self._poller.run()) if self._poller else None
        await self._wake()
        try:
            # A first look only finds the mailbox's end, so a letter sent on hearing `ready` must come after it.
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._read_mailbox(), _FIRST_LOOK_SECONDS)
            # If this fails, the heartbeat's own worker fails too, and logs why.
            with contextlib.suppress(Exception):
                await self._beat()
            ready()
            # The heartbeat isn't left to the scheduler, which goes by the wall clock and stalls if that is put back.
            while not await first_of(_HEARTBEAT_SECONDS, self.stop):
                await self._wake()
        finally:
            await self._shut_down(workers, polling)

    async def _shut_down(self, workers: list[asyncio.Task[None]], polling: asyncio.Task[None] | None) -> None:
        self.stop.set()
        self._scheduler.shutdown(wait=False)
        if self.listener:
            await self.listener.stop()
        await self._wake()  # An idle worker has to wake to see that it should stop.
        _, unfinished = await asyncio.wait(workers, timeout=_STOP_SECONDS)
        if unfinished:
            log.warning("Some work is cut short, and will be done after the next start.")
        for task in filter(None, [*workers, polling]):
            task.cancel()
            with contextlib.suppress(asyncio.CancelledError):
                await task

    async def _wake(self) -> None:
        """Have every worker look for work. It is a coroutine so that the scheduler runs it in the event loop."""
        self._time_for_heartbeat.set()
        self._look_for_letters.set()
        self._look_for_deadlines.set()
        self._look_for_mail.set()
        self._look_for_issues.set()

    def _wake_at(self, alarm: str, time: datetime | None) -> None:
        if time is None or time == self._alarms.get(alarm) or self.stop.is_set():
            return
        self._alarms[alarm] = time
        self._scheduler.add_job(self._wake, "date", run_date=time, id=alarm, replace_existing=True)

    async def _beat(self) -> None:
        mailbox_trouble = self._poller.trouble if self._poller else None
        await asyncio.to_thread(self.recorder.beat, self.now(), mailbox_trouble)

    # Letters

    def _clock_for(self, taken: datetime | None) -> Clock:
        """Return the clock that dates a letter, given when the host's own server took it, if that is known."""
        return lambda: received.arrival(taken, self.now())

    async def _is_ours(self, address: str) -> bool:
        if keys.read_label(self.services.config.judge.address, address):
            return True
        return await asyncio.to_thread(keys.is_ours, self.services, address)

    def _accept(self, raw: bytes, recipients: tuple[str, ...]) -> None:
        taken = received.time_behind_listener(self.services.config, raw)
        try:
            receive.receive(self.services, raw, self._clock_for(taken), Via.LISTENER, recipients)
        except Exception:
            self.recorder.turned_away(self.now())
            raise
        self._letter_stored()

    def _letter_stored(self) -> None:
        self._loop.call_soon_threadsafe(self._look_for_letters.set)

    async def _read_mailbox(self) -> None:
        try:
            if self._poller:
                await _unless_stopped(self._poller.read_now(), self.stop)
            self.mailbox_trouble = None
        except MailboxUnreachable as error:
            self.mailbox_trouble = str(error)

    async def _handle_letters(self) -> None:
        async with self._handling_letters:
            await asyncio.to_thread(self._handle_letters_in_thread)

    def _handle_letters_in_thread(self) -> None:
        for _ in queue.handle_waiting(self.services, self.now):
            self._loop.call_soon_threadsafe(self._letter_handled)
            if self.stop.is_set():
                return

    def _letter_handled(self) -> None:
        self._look_for_mail.set()
        if self._follow_up_timer is None:
            self._follow_up_timer = self._loop.call_later(_FOLLOW_UP_SECONDS, self._follow_up)

    def _follow_up(self) -> None:
        self._follow_up_timer = None
        self._look_for_deadlines.set()
        self._look_for_issues.set()

    # Deadlines

    async def _meet_deadlines(self) -> None:
        """Run the games that are due, and set the alarm for the next."""
        now = self.now()
        games = await self._due_games(now)
        if games:
            # IMAP dates a letter to the second, rounding down, and shows it a little later. So if a game has only
            # just fallen due, a letter that was in time may not be visible yet.
            if self._poller and games != await self._due_games(now - _MAILBOX_LAG):
                await first_of(_MAILBOX_LAG.total_seconds(), self.stop)
            await self._catch_up_and_run_games(now)
        next_wake = await asyncio.to_thread(due.next_wake, self.services, now)
        self._wake_at("deadline", next_wake)

    async def _catch_up_and_run_games(self, now: datetime) -> None:
        """Handle every letter that had arrived by `now`, and then do what was due at that time in each game.

        The order is what keeps a deadline fair. The time is fixed first and the mailbox is read after it, so no orders
        that arrived in time can still be unread when their turn runs. A game that falls due meanwhile waits for the
        next round, which reads the mailbox again.
        """
        await self._read_mailbox()
        await asyncio.to_thread(receive.wait_for_arrivals, self.services)
        await self._handle_letters()
        cannot_hear = await self._record_listening()
        games = await self._due_games(now)
        for count, game_id in enumerate(games, 1):
            if self.stop.is_set():
                return
            await asyncio.to_thread(due.do_what_is_due, self.services, game_id, now, cannot_hear)
            self._look_for_mail.set()
            if count % _PROGRESS_EVERY == 0:
                log.info("Attended to %d of %d games that are due", count, len(games))

    async def _record_listening(self) -> str | None:
        """Bring the record of outages up to date, and return why letters aren't reaching the judge, if they aren't."""
        # A tick that acts as if it were another time can't know whether the listener is open at that time.
        if self.now is real_time and await asyncio.to_thread(self.recorder.listener_is_down):
            return "the judge's listener is closed (`mailgm serve` is not running)"
        await self._beat()
        if self.mailbox_trouble:
            return f"the mailbox can't be read ({self.mailbox_trouble})"
        return None

    async def _due_games(self, now: datetime) -> list[int]:
        return await asyncio.to_thread(due.due_games, self.services, now)

    # Mail out

    async def _send_mail(self) -> None:
        was_failing = self.dispatch.trouble
        await self.dispatch.drain()
        if self.dispatch.trouble:
            raise _AlreadyLoggedError
        if was_failing:
            self._look_for_deadlines.set()  # A game may be waiting for its results to go.
        self._wake_at("retry", self.dispatch.next_try)

    async def _publish(self) -> None:
        """Publish and address issues, a batch at a time so that letters are answered in between. Update the site."""
        while not self.stop.is_set() and await asyncio.to_thread(zine.work, self.services, self.now()):
            self._look_for_mail.set()
        await asyncio.to_thread(self._keep_house)

    def _keep_house(self) -> None:
        expire.expire_letters(self.services, self.now())
        remarks.send_digests(self.services, self.now())
        archive.refresh(self.services, self.now())


class _AlreadyLoggedError(Exception):
    """The work has to be tried again, because of a failure that is already in the log."""


async def _whenever(event: asyncio.Event, work: Callable[[], Awaitable[None]], stop: asyncio.Event) -> None:
    """Do the work each time that the event is set, and after a failure try again at growing intervals.

    A failure, such as a full disk, loses nothing: the work is still in the database at the next try.
    """
    pause = _FIRST_RETRY_SECONDS
    while await event.wait() and not stop.is_set():
        event.clear()
        try:
            await work()
            pause = _FIRST_RETRY_SECONDS
        except Exception as error:
            if not isinstance(error, _AlreadyLoggedError):
                log.error("Will try again in %g s after %s", pause, _in_brief(error))
            await first_of(pause, stop)
            pause = min(pause * 2, _HEARTBEAT_SECONDS)
            event.set()


async def _unless_stopped(work: Awaitable[object], stop: asyncio.Event) -> None:
    """Wait for the work, but give it up if `stop` is set first."""
    working = asyncio.ensure_future(work)
    stopping = asyncio.create_task(stop.wait())
    try:
        await asyncio.wait([working, stopping], return_when=asyncio.FIRST_COMPLETED)
        if working.done():
            working.result()
    finally:
        working.cancel()
        stopping.cancel()


def _in_brief(error: Exception) -> str:
    first_line, _, _ = str(error).partition("\n")
    return f"{type(error).__name__}: {first_line}"
