"""A large file of cases is answered just as a small one is."""

import json

from click.testing import CliRunner

from mailgm.cli import main


def adjudicate(padding):
    places = ["Bur", "Gas", "Pic", "Xyz"] * 3
    cases = [
        {"id": number, "padding": padding, "steps": [{"orders": {"FRANCE": [f"A Par-{place}"]}}]}
        for number, place in enumerate(places)
    ]
    lines = [*map(json.dumps, cases[:7]), "not JSON", *map(json.dumps, cases[7:])]
    done = CliRunner().invoke(main, ["adjudicate"], input="\n".join(lines), catch_exceptions=False)
    return done.exit_code, done.stdout, done.stderr


def test_the_answers_keep_their_order_and_a_bad_line_its_status():
    status, answers, complaints = adjudicate("x" * 40_000)
    assert [json.loads(line)["id"] for line in answers.splitlines()] == [*range(7), None, *range(7, 12)]
    assert (status, complaints) == (1, "")
    assert adjudicate("") == (status, answers, complaints)
