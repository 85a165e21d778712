"""Anarchy, played by letter."""

import pytest

from tests.correspondence import Table
from tests.parts.anarchy.cases import LIBRARY

BOARD = LIBRARY.by_id("standard").board


def march(game):
    """One season in which every army heads for the nearest centre that isn't its own. Then any retreats lapse."""
    position, letters = game.export(), {}
    for power, units in position["units"].items():
        far = BOARD.distances(BOARD.centers - set(position["centers"].get(power, ())))
        places = [unit.split()[1] for unit in units if unit.startswith("A")]
        goals = {place: min(sorted({place, *BOARD[place].army}), key=far.get) for place in places}
        letters[power] = "\n".join(f"A {at} H" if at == to else f"A {at}-{to}" for at, to in goals.items())
    game.run(**{power: text for power, text in letters.items() if text})
    if game.export()["phase"].endswith("R"):
        game.run()


def play_a_year(game):
    march(game)
    march(game)
    position = game.export()
    if position["phase"].endswith("A"):
        occupied = {unit.split()[1][:3] for units in position["units"].values() for unit in units}
        builds = {
            power: [f"BUILD A {code}" for code in position["homes"].get(power, owned) if code not in occupied]
            for power, owned in position["centers"].items()
            if len(owned) > len(position["units"].get(power, ()))
        }
        game.run(**{power: "\n".join(lines) for power, lines in builds.items() if lines})


def join(judge, count):
    players = [judge.person(f"p{number}@example.net") for number in range(count)]
    for player in players:
        player.send("JOIN demo")
    return players


@pytest.mark.parametrize(("variant", "players"), [("anarchy-1", 34), ("anarchy-2", 17), ("anarchy-4", 7)])
@pytest.mark.trial
def test_two_years(judge, variant, players):
    game = judge.game(variant, seed="two years")
    dealt = game.export()["centers"]
    for power, player in game.players.items():
        told = next(line for line in player.last("notice").text.splitlines() if line.startswith("You were dealt"))
        assert all(BOARD.name(code) in told for code in dealt[power])
    assert len(dealt) == players
    # Most of the table builds nothing, which leaves centres for the others to take.
    game.run(**dict.fromkeys(list(dealt)[4:], "No builds"), AVOCET=f"BUILD A {dealt['AVOCET'][0]}")
    assert list(game.export()["units"]) == list(dealt)[:4]
    play_a_year(game)
    play_a_year(game)
    end = game.export()
    assert end["phase"] == "S1903M"
    assert all(len(units) <= len(end["centers"][power]) for power, units in end["units"].items())
    assert max(map(len, end["units"].values())) > len(dealt["AVOCET"])
    assert all(player.last("results").raw.count(b"image/png") for player in game.players.values())


def test_2_each_player_names_his_country(judge):
    game = judge.game("anarchy-4", seed="3")
    assert "Your country is called Grand Fenwick" in game["AVOCET"].send("NAME COUNTRY Grand Fenwick").text
    assert "already means" in game["BITTERN"].send("NAME COUNTRY grand fenwick").text
    home = game.export()["centers"]["AVOCET"][0]
    assert f"On file for Grand Fenwick:\n  Build A {BOARD.name(home)}" in (
        game["AVOCET"].send(f"Grand Fenwick: BUILD A {home}").text
    )
    for name in ("Grand Fenwick", "Avocet"):
        game["BITTERN"].send(f"PRESS TO {name}\nDear {name}\nENDPRESS")
        assert f"Press from Bittern to Grand Fenwick:\n\nDear {name}" in game["AVOCET"].last("press").text
    results = game.run().text
    assert "GRAND FENWICK\n" in results
    assert "BITTERN: no orders received" in results
    assert "any longer" in game["BITTERN"].send("NAME COUNTRY Latecomia").text
    assert "(S) Grand Fenwick A Munich" in game["EGRET"].send("A Ber S Grand Fenwick A Mun").text


def test_a_name_given_on_joining_is_used_from_the_start(judge):
    judge.gm.send("CREATE demo anarchy-4")
    ann = judge.person("ann@example.net")
    assert "NAME COUNTRY" in ann.send("JOIN demo").text
    ann.send("NAME COUNTRY Ruritania")
    join(judge, 6)
    assert "You play Ruritania." in ann.last("notice").text


@pytest.mark.parametrize("name", ["Hold", "A Par", "Paris to Burgundy", "Build"])
def test_a_name_that_would_muddle_orders_is_refused(judge, name):
    judge.gm.send("CREATE demo anarchy-4")
    assert "already means" in judge.person("ann@example.net").send(f"JOIN demo\nNAME COUNTRY {name}").text


def test_the_opening_notice_gives_the_whole_deal_and_asks_for_a_name(judge):
    game = judge.game("anarchy-4", seed="3")
    notice = game["AVOCET"].last("notice").text
    assert "Bittern (3): Denmark, Naples, Vienna." in notice
    assert "NAME COUNTRY" in notice


def test_the_gm_deals_at_random_for_fewer_players(judge):
    assert "Not done" not in judge.gm.send("CREATE demo anarchy-4\nSET PLAYERS 3\nSET DEAL RANDOM\nSET HOMES 5").text
    join(judge, 3)
    game = judge.export("demo")
    assert {power: len(game["centers"][power]) for power in game["players"]} == {"AVOCET": 5, "BITTERN": 5, "CURLEW": 5}


def test_an_impossible_deal_is_refused_and_changes_nothing(judge):
    judge.gm.send("CREATE demo anarchy-4\nSET DEAL RANDOM\nSET DEAL BY COUNTRY")
    before = judge.export("demo")
    receipt = judge.gm.send("SET SPACING 9\nSET PLAYERS 12\nSET HOMES 2").text
    assert receipt.count("Not done") == 3
    assert "It leaves no deal" in receipt
    assert judge.export("demo") == before


def test_the_table_shrinks_to_those_who_have_joined_and_no_further(judge):
    judge.gm.send("CREATE demo anarchy-4")
    players = join(judge, 3)
    assert "without a seat" in judge.gm.send("SET PLAYERS 2").text
    judge.gm.send("SET PLAYERS 3")
    assert all("has begun" in player.last().text for player in players)


@pytest.fixture
def on_the_brink(judge):
    """Fall 1901 of Anarchy I. Avocet owns Brest, Marseilles and Paris, and can take Belgium and Munich."""
    game = Table(judge, "demo", {power: judge.person(f"{power.lower()}@example.net") for power in ("AUK", "AVOCET")})
    judge.gm.send("CREATE demo anarchy-1\nSET PLAYERS 2")
    judge.reseed("demo", "brink")
    judge.gm.send("SEAT Auk auk@example.net\nSEAT Avocet avocet@example.net\nSTART")
    dealt = game.export()["centers"]
    wanted = {"BRE", "MAR", "PAR", "BEL", "MUN"}
    game.run(AUK="WAIVE", AVOCET="WAIVE")
    edits = [f"OWNER {code} Avocet" for code in ("BRE", "MAR", "PAR")] + ["PLACE Avocet A Pic", "PLACE Avocet A Bur"]
    edits += [f"OWNER {code} Auk" for code in set(dealt["AVOCET"]) - wanted]
    assert "Not done" not in game.gm.send("\n".join(edits)).text
    game.gm.send("PROCESS Spring 1901")
    return game


def test_homes_sent_with_the_fall_moves(on_the_brink):
    game = on_the_brink
    receipt = game["AVOCET"].send("A Pic-Bel\nA Bur-Mun\nHOMES Par, Bel, Mun\nBUILD A Par, A Mun").text
    assert "Homes: Belgium, Munich, Paris" in receipt
    assert "can't" not in receipt
    game.gm.send("PROCESS Fall 1901")
    game.gm.send("PROCESS Winter 1901")
    assert game.export()["homes"] == {"AVOCET": ["BEL", "MUN", "PAR"]}
    results = game["AVOCET"].last("results").text
    assert "Homes:\n  Avocet: Belgium, Munich and Paris" in results
    assert "You build only in Belgium, Munich and Paris." in results


def test_homes_named_in_the_winter(on_the_brink):
    game = on_the_brink
    game["AVOCET"].send("A Pic-Bel\nA Bur-Mun")
    game.gm.send("PROCESS Fall 1901")
    asked = "Name 3 homes now, with HOMES. If you don't, your homes will be Brest, Marseilles and Paris"
    assert asked in game["AVOCET"].last("results").text
    receipt = game["AVOCET"].send("HOMES Par, Bel, Mun\nBUILD F Bre").text
    assert "WARNING: with those homes you can't build in Brest." in receipt
    assert "Still to order: 1 build." in receipt
    assert "Still to order" not in game["AVOCET"].send("BUILD A Par").text
    assert "  Build A Paris\n  Homes: Belgium, Munich, Paris" in game.run().text
