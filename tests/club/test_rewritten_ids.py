"""Replies to mail whose Message-ID the judge's provider replaced, as Outlook.com and Amazon SES do."""

import html

import pytest

from mailgm.config import load_config
from mailgm.service import open_services
from tests.correspondence import JUDGE, letter

THEIRS = "<DB9PR01MB1234@eurprd01.prod.example.com>"
IMAP = '[imap]\nhost = "127.0.0.1"\nusername = "j"\npassword = "p"\ntrusted_server = "mx.example.org"'
SIGNED = {"Authentication-Results": "mx.example.org; dmarc=pass header.from=example.net"}


def reply(person, mail, text, *, references=True, headers=None, **options):
    """Answer the mail as its reader got it, with another Message-ID."""
    thread = {"In-Reply-To": THEIRS}
    if references:
        thread["References"] = f"{mail['References'] or ''} {THEIRS}".strip()
    options = {"to": mail["Reply-To"], "subject": f"RE: {mail.subject}", **options}
    return person.write(text, replying_to=None, headers=thread | (headers or {}), **options)


def on_file(game):
    return " ".join(game.export()["orders"].get("FRANCE", []))


@pytest.mark.parametrize("options", [{}, {"references": False}, {"references": False, "subject": "Second thoughts"}])
def test_an_unmarked_copy_of_an_old_receipt_does_not_override_the_new_order(judge, options):
    game = judge.game()
    france = game["FRANCE"]
    old = france.send("A Par-Bur\nA Mar-Spa")
    france.send("A Par-Pic\nA Mar-Pie")
    reply(france, old, f"A Par-Gas\n\n{old.text}", **options)
    assert "GAS" in on_file(game) and "PIE" in on_file(game)


def test_a_copy_is_recognised_in_html_and_with_no_sign_of_a_reply(judge):
    game = judge.game()
    old = game["FRANCE"].send("A Par-Bur")
    page = "<div>A Par-Gas</div><br>" + html.escape(old.text).replace("\n", "<br>")
    raw = letter("france@example.net", page, to=old["Reply-To"], date=judge.now)
    judge.deliver(raw.replace(b"text/plain", b"text/html"))
    assert "GAS" in on_file(game)


def test_a_fresh_letter_to_a_remembered_address_answers_nothing(judge):
    game = judge.game()
    old = game["FRANCE"].send("A Par-Bur")
    game.run()
    judge.tick(hours=25)
    receipt = game["FRANCE"].write("A Bur-Bel", replying_to=None, to=old["Reply-To"], subject="Orders")
    assert receipt.kind == "receipt" and "BEL" in on_file(game)


@pytest.mark.parametrize("options", [{"subject": "More"}, {"references": False}])
def test_a_reply_to_last_turns_mail_is_still_questioned(judge, options):
    game = judge.game()
    old = game["FRANCE"].send("A Par H")
    game.run()
    assert reply(game["FRANCE"], old, "A Par-Bur", **options).kind == "confirm"
    assert reply(game["FRANCE"], game["FRANCE"].last("results"), "A Par-Bur", references=False).kind == "receipt"


@pytest.mark.parametrize("key_in", ["address", "message-id"])
def test_a_yes_finds_its_own_confirm_and_a_forgers_does_not(open_judge, key_in):
    judge = open_judge(judge=f'key_in = "{key_in}"')
    game = judge.game()
    france = game["FRANCE"]
    asked = france.write("A Par-Bur", replying_to=None)
    france.write("A Mar-Spa", replying_to=None)
    guessable = "Re: demo: reply YES to confirm your letter"
    assert reply(france, asked, f"YES\n\n{asked.text}", to=JUDGE, subject=guessable).kind == "confirm"
    assert on_file(game) == ""
    assert reply(france, asked, f"YES\n\n{asked.text}").kind == "receipt"
    assert "BUR" in on_file(game) and "SPA" not in on_file(game)


def test_a_signed_yes_to_the_plain_address_must_leave_no_doubt(open_judge):
    judge = open_judge(more=IMAP)
    game = judge.game()
    france = game["FRANCE"]
    asked = france.write("A Par-Bur", replying_to=None)
    france.write("A Mar-Spa", replying_to=None)
    reply(france, asked, "YES", to=JUDGE, references=False, headers=SIGNED)
    assert on_file(game) == ""
    reply(france, asked, "YES", to=JUDGE, headers=SIGNED)
    assert "BUR" in on_file(game) and "SPA" not in on_file(game)


def test_only_the_real_message_id_stands_for_a_key(open_judge):
    judge = open_judge(judge='key_in = "message-id"')
    game = judge.game()
    old = game["FRANCE"].send("A Par-Bur")
    assert reply(game["FRANCE"], old, f"A Par-Gas\n\n{old.text}").kind == "confirm"
    kept = {"References": f"{old['Message-ID']} {THEIRS}"}
    assert reply(game["FRANCE"], old, "A Par-Pic", headers=kept).kind == "receipt"
    assert "PIC" in on_file(game)


def test_after_the_judge_changes_its_address_a_forwarded_reply_is_not_lost(judge):
    game = judge.game()
    france = game["FRANCE"]
    old = france.last()
    judge.close()
    judge.config.write_text(judge.config.read_text().replace(JUDGE, "umpire@example.com"))
    judge.services = open_services(load_config(judge.config))
    kept_label = {"Delivered-To": old["Reply-To"].replace("judge", "umpire").replace(".org", ".com")}
    assert france.write("A Par-Bur", replying_to=old, headers=kept_label).kind == "receipt"
    asked = france.write("A Mar-Spa", replying_to=old)
    assert asked.kind == "confirm" and "umpire+" in asked["Reply-To"]
    france.write("YES", replying_to=asked)
    assert "BUR" in on_file(game) and "SPA" in on_file(game)
