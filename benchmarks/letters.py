"""How long the listener takes to answer orders. The next is sent as soon as the last is answered."""

import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import mean, median

from benchmarks import stock
from benchmarks.serving import running, serving
from benchmarks.targets import at_most

_ROUNDS, _LETTERS = 10, 60
_BARE, _NEW = "a bare server", "10 new games"
_JUDGES = {_NEW: (10, 0), "1,000 games": (1000, 0), "10 games in their 20th year": (10, 38)}


def measure(folder: Path) -> Iterator[str]:
    """The servers take turns, so that whatever else the machine is doing falls on all alike."""
    judges = {name: stock.judge_with(folder / str(n), *size) for n, (name, size) in enumerate(_JUDGES.items())}
    post = {name: stock.order_letters(judge, (_ROUNDS + 1) * _LETTERS) for name, judge in judges.items()}
    post[_BARE] = post[_NEW]
    times: dict[str, list[float]] = {name: [] for name in (_BARE, *judges)}
    with ExitStack() as stack:
        servers = {name: stack.enter_context(serving(judge)) for name, judge in judges.items()}
        servers[_BARE] = stack.enter_context(running(folder / "bare", "benchmarks.bare", folder / "bare"))
        for start in range(0, len(post[_NEW]), _LETTERS):
            for name, server in servers.items():
                timed = [server.exchange(raw) for raw in post[name][start : start + _LETTERS]]
                if name != _BARE and (wrong := [answer for _, (answer,) in timed if b"\n\nAll " not in answer]):
                    raise RuntimeError(f"Orders were not taken: {wrong[0].decode()}")
                times[name] += [seconds for seconds, _ in timed] if start else []  # The first round warms up.
                time.sleep(0.3)
    for name, each in times.items():
        yield f"{name}: mean {mean(each) * 1000:.2f} ms, median {median(each) * 1000:.2f} ms, {len(each)} letters"
    yield at_most(f"{_NEW} over {_BARE}", mean(times[_NEW]) / mean(times[_BARE]), 5.5)
    for name in list(judges)[1:]:
        yield at_most(f"{name} over {_NEW}", mean(times[name]) / mean(times[_NEW]), 1.3)
