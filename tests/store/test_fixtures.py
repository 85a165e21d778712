"""The database of each release, which every later release must open whole."""

import json
import lzma
import sqlite3
from contextlib import closing
from datetime import datetime
from importlib.metadata import version

import pytest
from sqlalchemy import select, text

from mailgm.host import backups
from mailgm.service import open_services
from mailgm.store import schema
from mailgm.store.base import Base
from mailgm.store.database import Database
from mailgm.store.mail import MailKind, Outgoing
from tests.correspondence import Table
from tests.host.terminal import mailgm
from tests.store.make_fixture import FIXTURES

RELEASES = sorted(file.stem for file in FIXTURES.glob("*.json"))


@pytest.fixture(params=RELEASES)
def release(request):
    return request.param


@pytest.fixture
def old_file(release, tmp_path):
    return unpacked(release, tmp_path)


def unpacked(release, folder):
    file = folder / "old.db"
    file.write_bytes(lzma.decompress((FIXTURES / f"{release}.db.xz").read_bytes()))
    return file


def upgrade_in_place(judge, old_file):
    """Put the old release's tables and rows on the judge's own server, and let a starting judge migrate them."""
    config = judge.services.config
    judge.close()
    with closing(Database(config.database.url)) as database, closing(Database(f"sqlite:///{old_file}")) as old:
        if database.has_one_writer:
            schema.copy_sqlite(old_file, schema.sqlite_file(database.engine.url))
        else:
            with database.engine.begin() as target:
                target.execute(text("DROP SCHEMA public CASCADE; CREATE SCHEMA public"))
            with old.engine.connect() as source:
                schema.upgrade(database.engine, schema.revision(source))
                with database.engine.begin() as target:
                    backups._copy_rows(source, target)
    judge.services = open_services(config)


@pytest.fixture(params=["restored", "upgraded in place"])
def expected(request, judge, release, old_file):
    if request.param == "restored":
        mailgm(judge.config, "restore", old_file)
    else:
        upgrade_in_place(judge, old_file)
    expected = json.loads((FIXTURES / f"{release}.json").read_text(encoding="utf-8"))
    judge.now = datetime.fromisoformat(expected["now"])
    return expected


def as_then(now, then):
    """A later release may add keys to an export, and reword a reason."""
    if isinstance(then, dict) and isinstance(now, dict) and all(key.islower() for key in then) and then:
        return {key: then[key] if key == "reason" else as_then(now.get(key), then[key]) for key in then}
    if isinstance(then, list) and isinstance(now, list) and len(now) == len(then):
        return [as_then(*pair) for pair in zip(now, then, strict=True)]
    return now


def test_this_version_has_a_stored_database():
    assert version("mailgm") in RELEASES


def test_a_poll_that_was_open_in_the_first_release_keeps_its_ballots(judge, tmp_path):
    old_file = unpacked("0.1.0", tmp_path)
    with closing(sqlite3.connect(old_file)) as old, old:
        old.execute("UPDATE games SET poll = 'Faster?' WHERE name = 'demo'")
        old.execute("UPDATE seats SET ballot = (power = 'FRANCE') WHERE power IN ('FRANCE', 'ITALY', 'RUSSIA')")
    upgrade_in_place(judge, old_file)
    judge.now = datetime.fromisoformat(json.loads((FIXTURES / "0.1.0.json").read_text(encoding="utf-8"))["now"])
    judge.gm.send("GAME demo\nPROCESS F1901M", replying_to=None)
    assert "Faster?\nYes 1, no 2" in judge.gm.last("results").text


def test_every_row_loads_and_every_game_is_as_it_was(judge, expected):
    assert mailgm(judge.config, "verify").count("agrees with its log") == 3
    with judge.services.database.reading() as session:
        loaded = {name: len(session.execute(select(table)).all()) for name, table in Base.metadata.tables.items()}
    assert expected["rows"] == {"alembic_version": 1} | {
        name: loaded[name] for name in loaded.keys() & expected["rows"]
    }
    for name, export in expected["exports"].items():
        assert as_then(json.loads(mailgm(judge.config, "export", name)), export) == export


def test_the_games_play_on_by_mail(judge, expected):
    def old_address(power, kind):
        theirs = Outgoing.recipient == game[power].address, Outgoing.game_name == "demo", Outgoing.kind == kind
        with judge.services.database.reading() as session:
            return session.scalars(select(Outgoing.reply_to).where(*theirs).order_by(Outgoing.id.desc())).first()

    def table(name):
        return Table(judge, name, {power: judge.person(each) for power, each in judge.export(name)["players"].items()})

    game = table("demo")
    assert "Constantinople-Bulgaria" in game["TURKEY"].write("YES", to=old_address("TURKEY", MailKind.CONFIRM)).text
    assert game["ITALY"].write("F1901M\nA Tyr-Boh", to=old_address("ITALY", MailKind.RESULTS)).kind == "receipt"
    game.let_the_deadline_pass()
    units = game.export()["units"]
    assert {"A BEL", "A PAR"} <= set(units["FRANCE"]) and "A BUL" in units["TURKEY"]
    assert "A BOH" in next(step for step in game.export()["steps"] if step["phase"] == "F1901M")["units"]["ITALY"]
    for name, first in (("ring", ""), ("stacks", "RESUME\n")):
        phase = judge.export(name)["phase"]
        judge.gm.send(f"GAME {name}\n{first}PROCESS {phase}", replying_to=None)
        assert judge.export(name)["phase"] != phase
    reader = judge.person("reader@example.net")
    reader.send("ISSUE 1")
    assert any("Welcome to the first issue." in mail.text for mail in reader.inbox)
    mailgm(judge.config, "verify")
