"""Copies of a judge's database, so that each process migrates once and sets up each kind of game once."""

import mailbox
import os
import sqlite3
import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path

from mailgm.store import schema
from mailgm.store.database import Database
from tests import postgres

_taken = {}


def make_empty_database(folder):
    """Give a new judge's folder a database that has already been migrated."""
    file = folder / "mailgm.db"
    if not (file.exists() or os.environ.get("MAILGM_TEST_DATABASE")):
        file.touch(0o600)
        file.write_bytes(_empty_database())


@cache
def _empty_database():
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "mailgm.db"
        with closing(Database(f"sqlite:///{file}")) as database:
            schema.upgrade(database.engine)
        return file.read_bytes()


@cache
def migrated_postgresql(server_url):
    """Name a database on this server that has been migrated, for new ones to be copied from."""
    with closing(Database(postgres.create(server_url))) as database:
        schema.upgrade(database.engine)
        return database.engine.url.database


class Lineage:
    """The set-up steps that one judge has been through, for as long as it has been through nothing else."""

    def __init__(self, judge):
        self._judge = judge
        self._database = sqlite3.connect(judge.folder / "mailgm.db", check_same_thread=False)
        self._steps = (judge.config.read_text(encoding="utf-8"),)
        self._state = self._present_state()

    def add(self, step, take_step):
        """Take a step, or else become a copy of an earlier judge that took the same ones."""
        if self._state is None or self._state != self._present_state():
            self.end()
            take_step()
            return
        self._steps += (step,)
        if self._steps in _taken:
            self._restore(*_taken[self._steps])
        else:
            take_step()
            copy = sqlite3.connect(":memory:", check_same_thread=False)
            self._database.backup(copy)
            _taken[self._steps] = copy, self._judge.now, list(self._judge.sent)
        self._state = self._present_state()

    def end(self):
        self._state = None
        self._database.close()

    def _present_state(self):
        # This number changes whenever another connection commits anything.
        version = self._database.execute("PRAGMA data_version").fetchone()
        return version, self._judge.now, self._judge.services.config

    def _restore(self, copy, now, sent):
        copy.backup(self._database)
        mailbox.Maildir(self._judge.folder / "outbox")
        self._judge.now = now
        self._judge.sent += sent[len(self._judge.sent) :]
