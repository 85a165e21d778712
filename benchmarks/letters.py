"""How long the listener takes to answer orders. The next is sent as soon as the last is answered."""

import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import mean, median

from benchmarks import stock
from benchmarks.serving import running, serving
from benchmarks.signed import Signer
from benchmarks.targets import at_most

_ROUNDS, _LETTERS = 10, 60
_BARE, _NEW, _SIGNED = "a bare server", "10 new games", "10 new games, signed with DKIM"
_WITH_MAPS = "10 new games, with a map on each receipt"
_LARGER = {"1,000 games": (1000, 0), "10 games in their 20th year": (10, 38)}


def measure(folder: Path, tiny: bool = False) -> Iterator[str]:
    """The servers take turns, so that whatever else the machine is doing falls on all alike."""
    rounds, count, larger = (2, 20, {}) if tiny else (_ROUNDS, _LETTERS, _LARGER)
    sizes = {_NEW: (10, 0), _SIGNED: (10, 0), **larger}
    judges = {name: stock.judge_with(folder / str(n), *size) for n, (name, size) in enumerate(sizes.items())}
    judges[_WITH_MAPS] = stock.judge_with(folder / "maps", *sizes[_NEW])
    config = judges[_WITH_MAPS].config
    config.write_text(config.read_text("utf-8").replace("receipt_maps = false", "receipt_maps = true"), "utf-8")
    post = {name: stock.order_letters(judge, (rounds + 1) * count) for name, judge in judges.items()}
    post[_BARE] = post[_NEW]
    signer = Signer()
    post[_SIGNED] = [signer.sign(raw) for raw in post[_SIGNED]]
    times: dict[str, list[float]] = {name: [] for name in (_BARE, *judges)}
    with ExitStack() as stack:
        with_key = judges.pop(_SIGNED)
        with_key.close()
        servers = {name: stack.enter_context(serving(judge)) for name, judge in judges.items()}
        serving_with_key = running(with_key.folder, "benchmarks.signed", with_key.config, signer.record)
        servers[_SIGNED] = stack.enter_context(serving_with_key)
        servers[_BARE] = stack.enter_context(running(folder / "bare", "benchmarks.bare", folder / "bare"))
        for start in range(0, len(post[_NEW]), count):
            for name, server in servers.items():
                timed = [server.exchange(raw) for raw in post[name][start : start + count]]
                if name != _BARE:
                    stock.require_orders_taken([answer for _, (answer,) in timed])
                times[name] += [seconds for seconds, _ in timed] if start else []  # The first round warms up.
                time.sleep(0.3)
    yield "Receipts have no map, as after SET MAPS OFF, except where a line says so."
    for name, each in times.items():
        yield f"{name}: mean {mean(each) * 1000:.2f} ms, median {median(each) * 1000:.2f} ms, {len(each)} letters"
    yield at_most(f"{_NEW} over {_BARE}", mean(times[_NEW]) / mean(times[_BARE]), 5.5)
    yield f"{_SIGNED} over {_BARE}: {mean(times[_SIGNED]) / mean(times[_BARE]):.2f}"
    for name in larger:
        yield at_most(f"{name} over {_NEW}", mean(times[name]) / mean(times[_NEW]), 1.3)
