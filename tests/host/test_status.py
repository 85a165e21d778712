"""`mailgm status` and `mailgm letters`."""

import json
from datetime import timedelta

import pytest

from mailgm.club.letters import handle, receive
from mailgm.club.turns import commit
from mailgm.store.mail import Via
from tests.correspondence import letter
from tests.host.terminal import mailgm
from tests.post.servers import configure, smtp_sink


def status(judge, healthy, **later):
    now = (judge.now + timedelta(**later)).isoformat()
    report = json.loads(mailgm(judge.config, "status", "--json", "--now", now, status=0 if healthy else 1))
    assert report["healthy"] is healthy
    return report


def fail(*_):
    raise RuntimeError("a fault")


@pytest.fixture
def game(judge):
    return judge.game()


@pytest.fixture
def set_aside(judge, game, monkeypatch):
    """The number of France's letter, on which the judge fails until `monkeypatch.undo()`."""
    game.hold("FRANCE")
    judge.faults_expected = True
    monkeypatch.setattr(handle, "answer", fail)
    game["FRANCE"].write("A Par-Bur")
    return int(mailgm(judge.config, "letters", "list").split()[0])


def test_games_deadlines_and_held_letters_are_shown(judge, game):
    judge.person("stranger@example.net").write("JOIN demo")
    report = status(judge, True, hours=1)
    assert report["games"] == [
        {"name": "demo", "state": "running", "deadline": game.deadline.isoformat(), "trouble": None}
    ]
    assert report["letters"] == {"waiting": 0, "held": 1, "set_aside": 0}
    said = mailgm(judge.config, "status", "--now", judge.now.isoformat())
    assert said.startswith("Healthy") and f"demo  running  due {game.deadline:%a %Y-%m-%d %H:%M} UTC" in said


def test_a_game_is_overdue_when_nothing_serves_but_not_in_grace(judge, game):
    game.run()
    judge.now = game.deadline
    assert "overdue" in status(judge, False, hours=1)["problems"][0]
    judge.tick()
    assert game.export()["phase"] == "F1901M"
    status(judge, True, hours=1)


def test_a_game_that_the_judge_fails_on_is_unhealthy_until_it_runs(judge, game, monkeypatch):
    game.hold()
    judge.faults_expected = True
    monkeypatch.setattr(commit, "process", fail)
    judge.tick(game.deadline)
    assert "has failed" in status(judge, False)["problems"][0]
    monkeypatch.undo()
    judge.tick(minutes=11)
    status(judge, True)


def test_a_letter_may_not_wait_long(judge):
    receive.store(judge.services, letter("ann@example.net", "HELP"), judge.now, Via.FILE)
    status(judge, True, minutes=14)
    assert "waited too long: 1" in status(judge, False, minutes=16)["problems"][0]


def test_mail_is_stuck_when_the_server_takes_none_but_not_for_a_quota(open_judge):
    with smtp_sink() as smtp:
        judge = open_judge(outgoing=smtp.toml(per_day=2))
        smtp.refusals["MAIL"] = "451 4.3.0 Closed for repairs"
        judge.deliver(*(letter(f"reader{number}@example.net", "HELP") for number in range(3)))
        assert "Closed for repairs" in status(judge, False, hours=1)["problems"][0]
        smtp.refusals.clear()
        judge.tick()
        assert status(judge, True, hours=1)["outbox"]["queued"] == 2


def test_a_missing_database_is_unhealthy_and_is_not_created(tmp_path):
    configure(tmp_path)
    assert "no database" in mailgm(tmp_path / "mailgm.toml", "status", status=1)
    assert not (tmp_path / "mailgm.db").exists()


def test_a_letter_retried_after_the_deadline_counts_as_on_time(judge, game, set_aside, monkeypatch):
    judge.tick(game.deadline, days=3)
    assert [problem.split()[:3] for problem in status(judge, False)["problems"]] == [
        ["Letters", "set", "aside:"],
        ["The", "game", "demo"],
    ]
    retry = "letters", "retry", set_aside, "--now", judge.now.isoformat()
    assert "set aside again" in mailgm(judge.config, *retry, status=1)
    monkeypatch.undo()
    assert "is handled" in mailgm(judge.config, *retry)
    assert "Only one that is set aside" in mailgm(judge.config, *retry, status=1)
    judge.tick()
    assert "A BUR" in game.export()["units"]["FRANCE"]
    status(judge, True)


def test_a_dropped_letter_holds_nothing_up_and_can_still_be_read(judge, set_aside):
    mailgm(judge.config, "letters", "drop", set_aside)
    status(judge, True)
    assert "No letter" in mailgm(judge.config, "letters", "list")
    assert "dropped" in mailgm(judge.config, "letters", "list", "--all")
    assert "A Par-Bur" in mailgm(judge.config, "letters", "show", set_aside)
    assert "already ignored" in mailgm(judge.config, "letters", "drop", set_aside, status=1)
    assert "no letter 999" in mailgm(judge.config, "letters", "show", 999, status=1)


def test_a_letter_cannot_drive_the_terminal(judge):
    raw = "From: a@example.net\nSubject: =?utf-8?q?=1B]0;title=07?=\n\nred \x1b[31m\x9b2J\u202e\x08 Zoë\n".encode()
    judge.deliver(raw)
    shown = mailgm(judge.config, "letters", "show", 1)
    assert r"red \x1b[31m\x9b2J\u202e\x08 Zoë" in shown
    assert shown.replace("\n", "").isprintable()
    assert mailgm(judge.config, "letters", "show", 1, "--raw").encode() == raw
