"""A player is marked NMR only if the judge could hear them and they could hear the judge."""

import asyncio
import sqlite3
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from unittest.mock import patch

import pytest

from mailgm.heartbeat import Recorder
from mailgm.post import received
from mailgm.service import Judge
from mailgm.store import database
from tests.correspondence import GM, START, letter
from tests.host.terminal import mailgm
from tests.post import servers

LMTP = '[listen]\nport = 0\nprotocol = "lmtp"\n'


def second_turn(judge, **options):
    """A game in Fall 1901, since the first turn waits for everyone."""
    game = judge.game(**options)
    game.run()
    return game


def has_run(game):
    return game.export()["phase"] != "F1901M"


@contextmanager
def sending_fails(judge):
    outbox = judge.folder / "outbox"
    outbox.rename(judge.folder / "moved")
    outbox.write_text("A file in the Maildir's place.")
    yield
    outbox.unlink()


@contextmanager
def serving(judge):
    """Leaves the record that `serve` would, from the judge's present time."""
    recorder = Recorder(judge.services)
    recorder.start_serving()
    recorder.beat(judge.now, None)
    yield recorder
    recorder.stop_serving()


def stamped(raw, time, server="mx.example.org"):
    return f"Received: from a.example.net\r\n\tby {server} (Postfix); {format_datetime(time)}\r\n".encode() + raw


def orders(player, text):
    return letter(player.address, text, replying_to=player.last())


def test_a_judge_that_was_down_until_grace_ended_gives_the_grace_then(judge):
    game = second_turn(judge)
    game.hold("FRANCE")
    mails = judge.tick(game.deadline, days=3)
    others = [mail for mail in mails if mail.subject != "demo: the results will be late"]
    assert [(mail.to, mail.kind) for mail in others] == [("france@example.net", "reminder")]
    assert judge.tick(hours=23) == []
    game["FRANCE"].write("A Par-Bur")
    judge.tick()
    assert "A BUR" in game.export()["units"]["FRANCE"]


def test_grace_runs_from_when_its_mail_left(judge):
    game = second_turn(judge)
    game.hold("FRANCE")
    with sending_fails(judge):
        judge.tick(game.deadline)
        judge.tick(days=2)
    assert any(mail.to == GM and "grace period has not been sent" in mail.text for mail in judge.tick(hours=1))
    judge.tick(hours=23, minutes=59)
    assert not has_run(game)
    judge.tick(minutes=1)
    assert "FRANCE: NMR" in game.gm.last("results").text


@pytest.mark.parametrize(("late", "runs"), [(timedelta(), True), (timedelta(days=2), False)])
def test_a_game_without_grace_gives_some_for_a_reminder_that_an_outage_lost(judge, late, runs):
    game = second_turn(judge, settings="SET GRACE 0 hours")
    game.hold("FRANCE")
    judge.tick(game.deadline + late)
    assert has_run(game) is runs
    judge.tick(hours=12)
    assert "FRANCE: NMR" in game.gm.last("results").text


@pytest.mark.parametrize("says_yes", [True, False])
def test_a_letter_whose_confirm_has_not_left_holds_the_phase_and_gets_time_for_its_yes(judge, says_yes):
    game = second_turn(judge)
    game.hold()
    judge.now = game.deadline - timedelta(hours=1)
    with sending_fails(judge):
        game["FRANCE"].write("A Par-Bur", replying_to=None)
        judge.tick(game.deadline, days=2)
    judge.tick(hours=1)
    judge.tick(hours=23)
    assert not has_run(game)
    if says_yes:
        game["FRANCE"].write("YES", replying_to=game["FRANCE"].last("confirm"))
    judge.tick(hours=1)
    assert has_run(game)
    assert ("A BUR" in game.export()["units"]["FRANCE"]) is says_yes


def test_a_confirm_that_left_at_once_holds_nothing(judge):
    game = second_turn(judge)
    game.hold()
    judge.now = game.deadline - timedelta(minutes=1)
    game["FRANCE"].write("A Par-Bur", replying_to=None)
    assert any("never confirmed" in mail.text for mail in judge.tick(game.deadline))
    assert has_run(game)


def test_a_player_gets_time_to_mend_orders_whose_refusal_was_held_up(judge):
    game = second_turn(judge)
    game.hold("FRANCE")
    judge.tick(game.deadline)
    judge.now += timedelta(hours=20)
    with sending_fails(judge):
        game["FRANCE"].write("My orders are on the back of this card.")
        judge.tick(hours=10)
    judge.tick(hours=1)
    game["FRANCE"].write("A Par-Bur")
    judge.tick()
    assert "A BUR" in game.export()["units"]["FRANCE"]


def test_after_a_listeners_outage_the_phase_waits_for_queued_mail(open_judge):
    judge = open_judge(more=LMTP)
    game = second_turn(judge)
    game.hold()
    deadline = game.deadline
    judge.now = deadline - timedelta(hours=3)
    with serving(judge):
        change = stamped(orders(game["FRANCE"], "A Par-Bur"), deadline - timedelta(hours=1))
        late = stamped(orders(game["ITALY"], "A Ven-Pie"), deadline + timedelta(minutes=1))
    judge.now = deadline + timedelta(hours=1)

    async def retry():
        running = Judge(judge.services, lambda: judge.now)
        running._accept(change, ())
        running._accept(late, ())

    with serving(judge):
        (notice,) = judge.tick()
        assert (notice.to, "outage" in notice.text) == (GM, True)
        judge.tick(minutes=119)
        assert not has_run(game)
        asyncio.run(retry())
        judge.tick(minutes=1)
    units = game.export()["units"]
    assert "A BUR" in units["FRANCE"]
    assert "A VEN" in units["ITALY"]


def test_ticks_that_were_steady_and_broke_off_across_a_deadline_are_an_outage(judge):
    game = second_turn(judge)
    game.hold()
    judge.now = game.deadline - timedelta(hours=3)
    for _ in range(5):
        judge.tick(minutes=15)
    assert "has stopped" in mailgm(judge.config, "status", "--now", game.deadline.isoformat(), status=1)
    assert "outage" in judge.tick(game.deadline, hours=1)[0].text
    assert not has_run(game)
    judge.tick(hours=2)
    assert has_run(game)


def test_a_letter_that_deliver_could_not_store_is_tried_again_and_counts(judge):
    game = second_turn(judge)
    game.hold()
    sent = game.deadline - timedelta(minutes=5)
    change = stamped(orders(game["FRANCE"], "A Par-Bur"), sent)
    settings = judge.config.read_text()
    judge.config.write_text(f"{settings}\n[a typo")
    mailgm(judge.config, "deliver", "--now", sent.isoformat(), input=change, status=75)
    judge.config.write_text(settings)
    mailgm(judge.config, "tick", "--now", (sent + timedelta(minutes=10)).isoformat())
    assert not has_run(game)
    mailgm(judge.config, "deliver", "--now", (sent + timedelta(minutes=20)).isoformat(), input=change)
    judge.tick(sent, minutes=35)
    assert "A BUR" in game.export()["units"]["FRANCE"]


def test_deliver_exits_75_for_a_locked_database_or_a_missing_configuration(tmp_path, monkeypatch):
    config = tmp_path / "mailgm.toml"
    raw = letter("ann@example.net", "HELP")
    mailgm(config, "deliver", input=raw, status=75)
    servers.configure(tmp_path)
    mailgm(config, "tick")
    monkeypatch.setattr(database, "_BUSY_SECONDS", 0.1)
    with closing(sqlite3.connect(tmp_path / "mailgm.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "locked" in mailgm(config, "deliver", input=raw, status=75)
    mailgm(config, "deliver", input=raw)


@pytest.mark.parametrize(
    ("host", "protocol", "named", "trusted"),
    [
        ("127.0.0.1", "lmtp", None, True),
        ("127.0.0.1", "lmtp", "other.example.org", False),
        ("127.0.0.1", "smtp", None, False),
        ("127.0.0.1", "smtp", "mx.example.org", True),
        ("0.0.0.0", "lmtp", "mx.example.org", False),
        ("0.0.0.0", "smtp", "mx.example.org", False),
        ("10.0.0.2", "lmtp", None, True),
        ("10.0.0.2", "smtp", "mx.example.org", False),
    ],
)
def test_which_listeners_trust_a_received_time(tmp_path, host, protocol, named, trusted):
    judge = servers.table("judge", address="judge@example.org", mail_server=named)
    config = servers.configure(tmp_path, judge, servers.table("listen", host=host, protocol=protocol))
    raw = stamped(letter("ann@example.net", "HELP"), START)
    assert received.time_behind_listener(config, raw) == (START if trusted else None)


def test_only_the_topmost_received_time_is_read_and_only_if_it_is_likely(judge):
    config = judge.services.config
    forged = stamped(letter("ann@example.net", "HELP"), START - timedelta(days=1))
    assert received.time_behind_pipe(config, stamped(forged, START)) == START
    assert received.time_behind_pipe(config, stamped(forged, START, "mx.notexample.org")) is None
    assert received.time_behind_pipe(config, b"Received: by mx.example.org; never\r\n" + forged) is None
    assert received.arrival(START + timedelta(hours=1), START) == START
    assert received.arrival(START - timedelta(days=60), START) == START


def test_a_new_mailbox_gives_up_its_letters_for_running_games_and_the_rest_are_logged(judge, caplog):
    judge.now = datetime.now(UTC) - timedelta(hours=1)
    game = judge.game()
    with servers.pymap() as imap:
        imap.append(letter("france@example.net", "RESIGN"), arrived=judge.now - timedelta(days=9))
        recent = orders(game["FRANCE"], "A Par-Bur"), letter("shop@example.com", "Buy now")
        imap.append(*recent, arrived=judge.now + timedelta(minutes=30))
        judge.config.write_text(judge.config.read_text() + imap.toml())
        mailgm(judge.config, "tick")
    assert game.export()["orders"] == {"FRANCE": ["A PAR - BUR"]}
    assert len(mailgm(judge.config, "letters", "list").splitlines()) == 1
    assert "skipped 2 earlier messages, and read 1" in caplog.text


@pytest.mark.trial
def test_the_game_waits_for_a_standbys_letter_that_was_set_aside(judge):
    game = judge.game()
    zed = judge.person("zed@example.net")
    zed.send("STANDBY demo")
    game.hold("FRANCE")
    judge.gm.send("PROCESS")
    game.hold("FRANCE")
    judge.faults_expected = True
    with patch("mailgm.club.commands.file_orders.file_orders", side_effect=RuntimeError):
        zed.write("A Par-Bur")
    game.let_the_deadline_pass()
    assert game.export()["phase"] == "F1901M"
    assert "a standby's letter" in judge.gm.last().text
