"""Combined seasons, a game's cycle, standbys' orders sent ahead, standing orders and proxies."""

from datetime import timedelta

import pytest

from mailgm.club.turns.export import dossier
from mailgm.club.turns.import_game import import_game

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


def test_the_builds_behind_open_retreats_are_asked_for_and_waited_for(judge):
    position = FALL.replace("A Spa\n", "A Spa, A Ruh\n")
    game = judge.game(settings=f"{position}\nSET SEASONS COMBINED")
    game.run(FRANCE="A Bur-Mun, A Ruh S A Bur-Mun")
    results = game["FRANCE"].last("results").text
    assert "The deadline for Fall 1902 retreats, Winter 1902 and Spring 1903" in results
    assert "you have 1 build still to order for Winter 1902" in results
    game.order(GERMANY="Autumn 1902: A Mun-Boh\nSpring 1903: A Boh-Vie\nI request a separation of seasons")
    assert "in Spring 1903, as things stand" in game["GERMANY"].send("MOVES Bohemia").text
    game.order(FRANCE="Separation please")
    judge.tick(game.deadline)
    assert "you have missed the deadline" in game["FRANCE"].last().subject
    game.order(FRANCE="IF German A Mun retreats to Boh THEN BUILD A Mar ELSE BUILD F Bre")
    judge.tick(minutes=1)
    assert game.export()["phase"] == "S1903M" and "A MAR" in units(game, "FRANCE")
    assert game.export()["orders"] == {"GERMANY": ["A BOH - VIE"]}


def test_a_separated_winter_is_separate_again_after_a_rollback_and_keeps_its_cycle(judge, combined):
    combined.order(FRANCE="REQUEST SEPARATION\nBuild F Bre", GERMANY="REQUEST SEPARATION\nBuild A Ber")
    judge.tick(combined.deadline)
    next_deadline = combined.deadline
    judge.tick(days=5)
    combined.gm.send("ROLLBACK Winter 1902")
    assert "locked" in combined["FRANCE"].send("REQUEST SEPARATION OFF").text
    combined.gm.send("PROCESS")
    assert (combined.export()["phase"], combined.deadline) == ("S1903M", next_deadline)


def test_combining_an_open_winter_gives_the_moves_their_time_and_tells_the_players(judge):
    game = judge.game(settings=FALL)
    game.run()
    game.gm.send("SET SEASONS COMBINED")
    assert game.deadline > judge.now + timedelta(days=6)
    assert "now due for Winter 1902 and Spring 1903" in game["GERMANY"].last().text


@pytest.mark.parametrize("players_letter", ["A Par H", None])
def test_a_standby_in_combined_seasons_builds_only_for_a_silent_player_and_hears_of_losses(judge, players_letter):
    game = judge.game(settings=f"{FALL}\nSET SEASONS COMBINED\nSET GRACE none")
    standby = judge.person("sam@example.net")
    standby.send("STANDBY demo")
    game.hold("FRANCE")
    game.gm.send("PROCESS")
    standby.send("Build F Bre\nA Mar-Pie\nA Bur-Bel", replying_to=standby.last(game="demo"))
    if players_letter:
        game.order(FRANCE=players_letter)
    game.gm.send("PROCESS")
    if players_letter:
        assert units(game, "FRANCE") == ["A BUR", "A PAR", "A SPA"]
    else:
        assert units(game, "FRANCE") == ["A BEL", "A PAR", "A SPA", "F BRE"]
        assert "were dropped:\n  A Marseilles-Piedmont" in standby.last("results").text


def test_a_game_with_no_cycle_stored_finds_it_from_its_last_moves(judge):
    game = judge.game(settings=f"{FALL}\nSET SCHEDULE every 3 weeks on Friday at 18:00\nSET GRACE 3 days")
    first = game.deadline
    game.hold()
    judge.tick(first)
    with judge.services.transaction(judge.now) as transaction:
        transaction.game_named("demo").cycle = None
    judge.tick(game.deadline)
    judge.tick(days=3)
    assert (game.export()["phase"], game.deadline) == ("S1903M", first + timedelta(weeks=3))


def test_a_game_on_the_zines_schedule_keeps_to_it_through_a_pause_and_early_runs(judge):
    judge.gm.send("SET ZINE SCHEDULE every 3 weeks on Friday at 18:00")
    game = judge.game(settings=f"{FALL}\nSET SEASONS POSTAL")
    second = game.deadline + timedelta(weeks=3)
    game.gm.send("PAUSE")
    judge.tick(days=10)
    game.gm.send("RESUME", replying_to=game.gm.last(game="demo"))
    assert game.deadline == second
    game.run()
    game.run()
    assert game.deadline == second + timedelta(weeks=3)


def test_standing_orders_say_what_they_pass_over_and_cannot_change_a_locked_turn(judge):
    game = judge.game(settings=f"{FALL}\nSET STANDING ORDERS ON")
    assert "no order in that" in game["FRANCE"].send("STANDING ORDERS as you think best").text
    receipt = game["FRANCE"].send("STANDING ORDERS\nA Bur-Bel, A Par-Mun\nIF I take Bel THEN BUILD F Bre\nEND").text
    assert "can't be played now:\n  A Paris-Munich" in receipt
    game.gm.send("PROCESS")
    assert "your standing orders were used" in game["FRANCE"].last("results").text
    assert game.export()["orders"]["FRANCE"] == ["F BRE B"]

    game["GERMANY"].send("STANDING ORDERS A Mun-Bur")
    game.gm.send("ROLLBACK")
    assert any("standing orders are undone" in mail.subject for mail in game["GERMANY"].inbox)
    assert "locked" in game["GERMANY"].send("STANDING ORDERS A Mun-Bur").text
    game.gm.send("PROCESS")
    report = game.gm.last("results").text
    assert "FRANCE: standing orders used" in report and "GERMANY: NMR" in report


def test_the_holder_of_a_proxy_hears_of_every_order_that_will_not_count(judge):
    game = judge.game(settings="SET PROXY ON")
    game.order(FRANCE="PROXY TO England")
    assert "for the move alone" in game.order(ENGLAND="A Par-Bur (retreat: Gas)\nF Bre-Mid")["ENGLAND"].text
    game.order(FRANCE="PROXY A Par TO Italy")
    assert "proxy of France in Paris" in game["ENGLAND"].last().text
    game.gm.send("PROCESS")
    game.gm.send("ROLLBACK")
    game.gm.send("PROCESS")
    assert "ENGLAND: NMR" not in game.gm.last("results").text and "F MAO" in units(game, "FRANCE")
    game.order(FRANCE="PROXY TO England", ENGLAND="F Mid-Por")
    game["FRANCE"].send("RESIGN")
    assert game.export()["orders"] == {}


def test_an_export_keeps_the_house_rules_and_an_import_its_own_schedule(judge, open_judge):
    settings = "SET STANDING ORDERS ON\nSET PROXY ON\nSET SCHEDULE every 2 weeks on Monday at 09:00"
    game = judge.game(settings=f"{FALL}\nSET SEASONS POSTAL\n{settings}")
    game.hold()
    judge.tick(game.deadline)
    game.order(FRANCE="STANDING ORDERS A Par-Pic\nPROXY A Bur TO Germany", GERMANY="A Bur-Bel")
    with judge.services.transaction(judge.now) as transaction:
        old = transaction.game_named("demo")
        data = game.export() | {"dossier": dossier(transaction.session, old)}

    other = open_judge()
    other.now = judge.now
    other.gm.send("SET ZINE SCHEDULE every 3 weeks on Friday at 18:00")
    with other.services.transaction(other.now) as transaction:
        import_game(transaction, data, None, None)
    other.tick(minutes=1)
    other.tick(game.deadline)
    moved = other.export("demo")
    assert moved["units"]["FRANCE"] == ["A BEL", "A PIC", "A SPA"]
    assert moved["deadline"] == (game.deadline + timedelta(weeks=2)).isoformat()


def test_militarisms_first_builds_and_moves_are_complete_in_one_letter(judge):
    settings = "SET SEASONS COMBINED\nSET FIRST WINTER COMBINED"
    receipt = judge.game("militarism", settings=settings)["AUSTRIA"].send("Build 3C Bud\nWaive the rest\n3C Bud-Ser")
    assert "Your moves for Spring 1901 are on file too." in receipt.text


def test_a_stack_can_be_ordered_by_proxy(judge):
    game = judge.game("militarism", settings="SET PROXY ON")
    game.order(AUSTRIA="Build 2C Tri", ITALY="Build 2C Ven")
    game.gm.send("PROCESS")
    game.order(AUSTRIA="PROXY TO Italy", ITALY="2C Tri-Tyr\n2C Ven S 2C Tri-Tyr")
    game.gm.send("PROCESS")
    report = game.gm.last("results").text
    assert units(game, "AUSTRIA") == ["2C TYR"]
    assert "ILLEGAL" not in report and "FAILS" not in report


def test_standing_orders_give_both_the_builds_and_the_moves_of_combined_seasons(combined):
    combined.gm.send("SET STANDING ORDERS ON")
    combined.order(GERMANY="STANDING ORDERS\nA Mun-Tyr\nBuild A Ber\nEND")
    combined.gm.send("PROCESS")
    assert units(combined, "GERMANY") == ["A BER", "A TYR", "F KIE"]
