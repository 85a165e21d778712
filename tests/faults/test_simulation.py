"""Random outages, refusals and floods cost no player a move. MAILGM_FAULT_SEED picks others."""

import asyncio
import logging
import os
from datetime import timedelta

import pytest

from mailgm.club.turns import listening, nmr
from tests.faults.simulation import FAULTS, Simulation
from tests.post.servers import smtp_sink

pytestmark = pytest.mark.trial

SEED = int(os.environ.get("MAILGM_FAULT_SEED", 1969))


@pytest.fixture
def simulate(open_judge, monkeypatch, caplog):
    caplog.set_level(logging.ERROR)
    # The simulated judge has one heartbeat at each step.
    monkeypatch.setattr(listening, "LONGEST_BETWEEN_HEARTBEATS", timedelta(hours=1))

    def run(faults, **options):
        with smtp_sink("none", None) as smtp:
            simulation = Simulation(open_judge(**options), smtp, SEED)
            asyncio.run(simulation.run(faults))
        print(dict(simulation.tally))
        return simulation

    return run


@pytest.mark.timeout(1200)
def test_a_thousand_faults_wrong_no_one_and_the_game_goes_on(simulate):
    simulation = simulate(1000)
    tally = simulation.tally
    assert simulation.wrongs == []
    assert all(tally[kind] > 100 for kind in FAULTS)
    assert tally["turns"] >= tally["hours"] / 48
    assert tally["NMRs of the absent"] > 0


def test_it_catches_a_judge_that_does_not_wait_for_queued_mail(simulate):
    assert simulate(1000, judge="redelivery_minutes = 0").wrongs


def test_it_catches_a_judge_that_takes_unsent_mail_for_sent(simulate, monkeypatch):
    monkeypatch.setattr(nmr, "is_held_up_by_us", lambda mail: False)
    assert simulate(1000).wrongs
