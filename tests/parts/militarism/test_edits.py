"""How the shared commands and reports treat a stack."""

import pytest


@pytest.fixture
def game(judge):
    game = judge.game("militarism")
    game.run(GERMANY="Build CC Mun, P Mun, C/T Kie", FRANCE="Build A Par, F Bre")
    return game


def test_stacks_in_receipts_and_reports(game):
    receipt = game["GERMANY"].send("RETREAT CC Mun: Ber, Sil, OTB")
    assert "can't be legal" not in receipt.text and "\n  2C Munich\n" in receipt.text
    assert "2C Paris-Burgundy" in game["FRANCE"].send("2 C Par-Bur").text
    assert "a German corps in Munich" in game["FRANCE"].send("IF there is a German C Mun THEN BUILD C Mar").text
    assert "Germany: 2C Munich, C/T Kiel, P Munich" in game.run().text


def test_the_gm_places_and_deletes_whole_forces(game):
    lines = ["DELETE P Mun", "DELETE TT Bre", "DELETE Par", "PLACE France 2C Gas", "PLACE Italy A Apu"]
    lines += ["PLACE Russia CT Stpsc", "PLACE England CC/TT Nth WITH France", "PLACE Austria 3P Gas"]
    receipt = game.gm.send("\n".join(lines)).text
    assert "placed England's 2C/T North Sea, with France's troops aboard" in receipt
    position = game.export()
    assert position["units"] == {
        "AUSTRIA": ["3P GAS"],
        "ENGLAND": ["2C/T NTH"],
        "FRANCE": ["1T BRE", "2C GAS"],
        "GERMANY": ["1C/T KIE", "2C MUN"],
        "ITALY": ["3C APU"],
        "RUSSIA": ["1C STP", "1T STP/SC"],
    }
    assert position["passengers"] == [{"at": "NTH", "power": "FRANCE"}] * 2


def test_an_edit_that_breaks_the_limits_is_refused(game):
    game.gm.send("PLACE France P Mun")
    before = game.export()
    for line, why in [
        ("PLACE France C Par", "no room in Paris"),
        ("PLACE Germany CC Mun", "no room in Munich"),
        ("PLACE France C Mun", "no room in Munich"),
        ("PLACE Germany 2P Mun", "no room in Munich"),
        ("PLACE France CT Bur", "can't stand there"),
        ("PLACE France T Spa", "which coast"),
        ("PLACE France T Mid WITH Italy", "Only a C/T"),
        ("PLACE France Gas", "what to place"),
        ("PLACE France C Gas-Spa", "couldn't read"),
        ("DELETE T Kie", "It has 1C/T KIE"),
        ("DELETE A Mun", "no such units"),
        ("DELETE P Mun", "More than one power"),
    ]:
        assert why in game.gm.send(line).text, line
    assert game.export() == before
    assert "removed France's P Munich" in game.gm.send("DELETE French P Mun").text


def test_an_override_need_not_repeat_a_landing_list_or_a_number(game):
    game.order(GERMANY="CC Mun-Bur, P Mun-Bur (L) Ruh, Silesia", FRANCE="CC Par-Bur, C Par-Pic")
    receipt = game.gm.send("OVERRIDE P Mun-Bur FAILS BECAUSE of fog\nOVERRIDE Par-Pic FAILS BECAUSE of mud")
    assert "isn't on file" not in receipt.text
    report = game.run().text
    assert "of fog" in report and "Silesia" not in report
    assert game.export()["units"]["FRANCE"] == ["3T BRE", "3C PAR"]
    assert "2C MUN" in game.export()["units"]["GERMANY"]
