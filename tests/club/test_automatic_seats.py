"""The automatic player in a GM's game."""

import pytest
from sqlalchemy import select

from mailgm.club.turns import export, import_game
from mailgm.host.replay import replay
from mailgm.store.games import Game
from tests.correspondence import Table


def against_auto(judge, variant="standard", settings=""):
    judge.gm.send(f"CREATE demo {variant}")
    judge.reseed("demo", "a seed")
    receipt = judge.gm.send(f"{settings}\nSEAT France ann@example.net\nSTART WITH AUTO")
    assert "Not done" not in receipt.text
    return Table(judge, "demo", {"FRANCE": judge.person("ann@example.net")})


def test_start_with_auto_keeps_preferences_and_fills_the_rest(judge):
    judge.gm.send("CREATE demo standard\nSEAT Turkey AUTO")
    ann = judge.person("ann@example.net")
    assert "needs 5 more" in ann.send("JOIN demo\nSET PREFERENCE Turkey, Italy").text
    assert "START WITH AUTO" in judge.gm.send("START").text
    assert "The automatic player plays Austria, England" in judge.gm.send("Start with auto").text
    assert judge.export("demo")["players"] == {"ITALY": "ann@example.net"}
    assert "Turkey: the automatic player" in ann.last("notice").text


def test_it_is_never_waited_for_and_its_orders_are_logged(judge):
    game = against_auto(judge, settings="SET EARLY RUNS ON")
    preview = judge.gm.send("PREVIEW").text
    for _ in range(2):
        game.order(FRANCE="A Par H\nA Mar H\nF Bre H")
        judge.tick()
    exported = game.export()
    assert exported["phase"] == "S1902M"
    assert len(exported["units"]["TURKEY"]) > 3
    spring, fall = (mail.text for mail in game["FRANCE"].inbox if mail.kind == "results")
    turkey = spring[spring.index("TURKEY: automatic player") :].split("\n\n")[0]
    assert turkey in preview
    assert "NMR" not in spring + fall
    assert "civil disorder" not in spring + fall
    with judge.services.database.reading() as session:
        assert replay(session, session.scalar(select(Game.id))).faults == []


def test_a_rollback_and_an_import_give_the_same_orders(judge):
    game = against_auto(judge)
    game.run()
    orders = game.export()["steps"][0]["orders"]
    judge.gm.send("ROLLBACK")
    with judge.services.transaction(judge.now) as transaction:
        original = transaction.game_named("demo")
        data = export.export(transaction.session, original) | {"dossier": export.dossier(transaction.session, original)}
        import_game.import_game(transaction, data, "copy", None)
    for name in ("demo", "copy"):
        judge.gm.send(f"GAME {name}\nPROCESS Spring 1901")
        assert judge.export(name)["steps"][0]["orders"] == orders
        assert len(judge.export(name)["automatic"]) == 6


def test_it_plays_an_abandoned_power_until_a_standby_comes(judge):
    game = judge.game(settings="SET DISORDER AUTO")
    game.players.pop("TURKEY").send("RESIGN")
    assert "TURKEY: automatic player" in game.run().text
    judge.person("sam@example.net").send("STANDBY demo")
    assert game.export()["players"]["TURKEY"] == "sam@example.net"
    assert "the automatic player from Spring 1901, then" in judge.gm.send("SUMMARY").text


def test_it_builds_for_a_player_who_has_just_been_dropped(judge):
    game = judge.game(settings="SET DISORDER AUTO")
    game.run(TURKEY="A Con-Bul")
    game.gm.send("OWNER Serbia Turkey\nDELETE A Smy")
    game.players.pop("TURKEY")
    with judge.services.transaction(judge.now) as transaction:
        transaction.game_named("demo").seat("TURKEY").misses = 1
    results = game.run()
    assert "TURKEY: NMR" in results.text
    assert len(game.export()["units"]["TURKEY"]) == 4


def test_seat_gives_a_power_to_it_and_takes_it_back(judge):
    game = judge.game()
    judge.gm.send("SEAT Turkey AUTO")
    assert game.export()["automatic"] == ["TURKEY"]
    assert "The automatic player plays Turkey" in game["TURKEY"].last().text
    judge.gm.send("SEAT Turkey auto@example.net")
    assert game.export()["automatic"] == []
    assert game.export()["players"]["TURKEY"] == "auto@example.net"


def test_it_answers_press_and_accepts_a_draw(judge):
    game = against_auto(judge)
    assert "Thank you for your letter" in game["FRANCE"].send("PRESS TO Germany\nPeace?\nENDPRESS").text
    game["FRANCE"].send("SET DRAW")
    assert game.export()["outcome"]["verdict"] == "drawn"


def test_it_accepts_a_proposal(judge):
    game = against_auto(judge)
    game["FRANCE"].send("PROPOSE DRAW France, Italy")
    game.run()
    judge.tick(game.deadline)
    assert game.export()["outcome"] == {"verdict": "drawn", "powers": ["FRANCE", "ITALY"]}


def test_it_plays_every_country_of_a_side(judge):
    judge.gm.send("CREATE demo four-player\nSEAT England ann@example.net\nSTART WITH AUTO\nPROCESS")
    exported = judge.export("demo")
    assert len(exported["automatic"]) == 6
    assert set(exported["steps"][0]["orders"]) == set(exported["automatic"])


def test_an_anonymous_game_says_which_powers_it_plays(judge):
    game = against_auto(judge, "anonymity")
    assert "The automatic player plays Austria" in game["FRANCE"].send("STATUS").text
    assert "Thank you for your letter" in game["FRANCE"].send("PRESS TO Germany\nPeace?\nENDPRESS").text
    assert "TURKEY: automatic player" in game.run().text


@pytest.mark.parametrize("line", ["SEAT Red AUTO", "START WITH AUTO", "SET DISORDER AUTO"])
def test_it_cannot_play_a_game_judged_by_hand(judge, line):
    assert "judged by hand" in judge.gm.send(f"CREATE demo manual\nSEATS Red, Blue\n{line}").text
