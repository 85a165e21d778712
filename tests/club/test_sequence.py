"""Games judged by hand whose seats move one after another."""

import pytest

from tests.cli.test_judge import mailgm
from tests.club.test_by_hand import moved
from tests.correspondence import GM, Table


@pytest.fixture
def duel(judge):
    """White moves first, though Black is first in the alphabet. A digit in a seat's name is no turn's number."""
    players = {"White": judge.person("w@example.net"), "Black": judge.person("b@example.net")}
    judge.gm.send(
        "CREATE duel manual\nSEAT Black 2 b@example.net\nSEAT White w@example.net\nTURNS 1935\n"
        "SET SEQUENCE white, black 2\nSTART"
    )
    return Table(judge, "duel", players)


def report(game, text="So be it."):
    game.let_the_deadline_pass()
    game.gm.write(f"REPORT\n{text}\nEND", replying_to=game.gm.last("notice"))


def test_a_move_is_published_before_the_next_players_time_begins(judge, duel):
    assert "Reply to this mail with your orders" not in duel["Black"].last().text
    assert "It isn't your move" in duel["Black"].write("Too soon").text
    assert [mail.to for mail in judge.tick(duel.deadline, hours=-2)] == ["w@example.net"]
    duel["White"].write("2 in Poland")
    (to_judge,) = judge.tick(duel.deadline)
    assert (to_judge.to, "2 in Poland" in to_judge.text, "Black" in to_judge.text) == (GM, True, False)
    assert judge.tick(days=30) == []

    duel.gm.write("REPORT\nNo attack.\nEND", replying_to=to_judge)
    results = duel["Black"].last("results").text
    assert "The move of White:\n  2 in Poland\n\nNo attack." in results
    assert "The deadline for 1935 (Black 2) is" in results
    assert "NMR" not in results
    assert (duel.deadline - judge.now).days >= 6
    assert "It isn't your move" in duel["White"].write("And 1 more").text
    assert "on file" in duel["Black"].write("3 in Austria").text


def test_turns_are_renamed_rolled_back_and_moved_to_another_judge(judge, duel, open_judge):
    for seat in ("White", "Black"):
        duel[seat].write(f"{seat} passes")
        report(duel)
    assert duel.export()["phase"] == "Turn 2 (White)"
    duel.gm.write("TURNS 1937")
    assert "Black passes" in duel["White"].write("HISTORY 1935 (Black 2)").text
    duel.gm.send("ROLLBACK 1935 (Black 2)")
    assert duel.export()["phase"] == "Turn 1 (Black 2)"
    other = open_judge()
    assert moved(judge, other, "duel").exit_code == 0
    assert other.export("duel") == duel.export()
    assert mailgm("--config", other.config, "verify").exit_code == 0


def test_only_a_players_own_moves_count_as_missed(judge, duel):
    standby = judge.person("sam@example.net")
    standby.send("STANDBY duel")
    duel["White"].write("Pass")
    report(duel)
    report(duel)
    assert "Black 2 sent no move." in duel["White"].last("results").text
    assert not any("shadow orders" in mail.subject for mail in standby.inbox)
    duel["White"].write("Pass")
    report(duel)
    assert "shadow orders wanted" in standby.last().subject
    standby.write("5 in Austria")
    report(duel)
    assert "5 in Austria" in duel["White"].last("results").text
    assert duel.export()["players"] == {"BLACK_2": standby.address, "WHITE": "w@example.net"}


def test_a_sequence_names_every_seat_once_and_follows_the_seats(judge):
    assert "no seats yet" in judge.gm.send("CREATE g manual\nSET SEQUENCE Red, Blue").text
    judge.gm.send("SEATS Red, Blue, Green")
    for faulty in ("Red, Blue", "Red, Blue, Red, Green", "ON"):
        assert "Name every seat once" in judge.gm.send(f"SET SEQUENCE {faulty}").text
    assert "Sequence: Green, Red, Blue." in judge.gm.send("SET SEQUENCE Green, Red and Blue").text
    assert "Sequence: Green, Blue, Amber." in judge.gm.send("SEATS Amber, Blue, Green").text
    assert "everyone moves at once" in judge.gm.send("SET SEQUENCE OFF").text
    assert judge.export("g")["phase"] == "Turn 1"


def test_a_sequence_is_refused_once_the_game_has_begun(duel):
    assert "Not done" in duel.gm.write("SET SEQUENCE OFF").text
    assert duel.export()["phase"] == "Turn 1 (White)"
