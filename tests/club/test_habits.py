"""Commands as veterans of njudge and hurried people write them."""

import pytest

from mailgm.club.commands import mistyped_commands
from mailgm.language.commands import read_command


def test_press_that_was_opened_wrongly_gives_no_orders_and_no_commands(judge):
    game = judge.game()
    receipt = game["FRANCE"].write("F Bre-Mid\nPRESS England\nWhy not this?\nA Par-Pic\nSET WAIT\nENDPRESS\nA Mar H")
    assert game.export()["orders"] == {"FRANCE": ["F BRE - MAO", "A MAR H"]}
    assert "no text under it" in game["FRANCE"].write("PRESS TO England hello there").text
    assert ("none was sent" in receipt.text, "won't run" in receipt.text) == (True, False)


def test_njudges_press_options(judge):
    game = judge.game(settings="SET PRESS BLACK")

    def sent(opening):
        before = len(judge.sent)
        game["FRANCE"].write(f"{opening}\nHello.\nendpress")
        return [(mail.to[0], mail.text.split(" to ")[0]) for mail in judge.sent[before:] if mail.kind == "press"]

    assert sent("press from I to E") == [("e", "Press from Italy")]
    assert sent("press to all but AFIRT (grey)") == [(reader, "Press from someone unnamed") for reader in "eg"]
    assert sent("press to E fake broadcast") == sent("BLACK PRESS TO E") == []


def test_after_become_personal_settings_are_the_players(judge):
    game = judge.game()
    receipt = game.gm.send("BECOME France\nSET TIMEZONE Asia/Tokyo\nSET PASSWORD mine")
    assert ("Only the player" in receipt.text, "JST" in receipt.text) == (True, False)
    assert "JST" in game["FRANCE"].write("ORDERS").text


def test_seats_are_listed_together(judge):
    receipt = judge.gm.send("CREATE demo standard\nSEAT France a@example.net\nSEAT Italy b@example.net")
    assert "Seated in demo:\n  France: a@example.net\n  Italy: b@example.net\n" in receipt.text


def test_a_signon_that_names_no_game_is_not_echoed(judge):
    assert "wordfish" not in judge.gm.send("SIGNON swordfish").text


@pytest.mark.parametrize(
    ("line", "arguments"),
    [
        ("DELETE DA Grey Mountains", ("DA Grey Mountains", None)),
        ("ROLLBACK S1901M OPEN, because it is", ("S1901M", "OPEN", "it is")),
        ("OVERRIDE A PAR-BUR SUCCEEDS", ("A PAR-BUR", "SUCCEEDS", None)),
        ("APPROVE Ann Lee <ann@example.net>", ("<ann@example.net>",)),
        ("JOIN us", ("us",)),
        *((talk, None) for talk in ("Press to the north and we win", "Join us", "Watch out!", "Place your bets")),
    ],
)
def test_commands(line, arguments):
    command = read_command(line)
    assert (command and command.arguments) == arguments


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("get guide", "Use HELP"),
        ("force begin", "Use START"),
        ("SET CONCEDE", "SET CONCEDE <power>"),
        ("SEAT FRANCE", "SEAT <power> <address>"),
        ("DRAW", "SET DRAW"),
    ],
)
def test_a_line_meant_as_a_command_gets_advice(line, advice):
    assert advice in mistyped_commands.advice(line)


def test_press_on_one_line_is_offered_and_not_sent(judge):
    game = judge.game()
    receipt = game["FRANCE"].write("Press to England: shall we dance")
    assert "PRESS TO England" in receipt.text
    assert game["ENGLAND"].last("press") is None
    game["FRANCE"].write("YES")
    assert "shall we dance" in game["ENGLAND"].last("press").text


@pytest.mark.parametrize("line", ["PRESS ON", "Get well", "Resign? Never!", "Draw your swords"])
def test_chat_gets_no_advice(line):
    assert mistyped_commands.advice(line) is None
