"""A server in a process of its own, an SMTP connection to it on loopback, and the Maildir that it writes."""

import fcntl
import os
import re
import signal
import smtplib
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.correspondence import Postbox
from tests.post.servers import HOST, wait_until

_PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class Server:
    folder: Path
    pid: int
    smtp: smtplib.SMTP

    def post(self, raw: bytes) -> None:
        recipient = re.search(rb"^To:\s+(\S+)", raw, re.MULTILINE)[1].decode()
        self.smtp.sendmail("player@example.net", [recipient], raw)

    def collect(self) -> list[bytes]:
        """Takes the new mail out of the Maildir, and returns the first part of each."""
        found = []
        for entry in list(os.scandir(self.folder / "outbox/new")):
            with Path(entry).open("rb") as file:
                found.append(file.read(4096))
            Path(entry).unlink()
        return found

    def exchange(self, *letters: bytes) -> tuple[float, list[bytes]]:
        """The seconds from the first SMTP command until every letter's answer is in the Maildir, and the answers."""
        with _signalling_new_files(self.folder / "outbox/new"):
            began = time.perf_counter()
            for raw in letters:
                self.post(raw)
            self._wait_for_signals(len(letters))
            seconds = time.perf_counter() - began
        return seconds, self.collect()

    def wait_for_answers(self, count: int) -> None:
        """Wait until there are this many new mails in the Maildir."""
        with _signalling_new_files(self.folder / "outbox/new"):
            self._wait_for_signals(count)

    def _wait_for_signals(self, count: int) -> None:
        while len(os.listdir(self.folder / "outbox/new")) < count:  # noqa: PTH208
            if not signal.sigtimedwait([signal.SIGIO], _PATIENCE_SECONDS):
                raise TimeoutError(f"No answer. The server's log ends: {self.log[-1000:]}")

    @property
    def log(self) -> str:
        return (self.folder / "log").read_text()

    @property
    def peak_megabytes(self) -> float:
        return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.pid}/status").read_text())[1]) * 1024 / 1e6


@contextmanager
def _signalling_new_files(folder: Path) -> Iterator[None]:
    """Linux sends SIGIO for each. Polling would take processor time from the server that is being measured."""
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGIO])
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.fcntl(descriptor, fcntl.F_NOTIFY, fcntl.DN_CREATE | fcntl.DN_MULTISHOT)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def running(folder: Path, *arguments: str | Path) -> Iterator[Server]:
    folder.mkdir(exist_ok=True)
    log = folder / "log"
    with log.open("wb") as output, subprocess.Popen([sys.executable, "-m", *arguments], stderr=output) as process:
        try:
            wait_until(lambda: "listening on port" in log.read_text(), _PATIENCE_SECONDS)
            port = int(re.search(r"listening on port (\d+)", log.read_text())[1])
            with smtplib.SMTP(HOST, port, "player.test", _PATIENCE_SECONDS) as smtp:
                yield Server(folder, process.pid, smtp)
        finally:
            process.terminate()


@contextmanager
def serving(judge: Postbox) -> Iterator[Server]:
    judge.close()  # The last connection to close folds SQLite's journal into the database.
    with running(judge.folder, "mailgm", "--config", judge.config, "serve") as server:
        yield server
    judge.close()
