"""The exchanges in the guides, played against a real judge.

A `letter` block is sent by the person on its first line, and a `mail` block must then be its answer, or else
that person's last mail. In it a line of three dots stands for any number of lines.
A comment of the form `<!-- do: ... -->` moves the story on.
"""

import re
from pathlib import Path

import pytest

from tests.correspondence import Table

DOCS = Path(__file__).parents[1] / "docs"
STEP = re.compile(r"```(letter|mail)\n(?:From|To): (\S+)\n\n(.*?)\n```|<!-- do: (.*?) -->", re.DOTALL)


class Story:
    def __init__(self, judge):
        self.judge = judge

    def table(self, name):
        return Table(self.judge, name, {p: self.judge.person(a) for p, a in self.judge.export(name)["players"].items()})

    def do(self, verb, name, *rest):
        if verb == "create":
            self.judge.gm.send(f"CREATE {name} standard")
        elif verb == "join":
            for power in rest:
                self.judge.person(f"{power.lower()}@example.net").send(f"JOIN {name}\nSET PREFERENCE {power}")
        elif verb == "order":
            self.table(name).order(**{rest[0].upper(): " ".join(rest[1:])})
        elif verb == "deadline":
            self.table(name).hold()
            self.table(name).let_the_deadline_pass()
        else:
            assert verb == "fall-due"
            self.table(name).let_the_deadline_pass()


@pytest.mark.parametrize("guide", ["players.md", "player-reference.md", "gamesmasters.md", "by-hand.md"])
def test_the_guides_exchanges_are_real(judge, guide):
    story, checked, answer = Story(judge), 0, None
    for kind, address, text, action in STEP.findall((DOCS / guide).read_text("utf-8")):
        if action:
            answer = story.do(*action.split())
        elif kind == "letter":
            answer = judge.person(address).write(text)
        else:
            pattern = "".join(r"(?:.*\n)*?" if line == "..." else re.escape(line) + r"\n" for line in text.split("\n"))
            got = (answer if answer and answer.to == address else judge.person(address).last()).text
            assert re.fullmatch(pattern, got), f"The guide shows:\n{text}\n\nThe judge wrote:\n{got}"
            checked += 1
    assert checked >= 3
