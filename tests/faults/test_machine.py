"""The judge's own machine fails it: the disk fills, the clock jumps, the database hangs up."""

import resource
import time
from datetime import timedelta
from pathlib import Path

import pytest
from sqlalchemy import text

from mailgm.store.games import Game
from mailgm.store.mail import MailState, Outgoing
from tests.faults.trial import PATIENCE
from tests.post.servers import missing, wait_until

pytestmark = pytest.mark.trial


def test_the_disk_fills(on_sqlite, open_trial):
    """A limit on the size of files stands for the disk. It is raised by steps, so that it strikes at each stage."""
    trial = open_trial()
    server = trial.serve()
    trial.wait_for_answer(trial.write())
    journal, refused = Path(f"{trial.services.database.engine.url.database}-wal"), 0
    for pages in range(0, 36, 3):
        room = journal.stat().st_size + pages * 4096
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
        refused += not trial.post(trial.draft())
        time.sleep(0.2)
    trial.write(power="RUSSIA")
    trial.set_deadline("g1", 1)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (journal.stat().st_size, resource.RLIM_INFINITY))
    wait_until(lambda: "can't be stored" in server.said or trial.has_answer(trial.written[-1]), PATIENCE)
    time.sleep(2)
    assert refused
    assert "Will try again" in server.said
    assert trial.count(Game.turn == 1) == 1
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    trial.settle()
    server.stop()
    with trial.services.database.reading() as session:
        assert session.scalar(text("PRAGMA integrity_check")) == "ok"


class FalseClock:
    """libfaketime changes the wall clock of one process, and leaves its monotonic clock alone, as a real jump does."""

    def __init__(self, folder):
        library = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)
        if library is None:
            missing("libfaketime")
        self._file = folder / "faketime"
        self.environment = {"LD_PRELOAD": str(library), "FAKETIME_TIMESTAMP_FILE": str(self._file)}
        self.environment |= {"FAKETIME_NO_CACHE": "1", "FAKETIME_DONT_FAKE_MONOTONIC": "1"}
        self.environment |= {"FAKETIME_FORCE_MONOTONIC_FIX": "0"}
        self.set(timedelta())

    def set(self, error):
        draft = self._file.with_suffix(".new")
        draft.write_text(f"{round(error.total_seconds()):+}\n")
        draft.replace(self._file)


def test_the_clock_jumps_back_and_then_far_forward_and_back_again(open_trial, tmp_path):
    trial, clock = open_trial(), FalseClock(tmp_path)
    trial.set_deadline("g1", 3600)
    server = trial.serve(**clock.environment)
    trial.wait_for_answer(trial.write())
    clock.set(timedelta(minutes=-30))
    trial.wait_for_answer(trial.write(power="RUSSIA"))
    assert trial.count(Game.turn == 1) == 1

    trial.smtp.refusals = {"italy@example.net": "450 4.2.0 Greylisted"}
    clock.set(timedelta(days=90))
    wait_until(lambda: trial.count(Outgoing.state == MailState.QUEUED, Outgoing.tries > 0), PATIENCE)
    clock.set(timedelta())
    trial.smtp.refusals = {}
    trial.settle()
    server.stop()


def test_postgresql_hangs_up_on_every_connection(on_postgresql, open_trial):
    trial = open_trial()
    server = trial.serve()
    others = "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    for number in range(20):
        trial.post(trial.draft(power=("FRANCE", "RUSSIA")[number % 2]))
        time.sleep(number / 400)
        with trial.services.database.reading() as session:
            session.execute(text(f"SELECT pg_terminate_backend(pid) FROM ({others} OFFSET 0) AS others"))
    trial.set_deadline("g1", 1)
    trial.write(power="RUSSIA")
    trial.settle()
    server.stop()
