"""Anonymity's press, reports and ending."""

import pytest

from tests.anonymity.masquerade import SEATS, shown, start


@pytest.fixture
def game(judge):
    return start(judge)


@pytest.mark.trial
def test_two_years_by_the_regular_rules_and_then_the_seats_are_revealed(game):
    game.run(FRANCE="A Mar-Spa\nA Par-Bur", TURKEY="A Con-Bul")
    game.run(FRANCE="A Bur-Bel\nBUILD F Mar, A Par", TURKEY="A Bul H\nBUILD A Con")
    game.run(FRANCE="A Par-Bur\nA Bel-Ruh")
    game.run(FRANCE="A Bur-Mun\nA Ruh S A Bur-Mun\nBUILD A Par")
    game.run(GERMANY="A Mun R Sil")
    game.run(GERMANY="REMOVE A Sil")
    position = game.export()
    assert (position["phase"], len(position["units"]["FRANCE"])) == ("S1903M", 6)
    reports = [mail.text for mail in game["ITALY"].inbox if mail.kind == "results"]
    assert not any(name in report.split() for report in reports for name in SEATS.values())
    game.order(**dict.fromkeys(SEATS, "SET DRAW"))
    for told in (game["ITALY"].last("results"), game["ITALY"].send("SUMMARY")):
        assert all(f"{power.title()}: {name}" in told.text for power, name in SEATS.items())


def test_an_offer_to_stand_by_shows_no_seat_and_wins_a_player_no_second_one(game):
    zed = game.judge.person("zed@example.net")
    zed.send("STANDBY demo")
    game["FRANCE"].send("RESIGN")
    answers = {each.send("STANDBY demo").text for each in (zed, game["FRANCE"], game["ITALY"])}
    game["TURKEY"].send("RESIGN")
    players = game.export()["players"]
    assert (players["FRANCE"], players.get("TURKEY")) == (zed.address, None)
    assert answers == {game.judge.person("yan@example.net").send("STANDBY demo").text}


def test_everyone_knows_who_is_playing(game):
    assert "\n".join(sorted(SEATS.values())) in game["ITALY"].last("notice").text


def test_every_player_gets_the_same_results(game):
    game.run(FRANCE="A Par-Bur")
    assert len({repr(shown(player.last("results"), but=["To"])) for player in game.players.values()}) == 1


def test_orders_for_units_that_are_not_there_are_not_printed(game):
    report = game.run(FRANCE="A Par-Bur\nA Gas-Spa\nA Mun-Ruh").text
    report += game["ITALY"].send("HISTORY\nHISTORY NJUDGE").text
    assert "A Paris-Burgundy" in report
    assert "Gascony" not in report
    assert "Ruhr" not in report


@pytest.mark.parametrize("whom", ["France", "F", "Gus, France"])
def test_press_never_goes_to_a_country(game, whom):
    game["ENGLAND"].send("SET NAME France")
    assert "never to a country" in game["TURKEY"].send(f"PRESS TO {whom}\nThe password is owl\nENDPRESS").text
    assert not any(mail.kind == "press" for mail in game.judge.sent)


def test_press_goes_to_people_under_the_writers_name_or_any_countrys(game):
    game["TURKEY"].send("PRESS TO Ann\nOne\nENDPRESS\nPRESS AS Austria TO ann@example.net\nTwo\nENDPRESS")
    subjects = [mail.subject for mail in game["FRANCE"].inbox if mail.kind == "press"]
    assert subjects == ["demo: press from Ben to Ann", "demo: press from Austria to Ann"]


def test_two_players_with_one_name_both_get_their_press(game):
    game["ENGLAND"].send("SET NAME Ann")
    game["TURKEY"].send("PRESS TO ann@example.net, cal@example.net\nHello\nENDPRESS")
    assert [mail.to for mail in game.judge.sent if mail.kind == "press"] == ["ann@example.net", "cal@example.net"]


def test_a_release_is_unsigned_or_signed_with_any_country(game):
    game["TURKEY"].send("PRESS\nOne\nENDPRESS\nPRESS AS France\nTwo\nENDPRESS")
    assert "From France:\nTwo\n\nFrom someone unnamed:\nOne" in game.run().text


def test_the_gm_is_told_who_really_protests(game):
    game["TURKEY"].send("DECOY France\nPROTEST Unfair")
    assert "Turkey (ben@example.net) protests" in game.gm.last().text


def test_there_are_no_decoys_in_an_open_game(judge):
    game = judge.game()
    assert "isn't anonymous" in game["FRANCE"].send("DECOY Turkey\nA Par-Bur").text
    assert game.export()["orders"] == {}
