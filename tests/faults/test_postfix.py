"""The judge behind a real Postfix, with an outage across a deadline."""

import sys
from datetime import timedelta
from email.utils import format_datetime

import pytest

from mailgm.club.games import deadlines
from tests.correspondence import GM, letter
from tests.faults.postfix import postfix
from tests.faults.trial import PATIENCE, now
from tests.host.terminal import mailgm, serving
from tests.post.servers import HOST, free_port, table, wait_until

pytestmark = pytest.mark.trial


def game_with_all_orders(judge):
    judge.now = now() - timedelta(hours=1)
    game = judge.game()
    game.hold()
    return game


def write_on_each_side_of_a_deadline(judge, game, server):
    """France changes an order in time. Italy does so late, with a forged Received field that says otherwise."""
    server.send(letter("france@example.net", "A Par-Bur", replying_to=game["FRANCE"].last()))
    server.wait_for("deferred", 1)
    deadline = now()
    with judge.services.transaction(deadline - timedelta(minutes=30)) as transaction:
        deadlines.set_deadline(transaction, transaction.game_named(game.name), deadline)
    wait_until(lambda: now() > deadline + timedelta(seconds=1.1))
    forged = {"Received": f"by mx.example.org (Postfix); {format_datetime(deadline - timedelta(minutes=5))}"}
    server.send(letter("italy@example.net", "A Ven-Pie", replying_to=game["ITALY"].last(), headers=forged))


def check_the_run(judge, game):
    assert game.export()["steps"] == []
    judge.tick(now(), hours=1)
    assert any(mail.to == GM and "after an outage" in mail.text for mail in judge.sent)
    assert "locked" in game["ITALY"].last("receipt").text
    units = game.export()["units"]
    assert "A BUR" in units["FRANCE"]
    assert "A VEN" in units["ITALY"]


def test_by_lmtp(open_judge):
    port = free_port()
    judge = open_judge(more=table("listen", port=port, protocol="lmtp"))
    game = game_with_all_orders(judge)
    with postfix(f"lmtp:inet:{HOST}:{port}") as server:
        with serving(judge.config):
            server.send(letter("turkey@example.net", "A Con-Bul", replying_to=game["TURKEY"].last()))
            server.wait_for("sent", 1)
        write_on_each_side_of_a_deadline(judge, game, server)
        server.wait_for("deferred", 2)
        mailgm(judge.config, "tick")
        assert "listener is closed" in mailgm(judge.config, "status", status=1)
        with serving(judge.config) as log:
            server.retry()
            server.wait_for("sent", 3)
            wait_until(lambda: judge.deliver() is not None and "outage" in game.gm.last().text, PATIENCE)
            check_the_run(judge, game)
    assert "A BUL" in game.export()["units"]["TURKEY"]
    assert "Traceback" not in log.read_text()


def test_by_pipe(judge):
    game = game_with_all_orders(judge)
    deliver = [sys.executable, "-m", "mailgm", "--config", judge.config, "deliver"]
    settings = judge.config.read_text()
    with postfix("mailgm") as server:
        judge.config.write_text(f"{settings}\n[a typo")
        server.pipe_one_letter(deliver)
        write_on_each_side_of_a_deadline(judge, game, server)
        judge.config.write_text(settings)
        mailgm(judge.config, "tick")
        server.pipe_one_letter(deliver)
        server.wait_for("sent", 1)
        server.pipe_one_letter(deliver)
        server.retry()
        server.wait_for("sent", 2)
    check_the_run(judge, game)
