"""Two years of Militarism, played by mail."""

import pytest

BUILDS = {
    "AUSTRIA": "Build 3C Vie, 3C Bud, 2P Vie, T Tri",
    "ENGLAND": "Build A/F Lon, TT Edi, C Edi, C Lvp",
    "FRANCE": "Build 4C Par, 3C Mar, 3T Bre",
    "GERMANY": "Build CC Mun, A Ber, F Kie, P Ber",
    "ITALY": "Build A Ven, F Nap",
    "RUSSIA": "Build A War, A Mos, CT Sev, TT Stpsc, P Mos",
    "TURKEY": "Build A Con, F Ank, 3P Smy",
}


def flat(mail):
    return " ".join(mail.text.split())


def units(game, power):
    return ", ".join(game.export()["units"][power])


def first_builds(game):
    receipts = game.order(**BUILDS)
    assert flat(receipts["ITALY"]).startswith("Your builds for Winter 1900 leave 12 points to spend.")
    assert "WAIVE gives up all that are left" in flat(receipts["ITALY"])
    assert "You have 30 supply points and upkeep is 0" in flat(receipts["ITALY"])
    assert "You can still build up to 4 corps at 3, 4 task forces at 3, 2 C/Ts at 6 or 3" in flat(receipts["ITALY"])
    assert "Austria: 30 supply points; upkeep 0, builds 29, unspent 1." in flat(game.run())
    assert units(game, "FRANCE") == "3T BRE, 3C MAR, 4C PAR"


def spring_1901(game):
    receipts = game.order(
        FRANCE="A Par-Bur, CC Mar-Spa, CC Mar-Pie\nThe rest hold",
        AUSTRIA="CC Vie-Gal, A Bud-Ser, P Vie-Gal (L) Moscow, Budapest, Tyrolia\nP Vie-Mos\nT Tri-Alb",
        RUSSIA="CC War-Gal, P Mos-Ukr\nWar (F) Aus 1P Vie",
        ENGLAND="A/F Lon-Nth, TT Edi-Nrg",
    )
    assert "2C Marseilles-Piedmont will fail: earlier orders leave only 1 corps" in flat(receipts["FRANCE"])
    game.order(FRANCE="CC Mar-Spa, C Mar-Pie")
    assert "1 plane from Vienna will have nowhere to land" in flat(receipts["AUSTRIA"])
    assert "To land them there, add (L) Ukraine" in flat(receipts["RUSSIA"])
    trial = game["GERMANY"].send("TRY\nFrance: A Par-Bur\nGermany: CC Mun-Bur, P Ber-Bur\nEND")
    assert "stood off by 2 German corps from Munich, 3 against 3" in flat(trial)
    game.gm.send("OVERRIDE T Tri-Alb FAILS BECAUSE the harbour is mined\nPLACE Italy C Rom\nDELETE T Nap")
    report = flat(game.run())
    assert "P Vienna-Galicia (L) Budapest" in report and "Tyrolia" not in report
    assert "kept out by 2 Austrian corps from Vienna, 2 against 3" in report
    assert "the harbour is mined" in report
    assert units(game, "AUSTRIA") == "1P BUD, 2C GAL, 3C SER, 1T TRI, 1C VIE, 1P WAR"
    assert units(game, "ITALY") == "2T NAP, 1C ROM, 3C VEN"
    assert "SER" in game.export()["centers"]["AUSTRIA"]


def fall_1901(game):
    """Every power's conditional orders cover the retreats and the Winter, so they run with the moves."""
    report = game.run(
        FRANCE="A Bur-Mun\nIF A Bur-Mun succeeds THEN BUILD CC Par, A Mar, P Par ELSE BUILD T Bre\nWAIVE",
        GERMANY="CC Mun H (retreat: Ber, Sil, OTB)\nC Ber-Pru\nREMOVE T Kie, C Pru, T Kie",
        ENGLAND="CC/TT Nth-Bel, C/T Nth-Nwy\nBuild nothing",
        **{
            power: f"{unit} H\nNo builds"
            for power, unit in [("AUSTRIA", "C Vie"), ("ITALY", "C Rom"), ("RUSSIA", "C Mos")]
        },
    )
    assert game.export()["phase"] == "S1902M"
    assert units(game, "GERMANY") == "3C BER, 1P BER, 1T KIE, 1C SIL"
    assert units(game, "FRANCE") == "3T BRE, 3C MAR, 3C MUN, 3C PAR, 1C PIE, 2C SPA"
    assert "France: 48 supply points; upkeep 30, builds 15, unspent 3." in flat(report)
    assert "England also holds North Sea." in flat(report)


def the_year_1902(game):
    game.run(
        ENGLAND="CC/TT Bel disembark, CC Bel-Hol",
        RUSSIA="DESTROY Austria P War\nC Sev-Rum",
        FRANCE="T Bre-Eng",
    )
    assert "2T BEL, 1C EDI, 2C HOL" in units(game, "ENGLAND")
    assert "WAR" not in units(game, "AUSTRIA")
    receipt = game["FRANCE"].send("T Eng-Nth")
    assert "You have 48 supply points and upkeep is 45" in flat(receipt)
    game.run(RUSSIA="TRANSFER Rum TO Turkey")
    assert "RUM" in game.export()["centers"]["TURKEY"]
    assert "annihilated units cost 4" in flat(game["AUSTRIA"].send("Build C Vie"))
    assert "Austria: 39 supply points; annihilated 4, upkeep 25, builds 3, unspent 7." in flat(game.run())
    assert game.export()["phase"] == "S1903M"


@pytest.mark.trial
def test_two_years_by_mail(judge):
    game = judge.game("militarism")
    for season in (first_builds, spring_1901, fall_1901, the_year_1902):
        season(game)


def test_a_receipt_warns_of_a_unit_out_of_supply(judge):
    game = judge.game("militarism")
    game.run(**BUILDS)
    game.gm.send("PLACE France C Ukr")
    assert "out of supply after these orders" in (receipt := flat(game["FRANCE"].send("C Ukr H")))
    assert "1 corps in Ukraine" in receipt
