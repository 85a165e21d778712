"""Which game a letter is for, what in it counts, and good manners in answering."""

from random import Random

import pytest

from mailgm.club.commands import file_orders
from mailgm.club.commands.table import COMMANDS
from mailgm.language.commands import command_names, read_command, verbs
from tests.correspondence import GM, JUDGE, Mail, letter


@pytest.fixture
def game(judge):
    return judge.game()


def on_file(game, power="FRANCE"):
    return sorted(game.export()["orders"].get(power, []))


def test_the_receipt_opens_with_the_doubt_and_good_lines_count(game):
    receipt = game["FRANCE"].write("Hi Bill,\n\nA(Par)–Bur\nA Mar S Par-Bur\nF Bre-Xanadu\n\nThanks, Sam")
    assert receipt.text.startswith("1 line didn't count")
    assert "Only 2 of your 3 units are ordered for Spring 1901." in receipt.text
    assert "F Bre-Xanadu" in receipt.text
    assert "Thanks" not in receipt.text
    assert receipt.text.endswith("is Monday 11 January 2027, 12:00 UTC.\n")
    assert game["FRANCE"].write("F Bre-Mid\nA Par-Pic").text.startswith("All 3 units are ordered for Spring 1901.")
    assert on_file(game) == ["A MAR S A PAR - BUR", "A PAR - PIC", "F BRE - MAO"]
    assert (receipt["X-MailGM-Game"], receipt["Auto-Submitted"]) == ("demo", "auto-replied")


def test_the_receipt_warns_of_an_illegal_order_but_files_it(game):
    assert "WARNING: this will fail: Paris does not border Munich." in game["FRANCE"].write("A Par-Mun").text
    assert on_file(game) == ["A PAR - MUN"]


@pytest.mark.parametrize(
    "chat", ["Resign? Never!", "Press on", "Game on!", "Set sail for glory", "Become allies", "Help me take Belgium"]
)
def test_chat_is_not_a_command(game, chat):
    receipt = game["FRANCE"].write(f"{chat}\nA Par-Bur")
    assert (receipt.kind, on_file(game)) == ("receipt", ["A PAR - BUR"])
    assert "Not " not in receipt.text


def test_quoted_text_is_never_obeyed(game):
    game["FRANCE"].write("A Par-Bur\n\nOn Monday, Ann wrote:\n> A Mar-Pie\n> RESIGN")
    game["FRANCE"].write(
        "F Bre-Mid\n\n-----Original Message-----\nFrom: Ann\nSent: Monday\nTo: Sam\n\nA Mar-Pie\nRESIGN"
    )
    assert on_file(game) == ["A PAR - BUR", "F BRE - MAO"]


def test_an_unmarked_copy_of_the_receipt_is_not_obeyed(game):
    receipt = game["FRANCE"].write("A Par-Bur, A Mar-Spa, F Bre-Mid")
    game["FRANCE"].write(f"A Par-Pic\n\n{receipt.text}")
    assert on_file(game) == ["A MAR - SPA", "A PAR - PIC", "F BRE - MAO"]


def test_an_unclosed_block_is_held_and_never_publishes_a_password(game):
    confirm = game["FRANCE"].write("A Par-Bur\nPRESS\nWe come in peace.\nA Mar-Pie\nPASSWORD swordfish")
    assert (confirm.kind, on_file(game)) == ("confirm", ["A PAR - BUR"])
    assert "no END line" in confirm.text
    game["FRANCE"].write("YES")
    report = game.run().text
    assert "We come in peace." in report
    assert "swordfish" not in report


def test_the_game_comes_from_a_line_the_address_the_subject_or_being_the_only_one(judge, game):
    france = game["FRANCE"]
    france.send("A Par-Gas", replying_to=None)
    assert on_file(game) == ["A PAR - GAS"]
    other = judge.game(name="other")
    assert "Which game is this for?" in france.send("A Par-Bur", replying_to=None).text
    france.send("A Par-Pic", replying_to=None, subject="Orders for Other")
    asked = france.send("A Mar-Spa", replying_to=None, to="judge+demo@example.org", subject="other")
    assert "1. the game demo" in asked.text
    france.send("1")
    france.send("GAME other\nF Bre-Mid\nGAME demo\nF Bre-Eng", replying_to=None)
    assert "no game called dmeo" in france.send("GAME dmeo\nA Par-Bur", replying_to=france.last(game="demo")).text
    assert on_file(other) == ["A PAR - PIC", "F BRE - MAO"]
    assert on_file(game) == ["A MAR - SPA", "A PAR - GAS", "F BRE - ENG"]


def test_a_letter_hard_on_a_run_may_be_late(judge, game):
    france = game["FRANCE"]
    old = france.last()
    game.run()
    assert france.write("A Par-Bur", replying_to=old).kind == "confirm"
    assert "already run" in france.write("Spring 1901\nA Par-Bur", replying_to=old).text
    assert "already run" in france.write("A Par-Bur", replying_to=old, subject="My S1901M orders").text
    assert on_file(game) == []
    assert france.write("Fall 1901\nA Par-Bur", replying_to=old).kind == "receipt"
    assert france.write("A Mar-Spa", replying_to=old, subject="Fall 1901").kind == "receipt"
    assert france.write("F Bre-Mid", replying_to=france.last("results")).kind == "receipt"
    assert len(on_file(game)) == 3
    judge.tick(days=1, minutes=1)
    assert france.write("A Par-Pic", replying_to=old).kind == "receipt"


def test_so_may_a_gms_process(game):
    old = game.gm.last()
    game.run()
    game.hold()
    assert game.gm.write("PROCESS", replying_to=old).kind == "confirm"
    assert "nothing was done" in game.gm.write("PROCESS Spring 1901", replying_to=old).text
    assert game.export()["phase"] == "F1901M"


def test_a_second_copy_is_ignored(judge, game):
    raw = letter(game["FRANCE"].address, "A Par-Bur", replying_to=game["FRANCE"].last())
    assert len(judge.deliver(raw)) == 1
    game["FRANCE"].write("A Par-Pic")
    assert judge.deliver(b"Received: by elsewhere\r\n" + raw) == []
    assert on_file(game) == ["A PAR - PIC"]


@pytest.mark.parametrize(
    "headers", [{"Auto-Submitted": "auto-replied"}, {"Precedence": "bulk"}, {"List-Id": "<l.example.com>"}]
)
def test_automatic_mail_is_neither_obeyed_nor_answered(game, headers):
    assert game["FRANCE"].write("A Par-Bur", headers=headers) is None
    assert on_file(game) == []


def test_the_judge_never_answers_itself_or_no_one(judge):
    assert (
        judge.deliver(letter(JUDGE, "HELP"), letter("judge+x@example.org", "HELP"), b"", b"From: a@\r\n\r\nHELP") == []
    )


def test_a_stranger_gets_five_answers_an_hour(judge):
    stranger = judge.person("stranger@example.com")
    assert [bool(stranger.write("HELP", replying_to=None)) for _ in range(7)] == [True] * 5 + [False] * 2
    assert [mail.kind for mail in judge.tick(hours=1)] == ["receipt"] * 2
    assert stranger.write("HELP", replying_to=None)


def test_past_the_daily_limit_letters_are_obeyed_and_receipts_merged(open_judge):
    judge = open_judge(more="[limits]\nanswers_per_day = 3")
    game = judge.game()
    answers = [game["FRANCE"].write(f"A Par-{place}") for place in ("Bur", "Pic", "Bre", "Bur", "Gas")]
    assert [bool(answer) for answer in answers] == [True, True, True, False, False]
    assert on_file(game) == ["A PAR - GAS"]
    judge.tick(days=1, minutes=1)
    assert "2 receipts waited" in game["FRANCE"].write("ORDERS").text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A Par-Bur\n" + "x" * 30_000, "larger than the limit"),
        ("A Par-Bur\n" * 60, "50"),
        ("PRESS\n" + "word " * 300 + "\nENDPRESS", "the limit is 1,000"),
    ],
)
def test_limits_are_refused_clearly(open_judge, text, message):
    game = open_judge(more="[limits]\nmessage_bytes = 20000\ncommand_lines = 50\npress_length = 1000").game()
    assert message in game["FRANCE"].write(text).text
    assert on_file(game) == []


def test_a_bounce_of_a_players_mail_reaches_the_gm_once(judge, game):
    def bounce(number, message_id):
        return (
            f"From: MAILER-DAEMON@example.net\r\nTo: {JUDGE}\r\nMessage-ID: <b{number}@example.net>\r\n"
            'Content-Type: multipart/report; report-type=delivery-status; boundary="b"\r\n\r\n'
            "--b\r\nContent-Type: message/delivery-status\r\n\r\nReporting-MTA: dns; example.net\r\n\r\n"
            "Final-Recipient: rfc822; france@example.net\r\nAction: failed\r\nStatus: 5.1.1\r\n\r\n"
            f"--b\r\nContent-Type: text/rfc822-headers\r\n\r\nMessage-ID: {message_id}\r\n\r\n--b--\r\n"
        ).encode()

    assert judge.deliver(bounce(1, "<forged@example.org>")) == []
    (told,) = judge.deliver(bounce(2, game["FRANCE"].last()["Message-ID"]))
    assert (told.to, "france@example.net" in told.text) == (GM, True)
    assert judge.deliver(bounce(3, game["FRANCE"].write("ORDERS")["Message-ID"])) == []


def test_a_letter_that_raises_is_set_aside_and_the_game_waits(judge, game, monkeypatch):
    game.run()
    game.hold("FRANCE")
    judge.faults_expected = True
    with monkeypatch.context() as patch:
        patch.setattr(file_orders, "put", lambda *_: 1 / 0)
        bad = letter(game["FRANCE"].address, "SET NAME Zed\nA Par-Bur", replying_to=game["FRANCE"].last())
        mails = judge.deliver(bad, letter(GM, "STATUS", replying_to=judge.gm.last()))
    assert [(mail.to, mail.kind) for mail in mails] == [
        (GM, "notice"),
        ("france@example.net", "receipt"),
        (GM, "receipt"),
    ]
    assert mails[1]["In-Reply-To"] == Mail.of(bad)["Message-ID"]
    assert "Zed" not in mails[2].text
    mails = judge.tick(game.deadline, days=3) + judge.tick(days=1)
    assert [(mail.to, mail.subject) for mail in mails] == [(GM, "demo: the game is waiting")]


def test_what_a_person_wrote_stays_text(judge, game):
    game["FRANCE"].write("SET NAME Eve\u2028Bcc: x", subject="=?utf-8?q?a=0D=0ABcc:_spy=40example.com?=")
    game["FRANCE"].write("BROADCAST\nBcc: spy\n.\nFrom me\nENDPRESS")
    game.run()
    assert all(mail["Bcc"] is None for mail in judge.sent)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("REGISTER", "JOIN"),
        ("WHOGAME demo", "STATUS"),
        ("SET NMR", "SET GRACE"),
        ("RESING", "RESIGN"),
        ("SEAT France", "SEAT <power> <address>"),
    ],
)
def test_a_command_that_we_lack_gets_advice(game, line, advice):
    assert advice in game["FRANCE"].write(line).text


def test_every_rule_of_the_grammar_has_a_spec():
    assert set(command_names()) - set(COMMANDS) == set()


def test_every_spec_has_a_rule_of_the_grammar():
    assert set(COMMANDS) - set(command_names()) == set()


def test_every_command_has_help(game):
    listing = game["FRANCE"].write("HELP ALL").text
    assert all(spec.usage in listing and spec.help for spec in COMMANDS.values())
    assert "SET WAIT\n  Stops this phase" in game["FRANCE"].write("help wait").text


@pytest.mark.trial
def test_no_jumble_of_command_words_breaks_the_judge(judge, game):
    dice = Random(5)
    words = [
        *sorted(verbs()),
        "TO",
        "AS",
        "DEADLINE",
        "DRAW",
        "BECAUSE",
        "FAILS",
        "OPEN",
        "France",
        "A Par-Bur",
        "A",
        "Par",
    ]
    words += [
        "demo",
        "3",
        "days",
        "x@example.net",
        "S1901M",
        "0",
        "-",
        "?",
        "é",
        "ABSENCE",
        "SCHEDULE",
        "99999999",
        "Bel",
    ]
    lines = [" ".join(dice.choices(words, k=dice.randint(1, 4))) for _ in range(20_000)]
    commands = [
        line
        for line in lines
        if (c := read_command(line)) and c.name not in ("terminate", "signoff", "create", "game", "signon")
    ]
    commands = [f"{line}\ntext\nEND" if read_command(line).opens_block else line for line in dict.fromkeys(commands)]
    for start in range(0, 600, 20):
        sender = dice.choice([judge.gm, game["FRANCE"], judge.person("stranger@example.com")])
        judge.tick(hours=1)
        assert sender.send("GAME demo\n" + "\n".join(commands[start : start + 20] + lines[start : start + 5]))
