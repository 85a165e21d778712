"""Five-man Diplomacy of 1961, by the numbers of its sheet's printed rules."""

import pytest

from tests.boards.correspondence import can_move, play_until, turn
from tests.parts.anarchy.cases import LIBRARY

ID = "five-man-1961"
VARIANT = LIBRARY.by_id(ID)
CENTRES = sorted(VARIANT.board.centers)


def test_1_the_east_is_gone_but_finland_stays():
    gone = LIBRARY.by_id("standard").board.provinces.keys() - VARIANT.board.provinces.keys()
    assert " ".join(sorted(gone)) == "ANK ARM BUL CON LVN MOS RUM SEV SMY STP SYR UKR WAR"
    assert VARIANT.played_powers == ("AUSTRIA", "ENGLAND", "FRANCE", "GERMANY", "ITALY")
    assert can_move(ID, "A SWE", "FIN")
    assert not can_move(ID, "A GAL", "WAR")


def test_2_the_aegean_borders_the_black_sea():
    assert can_move(ID, "F AEG", "BLA")
    assert can_move(ID, "F BLA", "AEG")


@pytest.mark.parametrize(("owned", "winner"), [(12, None), (13, "ITALY")])
def test_3_13_of_the_25_centres_win(owned, winner):
    assert len(CENTRES) == 25
    assert turn(ID, {}, phase="F1901M", centers={"ITALY": CENTRES[:owned]})["winner"] == winner


@pytest.mark.trial
def test_two_years_by_mail(judge):
    game = judge.game(ID)
    moves = game["AUSTRIA"].send("MOVES").text
    assert ("Serbia" in moves, "Rumania" in moves) == (True, False)
    assert "Budapest-Serbia" in game["AUSTRIA"].send("A Bud-Ser\nF Tri-Alb\nA Vie-Tri").text
    game.gm.send("OVERRIDE F Tri-Alb SUCCEEDS BECAUSE of a ruling")
    play_until(game, "F1901M")
    game.order(AUSTRIA="F Alb-Gre\nA Ser S F Alb-Gre\nIf I take Greece, build A Bud, otherwise waive")
    play_until(game, "S1902M")
    assert "A BUD" in game.export()["units"]["AUSTRIA"]
    play_until(game, "S1903M")
