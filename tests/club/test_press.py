import pytest

TEXT = (
    "PARIS, FRANCE: All is well.\n\n  From: the Quai d'Orsay\n  Subject: "
    "<b>peace</b> & plenty\n> A Par-Bur\n-- \nRESIGN"
)


def test_a_release_prints_once_exactly_as_written(judge):
    game = judge.game()
    game["FRANCE"].write(f"A Par-Pic\nPRESS\n{TEXT}\nENDPRESS\nA Mar-Spa")
    assert sorted(game.export()["orders"]["FRANCE"]) == ["A MAR - SPA", "A PAR - PIC"]
    game.run()
    assert f"From France:\n{TEXT}\n" in game["ITALY"].last("results").text
    assert "All is well" not in game.run().text


def test_private_press_reaches_only_those_named(judge):
    game = judge.game()
    before = len(judge.sent)
    game["FRANCE"].write("PRESS TO EG\nShall we?\nENDPRESS\npress to Italy and the GM\nHello.\nend")
    press = [
        (mail.to.partition("@")[0], "Shall we?" in mail.text) for mail in judge.sent[before:] if mail.kind == "press"
    ]
    assert press == [("england", True), ("germany", True), ("italy", False), ("gm", False)]
    assert game["ENGLAND"].last().subject == "demo: press from France to England and Germany"
    assert b"france@" not in game["ENGLAND"].last().raw
    assert "Shall we?" not in game.run().text


@pytest.mark.parametrize(
    ("colour", "line"), [("WHITE", "BROADCAST GREY"), ("WHITE", "PRESS AS Italy"), ("GREY", "PRESS TO E AS Italy")]
)
def test_a_colour_that_the_game_forbids_is_refused_and_not_sent_white(judge, colour, line):
    game = judge.game(settings=f"SET PRESS {colour}")
    assert "doesn't allow" in game["FRANCE"].write(f"{line}\nBoo.\nENDPRESS").text
    game.run()
    assert not any("Boo." in mail.text for mail in judge.sent)


def test_grey_and_forged_press_gives_its_author_away_nowhere(open_judge):
    def what_england_sees(first, second):
        judge = open_judge()
        game = judge.game(settings="SET PRESS BLACK", seed="same")
        letters = {
            first: "PRESS GREY\nOne.\nEND\nPRESS AS Italy\nTwo.\nEND\nPRESS TO England AS Italy\nThree.\nEND",
            second: "PRESS GREY\nFour.\nEND\nPRESS AS Italy\nFive.\nEND\nBROADCAST GREY\nSix.\nEND",
        }
        for power in sorted(letters):
            game[power].write(letters[power])
        game.run()
        game["ENGLAND"].write("HISTORY")
        headers = ("From", "To", "Subject", "In-Reply-To", "References", "X-MailGM-Kind")
        return sorted(
            (mail.text, *(str(mail[name]) for name in headers if mail.kind != "receipt"))
            for mail in game["ENGLAND"].inbox
        )

    seen = what_england_sees("ITALY", "TURKEY")
    assert seen == what_england_sees("TURKEY", "ITALY")
    assert any("Press from Italy to England:\n\nThree." in mail[0] for mail in seen)


@pytest.mark.parametrize(("name", "start"), [("the GM", ""), ("Gamesmaster", "START WITH AUTO")])
def test_a_players_name_cannot_pass_for_the_gm(judge, name, start):
    judge.gm.send(f"CREATE masks anonymity\nSEAT France ann@example.net\nSEAT Italy bob@example.net\n{start}")
    judge.person("ann@example.net").send(f"GAME masks\nSET NAME {name}\nBROADCAST\nThe deadline is put off.\nEND")
    press = judge.person("bob@example.net").last("press")
    assert press.text.startswith(f'Broadcast from a player who goes by "{name}":')
