from dataclasses import replace

import pytest
from sqlalchemy import text

from mailgm.club.games import history
from mailgm.rules.sheet import OrderSheet
from mailgm.store.log import Topic
from tests.host.terminal import mailgm


def test_edits_overrides_and_rollbacks_replay(judge):
    game = judge.game()
    game.order(FRANCE="A Par-Bur")
    judge.gm.send("OVERRIDE A Par-Bur FAILS BECAUSE of snow")
    game.run()
    judge.gm.send("PLACE Italy A Tyr")
    game.run(ITALY="A Tyr-Boh")
    judge.gm.send("ROLLBACK OPEN")
    game.run(ITALY="A Tyr-Pie")
    judge.gm.send("CREATE later standard")
    assert "A PIE" in game.export()["units"]["ITALY"] and "A PAR" in game.export()["units"]["FRANCE"]
    said = mailgm(judge.config, "verify")
    assert "demo: agrees with its log" in said and "later: nothing to replay" in said
    assert "later" not in mailgm(judge.config, "verify", "DEMO")
    assert "demo" in mailgm(judge.config, "verify", "demi", status=1)


def test_each_phase_is_replayed_by_the_rulebook_that_it_was_played_by(judge):
    game = judge.game(settings="SET RULEBOOK 1971")
    judge.gm.send("PLACE England F Nth\nPLACE England F Eng\nDELETE F Lon\nPLACE England A Lon\nPLACE France F Mao")
    game.run(ENGLAND="A Lon-Bel\nF Nth C A Lon-Bel\nF Eng C A Lon-Bel", FRANCE="F Bre-Eng\nF Mao S F Bre-Eng")
    judge.gm.send("SET RULEBOOK 2023")
    assert game.export()["rulebook"] == "2023"
    assert "agrees" in mailgm(judge.config, "verify")
    with judge.services.transaction(judge.now) as transaction:
        entry = history.entries(transaction.session, transaction.game_named("demo"), Topic.STEP)[0]
        entry.data = replace(entry.data, rulebook="2023")
    assert "another outcome" in mailgm(judge.config, "verify", status=1)


def _move_a_unit(session, game, step):
    game.position = replace(game.position, units=game.position.units[1:])


def _change_the_orders(session, game, step):
    step.data = replace(step.data, sheets={**step.data.sheets, "FRANCE": OrderSheet()})


def _change_the_results(session, game, step):
    step.data = replace(step.data, played=replace(step.data.played, results=step.data.played.results[1:]))


def _lose_a_phase(session, game, step):
    session.delete(step)


def _lose_the_start(session, game, step):
    session.execute(text("DELETE FROM log WHERE topic IN ('start', 'step')"))


def _garble(session, game, step):
    session.execute(text("UPDATE log SET data = '{' WHERE id = :id"), {"id": step.id})


@pytest.mark.parametrize(
    ("tamper", "finding"),
    [
        (_move_a_unit, "The current position: it is not where the log ends, in its units"),
        (_change_the_orders, "S1901M: its orders now give another outcome"),
        (_change_the_results, "another outcome, in its results"),
        (_lose_a_phase, "it doesn't begin where the log had got to"),
        (_lose_the_start, "the log doesn't say how the game began"),
        (_garble, "S1901M: it can't be read"),
    ],
)
def test_tampering_is_caught(judge, tamper, finding):
    judge.game().run(FRANCE="A Par-Bur")
    with judge.services.transaction(judge.now) as transaction:
        game = transaction.game_named("demo")
        tamper(transaction.session, game, history.entries(transaction.session, game, Topic.STEP)[0])
    assert finding in mailgm(judge.config, "verify", status=1)
