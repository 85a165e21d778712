"""One letter gets one budget of work. Most of these tests lower it, so that it is met quickly."""

import logging
import random

import pytest

from mailgm.reports import maps

SMALL = "[limits]\nwork_steps = 20000\n"
WARNING = "more work than I can give to one letter"
PLACES = ["Burgundy", "Picardy", "Gascony", "Marseilles", "Munich", "Belgium", "Portugal", "Piedmont"]


def misspelt(count, seed):
    dice = random.Random(seed)

    def place():
        letters = list(dice.choice(PLACES))
        letters[dice.randrange(1, len(letters))] = dice.choice("aeiouxt")
        return "".join(letters)

    return "\n".join(f"A {place()} suports F {place()} to {place()}" for _ in range(count))


def trials(blocks, lines):
    return "\n".join(f"TRY\n{misspelt(lines, seed)}\nEND" for seed in range(blocks))


def on_file(game):
    return " ".join(game.export()["orders"].get("FRANCE", ()))


@pytest.fixture
def game(open_judge):
    return open_judge(more=SMALL).game()


def test_29_trials_of_misspelt_orders_are_cut_short_and_the_real_order_after_them_counts(judge):
    game = judge.game()
    receipt = game["FRANCE"].send(f"{trials(29, 200)}\nA Par-Bur")
    assert "Not done: TRY\n  Your letter needs more work" in receipt.text
    assert "BUR" in on_file(game)


@pytest.mark.parametrize("command", ["STATUS", "HELP", "HISTORY", "LIST", "ORDERS"])
def test_a_flood_of_commands_stops_and_the_receipt_says_so(game, command):
    receipt = game["FRANCE"].send("A Par-Bur\n" + f"{command}\n" * 1500)
    assert WARNING in receipt.text
    assert "BUR" in on_file(game)


def test_nothing_after_the_point_where_a_letter_stops_is_done(game):
    receipt = game.gm.send("SET TIMEZONE UTC\n" * 1000 + "PAUSE")
    assert "Not done: SET TIMEZONE UTC\n  Nothing from there on was done." in receipt.text
    assert "paused" not in game.gm.send("STATUS").text


def test_orders_above_endless_chat_count_and_those_below_it_are_said_not_to(game):
    dice = random.Random(1)
    words = [*PLACES, "perhaps", "we", "go", "to", "and", "then", "support", "from"]
    chat = "\n".join(" ".join(dice.choices(words, k=12)) for _ in range(500))
    receipt = game["FRANCE"].send(f"Hello there. Here they are.\n\nA Par-Bur\n\n{chat}\n\nF Bre-MAO")
    assert f"{WARNING}, so I stopped here" in " ".join(receipt.text.split())
    assert "BUR" in on_file(game)
    assert "MAO" not in on_file(game)


def test_a_condition_that_there_was_no_work_left_for_is_not_taken_for_a_firm_order(game):
    conditions = "\n".join(f"If Munich is empty then {line}" for line in misspelt(25, 1).splitlines())
    receipt = game["FRANCE"].send(f"{conditions}\nF Bre-MAO unless England is in the Channel")
    assert WARNING in receipt.text
    assert "MAO" not in on_file(game)


def test_the_same_letter_is_cut_at_the_same_place_however_warm_the_caches(game):
    text = trials(12, 6)
    first, second = (game["FRANCE"].send(text).text.count("This is only a trial") for _ in range(2))
    assert 0 < first == second < 12


def test_a_letter_gets_only_a_few_maps_and_each_is_drawn_once(judge, monkeypatch):
    drawn = []
    monkeypatch.setattr(maps, "draw_png", lambda variant, *_: drawn.append(variant.id) or b"map")
    game = judge.game()
    assert drawn == ["standard"]  # The one map went to seven players and the GM.
    assert len(game["FRANCE"].send("MAP\n" * 50).attachments) == 1
    assert len(drawn) == 2


def test_a_long_press_never_meets_the_budget(judge):
    game = judge.game()
    press = "\n".join(f"{number}. Let us go to Burgundy and Munich, and you to Belgium." for number in range(800))
    receipt = game["FRANCE"].send(f"PRESS TO GERMANY\n{press}\nENDPRESS\nA Par-Bur")
    assert WARNING not in receipt.text
    assert "799. Let us go" in game["GERMANY"].last("press").text


@pytest.mark.trial
def test_a_gms_orders_for_34_powers_never_meet_the_budget(judge):
    game = judge.game("anarchy-1")
    centres = game.export()["centers"]
    receipt = game.gm.send("\n".join(f"BECOME {power}\nBuild A {owned[0]}" for power, owned in centres.items()))
    assert WARNING not in receipt.text
    assert len(game.export()["orders"]) == 34


def test_the_log_names_the_game_and_what_was_done_but_no_order_or_power(judge, caplog):
    game = judge.game()
    with caplog.at_level(logging.INFO, "mailgm"):
        game["FRANCE"].send("A Par-Bur\nSTATUS\nPRESS TO GERMANY\nA secret plan\nENDPRESS")
        game.hold()
        judge.tick(game.deadline)
    assert "is handled. Game demo: orders read, STATUS, PRESS TO" in caplog.text
    assert "Game demo: Spring 1901 has run" in caplog.text
    assert not any(secret in caplog.text.lower() for secret in ("bur", "france", "germany", "plan"))


def test_the_mail_that_a_letter_causes_counts_against_its_budget(game):
    before = len(game.judge.sent)
    receipt = game.gm.send("".join(f"SEAT France player{number}@example.net\n" for number in range(200)))
    assert WARNING in receipt.text
    assert len(game.judge.sent) - before < 50
