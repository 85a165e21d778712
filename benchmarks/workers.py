"""How much sooner two `mailgm serve` processes than one answer a queue of letters for many games, on PostgreSQL."""

import os
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import insert

from benchmarks import stock
from benchmarks.serving import Server, running
from benchmarks.targets import at_least
from mailgm.store.mail import Letter, Via
from tests import postgres
from tests.correspondence import Postbox
from tests.post.servers import free_port

_GAMES = 50
_ROUNDS = 5
_LETTERS = 200


def measure(folder: Path, tiny: bool = False) -> Iterator[str]:
    """One worker and two take turns, so that whatever else the machine is doing falls on both alike."""
    games, rounds, count = (4, 1, 10) if tiny else (_GAMES, _ROUNDS, _LETTERS)
    seconds = {1: 0.0, 2: 0.0}
    with ExitStack() as stack:
        if postgres.VARIABLE not in os.environ:
            os.environ[postgres.VARIABLE] = stack.enter_context(postgres.server())
            stack.callback(os.environ.pop, postgres.VARIABLE)
        judges = {workers: stock.judge_with(folder / str(workers), games) for workers in seconds}
        post = {workers: stock.order_letters(judge, (rounds + 1) * count) for workers, judge in judges.items()}
        servers = {workers: _start(stack, judge, workers) for workers, judge in judges.items()}
        for start in range(0, (rounds + 1) * count, count):
            for workers, judge in judges.items():
                taken = _time_to_answer(judge, servers[workers], post[workers][start : start + count])
                if start:  # The first round warms up.
                    seconds[workers] += taken
    for workers, taken in seconds.items():
        yield f"{workers} at work: {rounds * count / taken:.1f} letters a second, {rounds * count} for {games} games"
    yield at_least("two workers over one", seconds[1] / seconds[2], 1.3)


def _start(stack: ExitStack, judge: Postbox, workers: int) -> list[Server]:
    """Start workers that differ only in their ports. They share the judge's database and its Maildir."""
    stack.callback(judge.close)
    servers = []
    for number in range(workers):
        config = judge.folder / f"worker-{number}.toml"
        config.write_text(re.sub(r"port = \d+", f"port = {free_port()}", judge.config.read_text()))
        folder = judge.folder / f"worker-{number}"
        servers.append(stack.enter_context(running(folder, "mailgm", "--config", config, "serve")))
        (folder / "outbox").symlink_to(judge.folder / "outbox")
    return servers


def _time_to_answer(judge: Postbox, servers: Sequence[Server], letters: Sequence[bytes]) -> float:
    """Queue the letters at once, but for one each that wakes the workers, and time them until the last answer."""
    wakers, queued = letters[: len(servers)], letters[len(servers) :]
    rows = [{"raw": raw, "arrived": datetime.now(UTC), "via": Via.LISTENER} for raw in queued]
    with judge.services.database.transaction() as session:
        session.execute(insert(Letter), rows)
    began = time.perf_counter()
    for server, raw in zip(servers, wakers, strict=True):
        server.post(raw)
    servers[0].wait_for_answers(len(letters))
    seconds = time.perf_counter() - began
    stock.require_orders_taken(servers[0].collect())
    return seconds
