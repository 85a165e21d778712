"""A draw after some still years, from the rules through to the ratings."""

import json

import pytest

from tests.kit.workshop import edits, faults, mailgm, played

PARTS = '[[parts]]\nuse = "centre-victory"\n[[parts]]\nuse = "stalemate-draw"\nyears = 2\n'
NEARLY = {"phase": "F1902M", "still_years": 1}


@pytest.fixture
def still(tmp_path):
    return edits(tmp_path / "own" / "still", PARTS, "five-player")


def test_taking_a_neutral_centre_starts_the_count_again(still):
    fall, next_fall = played(
        still, {"ENGLAND": ["F NTH-NWY"]}, {"phase": "F1903M"}, **NEARLY, units={"ENGLAND": ["F NTH"]}
    )
    assert (fall["still_years"], next_fall["still_years"]) == (0, 1)
    assert "draw" not in next_fall


@pytest.mark.parametrize(("retreat", "is_drawn"), [("A BUR R BEL", False), ("A BUR R GAS", True)])
def test_a_fall_is_counted_after_its_retreats(still, retreat, is_drawn):
    units = {"FRANCE": ["A PAR", "A MAR"], "ENGLAND": ["A BUR"]}
    attack = {"FRANCE": ["A PAR-BUR", "A MAR S A PAR-BUR"]}
    fall, retreats = played(still, attack, {"ENGLAND": [retreat]}, **NEARLY, units=units)
    assert ("draw" in fall, "draw" in retreats) == (False, is_drawn)


def test_only_played_survivors_share_it(still):
    (fall,) = played(still, {}, **NEARLY, units={}, centers={"FRANCE": ["PAR"], "TURKEY": ["CON"], "ITALY": ["ROM"]})
    assert (fall["winner"], fall["draw"]) == (None, ["FRANCE", "TURKEY"])


def test_a_year_with_two_seasons_of_captures_is_counted_once(tmp_path):
    seasons = [(name, kind) for name in ("May", "June") for kind in ("moves", "retreats")]
    rows = ", ".join(f'{{ name = "{name} {kind}", kind = "{kind}", captures = true }}' for name, kind in seasons)
    folder = edits(tmp_path / "v", f"calendar.seasons = [{rows}]\n{PARTS}")
    steps = played(folder, {"ENGLAND": ["F NTH-NWY"]}, *[{}] * 5, units={"ENGLAND": ["F NTH"]})
    assert [step["still_years"] for step in steps] == [0, 0, 0, 1, 1, 2]
    assert ["draw" in step for step in steps] == [False] * 5 + [True]


@pytest.mark.parametrize("bad", [{"still_years": -1}, {"still_years": "2"}, {"draw": "FRANCE"}, {"draw": ["SPAIN"]}])
def test_bad_json_is_refused(still, bad):
    assert "error" in json.loads(mailgm("adjudicate", stdin=json.dumps({"variant": str(still), **bad})).stdout)


def test_it_takes_at_least_a_year(tmp_path):
    assert "must be at least 1" in faults(edits(tmp_path / "v", PARTS.replace("2", "0")))[0]


@pytest.mark.trial
def test_the_draw_is_foretold_reported_rated_and_can_be_rolled_back(still, open_judge):
    judge = open_judge(judge=f"variants = '{still.parent}'")
    game = judge.game("still")
    game.run()
    assert "After 1 more such year, the game is drawn." in " ".join(game.run().text.split())
    assert "No centre has changed hands for 1 year" in game["FRANCE"].send("A Par H").text
    game.run()
    results = " ".join(game.run().text.split())
    assert "No centre has changed hands for 2 years, so Austria, England, France, Russia and Turkey draw." in results
    exported = game.export()
    assert exported["seed"] not in results
    assert (exported["winner"], exported["outcome"]) == (None, {"verdict": "drawn", "powers": exported["draw"]})

    game.gm.send("ROLLBACK")
    assert (game.export()["phase"], game.export()["still_years"]) == ("F1902M", 1)
    game.gm.send("PROCESS")
    game.gm.send("PROCESS")
    assert game.export()["state"] == "closed"
    assert judge.gm.send("RATINGS still").text.count("0.20 points") == 5
    assert mailgm("verify", config=judge.config).exit_code == 0
    again = mailgm(
        "import", "--name", "again", config=judge.config, stdin=mailgm("export", "demo", config=judge.config).stdout
    )
    assert again.exit_code == 0, again.output
    assert judge.export("again")["draw"] == exported["draw"]
