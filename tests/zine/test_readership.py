"""Numbering, the list of readers, announcements and bans, by mail and from the shell."""

import csv
import io

import pytest
from click.testing import CliRunner

from mailgm.cli import main
from tests.correspondence import GM, Postbox
from tests.zine.readers import pressing_unsubscribe, publish, subscriber

NEWS = "EDITORIAL\nNews.\nEND"


@pytest.fixture
def priced(tmp_path):
    judge = Postbox(tmp_path, more='[accounts]\ncurrency = "$"\nper_issue = "0.50"\n', reuse=True)
    yield judge
    judge.close()


def shell(judge, *arguments, stdin=None):
    result = CliRunner().invoke(main, ["--config", str(judge.config), *arguments], input=stdin, catch_exceptions=False)
    judge.deliver()
    return result


def gm(judge, *arguments, stdin=None):
    return shell(judge, "gm", "--now", judge.now.isoformat(), *arguments, stdin=stdin)


def exported(judge):
    return list(csv.DictReader(io.StringIO(shell(judge, "subscribers", "export").stdout)))


def test_an_old_zines_numbering_is_carried_on(judge):
    assert "No. 247" in publish(judge, "SET NEXT ISSUE 247")[GM].subject
    assert "must be 248 or more" in judge.gm.send("SET NEXT ISSUE 12").text
    judge.tick(days=366)
    assert "Vol. II, No. 248" in publish(judge)[GM].subject


def test_an_issue_with_nothing_new_is_free_and_the_list_has_balances(priced):
    ann = subscriber(priced)
    subscriber(priced, "Bob")
    priced.gm.send(f"CREDIT {ann.address} $2\nTRADE rod@example.com")
    issues = publish(priced)
    assert "isn't charged for" in issues[ann.address].text and "bob@example.net" not in issues
    assert "Ann <ann@example.net>, balance $2.00" in priced.gm.send("SUBSCRIBERS").text
    publish(priced, NEWS)
    listed = priced.gm.send("SUBSCRIBERS").text
    assert "Ann <ann@example.net>, balance $1.50" in listed and "rod@example.com, trade" in listed
    assert "Only the zine's gamesmasters" in ann.send("SUBSCRIBERS").text


def test_an_announcement_reaches_each_reader_once_and_none_who_left(judge):
    game = judge.game()
    ann, bob = subscriber(judge), subscriber(judge, "Bob")
    game["FRANCE"].send("SUBSCRIBE")
    bob.send("UNSUBSCRIBE")
    assert "to 9 readers" in judge.gm.send("ANNOUNCE A late issue\nI have flu.\nEND").text
    mails = [mail for mail in judge.sent if mail.subject == "The Zine: A late issue"]
    assert len({mail.to for mail in mails}) == len(mails) == 9 and bob.address not in {mail.to for mail in mails}
    assert ann.last().text.startswith("I have flu.")
    judge.deliver(pressing_unsubscribe(ann.last()))
    assert ann.address not in publish(judge)


def test_a_players_chat_opens_none_of_the_editors_blocks(judge):
    game = judge.game()
    game["FRANCE"].send("Answer 1\nAnnounce it to the world\nEditorial by Fred was fun\nA Par-Bur")
    assert game.export()["orders"]["FRANCE"]


def test_a_ban_stops_issues_and_letters_until_it_is_lifted(judge):
    game = judge.game()
    ann = subscriber(judge)
    ann.send("STANDBY\nLETTER\nRude words.\nEND")
    assert "is banned" in judge.gm.send(f"ACCEPT 1\nBAN {ann.address}").text
    assert ann.write("SUBSCRIBE") is None
    issues = publish(judge)
    assert ann.address not in issues and "Rude" not in issues[GM].text and "Ann" not in issues[GM].text
    receipt = judge.gm.send(f"SAMPLE {ann.address}\nBAN {game['FRANCE'].address}\nBAN {GM}\nSUBSCRIBERS")
    assert receipt.text.count("Not done") == 3 and f"Banned:\n  {ann.address}" in receipt.text
    assert "no longer banned" in judge.gm.send(f"UNBAN {ann.address}").text
    assert "now subscribed" in ann.send("SUBSCRIBE").text


def test_every_game_is_paused_from_the_shell(judge):
    games = [judge.game(name=name) for name in ("one", "two")]
    assert gm(judge, "--game", "one", "PAUSE").exit_code == 0
    result = gm(judge, "--all-games", "pause")
    assert result.exit_code == 0 and "The game two is paused" in result.output
    assert all("paused" in game["FRANCE"].last(game=game.name).subject for game in games)
    assert gm(judge, "--all-games", "RESUME").output.count("deadline") >= 2


def test_the_shell_fails_for_what_was_not_done_and_says_yes_only_if_told_to(judge):
    game = judge.game()
    for words in (["ACCEPT", "9"], ["FROBNICATE"], ["--game", "nope", "PAUSE"], ["--as", "x@example.net", "PROOF"]):
        assert gm(judge, *words).exit_code == 1
    assert "Did you mean demo?" in gm(judge, "--game", "dmeo", "PAUSE").output
    assert gm(judge, stdin="EDITORIAL\nÇa va.\nEND\nPUBLISH\n").exit_code == 0
    assert "Ça va." in judge.gm.last("issue").text
    assert gm(judge, "--game", "demo", "TERMINATE").exit_code == 1 and game.export()["deadline"]
    assert gm(judge, "--game", "demo", "--yes", "TERMINATE").exit_code == 0 and not game.export()["deadline"]


def test_subscribers_go_out_and_in_again_with_their_text_as_text(priced):
    sheet = (
        "Our readers\n\nName;E-mail;Balance;Town;Kind;Paid until\r\n=1+1;Ann@Example.net;2,50;Rome;;\r\n;;;\r\n"
        '"Zoë; Q";+z@example.net;-1;;Trade;2027-03-31\r\n'
    ).encode("utf-16")
    assert "Would add 2" in shell(priced, "subscribers", "import", "--dry-run", "-", stdin=sheet).output
    assert exported(priced) == []
    assert "weren't read: Town" in shell(priced, "subscribers", "import", "-", stdin=sheet).output
    rows = exported(priced)
    assert sorted((row["address"], row["name"], row["kind"], row["balance"], row["paid_until"]) for row in rows) == [
        ("'+z@example.net", "Zoë; Q", "trade", "-1.00", "2027-03-31"),
        ("ann@example.net", "'=1+1", "subscriber", "2.50", ""),
    ]
    file = priced.folder / "list.csv"
    shell(priced, "subscribers", "export", "-o", str(file))
    assert shell(priced, "subscribers", "import", str(file)).output == "Added 0 subscriptions. Here already: 2.\n"
    assert exported(priced) == rows and priced.sent == []


def test_an_import_names_every_line_at_fault_and_changes_nothing(priced):
    sheet = "address,balance\nann@example.net,1\nnobody,1\nbob@example.net,1.234\nann@example.net,2\n"
    result = shell(priced, "subscribers", "import", "-", stdin=sheet)
    assert result.exit_code == 1 and all(f"Line {line}:" in result.output for line in (3, 4, 5))
    for bad in (b"address,name\na@example.net,Zo\xeb\n", "address\na@example.net,Smith\n", 'address\n"a@example.net\n'):
        assert "Line 2 " in shell(priced, "subscribers", "import", "-", stdin=bad).output
    assert exported(priced) == []


def test_an_import_does_not_bring_back_one_who_left(judge):
    subscriber(judge).send("UNSUBSCRIBE")
    assert "has unsubscribed" in shell(judge, "subscribers", "import", "-", stdin="email\nann@example.net\n").output
    assert exported(judge) == []
