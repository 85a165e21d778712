"""Proposals, several polls at once, a last year, and the GM's declared endings."""

import pytest


@pytest.fixture
def game(judge):
    return judge.game()


def test_a_proposal_prints_unsigned_and_binds_at_the_deadline_after(judge, game):
    game.order(FRANCE="PROPOSE DRAW France, Italy")
    assert "no question" in game["ITALY"].send("VOTE YES").text
    report = game.run().text
    assert "1. A draw between France and Italy." in report
    game.order(**{power: "VOTE YES" for power in game.players if power != "FRANCE"})
    assert game.export()["state"] == "running"
    judge.tick(game.deadline)
    assert game.export()["outcome"] == {"verdict": "drawn", "powers": ["FRANCE", "ITALY"]}


@pytest.mark.parametrize(
    ("silence", "italy", "state"),
    [
        ("NO", "", "running"),
        ("YES", "", "ended"),
        ("ABSTAIN", "", "ended"),
        ("YES", "I vote no on the draw", "running"),
    ],
)
def test_what_silence_counts_as(game, silence, italy, state):
    game.gm.send(f"SET SILENCE {silence}")
    game.run(FRANCE="PROPOSE DRAW\nA Par H")
    if italy:
        assert "You vote no on" in game["ITALY"].send(italy).text
    game.hold()
    game.let_the_deadline_pass()
    assert game.export()["state"] == state
    assert ("This proposal has failed" in game["TURKEY"].last("results").text) == (state == "running")


def test_several_motions_are_told_apart_by_number(game):
    game.run(FRANCE="PROPOSE CONCESSION Italy\nPROPOSE DRAW\nA Par H")
    game.gm.send("POLL Faster?\nPOLL Slower?")
    assert "2. A concession to Italy." in game["TURKEY"].send("VOTE YES").text
    game.order(ITALY="VOTE YES 3\nVOTE 4 NO\nvote no on proposal 1")
    game.order(**dict.fromkeys(game.players, "VOTE YES 2"))
    assert "Italy wins by concession" in game.gm.send("PROCESS").text


def test_a_second_poll_leaves_the_first_open(game):
    game.gm.send("POLL Faster?")
    game.gm.send("POLL Slower?")
    game.order(ITALY="VOTE YES 1\nVOTE NO 2")
    report = game.run().text
    assert "Faster?\nYes 1, no 0" in report and "Slower?\nYes 0, no 1" in report


def test_a_draw_may_have_to_include_all_survivors(game):
    game.gm.send("SET DIAS ON")
    for line in ("PROPOSE DRAW France, Italy", "SET DRAW France, Italy"):
        assert "must include all survivors" in game["FRANCE"].send(line).text
    assert "all the survivors" in game["FRANCE"].send("PROPOSE DRAW").text


def test_the_survivors_draw_after_the_last_year(game):
    assert "is past" in game.gm.send("SET LAST YEAR 1900").text
    game.gm.send("SET LAST YEAR 1901")
    game.run(FRANCE="A Mar-Spa")
    assert "1901 was the last year" in game.run().text
    assert len(game.export()["outcome"]["powers"]) == 7


@pytest.mark.parametrize(
    ("line", "words", "powers"),
    [
        ("DECLARE WINNER Italy", "Italy the winner", 1),
        ("DECLARE DRAW France, Italy", "a draw between France and Italy", 2),
        ("DECLARE DRAW", "a draw between Austria", 7),
    ],
)
def test_the_gm_declares_an_ending_with_a_reason(game, line, words, powers):
    assert "Add BECAUSE" in game.gm.send(line).text
    game.gm.send(f"{line} BECAUSE the zine is folding")
    report = game["TURKEY"].last("results").text
    assert words in report and "because the zine is folding." in report
    outcome = game.export()["outcome"]
    assert (len(outcome["powers"]), outcome["because"]) == (powers, "the zine is folding")


def test_an_eliminated_player_leaves_a_statement_at_once(game):
    letter = "STATEMENT\nStabbed by everyone.\nEND"
    assert "only those who are out" in game["ITALY"].send(letter).text
    units = ("DELETE A Ven", "DELETE A Rom", "DELETE F Nap")
    game.gm.send("\n".join([*units, *(f"OWNER {name} Austria" for name in ("Ven", "Rom", "Nap"))]))
    assert "will print in the final report" in game["ITALY"].send(letter).text
    assert "Stabbed" not in game.run().text
    game.gm.send("TERMINATE")
    game.gm.send("PROCESS")
    assert "Stabbed by everyone." in game["TURKEY"].last("results").text


@pytest.mark.trial
def test_nodraw_takes_back_a_yes_to_a_proposal(judge, game):
    game.run(FRANCE="PROPOSE DRAW\nA Par H")
    game.order(**dict.fromkeys(game.players, "VOTE YES"))
    assert "VOTE NO" in game["ITALY"].send("SET NODRAW").text
    game.run()
    assert game.export()["state"] == "running"


@pytest.mark.trial
def test_a_no_to_a_proposal_takes_back_a_vote_for_the_same_draw(game):
    game.run(FRANCE="PROPOSE DRAW\nA Par H")
    game["ITALY"].send("SET DRAW")
    game["ITALY"].send("VOTE NO")
    game.order(**{power: "SET DRAW" for power in game.players if power != "ITALY"})
    assert game.export()["state"] == "running"
