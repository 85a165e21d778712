"""Games in which a person plays several countries, by mail."""

import json
import re

import pytest
from sqlalchemy import select

from mailgm.club.turns.import_game import import_game
from mailgm.host.replay import replay
from mailgm.store.games import Game
from tests.anonymity.masquerade import shown


def on_file(game):
    return game.export()["orders"]


def faults_in_replay(judge):
    with judge.services.database.reading() as session:
        return replay(session, session.scalars(select(Game.id)).one()).faults


def test_three_people_fill_the_game_and_get_the_sides_that_they_ask_for(judge):
    judge.gm.send("CREATE demo three-player")
    wishes = {"ann": "Turkey, France", "bob": "Austria", "cat": "Italy"}
    for name, wish in wishes.items():
        judge.person(f"{name}@example.net").send(f"JOIN demo\nSET PREFERENCE {wish}")

    players = judge.export("demo")["players"]
    assert {power[0]: address[:3] for power, address in players.items()} == {
        **dict.fromkeys("FT", "ann"),
        **dict.fromkeys("EGA", "bob"),
        **dict.fromkeys("RI", "cat"),
    }
    (notice,) = [mail for mail in judge.person("ann@example.net").inbox if "has begun" in mail.subject]
    assert "You play France/Turkey." in notice.text
    assert "Still to order for Turkey:\n  F Ankara" in notice.text


def test_the_gm_seats_a_side_by_any_of_its_countries(judge):
    seats = "SEAT England a@example.net\nSEAT France b@example.net\nSEAT Germany/Turkey c@example.net"
    judge.gm.send(f"CREATE demo four-player\n{seats}\nSEAT Italy d@example.net\nSEAT Russia d@example.net\nSTART")
    exported = judge.export("demo")
    assert exported["state"] == "running"
    assert exported["players"]["AUSTRIA"] == "b@example.net"
    assert exported["players"]["TURKEY"] == "c@example.net"


def test_one_letter_orders_every_country_and_gets_one_receipt(judge):
    game = judge.game("three-player")
    player = game["ENGLAND"]
    receipt = player.send("A Mun-Tyr\nAustria:\nA Vie S A Mun-Tyr\nF Lon-Nth\nGermany moves F Kie-Den\nA Par-Bur")
    assert on_file(game)["GERMANY"] == ["A MUN - TYR", "F KIE - DEN"]
    assert on_file(game)["ENGLAND"] == ["F LON - NTH"]
    assert on_file(game)["AUSTRIA"][0] == "A VIE S A MUN - TYR"
    assert "FRANCE" not in on_file(game)
    assert "Only 4 of your 9 units" in receipt.text
    assert "On file for Germany:" in player.send("ORDERS").text
    assert "moves to" in player.send("MOVES Budapest").text

    assert "All 9 units are ordered" in player.send("The rest hold").text
    player.send("CLEAR ALL")
    assert on_file(game) == {}
    player.send("UNDO")
    assert on_file(game)["GERMANY"] == ["A MUN - TYR", "F KIE - DEN", "A BER H"]

    game.run()
    (results,) = [mail for mail in player.inbox if mail.kind == "results"]
    assert "NMR" not in results.text
    assert "A TYR" in game.export()["units"]["GERMANY"]


def test_an_offer_may_be_for_any_country(judge):
    game = judge.game("four-player")
    offer = game["AUSTRIA"].write("I think the lads in Paris would enjoy Burgundy")
    game["AUSTRIA"].write("YES", replying_to=offer)
    assert on_file(game) == {"FRANCE": ["A PAR - BUR"]}


def test_retreats_and_builds_sent_ahead_go_to_the_right_country(judge):
    game = judge.game("four-player")
    game.run(AUSTRIA="A Par-Bur\nA Mar-Spa\nA Bud-Ser", GERMANY="A Mun H\nA Ber-Kie\nF Kie-Hol")
    game.gm.send("PLACE Germany A Ruh")
    receipt = game["AUSTRIA"].send(
        "A Bur H\nIf A Bur is dislodged, retreat to Gas\nIf I take Spain, build A Mar\nIf I have 1 build, build A Bud"
    )
    assert "if Austria has" in receipt.text
    later = game["ITALY"].send("A Ven H\nBuilds: F Nap, waive").text
    assert "build F Naples, then waive a build for Italy, then waive a build for Russia" in later
    results = game.run(GERMANY="A Mun-Bur\nA Ruh S A Mun-Bur")
    units = game.export()["units"]
    assert units["FRANCE"] == ["A GAS", "A MAR", "A SPA", "F BRE"]
    assert units["AUSTRIA"] == ["A BUD", "A SER", "A VIE", "F TRI"]
    assert "Centres by side: England 3, Austria/France 8, Germany/Turkey 7, Italy/Russia 7." in results.text


def test_each_country_adjusts_by_its_own_count(judge):
    game = judge.game("three-player", settings="SET SEASONS SEPARATE")
    game.run(ENGLAND="F Kie-Hol\nA Bud-Ser")
    game.gm.send("PLACE England A Yor")
    game.run()
    player = game["ENGLAND"]
    assert "can't tell which of your countries waives" in player.send("Waive").text
    receipt = player.send("Build F Kie")
    assert "Only 1 of your 3 adjustments" in receipt.text
    player.send("Waive")
    player.send("A Yor")
    assert on_file(game) == {"GERMANY": ["F KIE B"], "AUSTRIA": ["WAIVE"], "ENGLAND": ["A YOR D"]}


def test_a_side_is_reminded_misses_and_is_replaced_as_a_whole(judge):
    game = judge.game("four-player")
    standby = judge.person("standby@example.net")
    standby.send("STANDBY demo")
    game.run()
    game.hold("AUSTRIA")
    mails = game.let_the_deadline_pass()
    reminders = [mail for mail in mails if mail.kind == "reminder"]
    assert {mail.to for mail in reminders} == {"austria@example.net"}
    assert "Still to order for France" in reminders[0].text
    results = game.gm.last("results").text
    assert "AUSTRIA: NMR" in results
    assert "FRANCE: NMR" in results
    assert "TURKEY: NMR" not in results

    standby.send("A Par-Bur\nA Bud-Ser")
    game.hold("AUSTRIA")
    game.let_the_deadline_pass()
    exported = game.export()
    assert exported["players"]["FRANCE"] == exported["players"]["AUSTRIA"] == standby.address
    assert "A BUR" in exported["units"]["FRANCE"]

    game["GERMANY"].send("RESIGN")
    assert game.export()["players"].keys().isdisjoint({"GERMANY", "TURKEY"})


def test_press_reaches_a_player_once_and_each_person_has_one_vote(judge):
    game = judge.game("three-player")
    game["FRANCE"].send("PRESS TO Austria, Germany\nHello, both.\nEND")
    assert sum("Hello, both." in mail.text for mail in game["ENGLAND"].inbox) == 1
    game.order(FRANCE="SET CONCEDE Italy", ENGLAND="SET CONCEDE Russia", RUSSIA="SET CONCEDE Italy")
    assert game.export()["outcome"] == {"verdict": "conceded", "powers": ["RUSSIA", "ITALY"]}
    ratings = judge.gm.send("RATINGS three-player").text
    assert ratings.count("1.00") == 1


def test_a_side_plays_on_without_its_first_country_and_wins_on_its_total(judge):
    game = judge.game("four-player")
    lost = "".join(f"DELETE {place}\nOWNER {place} France\n" for place in ("Vie", "Bud", "Tri"))
    neutrals = ("Spa", "Por", "Bel", "Hol", "Den", "Nwy", "Swe", "Tun", "Ser", "Gre", "Rum")
    game.gm.send(lost + "".join(f"OWNER {place} France\n" for place in neutrals))
    game.run(AUSTRIA="A Mar-Pie")
    assert "Still to order for France" in game["AUSTRIA"].last("results").text
    game.gm.send("OWNER Bul Austria")
    results = game.run(AUSTRIA="A Par H")
    assert "Austria/France wins with 18 centres." in results.text
    assert game.export()["outcome"] == {"verdict": "won", "powers": ["AUSTRIA", "FRANCE"]}


@pytest.mark.parametrize(("seed", "winner", "loser"), [("2", "ENGLAND", "AUSTRIA"), ("1", "AUSTRIA", "ENGLAND")])
def test_italy_is_closed_until_the_toss_gives_it_to_a_side(judge, seed, winner, loser):
    game = judge.game("two-player", seed=seed)
    assert game.export()["phase"] == "S1914M"
    assert "ITALY" not in game.export()["players"]
    assert "Italy is neutral and closed until 1915" in game["ENGLAND"].send("A Mar-Pie").text
    game[winner].send("A Rom-Tus")
    assert "ITALY" not in on_file(game)
    game.run()
    assert "A MAR" in game.export()["units"]["FRANCE"]
    assert not any("The toss gives" in mail.text for mail in judge.sent)

    assert "The toss gives Italy to the player of" in game.run().text
    assert game.export()["players"]["ITALY"] == game[winner].address
    assert "Still to order for Italy" in game[winner].last("results").text
    game[loser].send("A Ven-Tyr")
    game.run(**{winner: "A Rom-Tus"})
    assert game.export()["units"]["ITALY"] == ["A TUS", "A VEN", "F NAP"]

    game.gm.send("ROLLBACK F1914M")
    assert "ITALY" not in game.export()["players"]
    assert faults_in_replay(judge) == []


def test_an_export_is_imported_with_its_sides_and_orders(judge):
    game = judge.game("four-player")
    game["AUSTRIA"].send("A Par-Bur\nA Bud-Ser")
    exported = json.loads(json.dumps(game.export()))
    exported["orders"]["FRANCE"] = ["A PAR - PIC"]
    with judge.services.transaction(judge.now) as transaction:
        import_game(transaction, exported, "copy", None)
    copy = judge.export("copy")
    assert copy["players"] == exported["players"]
    assert copy["orders"] == {"AUSTRIA": ["A BUD - SER"], "FRANCE": ["A PAR - PIC"]}


def test_the_automatic_player_takes_a_whole_side(judge):
    judge.gm.send("CREATE demo three-player\nSEAT Italy ann@example.net\nSEAT Turkey AUTO\nSTART WITH AUTO")
    judge.person("ann@example.net").send("A Rom-Apu\nA War-Ukr")
    judge.gm.send("PROCESS")
    (step,) = judge.export("demo")["steps"]
    assert len(step["orders"]) == 7
    results = judge.gm.last("results").text
    assert "TURKEY: automatic player" in results
    assert "ILLEGAL" not in results


def test_a_practice_game_for_two_runs_when_every_country_is_ordered(judge):
    ann = judge.person("ann@example.net")
    ann.send("PRACTICE two-player Russia")
    assert "You play England/France/Russia" in ann.last().text
    ann.send("England: all hold")
    assert ann.last("results") is None
    ann.send("The rest hold")
    assert "Spring 1914 results" in ann.last("results").subject
    ann.send("All hold")
    assert "The toss gives Italy" in ann.last("results").text


def test_the_winner_of_an_export_is_a_power_that_is_still_in_the_game(judge):
    game = judge.game("two-player")
    homes = ("Lon", "Edi", "Lvp")
    game.gm.send("\n".join(f"DELETE {home}\nOWNER {home} France" for home in homes))
    game.gm.send("DECLARE WINNER France BECAUSE the other side gave up")
    exported = game.export()
    assert exported["winner"] == "FRANCE"
    assert exported["outcome"]["powers"] == ["ENGLAND", "FRANCE", "RUSSIA"]


@pytest.mark.parametrize("variant", ["four-player", "three-player", "two-player"])
def test_status_shows_the_whole_side_and_no_orders_of_another(judge, variant):
    game = judge.game(variant)
    address = game.export()["players"]
    turkey = judge.person(address["TURKEY"])
    judge.person(address["ENGLAND"]).send("F Lon-Nth")
    turkey.send("A Con-Bul")
    status = turkey.send("STATUS").text
    side = {power.title() for power in address if address[power] == turkey.address}
    assert len(side) > 1
    assert set(re.findall(r"Still to order for (\w+)", status)) == side
    assert "On file for Turkey:\n  A Constantinople-Bulgaria" in status and "North Sea" not in status
    players = status.partition("Players\n-------\n")[2].partition("\n\n")[0].splitlines()
    assert len(players) == len(game.players)
    assert side in [set(line.partition(":")[0].split("/")) for line in players]


def test_no_mail_shows_the_toss_before_it_counts(open_judge):
    told = []
    for seed in ("1", "2"):
        judge = open_judge(judge="receipt_maps = true")
        game = judge.game("two-player", seed=seed)
        begun = len(judge.sent)
        game["ENGLAND"].send("MOVES\nMOVES Rome\nHELP\nSTATUS\nMAP\nA Rom-Tus\nA Par-Bur\nPRESS TO Italy\nHello\nEND")
        game.run()
        judge.tick(game.deadline, hours=-1)
        told.append([shown(mail) for mail in judge.sent[begun:]])
    assert told[0] == told[1]
    assert len(told[0]) > 6
