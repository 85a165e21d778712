"""Several games on the zine's one schedule."""

from datetime import timedelta

import pytest

from tests.club.test_house_rules import FALL


@pytest.mark.trial
def test_three_games_keep_the_cycle_for_six_issues(judge):
    judge.gm.send("SET ZINE SCHEDULE every 3 weeks on Friday at 18:00")
    reader = judge.person("reader@example.net")
    reader.send("SUBSCRIBE")
    missed = judge.game(name="missed", settings=FALL)
    split = judge.game(name="split", settings=f"{FALL}\nSET SEASONS COMBINED")
    drawn = judge.game(name="drawn", settings=f"{FALL}\nSET SEASONS POSTAL")
    games = [missed, split, drawn]
    first = missed.deadline
    phases_of_split = []

    for number in range(6):
        due = first + timedelta(weeks=3 * number)
        while missed.export()["phase"].endswith("A"):
            missed.let_the_deadline_pass()
        assert [game.deadline for game in games] == [due] * 3
        phases_of_split.append(split.export()["phase"])

        missed.hold(*["FRANCE"] * (number == 2))
        drawn.hold()
        ahead = {"FRANCE": "A Par H", "GERMANY": "A Mun H"}
        split.order(**ahead)
        if number == 1:
            split.order(FRANCE="REQUEST SEPARATION\nBuild F Bre", GERMANY="REQUEST SEPARATION\nBuild A Ber")
        if number == 4:
            drawn.order(FRANCE="PROPOSE DRAW")
        if number == 5:
            drawn.order(FRANCE="VOTE YES", GERMANY="VOTE YES")

        judge.tick(due)
        if number == 2:
            judge.tick(hours=1)
            assert len(issues(reader)) == number
            judge.tick(days=1)
        assert len(issues(reader)) == number + 1

    printed = [issue.text for issue in issues(reader)]
    assert "NMR: France" in printed[2] and "separation" in printed[1] and "agree to a draw" in printed[5]
    assert phases_of_split[:4] == ["F1902M", "W1902A", "S1903M", "F1903M"]
    assert "The game begins" not in printed[0]
    assert split.deadline == first + timedelta(weeks=18)


def issues(reader):
    return [mail for mail in reader.inbox if mail.kind == "issue"]
