import gzip
import os
import smtplib
import sqlite3
import threading
from contextlib import closing

import pytest

from tests.correspondence import JUDGE, letter
from tests.host.terminal import mailgm, rows, serving
from tests.post.servers import HOST, configure, free_port, table, wait_until


@pytest.fixture
def backup(judge, tmp_path):
    judge.game().run(FRANCE="A Par-Bur")
    mailgm(judge.config, "backup", tmp_path / "zine 100%?.db")
    return tmp_path / "zine 100%?.db"


@pytest.mark.trial
def test_a_zine_goes_to_sqlite_and_back_unchanged_and_plays_on(judge, backup, open_judge, tmp_path):
    assert backup.stat().st_mode & 0o777 == 0o600
    assert [file.name for file in tmp_path.iterdir() if not file.name.startswith("judge")] == [backup.name]
    configure(tmp_path)
    mailgm(tmp_path / "mailgm.toml", "restore", backup)
    assert rows(tmp_path / "mailgm.toml") == rows(judge.config)
    mailgm(tmp_path / "mailgm.toml", "backup", tmp_path / "second.db")
    moved = open_judge()
    mailgm(moved.config, "restore", tmp_path / "second.db")
    assert rows(moved.config) == rows(judge.config)

    moved.now, moved.sent = judge.now, judge.sent
    assert "Burgundy-Munich" in moved.person("france@example.net").send("A Bur-Mun").text
    moved.game(name="second").run()
    assert moved.export("second")["phase"] == "F1901M"


def test_restore_destroys_nothing_unasked(judge, backup):
    before = rows(judge.config)
    judge.gm.send("CREATE later standard")
    after = rows(judge.config)
    assert "--replace" in mailgm(judge.config, "restore", backup, status=1)
    assert rows(judge.config) == after != before
    mailgm(judge.config, "restore", backup, "--replace")
    assert rows(judge.config) == before


def test_a_bad_backup_changes_nothing(judge, backup, tmp_path):
    before, good, bad = rows(judge.config), backup.read_bytes(), tmp_path / "bad.db"

    def refusal(content, *statements):
        bad.write_bytes(content)
        for statement in statements:
            with closing(sqlite3.connect(bad)) as connection, connection:
                connection.execute(statement)
        said = mailgm(judge.config, "restore", bad, "--replace", status=1)
        assert rows(judge.config) == before
        return said

    assert "unpack it" in refusal(gzip.compress(good))
    assert "bad.db" in refusal(good[: len(good) // 2])
    assert "not a mailgm backup" in refusal(b"")
    assert "not a mailgm backup" in refusal(b"", "CREATE TABLE recipes (name)")
    assert "newer mailgm" in refusal(good, "UPDATE alembic_version SET version_num = '9999'")
    assert "foreign key" in refusal(good, "DELETE FROM people").lower()
    assert "outbox" in refusal(good, "DROP TABLE outbox")


def test_backup_overwrites_nothing_unasked(judge, backup, tmp_path):
    backup.write_text("precious")
    assert "--replace" in mailgm(judge.config, "backup", backup, status=1)
    assert backup.read_text() == "precious"
    mailgm(judge.config, "backup", backup, "--replace")
    assert backup.read_bytes().startswith(b"SQLite")
    assert "no folder" in mailgm(judge.config, "backup", tmp_path / "absent" / "x.db", status=1)
    if not os.environ.get("MAILGM_TEST_DATABASE"):
        assert "database itself" in mailgm(judge.config, "backup", judge.folder / "mailgm.db", "--replace", status=1)


@pytest.mark.trial
def test_backups_made_while_mail_flows_are_each_of_one_moment(open_judge, tmp_path):
    port, stop, accepted = free_port(), threading.Event(), []
    judge = open_judge(more=table("listen", port=port))

    def write():
        with smtplib.SMTP(HOST, port, "localhost") as smtp:
            while not stop.wait(0.01):
                sender = f"reader{len(accepted)}@example.net"
                smtp.sendmail(sender, [JUDGE], letter(sender, "SET NAME Reader"))
                accepted.append(sender)

    with serving(judge.config):
        writer = threading.Thread(target=write)
        writer.start()
        try:
            for number in range(1, 5):
                wait_until(lambda least=number * 15: len(accepted) >= least)
                at_least = len(accepted)
                mailgm(judge.config, "backup", tmp_path / "live.db", "--replace")
                with closing(sqlite3.connect(tmp_path / "live.db")) as copy:
                    letters, held = copy.execute("SELECT count(*), sum(state = 'held') FROM letters").fetchone()
                    assert letters >= at_least
                    assert copy.execute("SELECT count(*) FROM outbox").fetchone() == (held,)
        finally:
            stop.set()
            writer.join()
    assert held > 0
