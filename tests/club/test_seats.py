"""Forming a game, and keeping its seats filled."""

import itertools
from random import Random

import pytest

from mailgm.club.games.allotment import allot
from tests.correspondence import GM

POWERS = ["AUSTRIA", "ENGLAND", "FRANCE", "GERMANY", "ITALY", "RUSSIA", "TURKEY"]


def test_a_game_fills_by_join_and_starts_with_the_best_match(judge):
    judge.gm.send("HOUSE RULES\nNo whining.\nEND\nCREATE demo standard")
    lists = ["FE", "France", "GA", "Italy, Russia", "T", "R I", "A"]
    for number, wishes in enumerate(lists):
        assert f"needs {7 - number} more" in judge.gm.send("OPENINGS").text
        receipt = judge.person(f"p{number}@example.net").send(f"JOIN demo\nSET PREFERENCE {wishes}")
        assert "No whining." in receipt.text
    seats = {address[1]: power[0] for power, address in judge.export("demo")["players"].items()}
    assert "".join(seats[str(number)] for number in range(7)) == "EFGITRA"
    assert "You play England." in judge.person("p0@example.net").last("notice").text
    assert "already started" in judge.person("late@example.net").send("JOIN demo").text


def test_the_match_is_optimal_and_ties_go_by_the_seed():
    dice = Random(1)
    for _ in range(40):
        lists = [dice.sample(POWERS[:5], 5) for _ in range(5)]

        def cost(deal, lists=lists):
            return sum(wishes.index(power) for wishes, power in zip(lists, deal, strict=True))

        assert cost(allot(lists, POWERS[:5], "s")) == min(map(cost, itertools.permutations(POWERS[:5])))
    same = [POWERS] * 7
    assert allot(same, POWERS, "a") == allot(same, POWERS, "a")
    assert {allot(same, POWERS, str(seed))[0] for seed in range(60)} == set(POWERS)


def test_entry_by_approval(judge):
    judge.gm.send("CREATE demo mordor\nSET ENTRY APPROVAL\nAPPROVE early@example.net")
    assert "You have joined" in judge.person("early@example.net").send("JOIN demo").text
    ann = judge.person("ann@example.net")
    assert "GM's approval" in ann.send("JOIN demo").text
    assert "needs 4 more" in ann.send("OPENINGS").text
    assert "Only the GM" in ann.send("APPROVE ann@example.net").text
    judge.gm.write("APPROVE ann@example.net", replying_to=judge.gm.last("notice"))
    assert "needs 3 more" in ann.send("OPENINGS").text
    ann.send("WITHDRAW demo")
    assert "needs 4 more" in ann.send("OPENINGS").text


def test_those_who_are_not_admitted_are_told(judge):
    judge.gm.send("CREATE demo five-player\nSET ENTRY APPROVAL")
    first, second = judge.person("ann@example.net"), judge.person("bob@example.net")
    assert "France. No one plays Italy" in first.send("JOIN demo\nSET PREFERENCE Italy, France").text
    second.send("JOIN demo")
    judge.gm.send("EJECT ann@example.net")
    assert "taken you off" in first.last().text
    judge.gm.send("".join(f"SEAT {initial} {initial}@example.net\n" for initial in "AEFRT") + "START")
    assert "begun without you" in second.last().text


def test_start_needs_every_seat_and_a_gm_who_does_not_play(judge):
    judge.gm.send("CREATE demo mordor\nSEAT Arnor a@example.net\nSEAT Gondor b@example.net")
    assert "needs 3 more" in judge.gm.send("START").text
    assert "already has a seat" in judge.gm.send("SEAT Rohan a@example.net").text
    assert (
        "guest GM"
        in judge.gm.send(f"SEAT Rohan c@example.net\nSEAT Mordor d@example.net\nSEAT Rhovanion {GM}\nSTART").text
    )
    assert "has started" in judge.gm.send("PROMOTE guest@example.net\nSTART").text
    for line in (
        "PREVIEW",
        "ROLLBACK",
        "BECOME Mordor",
        "DELETE Udun",
        "OVERRIDE DA Udun H FAILS BECAUSE so",
        "EJECT Mordor",
    ):
        assert "only its guest GM" in judge.gm.send(line).text
    assert "For the GM only" not in judge.gm.send("STATUS").text
    assert "This is a preview" in judge.person("guest@example.net").write("PREVIEW").text


@pytest.fixture
def game(judge):
    game = judge.game()
    game.run()
    return game


def france_misses(game):
    game.hold("FRANCE")
    game.let_the_deadline_pass()
    return game.gm.last("results").text


def test_a_drop_out_is_replaced_by_a_standby(judge, game):
    standby = judge.person("sam@example.net", "Sam")
    standby.send("STANDBY")
    old_key = game["FRANCE"].last()
    assert "NMR" in france_misses(game)
    assert "shadow orders" in standby.last("notice").text
    assert "These are shadow orders" in standby.write("A Par-Bur").text
    assert "FRANCE" not in game.export()["orders"]
    report = france_misses(game)
    assert "is dropped. The standby's orders were used. Sam takes over France." in report
    assert (game.export()["players"]["FRANCE"], "A BUR" in game.export()["units"]["FRANCE"]) == (standby.address, True)
    assert "dropped" in game["FRANCE"].last("notice").text
    assert game["FRANCE"].write("A Bur-Mun", replying_to=old_key).kind == "confirm"
    assert "You don't play" in game["FRANCE"].write("YES").text
    assert "past or present player" in game["FRANCE"].send("STANDBY demo").text
    assert standby.write("A Bur-Bel").text.startswith("Only 1 of your 3")


def test_a_player_who_returns_keeps_the_seat(judge, game):
    standby = judge.person("sam@example.net")
    france_misses(game)
    standby.send("STANDBY demo")
    standby.write("A Par-Bur")
    game.run(FRANCE="A Par-Pic")
    assert "A PIC" in game.export()["units"]["FRANCE"]
    assert "weren't needed" in standby.last("notice").subject
    france_misses(game)
    assert game.export()["players"]["FRANCE"] == "france@example.net"


def test_with_no_standby_there_is_civil_disorder_until_one_comes(judge, game):
    france_misses(game)
    assert "civil disorder" in france_misses(game)
    game.hold("FRANCE")
    assert "FRANCE: civil disorder" in judge.tick(game.deadline)[-1].text
    judge.person("sam@example.net").send("STANDBY demo")
    assert game.export()["players"]["FRANCE"] == "sam@example.net"


def test_resigning_clears_the_orders_and_tells_the_table(judge, game):
    game["FRANCE"].write("A Par-Bur\nSET DRAW")
    judge.person("sam@example.net").send("STANDBY demo")
    game["FRANCE"].send("RESIGN")
    assert (game.export()["players"]["FRANCE"], game.export()["orders"]) == ("sam@example.net", {})
    assert "has resigned" in game["ITALY"].last().text
    assert "vote to end" not in judge.person("sam@example.net").write("STATUS").text


def test_a_zine_may_drop_a_player_from_all_games(open_judge):
    judge = open_judge(judge="drop_from_all_games = true")
    game, other = judge.game(), judge.game(name="other", settings="SET SCHEDULE every 20 weeks")
    game.run()
    france_misses(game)
    france_misses(game)
    assert "FRANCE" not in other.export()["players"]


def test_an_observer_gets_results_and_no_secrets(judge, game):
    reader = judge.person("reader@example.net")
    reader.send("OBSERVE demo")
    game["FRANCE"].write("A Par-Bur")
    assert "Burgundy" not in reader.write("STATUS").text
    assert "You don't play" in reader.write("A Par-Pic").text
    game.run()
    assert "A Paris-Burgundy" in reader.last("results").text
    assert "@" not in reader.last("results").text


def test_withdraw_after_a_mistyped_game_leaves_no_other(judge):
    judge.gm.send("CREATE demo standard")
    ann = judge.person("ann@example.net")
    ann.send("JOIN demo")
    assert "You have left" not in ann.send("GAME vienan\nWITHDRAW").text
    assert "1 of 7 players" in ann.send("STATUS demo").text


@pytest.mark.trial
def test_a_standby_for_any_game_who_leaves_one_is_told_how_to_stop(judge):
    game = judge.game()
    zed = judge.person("zed@example.net")
    zed.send("STANDBY")
    game.hold("FRANCE")
    judge.gm.send("PROCESS")
    assert "you may be asked again" in zed.send("WITHDRAW demo").text
    assert "you may be asked again" not in zed.send("WITHDRAW").text
    assert zed.last().kind == "receipt"
