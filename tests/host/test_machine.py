"""What `status`, `restore` and `verify` say of the judge's process, disk and database."""

import resource
import sqlite3
from contextlib import closing

from mailgm.heartbeat import Recorder
from mailgm.service import real_time
from tests.host.terminal import mailgm, serving
from tests.post import servers


def test_a_serving_judge_is_healthy_and_refuses_a_restore_until_it_stops(judge):
    backup = judge.folder / "backup.db"
    mailgm(judge.config, "backup", backup)
    with serving(judge.config):
        assert mailgm(judge.config, "status").startswith("Healthy")
        assert "a judge is running" in mailgm(judge.config, "restore", backup, "--replace", status=1)
    assert "The judge has stopped" in mailgm(judge.config, "status", status=1)
    assert "Restored" in mailgm(judge.config, "restore", backup, "--replace")


def test_a_judge_that_is_running_without_a_heartbeat_is_unhealthy(judge):
    recorder = Recorder(judge.services)
    recorder.start_serving()
    recorder.beat(real_time().replace(year=2020, day=1), None)
    assert "no heartbeat" in mailgm(judge.config, "status", status=1)
    recorder.stop_serving()


def test_a_failing_login_is_unhealthy_until_it_works(tmp_path):
    config = tmp_path / "mailgm.toml"
    with servers.pymap() as imap:
        servers.configure(tmp_path, imap.toml(password="wrong"))
        mailgm(config, "tick")
        assert "The mailbox can't be read" in mailgm(config, "status", status=1)
        servers.configure(tmp_path, imap.toml())
        mailgm(config, "tick")
    assert mailgm(config, "status").startswith("Healthy")


def new_sqlite_judge(folder):
    servers.configure(folder)
    mailgm(folder / "mailgm.toml", "tick")
    return folder / "mailgm.toml"


def test_a_full_disk_is_unhealthy(tmp_path):
    """A limit on the size of files stands for the disk."""
    config = new_sqlite_judge(tmp_path)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, limits[1]))
    try:
        said = mailgm(config, "status", status=1)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "is full" in said


def test_a_damaged_database_is_found_by_status_and_verify(tmp_path):
    config = new_sqlite_judge(tmp_path)
    with closing(sqlite3.connect(tmp_path / "mailgm.db")) as connection:
        (page,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'blobs'").fetchone()
        (size,) = connection.execute("PRAGMA page_size").fetchone()
    with (tmp_path / "mailgm.db").open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    assert '"healthy": false' in mailgm(config, "status", "--json", status=1)
    assert "is damaged" in mailgm(config, "status", status=1)
    assert "is damaged" in mailgm(config, "verify", status=1)
