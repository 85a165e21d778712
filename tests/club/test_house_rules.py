"""Combined seasons, a game's cycle, standbys' orders sent ahead, standing orders and proxies."""

from datetime import timedelta

import pytest

WINTER = """POSITION
Winter 1902
France: A Par, A Bur, A Spa
Germany: A Mun, F Kie
France owns: Par, Bre, Mar, Spa
Germany owns: Mun, Kie, Ber
END"""
FALL = WINTER.replace("Winter", "Fall")


def units(game, power):
    return game.export()["units"].get(power, [])


@pytest.fixture
def combined(judge):
    """France and Germany each have a build, in a game that has had its first deadline."""
    game = judge.game(settings=f"{FALL}\nSET SEASONS COMBINED\nSET SCHEDULE every 3 weeks on Friday at 18:00")
    game.run()
    assert game.export()["phase"] == "W1902A"
    return game


def test_builds_and_the_next_moves_run_at_one_deadline_and_the_moves_may_depend_on_them(judge, combined):
    assert "Winter 1902 and Spring 1903" in combined["FRANCE"].last("results").text
    combined.order(
        FRANCE="Build F Bre\nF Bre-Eng\nIF Germany builds A Ber THEN A Bur-Bel ELSE A Bur-Ruh",
        GERMANY="Build A Ber. A Ber-Sil, A Mun H",
    )
    judge.tick(combined.deadline)
    assert combined.export()["phase"] == "F1903M"
    assert units(combined, "FRANCE") == ["A BEL", "A PAR", "A SPA", "F ENG"]
    assert "A SIL" in units(combined, "GERMANY")
    assert combined["FRANCE"].last("results").subject == "demo: Spring 1903 results"


def test_builds_alone_are_a_missed_move(combined):
    assert "none is ordered yet" in combined.order(FRANCE="Build F Bre", GERMANY="A Mun-Tyr")["FRANCE"].text
    combined.let_the_deadline_pass()
    report = combined.gm.last("results").text
    assert "FRANCE: NMR" in report and "GERMANY: NMR" not in report
    assert "GERMANY: no orders received for builds" in report and "Germany plays 1 short." in report
    assert "F BRE" in units(combined, "FRANCE")


@pytest.mark.parametrize(("asking", "phase"), [(["FRANCE"], "F1903M"), (["FRANCE", "GERMANY"], "S1903M")])
def test_enough_requests_separate_the_seasons(judge, combined, asking, phase):
    combined.order(FRANCE="Build F Bre\nA Par-Pic", GERMANY="Build A Ber\nA Mun H")
    already_sent = len(judge.sent)
    combined.order(**dict.fromkeys(asking, "REQUEST SEPARATION"))
    assert len(judge.sent) == already_sent + len(asking)
    judge.tick(combined.deadline)
    assert combined.export()["phase"] == phase
    if phase == "S1903M":
        assert combined.export()["orders"]["FRANCE"] == ["A PAR - PIC"]


def test_a_move_for_a_unit_that_never_came_is_told_as_lost(judge, combined):
    combined.order(FRANCE="Build A Par\nF Bre-Eng\nA Bur H", GERMANY="A Mun H")
    judge.tick(combined.deadline)
    lost = combined["FRANCE"].last("results").text.partition("proved impossible and were dropped:")[2].split("\n\n")[0]
    assert "Brest-English Channel" in lost
    assert "English Channel" not in combined["GERMANY"].last("results").text


def test_the_first_winter_is_separate(judge):
    game = judge.game(settings="SET SEASONS COMBINED")
    game.run(FRANCE="A Mar-Spa")
    game.run()
    game.run(FRANCE="Build A Mar")
    assert game.export()["phase"] == "S1902M"


def test_a_combined_run_can_be_rolled_back_to_its_moves(judge, combined):
    combined.order(FRANCE="Build F Bre\nF Bre-Eng", GERMANY="A Mun H")
    judge.tick(combined.deadline)
    combined.gm.send("ROLLBACK")
    assert (combined.export()["phase"], combined.export()["orders"]["FRANCE"]) == ("S1903M", ["F BRE - ENG"])


def test_grace_and_short_deadlines_leave_a_game_on_its_cycle(judge):
    game = judge.game(settings=f"{FALL}\nSET SCHEDULE every 3 weeks on Friday at 18:00\nSET GRACE 3 days")
    first = game.deadline
    game.hold()
    judge.tick(first)
    assert game.export()["phase"] == "W1902A" and game.deadline.time() == first.time()
    judge.tick(game.deadline)
    judge.tick(days=3)
    assert (game.export()["phase"], game.deadline) == ("S1903M", first + timedelta(weeks=3))


def test_an_absence_has_a_limit_in_all_and_the_gm_is_told(judge):
    game = judge.game(settings=FALL)
    game["FRANCE"].send(f"SET ABSENCE {judge.now:%d %B %Y} TO 1 January {judge.now.year + 1}")
    assert "will be away" in game.gm.last().subject
    game.run()
    assert game.deadline > judge.now + timedelta(days=21)
    game.run()
    assert game.deadline <= judge.now + timedelta(days=8)


def test_a_standbys_orders_sent_ahead_in_winter_are_played(judge):
    game = judge.game(settings=FALL.replace("Fall", "Spring"))
    standby = judge.person("sam@example.net")
    standby.send("STANDBY demo")
    game.run()
    game.hold("FRANCE")
    game.let_the_deadline_pass()
    receipt = standby.send("Build F Bre\nSpring 1903:\nA Bur-Bel\nF Bre-Eng", replying_to=standby.last(game="demo"))
    assert "Belgium" in receipt.text
    game.let_the_deadline_pass()
    game.hold("FRANCE")
    game.let_the_deadline_pass()
    assert game.export()["players"]["FRANCE"] == "sam@example.net"
    assert units(game, "FRANCE") == ["A BEL", "A PAR", "A SPA", "F ENG"]


def test_disbanding_a_destroyed_unit_is_no_fault(judge):
    game = judge.game(settings="POSITION\nSpring 1902\nFrance: A Spa, F Mid, A Bur\nItaly: A Por, A Ven\nEND")
    game.run(FRANCE="A Spa-Por, F Mid S A Spa-Por")
    receipt = game["ITALY"].send("Disband A Por\nA Ven H").text
    assert "off the board already" in receipt
    assert "ILLEGAL" not in receipt + game.run().text


def test_standing_orders_stand_in_for_two_seasons(judge):
    game = judge.game(settings="SET STANDING ORDERS ON")
    assert "A Paris-Burgundy" in game["FRANCE"].send("STANDING ORDERS\nA Par-Bur, the rest hold\nEND").text
    reports = []
    for _ in range(3):
        game.hold("FRANCE")
        game.let_the_deadline_pass()
        reports.append(game.gm.last("results").text)
    assert "A BUR" in units(game, "FRANCE")
    assert ["FRANCE: standing orders used" in report for report in reports] == [True, True, False]
    assert "FRANCE: NMR" in reports[2]


def test_a_proxy_lets_another_power_order_a_unit(judge):
    game = judge.game(settings="SET PROXY ON")
    assert "no unit in Munich" in game["FRANCE"].send("PROXY A Mun TO England").text
    game.order(FRANCE="PROXY F Bre and A Par TO England\nF Bre-Mid\nA Par-Pic")
    game.order(ENGLAND="F Lon-Eng, F Bre S F Lon-Eng, A Mar-Spa")
    report = game.run().text
    assert units(game, "FRANCE") == ["A MAR", "A PIC", "F BRE"]
    assert "F Brest (S) English F London-English Channel\n" in report and "FAILS" not in report


@pytest.mark.parametrize("line", ["PROXY TO England", "STANDING ORDERS all hold"])
def test_both_are_refused_unless_the_game_allows_them(judge, line):
    assert "doesn't allow" in judge.game()["FRANCE"].send(line).text
