"""Offers and their answers, UNDO, the subject line, and letters that others can read."""

import pytest

from mailgm.language.choices import Response, read_response

ALL_THREE = "A Par-Bur\nA Mar-Spa\nF Bre-ENG"
ALLY = "england@example.net"
TWO_WAYS = "F Bre-MAO\nA Mar-Spa"


def on_file(game, power="FRANCE"):
    return sorted(game.export()["orders"].get(power, []))


def offer(player, orders="F Bre-MAO", text="Thanks"):
    """Draw an offer, by putting orders in the subject."""
    receipt = player.write(text, subject=orders)
    assert receipt.text.startswith("Did you mean"), receipt.text
    return receipt


@pytest.mark.parametrize(
    ("line", "accepts", "refuses", "word"),
    [
        ("Yes please!", [], [], "yes"),
        ("yes, that's right, thanks", [], [], "yes"),
        ("NO", [], [], "no"),
        ("No thanks", [], [], "no"),
        ("2)", [2], [], ""),
        ("1 and 3", [1, 3], [], ""),
        ("#1, #3 please", [1, 3], [], ""),
        ("1-3", [1, 2, 3], [], ""),
        ("the second one", [2], [], ""),
        ("No. 2", [2], [], ""),
        ("1 yes, 2 no", [1], [2], ""),
        ("yes to 1, no to 2", [1], [2], ""),
        ("1 but not 2", [1], [2], ""),
        ("all but 2", [], [], ""),
        ("1. A Par-Bur", [], [], ""),
        ("Yes?", [], [], ""),
        ("No problem", [], [], ""),
        ("Thanks", [], [], ""),
        ("1901", [], [], ""),
    ],
)
def test_answers_are_read(line, accepts, refuses, word):
    assert read_response(line) == Response(frozenset(accepts), frozenset(refuses), word == "yes", word == "no")


def test_a_correction_in_the_subject_is_offered_and_yes_files_it(judge):
    game = judge.game()
    france = game["FRANCE"]
    france.send(ALL_THREE)
    receipt = offer(france, "Correction: F Bre-MAO", "and A Mar-Pie")
    assert receipt.text.startswith("Did you mean F Brest-Mid-Atlantic Ocean? Reply YES")
    assert "All 3" not in receipt.text
    assert on_file(game) == ["A MAR - PIE", "A PAR - BUR", "F BRE - ENG"]
    taken = france.write("Yes please\nA Par-Pic")
    assert taken.text.startswith("All 3 units are ordered")
    assert on_file(game) == ["A MAR - PIE", "A PAR - PIC", "F BRE - MAO"]
    assert "already answered" in france.write("YES", replying_to=receipt).text


def test_an_ordinary_subject_draws_no_remark(judge):
    france = judge.game()["FRANCE"]
    plain = france.write(ALL_THREE).text
    for subject in (
        "France Spring 1901 orders",
        "demo",
        "A Par-Bur",
        "Attack on Burgundy",
        "Re: orders",
        "Revised orders",
    ):
        assert france.write(ALL_THREE, subject=subject).text == plain, subject


def test_words_added_to_our_own_subject_are_read(judge):
    france = judge.game()["FRANCE"]
    receipt = france.send(ALL_THREE)
    offer(france, f"Re: {receipt.subject} - F Bre-MAO")


def test_no_declines_and_talk_does_not_accept(judge):
    game = judge.game()
    offer(game["FRANCE"])
    receipt = offer(game["FRANCE"])
    assert game["FRANCE"].write("ORDERS").text.count("Did you mean") == 1
    game["FRANCE"].write("Yes, but not yet")
    assert "declined" in game["FRANCE"].write("NO", replying_to=receipt).text
    assert on_file(game) == []
    assert "Did you mean" not in game["FRANCE"].write("ORDERS").text


def test_yes_after_the_deadline_is_in_time_until_the_phase_runs(judge):
    game = judge.game()
    france = game["FRANCE"]
    france.send(ALL_THREE)
    first = offer(france)
    second = offer(france, "A Par-Pic")
    judge.tick(game.deadline, minutes=5)
    assert "locked" in france.write("A Mar-Pie").text
    france.write("YES", replying_to=first)
    assert "F BRE - MAO" in on_file(game)
    game.gm.send("PROCESS", replying_to=game.gm.last(game="demo"))
    assert "lapsed" in france.write("YES", replying_to=second).text
    assert on_file(game) == []


def test_a_later_order_beats_the_offer(judge):
    game = judge.game()
    france = game["FRANCE"]
    single = offer(france)
    block = offer(france, "F Bre-Gas, A Mar-Spa")
    assert "Did you mean F" not in france.write("F Bre-Pic").text
    assert "lapsed" in france.write("YES", replying_to=single).text
    france.write("YES", replying_to=block)
    assert on_file(game) == ["A MAR - SPA", "F BRE - PIC"]


def test_an_unproved_yes_is_confirmed_first(judge):
    game = judge.game()
    receipt = offer(game["FRANCE"])
    confirm = game["FRANCE"].write("YES", replying_to=receipt, to="judge@example.org")
    assert confirm.kind == "confirm"
    assert on_file(game) == []
    game["FRANCE"].write("YES", replying_to=confirm)
    assert on_file(game) == ["F BRE - MAO"]


def test_a_confirms_yes_and_an_offers_are_kept_apart(judge):
    game = judge.game()
    france = game["FRANCE"]
    receipt = offer(france)
    confirm = france.write("A Par-Bur", replying_to=None)
    france.write("YES", replying_to=receipt)
    assert on_file(game) == ["F BRE - MAO"]
    offer(france, "A Mar-Spa")
    france.write("YES", replying_to=confirm)
    assert on_file(game) == ["A PAR - BUR", "F BRE - MAO"]


def test_a_reminder_repeats_open_offers_with_numbers_that_run_on(judge):
    game = judge.game()
    france = game["FRANCE"]
    france.send(ALL_THREE)
    for orders in ("F Bre-MAO", "A Par-Pic", "A Mar-Pie"):
        offer(france, orders)
    mails = judge.tick(game.deadline, hours=-1)
    reminder = france.last("reminder")
    assert "3. A Marseilles-Piedmont" in reminder.text
    assert [mail.to for mail in mails if "Piedmont" in mail.text] == [france.address]
    assert "couldn't tell" in france.write("4", replying_to=reminder).text
    receipt = france.write("1 and 3", replying_to=reminder)
    assert on_file(game) == ["A MAR - PIE", "A PAR - BUR", "F BRE - MAO"]
    assert "about an earlier letter.\n\nDid you mean A Paris-Picardy? Reply YES" in receipt.text


def test_an_open_offer_stops_an_early_run(judge):
    game = judge.game(settings="SET EARLY RUNS ON")
    france = game["FRANCE"]
    for power, units in game.export()["units"].items():
        if power != "FRANCE":
            game[power].send("\n".join(f"{unit} H" for unit in units))
    offer(france, text=ALL_THREE)
    judge.tick(minutes=1)
    assert game.export()["phase"] == "S1901M"
    france.write("YES")
    judge.tick(minutes=1)
    assert "F MAO" in game.export()["units"]["FRANCE"]


def test_the_gm_answers_what_was_asked_after_become(judge):
    game = judge.game()
    game.gm.write("BECOME France", subject="F Bre-MAO", replying_to=game.gm.last(game="demo"))
    assert "Reply YES" not in game["FRANCE"].last().text
    game.gm.write("YES")
    assert on_file(game) == ["F BRE - MAO"]


def test_a_receipt_shows_what_was_replaced_and_undo_brings_it_back(judge):
    game = judge.game()
    france = game["FRANCE"]
    assert "nothing to undo" in france.write("UNDO").text
    first = france.write(f"{ALL_THREE}\nFall 1901:\nA Bur-Bel")
    assert "replaced" not in first.text
    changed = france.write("CLEAR\nA Par-Pic")
    replaced = changed.text.partition("This letter replaced")[2]
    assert "A Paris-Burgundy" in replaced
    assert "Belgium" in replaced
    assert "Marseilles" not in replaced
    undone = france.write("undo")
    assert on_file(game) == ["A MAR - SPA", "A PAR - BUR", "F BRE - ENG"]
    assert "Belgium" in undone.text.partition("This letter replaced")[0]
    judge.tick(game.deadline, minutes=5)
    assert "locked" in france.write("UNDO").text
    assert "A PAR - BUR" in on_file(game)


def test_doubts_come_first_and_unused_text_has_a_heading(judge):
    france = judge.game()["FRANCE"]
    assert "Unused text" not in france.write(f"Dear judge,\n{ALL_THREE}\nThanks,\nAnn").text
    receipt = france.write(f"It has rained all week.\n{ALL_THREE}")
    assert "Unused text:\n  It has rained all week." in receipt.text
    doubtful = france.write("F Bre-Qqqqq").text
    assert doubtful.index("Qqqqq") < doubtful.index("On file")
    assert "All 3" not in doubtful


def test_a_copy_of_a_letter_to_an_ally_is_offered_and_its_key_replaced(judge):
    game = judge.game()
    france = game["FRANCE"]
    old = france.last()
    receipt = france.write(TWO_WAYS, to=ALLY, headers={"Cc": old["Reply-To"]})
    assert on_file(game) == []
    assert "replaced the key" in receipt.text
    assert receipt["Reply-To"] != old["Reply-To"]
    assert france.write("A Par-Bur", replying_to=old).kind == "confirm"
    france.write("YES", replying_to=receipt)
    assert on_file(game) == ["A MAR - SPA", "F BRE - MAO"]


def test_a_letter_to_the_judge_is_filed_though_others_have_a_copy(judge):
    game = judge.game()
    france = game["FRANCE"]
    assert "key" not in france.write("A Par-Bur", headers={"Cc": france.address}).text
    assert "replaced the key" in france.write("A Mar-Spa", headers={"Cc": ALLY}).text
    assert on_file(game) == ["A MAR - SPA", "A PAR - BUR"]


def test_a_subject_that_names_another_game_draws_a_question(judge):
    demo = judge.game()
    judge.gm.send("CREATE ring standard", replying_to=None)
    judge.gm.send("".join(f"SEAT {power} {player.address}\n" for power, player in demo.players.items()) + "START")
    france = demo["FRANCE"]
    france.write("A Mar-Spa", subject="Spring 1901", replying_to=france.last(game="demo"))
    asked = france.write("A Par-Bur", subject="Orders for Ring")
    assert "2. the game ring" in asked.text
    assert on_file(demo) == ["A MAR - SPA"]
    assert "couldn't tell" in france.write("YES").text
    france.send("2")
    assert on_file(demo) == ["A MAR - SPA"]
    assert judge.export("ring")["orders"]["FRANCE"] == ["A PAR - BUR"]


@pytest.mark.parametrize("name", ["ring", "spring"])
def test_a_games_name_does_not_hide_the_subjects_phase(judge, name):
    game = judge.game(name=name)
    game.gm.send("PROCESS")
    assert "has already run" in game["FRANCE"].send("A Par-Bur", subject="Spring 1901").text
    assert on_file(game) == []


def test_builds_may_stand_under_the_season_that_led_to_them(judge):
    game = judge.game()
    game.run(FRANCE="A Mar-Spa\nA Par-Pic")
    game.run()
    france = game["FRANCE"]
    assert "has already run" in france.write("Build A Paris", subject="Spring 1901").text
    france.write("A Pic-Bel", subject="France Fall 1901 orders")
    assert on_file(game) == []
    france.write("Build A Paris", subject="France Fall 1901 orders")
    assert on_file(game) == ["A PAR B"]


def test_clear_in_a_letter_to_an_ally_is_only_offered(judge):
    game = judge.game()
    france = game["FRANCE"]
    france.send(ALL_THREE)
    receipt = france.write("Clear all\nA Par-Pic", to=ALLY, headers={"Cc": france.last()["Reply-To"]})
    assert "1. CLEAR ALL" in receipt.text
    assert "2. A Paris-Picardy" in receipt.text
    assert len(on_file(game)) == 3
    france.write("YES")
    assert on_file(game) == ["A PAR - PIC"]


def test_a_standbys_offer_and_undo_touch_only_the_shadow_orders(judge):
    game = judge.game()
    game.run()
    standby = judge.person("standby@example.net")
    standby.send("STANDBY demo")
    game.hold("FRANCE")
    game.gm.send("PROCESS", replying_to=game.gm.last(game="demo"))
    offer(standby, text="A Par-Pic")
    game["FRANCE"].write("F Bre-ENG")
    taken = standby.write("YES").text
    assert "F Brest-Mid-Atlantic Ocean" in taken
    assert "shadow orders" in taken
    assert "Mid-Atlantic" not in standby.write("UNDO").text.partition("This letter replaced")[0]
    assert on_file(game) == ["F BRE - ENG"]


def test_sealed_orders_in_a_letter_to_an_ally_are_offered(judge):
    judge.gm.send("CREATE origins manual\nSEATS Britain, France\nTURNS 1935, 1936")
    players = [judge.person(address) for address in ("france@example.net", ALLY)]
    for player in players:
        player.send("JOIN origins")
    france = players[0]
    receipt = france.write("Put 5 in Austria", to=ALLY, headers={"Cc": france.last()["Reply-To"]})
    assert "You have sent no orders" in receipt.text
    assert "are on file, sealed" in france.write("YES").text


def test_a_letter_that_throws_out_earlier_orders_is_asked_about(judge):
    game = judge.game()
    france = game["FRANCE"]
    france.send(ALL_THREE)
    receipt = france.write("Throw out everything I sent before and use this.\n\nA Par-Pic", subject="Re: orders")
    assert "to cancel F Brest-English Channel" in receipt.text
    assert "All 3" not in receipt.text
    france.write("YES")
    assert on_file(game) == ["A PAR - PIC"]


def test_a_subject_can_introduce_orders_that_are_not_meant(judge):
    game = judge.game()
    assert "Did you mean" in game["FRANCE"].write(TWO_WAYS, subject="Is this legal?").text
    assert on_file(game) == []
    game["FRANCE"].write(TWO_WAYS, subject="Orders:")
    assert on_file(game) == ["A MAR - SPA", "F BRE - MAO"]


def test_rival_offers_need_a_number(judge):
    game = judge.game()
    france = game["FRANCE"]
    asked = france.write("Option 1:\nA Par-Gas\nOption 2:\nA Par-Pic\nF Bre-MAO")
    assert "YES" not in asked.text
    assert "couldn't tell" in france.write("YES").text
    assert on_file(game) == []
    assert "Did you mean" not in france.write("2)").text
    assert on_file(game) == ["A PAR - PIC", "F BRE - MAO"]


def test_quoted_orders_are_offered_if_the_writer_adopts_them(judge):
    game = judge.game()
    france = game["FRANCE"]
    quotation = "On Monday, Tom <tom@example.net> wrote:\n> A Par-Bur\n> A Mar-Spa"
    assert "Did you mean" not in france.write(f"I have posted my subscription.\n\n{quotation}").text
    assert "Did you mean" in france.write(f"Please use these.\n\n{quotation}").text
    receipt = france.write("YES")
    assert on_file(game) == ["A MAR - SPA", "A PAR - BUR"]

    france.write("A Par-Pic")
    own = "\n".join(f"> {line}" for line in receipt.text.splitlines())
    assert "Did you mean" not in france.write(f"Thanks for those.\n\n{own}", replying_to=receipt).text
