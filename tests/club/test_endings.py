import hashlib
import json
import re
from pathlib import Path

import pytest

from mailgm.club.games import history
from mailgm.store.log import CopyKind
from tests.correspondence import Table

RECORDED = Path(__file__).parents[3] / "shared" / "cases" / "games.jsonl"


def seed_in(text):
    return re.search(r"The seed\n-+\n(\w+)\n", text)


def test_a_draw_needs_every_vote_and_the_votes_are_secret(judge):
    game = judge.game()
    promised = re.search(r"SHA-256 is\n(\w+)", game["FRANCE"].last().text)[1]
    sent = len(judge.sent)
    game.order(**{power: "SET DRAW FIT" for power in game.players if power != "ITALY"})
    game.order(ITALY="SET DRAW")
    assert {mail.kind for mail in judge.sent[sent:]} == {"receipt"}
    game.run()
    game.order(ITALY="SET DRAW France, Italy, Turkey")
    assert game.export()["state"] == "running"
    game.order(**dict.fromkeys(game.players, "SET DRAW Turkey Italy France"))
    report = game["RUSSIA"].last("results").text
    assert "draw between France, Italy and Turkey" in report
    assert hashlib.sha256(seed_in(report)[1].encode()).hexdigest() == promised
    assert (game.export()["deadline"], game.export()["winner"]) == (None, None)
    assert "is over" in game["FRANCE"].write("A Par-Bur").text
    assert "are signed" in game["ITALY"].write("PRESS GREY\nIt was me.\nEND").text
    game["FRANCE"].write("STATEMENT\nWell played, all.\nEND")
    judge.tick(days=8)
    assert "From France:\nWell played, all." in game["RUSSIA"].last("results").text
    game["ITALY"].write("STATEMENT\nSorry I'm late.\nEND")
    assert "Sorry I'm late." in game["RUSSIA"].last("press").text


@pytest.mark.parametrize(("successor", "state"), [(False, "ended"), (True, "running")])
def test_when_the_one_dissenter_resigns_the_votes_are_counted_at_the_deadline(judge, successor, state):
    game = judge.game()
    game.order(**{power: "SET DRAW" for power in game.players if power != "ITALY"})
    game.order(ITALY="RESIGN")
    assert game.export()["state"] == "running"
    if successor:
        judge.person("sam@example.net").send("STANDBY demo")
    mails = judge.tick(game.deadline)
    assert game.export()["state"] == state
    assert any(b"STATUS:CANCELLED" in mail.attachments.get("deadline.ics", b"") for mail in mails) != successor


def test_a_concession(judge):
    game = judge.game("mordor")
    game.order(**dict.fromkeys(game.players, "SET CONCEDE Mordor"))
    assert "Mordor wins by concession." in game["ROHAN"].last("results").text
    assert game.export()["winner"] == "MORDOR"


def test_a_solo_keeps_its_seed_until_it_is_final(judge):
    game = judge.game()
    centres = "Bel Hol Den Nwy Swe Por Tun Gre Ser Bul Rum Lon Edi Lvp".split()  # noqa: SIM905
    game.gm.write(
        "\n".join(["DELETE F Lon", "DELETE F Edi", "DELETE A Lvp", *(f"OWNER {name} France" for name in centres)])
    )
    game.run(FRANCE="A Mar-Spa")
    report = game.run().text
    assert ("France wins with 18 centres." in report, seed_in(report)) == (True, None)
    game.gm.send("ROLLBACK")
    assert (game.export()["winner"], game.export()["state"]) == (None, "running")
    game.gm.send("PROCESS")
    game.gm.send("PROCESS")
    final = game["ITALY"].last("results").text
    assert seed_in(final)[1] == game.export()["seed"]
    assert re.search(r"Start +1901\n.*France +3 +18\n", final, re.DOTALL)
    assert "is over" in game.gm.send("ROLLBACK").text


@pytest.mark.skipif(not RECORDED.exists(), reason="the recorded games aren't here")
@pytest.mark.trial
def test_a_recorded_game_from_join_to_the_end(judge):
    recorded = min(
        (json.loads(line) for line in RECORDED.read_text().splitlines()), key=lambda game: abs(len(game["steps"]) - 30)
    )
    judge.gm.send("CREATE demo standard\nSET SEASONS SEPARATE")
    players = {
        power: judge.person(f"{power.lower()}@example.net", power.title()) for power in recorded["steps"][0]["orders"]
    }
    for power, player in players.items():
        player.send(f"JOIN demo\nSET PREFERENCE {power}")
    game = Table(judge, "demo", players)
    for step in recorded["steps"]:
        if game.export()["phase"] == step["phase"]:
            game.order(**{power: "\n".join(orders) for power, orders in step["orders"].items() if orders})
            if step["phase"].endswith("M"):
                game.hold()
            game.let_the_deadline_pass()
        position = game.export()
        for key in step["expect"].keys() & {"units", "centers"}:
            assert position[key] == {power: sorted(items) for power, items in step["expect"][key].items() if items}, (
                step["phase"]
            )
    if not position["winner"]:
        game.order(**dict.fromkeys(position["centers"].keys() | position["units"].keys(), "SET DRAW"))
    judge.tick(days=8)
    assert game.export()["state"] == "closed"
    final = players["FRANCE"].last("results").text
    for power, centres in recorded["steps"][-1]["expect"]["centers"].items():
        assert re.search(rf"^{power.title()} [ \d]* {len(centres)}$", final, re.MULTILINE)
    assert ("France: France\n" in final, seed_in(final)[1]) == (True, game.export()["seed"])


@pytest.mark.parametrize("is_declared", [True, False])
@pytest.mark.trial
def test_an_override_of_a_secret_order_waits_until_a_win_is_final(judge, is_declared):
    game = judge.game()
    with judge.services.transaction(judge.now) as transaction:
        history.add_news(transaction, transaction.game_named("demo"), "A hidden order failed.", CopyKind.SECRET)
    if is_declared:
        judge.gm.send("DECLARE WINNER France BECAUSE the rest have gone")
    else:
        centres = "Bel,Hol,Den,Nwy,Swe,Por,Tun,Gre,Ser,Bul,Rum,Spa,Tri,Kie,Sev"
        gifts = "".join(f"OWNER {centre} France\n" for centre in centres.split(","))
        judge.gm.send(f"{gifts}DELETE F Tri\nDELETE F Kie\nDELETE F Sev")
        game.run()
        game.run()
    assert game.export()["state"] == "ended"
    assert "A hidden order" not in game["ITALY"].last("results").text
    judge.gm.send("PROCESS")
    assert "A hidden order" in game["ITALY"].last("results").text
