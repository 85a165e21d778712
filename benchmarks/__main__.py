"""`python -m benchmarks`: each speed target, and the automatic player's figures."""

import argparse
import os
import platform
import re
import tempfile
from pathlib import Path

from benchmarks import adjudication, autoplay, balance, crowds, letters, workers

_ROWS = ("adjudicate", "letters", "workers", "deadlines", "issue", "autoplay", "balance")
_CHECKOUT = Path(__file__).resolve().parent.parent


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(_ROWS)}; by default, all")
    parser.add_argument("--games", type=Path, default=_CHECKOUT.parent / "shared/cases/games.jsonl")
    parser.add_argument("--peer", type=Path, default=_CHECKOUT / ".venv/peer", help="a venv for the other engine")
    parser.add_argument("--folder", type=Path, help="where to work, which decides the disk that is measured")
    parser.add_argument("--tiny", action="store_true", help="make letters and workers short, only to see that they run")
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - set(_ROWS):
        parser.error(f"there is no row called {unknown.pop()}")
    print(_machine(), flush=True)
    for row in arguments.rows or _ROWS:
        with tempfile.TemporaryDirectory(prefix="mailgm-bench-", dir=arguments.folder) as name:
            lines = {
                "adjudicate": lambda _: adjudication.measure(arguments.games, arguments.peer),
                "letters": lambda folder: letters.measure(folder, arguments.tiny),
                "workers": lambda folder: workers.measure(folder, arguments.tiny),
                "deadlines": crowds.measure_deadlines,
                "issue": crowds.measure_issue,
                "autoplay": lambda _: autoplay.measure(),
                "balance": lambda _: balance.measure(),
            }[row](Path(name))
            print(f"\n{row} (load average {os.getloadavg()[0]:.1f})", flush=True)
            for line in lines:
                print(f"  {line}", flush=True)


def _machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"


main()
