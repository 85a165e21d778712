"""Only the real sender is obeyed."""

import base64
import logging

import dkim
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from mailgm.reports.words import listed
from tests.correspondence import GM, JUDGE, Mail, letter

KEY = rsa.generate_private_key(65537, 1024)


@pytest.fixture
def game(judge):
    return judge.game()


def on_file(game, power="FRANCE"):
    return game.export()["orders"].get(power, [])


def test_a_reply_to_the_judge_is_proved_by_its_key(game):
    assert game["FRANCE"].write("A Par-Bur").kind == "receipt"
    assert on_file(game) == ["A PAR - BUR"]


def test_from_alone_proves_nothing_and_yes_releases_the_letter_once(game):
    france = game["FRANCE"]
    confirm = france.write("Dear judge, xyzzy\nA Par-Bur", replying_to=None, subject="plugh")
    assert (confirm.kind, confirm.to, on_file(game)) == ("confirm", france.address, [])
    assert "A Paris-Burgundy" in confirm.text
    assert b"xyzzy" not in confirm.raw
    assert b"plugh" not in confirm.raw
    assert france.write(f"Yes.\n\nThanks, Sam\n\n> {confirm.text[:40]}", replying_to=confirm).kind == "receipt"
    assert on_file(game) == ["A PAR - BUR"]
    france.write("CLEAR ALL")
    assert "no longer waiting" in france.write("YES", replying_to=confirm).text
    assert on_file(game) == []


def test_any_other_reply_releases_nothing(game):
    confirm = game["FRANCE"].write("A Par-Bur", replying_to=None)
    for reply in ("No", "Yes, but wait", "YES\nI did not send this", "> YES", "What is this?", "YES\nA Mar-Spa"):
        assert "still held" in game["FRANCE"].write(reply, replying_to=confirm).text
    assert on_file(game) == ["A MAR - SPA"]


def test_a_yes_may_be_polite(game):
    small_print = "YES\n\nSam\nThis mail is confidential.\nIf it is not for you, delete it."
    banner = "CAUTION: This mail came from outside. Do not click on links.\n\nYES"
    for reply in ("Yes please", "*YES*", "Hello,\nyes, thanks!\nSam", small_print, banner):
        confirm = game["FRANCE"].write("A Par-Bur", replying_to=None)
        assert "A Paris-Burgundy" in game["FRANCE"].write(reply, replying_to=confirm).text


@pytest.mark.parametrize("key_in", ["address", "message-id"])
def test_a_strangers_reply_to_a_confirm_is_proved_until_new_key(open_judge, key_in):
    stranger = open_judge(judge=f'key_in = "{key_in}"').person("new@example.net")
    confirm = stranger.write("HELP")
    assert stranger.write("NEW KEY", replying_to=confirm).kind == "receipt"
    assert stranger.write("LIST", replying_to=confirm).kind == "confirm"


def test_a_confirm_tells_what_was_passed_over(game):
    assert "signature" in game["FRANCE"].write("RESIGN\n-- \nA Par-Bur").text


def test_an_automatic_yes_or_another_persons_releases_nothing(game):
    confirm = game["FRANCE"].write("A Par-Bur", replying_to=None)
    assert game["FRANCE"].write("YES", replying_to=confirm, headers={"Auto-Submitted": "auto-replied"}) is None
    game["ITALY"].write("YES", replying_to=confirm)
    game["FRANCE"].write("YES", replying_to=None)
    assert on_file(game) == []


def test_a_released_letter_keeps_its_arrival_and_yields_to_later_ones(judge, game):
    france = game["FRANCE"]
    notice = france.last()
    confirm = france.write("A Par-Bur, A Mar-Spa", replying_to=None)
    france.write("A Par-Pic", replying_to=notice)
    judge.tick(game.deadline, hours=1)
    assert "the later ones stand" in france.write("YES", replying_to=confirm).text
    assert sorted(on_file(game)) == ["A MAR - SPA", "A PAR - PIC"]


def test_a_letter_held_past_its_phase_is_not_released(game):
    confirm = game["FRANCE"].write("A Par-Bur", replying_to=None)
    game.hold("FRANCE")
    game["FRANCE"].write("A Mar H", replying_to=game["FRANCE"].last("notice"))
    assert any("still held" in mail.subject and mail.to == GM for mail in game.let_the_deadline_pass())
    assert "has since run" in game["FRANCE"].write("YES", replying_to=confirm).text
    assert on_file(game) == []


def test_a_key_proves_only_its_own_person(game):
    stolen = game["ITALY"].last()
    assert game["FRANCE"].write("A Par-Bur", replying_to=stolen).kind == "confirm"
    assert game["FRANCE"].write("A Par-Bur", replying_to=game["FRANCE"].last("notice"), to=JUDGE).kind == "confirm"
    assert on_file(game) == []


def test_a_key_is_good_for_one_game(judge, game):
    other = judge.game(name="other")
    reply = game["FRANCE"].write("GAME other\nA Par-Bur", replying_to=game["FRANCE"].last(game="demo"))
    assert (reply.kind, on_file(other)) == ("confirm", [])
    game["FRANCE"].write("YES")
    assert (on_file(other), on_file(game)) == (["A PAR - BUR"], [])
    assert judge.gm.write("GAME demo\nPAUSE", replying_to=judge.gm.last(game="other")).kind == "confirm"


def test_a_key_is_good_for_one_role(judge):
    judge.gm.send("CREATE demo mordor\nPROMOTE guest@example.net")
    powers = ("Arnor", "Gondor", "Mordor", "Rohan")
    judge.gm.send("".join(f"SEAT {power} {power}@example.net\n" for power in powers) + f"SEAT Rhovanion {GM}\nSTART")
    as_player = judge.gm.last("notice")
    assert judge.gm.write("SA Esgaroth holds", replying_to=as_player).kind == "receipt"
    assert judge.gm.write("PAUSE", replying_to=as_player).kind == "confirm"


def test_new_key_revokes_the_old(game):
    france = game["FRANCE"]
    old = france.last()
    new = france.write("NEW KEY")
    assert france.write("A Par-Bur", replying_to=old).kind == "confirm"
    assert france.write("A Par-Pic", replying_to=new).kind == "receipt"


def test_with_no_plus_addressing_the_message_id_is_the_key(open_judge):
    game = open_judge(judge='key_in = "message-id"').game()
    france = game["FRANCE"]
    notice = france.last()
    assert notice["Reply-To"] == JUDGE
    assert france.write("A Par-Bur", replying_to=notice).kind == "receipt"
    assert france.write("A Par-Pic", replying_to=game["ITALY"].last()).kind == "confirm"
    france.write("NEW KEY", replying_to=notice)
    assert france.write("A Par-Gas", replying_to=notice).kind == "confirm"
    assert on_file(game) == ["A PAR - BUR"]


def test_answers_go_to_the_address_on_record(game):
    answer = game["FRANCE"].write("STATUS", headers={"Reply-To": "spy@example.com"})
    assert answer.to == game["FRANCE"].address


@pytest.mark.parametrize("line", ["RESIGN", "SET ADDRESS new@example.net", "SET PASSWORD swordfish"])
def test_grave_commands_are_always_confirmed_and_what_comes_before_them_counts(game, line):
    before = game.export()["players"]
    confirm = game["FRANCE"].write(f"A Par-Bur\n{line}")
    assert (confirm.kind, game.export()["players"], on_file(game)) == ("confirm", before, ["A PAR - BUR"])


@pytest.mark.parametrize("line", ["EJECT France", "PROMOTE guest@example.net", "TERMINATE", "PROCESS"])
def test_the_gms_grave_commands_are_always_confirmed(game, line):
    before = game.export()
    assert game.gm.write(line).kind == "confirm"
    assert game.export() == before


def test_passwords_prove_and_show_nowhere(judge, game, caplog):
    caplog.set_level(logging.DEBUG, "mailgm")
    france = game["FRANCE"]
    france.send("SET PASSWORD swordfish")
    judge.gm.send("SET PASSWORD hunter22")
    assert france.write("SIGNON Fdemo SwordFish\nA Par-Bur\nSIGNOFF\nA Par-Pic", replying_to=None).kind == "receipt"
    assert france.write("A Mar-Spa\nPassword: swordfish", replying_to=None).kind == "receipt"
    assert france.write("SIGNON Fdemo swordfishy\nF Bre-Eng", replying_to=None).kind == "confirm"
    assert "You are not G" in france.write("SIGNON Gdemo swordfish\nF Bre-Eng", replying_to=None).text
    france.write(
        "SET PASWORD swordfish\nPASWORD swordfish\nmy password is swordfish, A Par", replying_to=france.last("receipt")
    )
    assert sorted(on_file(game)) == ["A MAR - SPA", "A PAR - BUR"]
    assert "paused" in judge.gm.write("SIGNON Mdemo hunter22\nPAUSE", replying_to=None).text
    assert len(judge.deliver(*[letter(GM, "PASSWORD hunter22\nSTATUS")] * 2)) == 1
    everything = listed([*(mail.text + mail.subject for mail in judge.sent), caplog.text, str(game.export())]).lower()
    assert "swordfish" not in everything
    assert "hunter22" not in everything
    judge.close()
    assert all(b"hunter22" not in file.read_bytes() for file in judge.folder.glob("mailgm.db*"))


def signed(raw, domain="example.net"):
    private = KEY.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
    )
    return dkim.sign(raw, b"s", domain.encode(), private, include_headers=[b"from", b"to", b"date", b"subject"]) + raw


@pytest.fixture
def resolver(judge):
    public = KEY.public_key().public_bytes(serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo)
    judge.services.dkim_lookup = lambda name, timeout=5: b"v=DKIM1; p=" + base64.b64encode(public)


def test_an_aligned_signature_proves_a_letter_to_the_judge_only(judge, game, resolver):
    france = game["FRANCE"].address
    assert [m.kind for m in judge.deliver(signed(letter(france, "A Par-Gas"), "example.com"))] == ["confirm"]
    assert [m.kind for m in judge.deliver(signed(letter(france, "A Par-Pic", to="ally@example.com")))] == ["confirm"]
    assert [m.kind for m in judge.deliver(signed(letter(france, "A Par-Bur")))] == ["receipt"]
    assert on_file(game) == ["A PAR - BUR"]


def test_a_signed_first_letter_gets_the_welcome_too(judge, resolver):
    judge.gm.send("CREATE demo standard")
    judge.deliver(signed(letter("ann@example.net", "Hello there")))
    (welcome,) = judge.person("ann@example.net").inbox
    assert welcome.kind == "receipt" and welcome.text.startswith("Welcome to The Zine!") and "JOIN demo" in welcome.text
    judge.deliver(signed(letter("ann@example.net", "JOIN demo", replying_to=welcome)))
    receipt = judge.person("ann@example.net").last()
    assert receipt.text.startswith("You have joined demo")


def test_a_key_is_not_enough_for_someone_who_always_signs(judge, game, resolver):
    france = game["FRANCE"]
    judge.deliver(signed(letter(france.address, "A Par-Bur")))
    confirm = france.write("A Par-Pic")
    assert confirm.kind == "confirm"
    assert france.write("YES").kind == "receipt"
    assert on_file(game) == ["A PAR - PIC"]


@pytest.mark.parametrize(("server", "kind"), [("mx.example.org", "receipt"), ("mx.example.com", "confirm")])
def test_a_dmarc_pass_counts_only_from_the_trusted_server(open_judge, server, kind):
    imap = '[imap]\nhost = "127.0.0.1"\nusername = "j"\npassword = "p"\ntrusted_server = "mx.example.org"'
    judge = open_judge(more=imap)
    results = f"{server}; spf=pass smtp.mailfrom=example.org; dmarc=pass header.from=example.org"
    (answer,) = judge.deliver(f"Authentication-Results: {results}\r\n".encode() + letter(GM, "LIST"))
    assert answer.kind == kind


def test_a_change_of_address_moves_the_seat_and_leaves_nothing_that_proves(judge, game):
    france = game["FRANCE"]
    assert "already in use" in france.send("SET ADDRESS italy@example.net").text
    assert "already in use" in france.send(f"SET ADDRESS {GM}").text
    old = france.last()
    receipt = france.send("SET ADDRESS new@example.net")
    assert (receipt.to, game.export()["players"]["FRANCE"]) == ("new@example.net", "new@example.net")
    assert "new@example.net" in france.last("notice").text
    assert judge.person("new@example.net").write("A Par-Pic", replying_to=old).kind == "confirm"
    assert judge.person("new@example.net").write("A Par-Bur", replying_to=receipt).kind == "receipt"


def test_the_keys_in_mail_differ_by_person(game):
    assert len({Mail.of(player.last().raw)["Reply-To"] for player in game.players.values()}) == 7


def test_the_subject_shows_which_mail_is_answered_when_no_header_does(game):
    france = game["FRANCE"]
    before = france.write("A Par H")
    game.run()
    results = france.last("results")

    def reply(mail):
        return france.write("A Par-Bur", replying_to=None, to=mail["Reply-To"], subject=f"RE: [EXT] {mail.subject}")

    assert "YES gives them for Fall 1901" in reply(before).text
    assert on_file(game) == []
    assert reply(results).kind == "receipt"
    france.write("A Mar-Spa", replying_to=results, subject="Re: Spring 1901 results")
    assert on_file(game) == ["A PAR - BUR", "A MAR - SPA"]


def test_the_gm_hears_when_a_players_mail_about_no_game_bounces(judge, game):
    judge.game(name="other")
    receipt = game["FRANCE"].send("LIST", replying_to=None)
    assert receipt["X-MailGM-Game"] is None
    report = b"From: MAILER-DAEMON@example.net\nX-Failed-Recipients: france@example.net\n\n" + receipt.raw
    assert [(mail.to, mail["X-MailGM-Game"]) for mail in judge.deliver(report)] == [(GM, "demo"), (GM, "other")]


@pytest.mark.parametrize("seasons_played", [1, 2], ids=["sent ahead", "in winter"])
def test_a_held_letter_leaves_alone_the_later_builds_that_the_first_release_stamped(judge, seasons_played):
    game = judge.game(settings="SET SEASONS SEPARATE")
    france = game["FRANCE"]
    for _ in range(seasons_played):
        game.run(FRANCE="A Mar-Spa\nA Par-Bur")
    judge.tick(hours=25)
    confirm = france.write("Build A Paris", replying_to=None)
    france.send("Build F Marseilles", replying_to=france.last("results"))
    with judge.services.transaction(judge.now) as transaction:
        seat = transaction.game_named("demo").seat("FRANCE")
        seat.stamps = {slot.removesuffix(" FRANCE"): stamp for slot, stamp in seat.stamps.items()}
    receipt = france.write("YES", replying_to=confirm).text
    assert "the later ones stand" in receipt
    assert "F Marseilles" in receipt and "A Paris" not in receipt
