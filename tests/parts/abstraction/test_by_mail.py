"""Abstraction, played by letter and by automatic players."""

from itertools import pairwise

import pytest
from sqlalchemy import select

from mailgm.autoplay import suggest
from mailgm.language.orders.write import print_order, write_order
from mailgm.parts import load_variant
from mailgm.rules import play
from mailgm.rules.adjudication import CentreTaken
from mailgm.store.games import Game
from tests.parts.abstraction.table import VARIANT

BY_MAIL = ("ENGLAND", "FRANCE", "ITALY")


def test_a_voyage_by_letter(judge):
    game = judge.game("abstraction")
    game.run(FRANCE="F Mar-GoL, A Lyo-Mar", ITALY="F Nap-Tys")
    assert "boards the fleet in Gulf of Lyon" in game["FRANCE"].send("MOVES Marseilles").text

    receipt = game["FRANCE"].send("A Mar boards F GoL; A/F GoL-WMS; A disembarks Mor\nIf I take Morocco, build F Mar")
    assert "first sails to Western Mediterranean, and then lands its army in Morocco" in receipt.text
    assert receipt.text.index("boards") < receipt.text.index("Lyon-Western") < receipt.text.index("lands its army")
    assert "will fail" in game.gm.send("OVERRIDE A WMS-Mor FAILS BECAUSE of a storm").text
    results = game.run()
    assert "is lost unless it lands within 3 moves" in results.text
    assert game.export()["aboard"] == {"FRANCE": {"WMS": 1}}

    assert "can't stand there" in game.gm.send("PLACE FRANCE F+A Gas").text
    game.gm.send("PLACE FRANCE A/F MAO")
    assert "F+A MAO" in game.export()["units"]["FRANCE"]


@pytest.mark.parametrize(("vote", "verdict"), [("SET DRAW France, Italy", "drawn"), ("SET CONCEDE Italy", "conceded")])
def test_all_may_concede_or_draw_without_some_survivors(judge, vote, verdict):
    game = judge.game("abstraction")
    game.order(**dict.fromkeys(game.players, vote))
    assert game.export()["outcome"]["verdict"] == verdict


@pytest.mark.trial
def test_two_years(judge):
    game = judge.game("abstraction")
    game.gm.send("\n".join(f"SEAT {power} AUTO" for power in game.players if power not in BY_MAIL))
    while game.export()["phase"] != "July 1916":
        with judge.services.database.reading() as session:
            position = session.scalars(select(Game)).one().position
        for power in BY_MAIL:
            orders = suggest(VARIANT, position, power, "1")
            if orders:
                game.order(**{power: "\n".join(print_order(order, VARIANT) for order in orders)})
                assert sorted(game.export()["orders"][power]) == sorted(write_order(each, VARIANT) for each in orders)
        assert "has run" in game.gm.send("PROCESS", replying_to=game.gm.last(game=game.name)).text
        assert "ILLEGAL" not in game.gm.last("results").text
    played = [result["order"] for step in game.export()["steps"] for result in step["results"] if result["ok"]]
    assert any("DISEMBARKS" in order for order in played)


@pytest.mark.parametrize("seas", [2, 4, 5])
def test_the_automatic_player_carries_an_army_over_an_ocean(seas):
    chain = ["HOME", *(f"SEA{letter}" for letter in "ABCDE"[:seas]), "BEACH"]
    provinces = {code: {"name": code, "kind": "sea", "fleet": []} for code in chain}
    for one, other in pairwise(chain):
        provinces[one]["fleet"].append(other)
        provinces[other]["fleet"].append(one)
    provinces["HOME"] |= {"kind": "coast", "center": True}
    provinces["BEACH"] |= {"kind": "coast", "army": ["CITY"]}
    provinces["CITY"] = {"name": "City", "kind": "land", "center": True, "army": ["BEACH"]}
    data = {
        "id": "ocean",
        "name": "Ocean",
        "provinces": provinces,
        "calendar": {"year": 1900, "seasons": [{"name": "Summer", "kind": "moves", "captures": True}]},
        "parts": [{"use": "army-fleets"}, {"use": "one-sea-ferries"}],
        "powers": {"RED": {"homes": ["HOME"], "units": ["A HOME", "F SEAA"]}},
    }
    variant = load_variant(data)
    position = play.opening(variant, "1")
    events = []
    for _ in range(seas + 1):
        played = play.play(variant, position, suggest(variant, position, "RED", "1"))
        position = played.position
        events += played.events
    assert events == [CentreTaken("CITY", "RED")]
