"""Plays a small zine by mail, and stores it in `fixtures/` under this version's number.

    python -m tests.store.make_fixture

Run it once for each release. Never remake an older release's files: every later release must open them.
"""

import json
import lzma
import os
import sqlite3
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from tests.correspondence import Postbox
from tests.host.terminal import mailgm, rows

FIXTURES = Path(__file__).with_name("fixtures")
PRICES = '[accounts]\nper_issue = "0.50"\nfirst_game = 3\ndeposit = 2\n'
GAMES = ("demo", "ring", "stacks", "hand", "later")


def say(person, text, game=None):
    receipt = person.send(text, replying_to=person.last(game=game))
    assert "Not done" not in receipt.text and "understood" not in receipt.text, receipt.text


def play_other_variants(judge):
    ring = judge.game("third-age", "ring")
    ring.run()
    stacks = judge.game("militarism", "stacks")
    stacks.run(FRANCE="C Par-Bur")
    say(judge.gm, "PAUSE", "stacks")
    say(
        judge.gm,
        "CREATE hand manual\nSEATS North, South\nSEAT North north@example.net\nSEAT South south@example.net\nSTART",
    )
    say(judge.person("north@example.net"), "March on the pass")
    say(judge.gm, "SET TITLE The Long War\nSET SEASONS COMBINED\nSET STANDING ORDERS ON\nPOLL Faster?", "ring")
    say(ring["ROHAN"], "STANDING ORDERS all units hold\nPROPOSE DRAW\nVOTE YES\nREQUEST SEPARATION", "ring")
    say(judge.gm, "CREATE later standard")
    say(judge.person("entrant@example.net"), "JOIN later\nSET PREFERENCE Italy, Turkey")


def play_standard(judge):
    game = judge.game()
    say(judge.person("standby@example.net"), "STANDBY")
    say(game["FRANCE"], "SET NAME Zoë Example\nA Par-Bur\nA Mar-Spa\nPRESS\nParis: Vive la paix!\nEND", "demo")
    say(game["GERMANY"], "A Mun-Ruh\nPRESS TO France\nPeace?\nEND", "demo")
    say(judge.gm, "OVERRIDE A Mun-Ruh FAILS BECAUSE the bridges are down\nRULING\nSnow counts.\nEND", "demo")
    game.run()
    game.run(FRANCE="A Bur-Bel")
    say(judge.gm, "ROLLBACK F1901M OPEN BECAUSE a letter went astray\nPLACE Italy A Tyr", "demo")
    say(judge.gm, "SET SEASONS POSTAL", "demo")
    say(game["FRANCE"], "A Bur-Bel (retreat: Par, OTB)\nIF I take Bel THEN BUILD A Par ELSE BUILD F Mar", "demo")
    assert game.export()["conditional_orders"]
    assert game["TURKEY"].write("GAME demo\nA Con-Bul", replying_to=None).kind == "confirm"


def publish(judge):
    reader = judge.person("reader@example.net")
    say(reader, "SUBSCRIBE\nLETTER\nA fine zine.\nEND")
    say(judge.gm, "CREDIT reader@example.net 5\nEDITORIAL\nWelcome to the first issue.\nEND\nPUBLISH")
    say(judge.gm, "SET ISSUES every 4 weeks on Friday at 18:00")
    assert reader.last("issue")


def main():
    os.environ.pop("MAILGM_TEST_DATABASE", None)
    with tempfile.TemporaryDirectory() as folder, closing(Postbox(Path(folder), more=PRICES)) as judge:
        play_other_variants(judge)
        play_standard(judge)
        publish(judge)
        expected = {
            "now": judge.now.isoformat(),
            "rows": {name: len(found) for name, found in sorted(rows(judge.config).items())},
            "exports": {name: judge.export(name) for name in GAMES},
        }
        file = Path(folder, "fixture.db")
        mailgm(judge.config, "backup", file)
        with closing(sqlite3.connect(file, isolation_level=None)) as database:
            # The maps are most of the bulk, and nothing reads a stored one's pixels.
            database.execute("UPDATE blobs SET content = substr(content, 1, 64) WHERE substr(content, 1, 2) = x'8950'")
            database.execute("VACUUM")
        FIXTURES.mkdir(exist_ok=True)
        stored = FIXTURES / f"{version('mailgm')}.db.xz"
        stored.write_bytes(lzma.compress(file.read_bytes()))
    (FIXTURES / f"{version('mailgm')}.json").write_text(json.dumps(expected) + "\n", encoding="utf-8")
    print(f"Wrote {stored}, {stored.stat().st_size:,} bytes.")


if __name__ == "__main__":
    main()
