"""Much work at once: many deadlines, or an issue for many readers. A player keeps writing all the while."""

import random
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from statistics import median

from sqlalchemy import select, update

from benchmarks import stock
from benchmarks.serving import Server, serving
from benchmarks.targets import at_most
from mailgm.club.turns import commit
from mailgm.language.orders.read import read_orders
from mailgm.store.games import Game
from mailgm.store.people import Person
from mailgm.store.zine import Subscription, Timetable
from tests.correspondence import Postbox

_TABLE = 8
"""Seven players and the GM."""
_GAMES_IN_THE_ISSUE = 3
_SECONDS_BETWEEN_LETTERS = 1
_LONGEST_RUN_SECONDS = 1800


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    waits: list[float]
    """How long each receipt took meanwhile."""
    progress: int

    def __str__(self) -> str:
        return (
            f"{self.seconds:.1f} s, {self.megabytes:.0f} MB, {self.progress} lines of progress, {len(self.waits)} "
            f"receipts meanwhile (median {median(self.waits):.2f} s, longest {max(self.waits):.2f} s)"
        )


def measure_deadlines(folder: Path) -> Iterator[str]:
    return _compare(folder, _deadlines, 1000, "deadlines")


def measure_issue(folder: Path) -> Iterator[str]:
    return _compare(folder, _issue, 10_000, "readers")


def _compare(folder: Path, run: Callable[[Path, int], Run], size: int, what: str) -> Iterator[str]:
    yield f"{size // 10:,} {what}: {(small := run(folder / 'small', size // 10))}"
    yield f"{size:,} {what}: {(large := run(folder / 'large', size))}"
    yield at_most("Times as long", large.seconds / small.seconds, 11)
    yield at_most("Peak MB", large.megabytes, 250)


def _deadlines(folder: Path, count: int) -> Run:
    """g1 is the game that is written to. g2 runs beforehand, so that loading the map's code isn't in either time."""
    judge = stock.judge_with(folder, count + 2)
    _put_orders_on_file(judge)
    post = stock.order_letters(judge, 2000, "g1")
    with serving(judge) as server:
        for games, expected in ((Game.name == "g2", 1), (Game.name.not_in(["g1", "g2"]), count)):
            with judge.services.database.transaction() as session:
                now = datetime.now(UTC)
                session.execute(update(Game).where(games).values(deadline=now, wake=now))
            run = _watch(server, post, b"results", expected * _TABLE)
    return run


def _issue(folder: Path, readers: int) -> Run:
    """The issue reports some games, each with its map. Their players and the GM are among the readers."""
    judge = stock.judge_with(folder, _GAMES_IN_THE_ISSUE + 1)
    _put_orders_on_file(judge)
    with judge.services.transaction(judge.now) as transaction:
        for game in transaction.session.scalars(select(Game).where(Game.name != "g1")).all():
            commit.process(transaction, game)
        for number in range(len(transaction.session.scalars(select(Person)).all()), readers):
            transaction.session.add(
                Subscription(person=Person(address=f"reader{number}@example.net"), started=transaction.now)
            )
    judge.tick()
    post = stock.order_letters(judge, 2000, "g1")
    with serving(judge) as server:
        server.exchange(post.pop())
        with judge.services.transaction(datetime.now(UTC)) as transaction:
            transaction.session.add(
                Timetable(id=1, schedule=transaction.game_named("g1").settings.schedule, due=transaction.now)
            )
        return _watch(server, post, b"issue", readers)


def _put_orders_on_file(judge: Postbox) -> None:
    dice = random.Random(1901)
    with judge.services.transaction(judge.now) as transaction:
        for game in transaction.session.scalars(select(Game)).all():
            for seat in game.seats:
                lines = stock.orders_for(seat.power, dice)
                seat.sheet = read_orders(lines, game.variant, game.position, seat.power).sheet


def _watch(server: Server, post: list[bytes], kind: bytes, expected: int) -> Run:
    """Until so many mails of the kind have gone. The first letter is what makes the judge look for the work."""
    began, logged, gone, waits = time.perf_counter(), len(server.log), 0, []
    posted, answered, finished = 0.0, True, 0.0
    while gone < expected or not answered:
        if time.perf_counter() > began + _LONGEST_RUN_SECONDS:
            raise TimeoutError(f"Only {gone} of {expected} mails went. The log ends: {server.log[-1000:]}")
        if answered and time.perf_counter() > posted + _SECONDS_BETWEEN_LETTERS:
            posted, answered = time.perf_counter(), False
            server.post(post.pop())
        time.sleep(0.02)
        for mail in server.collect():
            if b"X-MailGM-Kind: " + kind in mail:
                gone, finished = gone + 1, time.perf_counter()
            elif b"X-MailGM-Kind: receipt" in mail:
                answered = True
                waits.append(time.perf_counter() - posted)
    progress = len(re.findall(r"Attended to|copies addressed|still in the outbox", server.log[logged:]))
    return Run(finished - began, server.peak_megabytes, waits, progress)
