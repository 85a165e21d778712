"""The GM's desk."""

import pytest

from tests.correspondence import GM

STANDOFF = {"FRANCE": "A Par-Bur, F Bre-Pic, A Mar H", "GERMANY": "A Mun-Bur"}


@pytest.fixture
def game(judge):
    return judge.game()


@pytest.mark.parametrize(
    "line",
    [
        *("PREVIEW", "PROCESS", "PAUSE", "TERMINATE", "ROLLBACK", "EXTEND 2 days", "SET GRACE 1 hour", "EJECT Italy"),
        *("SEAT Italy x@example.net", "PLACE France A Bur", "DELETE A Mun", "OWNER Bel France", "POLL Why?"),
        *("PROMOTE x@example.net", "CREATE mine standard", "RULING\nI win.\nEND", "BECOME Italy\nA Ven-Pie"),
        "OVERRIDE A Par-Bur SUCCEEDS BECAUSE I say so",
    ],
)
def test_a_player_cannot_give_the_gms_commands(judge, game, line):
    before, sent = game.export(), len(judge.sent)
    assert "Only the" in game["FRANCE"].write(line).text
    assert (game.export(), len(judge.sent)) == (before, sent + 1)


@pytest.mark.parametrize(
    ("line", "why"),
    [("START", "is running"), ("RESUME", "is running"), ("ROLLBACK", "No phase has run"), ("A Par-Bur", "BECOME")],
)
def test_a_command_at_the_wrong_time_changes_nothing(game, line, why):
    before = game.export()
    assert why in game.gm.write(line).text
    assert game.export() == before


def test_a_preview_is_private_and_changes_nothing(judge, game):
    game.order(**STANDOFF)
    before, sent = game.export(), len(judge.sent)
    assert "stood off by the German army from Munich" in game.gm.write("PREVIEW").text
    assert (game.export(), len(judge.sent)) == (before, sent + 1)


def test_review_locks_the_orders_and_process_releases_the_result(judge, game):
    game.gm.write("SET REVIEW ON")
    game.order(**STANDOFF)
    game.hold()
    (review,) = judge.tick(game.deadline, minutes=1)
    assert (review.to, review.kind, "stood off" in review.text) == (GM, "notice", True)
    assert "locked" in game["FRANCE"].write("A Par-Gas").text
    assert judge.tick(days=9) == []
    assert game.gm.write("PROCESS").kind == "receipt"
    assert "stood off" in game["FRANCE"].last("results").text


def test_become_files_orders_and_copies_the_player(game):
    receipt = game.gm.write("BECOME Italy\nA Ven-Pie\nBECOME France\nA Par-Bur\nSET WAIT")
    assert game.export()["orders"] == {"FRANCE": ["A PAR - BUR"], "ITALY": ["A VEN - PIE"]}
    assert "A Venice-Piedmont" in receipt.text
    copy = game["FRANCE"].last("notice").text
    assert ("A Paris-Burgundy" in copy, "won't run before" in copy, "Piedmont" in copy) == (True, True, False)


def test_an_error_is_rolled_back_and_overridden(judge, game):
    game.run(FRANCE="A Par-Bur, A Mar S A Par-Bur, F Bre H", GERMANY="A Mun-Bur, A Ber-Mun")
    game["FRANCE"].write("A Bur-Bel")
    game.gm.send("ROLLBACK BECAUSE I misread the order for Marseilles")
    assert "rolled the game back to before Spring 1901" in game["ITALY"].last("notice").text
    position = game.export()
    assert (position["phase"], position["steps"], position["orders"]["GERMANY"]) == (
        "S1901M",
        [],
        ["A MUN - BUR", "A BER - MUN"],
    )
    assert "locked" in game["FRANCE"].write("A Par-Pic").text
    assert "impossible" in game.gm.write("OVERRIDE F Bre H FAILS BECAUSE why not").text
    assert "The order on file is" in game.gm.write("OVERRIDE A Par-Pic SUCCEEDS BECAUSE why not").text
    game.gm.write("OVERRIDE A Mun-Bur SUCCEEDS BECAUSE the letter was delayed\nPROCESS")
    report = game["ITALY"].last("results").text
    assert "the letter was delayed" in report
    assert "I misread the order for Marseilles" in report
    assert game.export()["units"]["GERMANY"] == ["A BUR", "A MUN", "F KIE"]
    assert len(game.export()["steps"]) == len(game.export()["interventions"]) == 1


def test_an_open_rollback_undoes_missed_moves_and_the_seat_change(judge, game):
    standby = judge.person("sam@example.net")
    standby.send("STANDBY demo")
    game.run()
    for _ in range(2):
        game.hold("FRANCE")
        game.let_the_deadline_pass()
    assert game.export()["players"]["FRANCE"] == standby.address
    game.gm.send("ROLLBACK Fall 1901 OPEN")
    assert (game.export()["players"]["FRANCE"], game.export()["phase"]) == ("france@example.net", "F1901M")
    assert "rolled" in standby.last("notice").text
    assert game["FRANCE"].write("A Par-Bur").kind == "receipt"
    game.let_the_deadline_pass()
    assert "NMR" not in game.gm.last("results").text
    assert "then" not in game["ITALY"].write("SUMMARY").text


def test_a_rollback_leaves_a_resignation_standing(game):
    game.run()
    game["FRANCE"].send("RESIGN")
    game.gm.send("ROLLBACK")
    assert "FRANCE" not in game.export()["players"]


def test_edits_are_checked_told_and_printed(game):
    for line, why in [
        ("PLACE France A Mun", "no room"),
        ("PLACE France A Nth", "can't stand"),
        ("OWNER Bur France", "not a supply centre"),
        ("DELETE A Bur", "no unit"),
    ]:
        assert why in game.gm.write(line).text
    game.gm.write(
        "DELETE F Bre\nPLACE France F Spa(nc) BECAUSE it was left off\nOWNER Spain France\nOWNER Brest neutral"
    )
    position = game.export()
    assert (position["units"]["FRANCE"], position["centers"]["FRANCE"]) == (
        ["A MAR", "A PAR", "F SPA/NC"],
        ["MAR", "PAR", "SPA"],
    )
    assert "it was left off" in game["ITALY"].last("notice").text
    assert "it was left off" in game.run().text


def test_rulings_are_numbered_printed_and_kept(game):
    game.gm.write("RULING\nNo coasts in Switzerland.\nEND\nCOMMENT\nA quiet turn.\nEND")
    report = game.run().text
    assert ("Ruling 1:\nNo coasts" in report, "A quiet turn." in report) == (True, True)
    game.gm.write("RULING\nStill none.\nEND")
    text = game["ITALY"].write("RULINGS").text
    assert ("Ruling 1:" in text, "Ruling 2:\nStill none." in text) == (True, True)


def test_a_protest_goes_to_the_gm_alone(judge, game):
    sent = len(judge.sent)
    game["FRANCE"].write("PROTEST My support was not cut.")
    assert [mail.to for mail in judge.sent[sent:] if "not cut" in mail.text] == [GM]


def test_a_poll_tells_only_the_totals(game):
    assert "no question" in game["FRANCE"].write("VOTE YES").text
    game.gm.write("POLL Shall we play faster?")
    game.order(FRANCE="VOTE YES", ITALY="vote yes", TURKEY="VOTE NO")
    assert "Shall we play faster?\nYes 2, no 1, not voting 4." in game.run().text


def test_the_rulebook_can_be_set_and_a_game_keeps_its_own_variant(judge, game):
    game.gm.write("SET RULEBOOK 1971")
    assert (game.export()["rulebook"], judge.game(name="other").export()["rulebook"]) == ("1971", "2023")


def test_history_in_njudges_layout(game):
    game.run(**STANDOFF, ENGLAND="F Lon-Nth, A Lvp-Yor", ITALY="A Ven S A Vie-Tyr")
    game.run(ENGLAND="F Nth C A Yor-Nwy, A Yor-Nwy\nBUILD F Lon")
    files = game["ITALY"].write("HISTORY NJUDGE").attachments
    spring, fall, winter = (text.decode().replace("\r\n", "\n") for text in files.values())
    assert spring.startswith(":: Judge: THEZ  Game: Demo  Variant: Standard\n:: Deadline: S1901M Mon Jan 04 2027 ")
    assert "\nMovement results for Spring of 1901.  (demo.001)\n" in spring
    assert "\nFrance: Army Paris -> Burgundy.  (*bounce*)\n" in spring
    assert "\nItaly: Army Venice SUPPORT Austrian Army Vienna -> Tyrolia.  (*void*)\n" in spring
    assert "\nItaly: Army Rome, No Order Processed.\n" in spring
    assert "\nEngland: Army Yorkshire -> North Sea -> Norway.\n" in fall
    assert "\nEngland:   4 Supply centers,  3 Units:  Builds   1 unit.\n" in fall
    assert ":: Deadline: F1901B " in winter
    assert "\nEngland:                  Builds a fleet in London.\n" in winter
    assert "Norway" not in game["ITALY"].write("HISTORY Spring 1901").text.partition("Supply centres")[0]


@pytest.mark.usefixtures("real_maps")
def test_resend_and_map(game):
    game.run(**STANDOFF)
    again = game["FRANCE"].write("RESEND")
    assert ("stood off" in again.text, list(again.attachments)) == (True, ["demo-map.png", "demo-position.png"])
    assert game["FRANCE"].write("MAP").attachments["demo-map.png"].startswith(b"\x89PNG")
    assert "mordor-map.png" in game["FRANCE"].write("RULES mordor").attachments
