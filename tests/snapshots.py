"""Copies of a judge's database, so that each process migrates once and starts each kind of game once."""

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


def take(recipe, judge):
    """Keep the judge's database, clock and mail as they are now."""
    if judge.services.config.site:
        return  # Its pages are outside the database.
    copy = sqlite3.connect(":memory:", check_same_thread=False)
    with closing(sqlite3.connect(judge.folder / "mailgm.db")) as original:
        original.backup(copy)
    _taken[recipe] = copy, judge.now, list(judge.sent)


def restore(recipe, judge):
    """Make a new judge the same as the one that was kept under this recipe. Returns whether there was one."""
    if recipe not in _taken:
        return False
    copy, now, sent = _taken[recipe]
    with closing(sqlite3.connect(judge.folder / "mailgm.db")) as target:
        copy.backup(target)
    judge.now = now
    judge.sent += sent
    return True
