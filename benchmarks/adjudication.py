"""`mailgm adjudicate` against the `diplomacy` engine: whole processes, on the same orders."""

import json
import os
import resource
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

from benchmarks.targets import at_least

_PEER = "diplomacy==1.1.2"
_ROUNDS = 9
_ONE_CORE = ("taskset", "--cpu-list", str(min(os.sched_getaffinity(0))))


def measure(games: Path, venv: Path) -> Iterator[str]:
    if not games.exists():
        yield f"Not measured: there is no {games}. Name a file of recorded games with --games."
        return
    ours = [sys.executable, "-m", "mailgm", "adjudicate", games]
    theirs = [_install_peer(venv), Path(__file__).with_name("peer.py"), games]
    # This first run also lets each write whatever it caches.
    our_units, their_units = (_units(_run(command)[1]) for command in (ours, theirs))
    agreed = sum(one == other for one, other in zip(our_units, their_units, strict=True))
    yield f"The two agree on the units after {agreed:,} of {len(our_units):,} phases"
    our_times, their_times = [], []
    for _ in range(_ROUNDS):
        our_times.append(_run(ours)[0])
        their_times.append(_run(theirs)[0])
    our_time, their_time = median(our_times), median(their_times)
    yield f"CPU time on one core: mailgm {our_time:.2f} s, {_PEER} {their_time:.2f} s (medians of {_ROUNDS})"
    yield at_least("Times as fast", their_time / our_time, 2)


def _install_peer(venv: Path) -> Path:
    """It is under the AGPL, so it is kept apart from mailgm and what mailgm needs."""
    python = venv / "bin/python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", _PEER], check=True)
    return python


def _run(command: Sequence[str | Path]) -> tuple[float, bytes]:
    """Run a command on one core. Returns the CPU time that it took, and its output."""
    before = _children_seconds()
    output = subprocess.run([*_ONE_CORE, *command], check=True, stdout=subprocess.PIPE).stdout
    return _children_seconds() - before, output


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _units(output: bytes) -> list[set[tuple[str, str]]]:
    steps = (step for line in output.splitlines() for step in json.loads(line)["steps"])
    return [{(power, unit) for power, units in step["units"].items() for unit in units} for step in steps]
