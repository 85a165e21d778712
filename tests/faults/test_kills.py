"""The judge is killed or stopped while mail flows and deadlines fall. MAILGM_FAULT_SEED picks other moments."""

import os
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from tests.faults.trial import MOVES, PATIENCE, now
from tests.post.servers import wait_until

pytestmark = pytest.mark.trial

SEED = int(os.environ.get("MAILGM_FAULT_SEED", 1969))
MOST_LETTERS = 25


@contextmanager
def mail_flowing(trial, game, *listeners):
    """France and Russia write to the game, each letter after the last is accepted."""
    enough = threading.Event()

    def write(power):
        for number in range(MOST_LETTERS):
            if not trial.post(trial.draft(game, power), listeners[number % len(listeners)]) or enough.wait(0.05):
                return

    with ThreadPoolExecutor() as pool:
        writers = [pool.submit(write, power) for power in MOVES]
        try:
            yield
        finally:
            enough.set()
    for writer in writers:
        writer.result()


def test_kill_9_at_random_moments(on_either, open_trial):
    trial, dice = open_trial(games=6), random.Random(SEED)
    for game in trial.tables:
        server = trial.serve()
        trial.set_deadline(game, 0.7)
        with mail_flowing(trial, game, server):
            time.sleep(dice.uniform(0.1, 4))
            server.kill()
    server = trial.serve()
    trial.settle()
    assert len(trial.written) >= 12
    assert trial.repeats() <= len(trial.tables)
    assert "agree" in trial.run("verify").stdout
    server.stop()


def test_three_servers_share_one_database_and_one_mailbox_and_one_is_killed(on_postgresql, open_trial):
    trial, dice = open_trial(games=6), random.Random(SEED)
    hosts = [server.wait_until_ready() for server in [trial.launch(host) for host in range(3)]]
    games = list(trial.tables)
    for game in games[:3]:
        trial.set_deadline(game, 1)
    with mail_flowing(trial, games[0], *hosts), mail_flowing(trial, games[1], *reversed(hosts)):
        time.sleep(2)
    trial.settle()
    assert trial.repeats() == 0
    for game in games[3:]:
        trial.set_deadline(game, 1)
    with mail_flowing(trial, games[3], *hosts), mail_flowing(trial, games[4], *hosts[1:]):
        time.sleep(dice.uniform(1, 3.5))
        hosts[0].kill()
        time.sleep(1)
    trial.settle()
    assert trial.repeats() <= 1
    assert sum(" is handled" in host.said for host in hosts) > 1
    assert not any("Will try again" in host.said for host in hosts)
    for host in hosts[1:]:
        host.stop()


def test_a_mail_in_flight_at_a_kill_goes_again_at_once_as_the_same_mail(on_either, open_trial):
    trial = open_trial()
    server = trial.serve()
    trial.smtp_wire.call_at(b"\r\n.\r\n", server.kill)
    written = trial.write()
    wait_until(lambda: server.process.poll() is not None and trial.has_answer(written), PATIENCE)
    trial.serve()
    wait_until(lambda: trial.repeats() == 1, 14)
    trial.settle()


def test_sigterm_while_mail_flows_repeats_nothing(on_either, open_trial):
    trial, dice = open_trial(games=2), random.Random(SEED)
    for game in trial.tables:
        server = trial.serve()
        trial.set_deadline(game, 0.7)
        with mail_flowing(trial, game, server):
            time.sleep(dice.uniform(0.5, 3.5))
            server.stop()
    trial.serve()
    trial.settle()
    assert trial.repeats() == 0


def test_sigterm_does_not_wait_for_servers_that_have_gone_silent(open_trial):
    trial = open_trial()
    server = trial.serve()
    trial.wait_for_answer(trial.write())
    trial.smtp_wire.frozen = trial.imap_wire.frozen = True
    sent, deadline = len(trial.smtp_wire.sent), trial.set_deadline("g1", 1)
    trial.write()
    wait_until(lambda: len(trial.smtp_wire.sent) > sent and (now() - deadline).total_seconds() > 1, PATIENCE)
    server.stop()
    trial.smtp_wire.frozen = trial.imap_wire.frozen = False
    trial.serve()
    trial.settle()
