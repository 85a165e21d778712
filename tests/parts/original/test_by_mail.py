"""1958 Diplomacy, played by letter."""

import pytest


@pytest.mark.trial
def test_two_years(judge):
    game = judge.game("1958")
    receipt = game["ENGLAND"].send("A Lon boards F Lon\nF Lon-Nth\nF Lon-Wsx").text
    assert "All 3 units are ordered" in receipt
    assert "sails with the fleet that goes to North Sea" in receipt
    assert "boards F London" in game["ENGLAND"].send("MOVES London").text
    game.run(FRANCE="A Par-Bur\nA Par-Gas\nF Bre-Bob", GERMANY="A Ber-Bav\nA Ber-Kie\nF Kie-Den")
    assert game.export()["units"]["ENGLAND"] == ["F WSX", "F+A NTH"]

    game.run(
        ENGLAND="F Nth-Bel\nIf F Nth-Bel succeeds, build F Lon",
        FRANCE="A Bur-Swi\nA Gas-Spa",
        GERMANY="A Bav-Swa\nA Kie-Hol",
    )
    game.run(FRANCE="Build F Bre\nBuild F Bre", GERMANY="Build A Ber\nBuild A Ber")
    assert game.export()["units"]["FRANCE"] == ["A SPA", "A SWI", "F BOB", "F BRE", "F BRE"]

    game.run(ENGLAND="A Bel lands\nF Bel-Fla", GERMANY="A Swa-Lor")
    assert game.export()["units"]["ENGLAND"] == ["A BEL", "F FLA", "F LON", "F WSX"]
    results = game.run(GERMANY="A Lor-Par", FRANCE="A Spa-Por")
    assert "France has lost its capital" in results.text
    assert b"image/png" in results.raw
    results = game.run(GERMANY="Build F Kie", FRANCE="Make Marseilles my capital")
    assert "The French capital is now Marseilles." in results.text
    end = game.export()
    assert (end["phase"], end["capitals"]["FRANCE"]) == ("S1903M", "MAR")


@pytest.mark.trial
def test_the_gm_edits_a_pile_and_rules_on_its_orders(judge):
    game = judge.game("1958")
    assert "has placed" in game.gm.send("PLACE France A Par").text
    assert "no room" in game.gm.send("PLACE Germany A Par").text
    assert "has removed" in game.gm.send("DELETE A Ber").text
    assert "has placed" in game.gm.send("PLACE Russia F+A Whi").text
    game.order(FRANCE="A Par-Bur\nA Par-Gas\nA Par-Lor", ENGLAND="A Lon B\nF Lon-Nth", GERMANY="F Kie-Nth")
    for ruling in ("A Par-Gas FAILS", "F Lon-Nth SUCCEEDS", "A Lon boards F Lon SUCCEEDS"):
        assert "PREVIEW shows" in game.gm.send(f"OVERRIDE {ruling} BECAUSE it was so agreed").text
    game.run()
    units = game.export()["units"]
    assert units["FRANCE"] == ["A BUR", "A LOR", "A PAR", "F BRE"]
    assert units["ENGLAND"] == ["F LON", "F+A NTH"]
    assert units["GERMANY"] == ["A BER", "F KIE"]


@pytest.mark.trial
def test_an_answer_about_one_unit_leaves_the_rest_of_its_pile_alone(judge):
    game = judge.game("1958")
    asked = game["ENGLAND"].send("F Lon-Nth\nLon-Wsx")
    assert "2. F London-Wessex" in asked.text
    receipt = game["ENGLAND"].send("2", replying_to=asked).text
    assert "On file for England:\n  F London-North Sea\n  F London-Wessex" in receipt
