"""A GM who plays in his own game has no way to its secrets, or to an early run, but through its guest GM."""

import pytest

from tests.correspondence import GM, Table


@pytest.fixture
def game(judge):
    others = {power: judge.person(f"{power.lower()}@example.net") for power in ("ARNOR", "GONDOR", "ROHAN", "MORDOR")}
    seats = "".join(f"SEAT {power} {player.address}\n" for power, player in others.items())
    text = f"CREATE demo mordor\nPROMOTE guest@example.net\n{seats}SEAT Rhovanion {GM}\nSTART"
    judge.set_up(text, lambda: judge.gm.send(text))
    return Table(judge, "demo", {**others, "RHOVANION": judge.gm})


@pytest.fixture
def guest(judge):
    return judge.person("guest@example.net")


def test_a_new_guest_needs_the_old_ones_consent_and_is_announced(judge, game, guest):
    alias = judge.person("alias@example.net")
    assert "needs its guest GM's consent" in judge.gm.send(f"PROMOTE {alias.address}").text
    asked = guest.last()
    assert "alias@example.net the guest GM in your place" in asked.text
    assert "Only the GM" in alias.send("GAME demo\nPREVIEW").text

    guest.send("YES", replying_to=asked)
    assert "This is a preview" in alias.send("GAME demo\nPREVIEW").text
    assert "alias@example.net is now the guest GM" in game["ROHAN"].last("notice").text


def test_resigning_opens_no_secret_and_no_way_back(judge, game):
    judge.gm.send("RESIGN")
    assert "RHOVANION" not in game.export()["players"]
    assert "only its guest GM" in judge.gm.send("PREVIEW").text
    assert "For the GM only" not in judge.gm.send("STATUS").text
    assert "only its guest GM" in judge.gm.send(f"SEAT Rhovanion {GM}").text


def test_an_early_run_needs_consent(judge, game, guest):
    game.hold()
    phase = game.export()["phase"]
    assert "needs its guest GM's consent" in judge.gm.send("PROCESS").text
    assert game.export()["phase"] == phase
    guest.send("YES")
    assert game.export()["phase"] != phase


def test_a_sooner_deadline_needs_consent_and_a_later_one_does_not(judge, game, guest):
    first = game.deadline
    judge.gm.send("EXTEND 1 day")
    later = game.deadline
    judge.gm.send("SET DEADLINE in 2 hours")
    assert first < later == game.deadline
    guest.send("YES")
    assert game.deadline < first


@pytest.mark.parametrize(
    ("variant", "look"), [("standard", "PREVIEW"), ("standard", "BECOME Italy"), ("mordor", "STATUS")]
)
def test_whoever_has_seen_the_secrets_cannot_play(judge, guest, variant, look):
    game = judge.game(variant)
    judge.gm.send(look)
    judge.gm.send(f"PROMOTE {guest.address}")
    assert "has seen the secrets" in judge.gm.send(f"SEAT {next(iter(game.players))} {GM}").text


def test_a_former_guest_who_looked_cannot_stand_by(judge, game, guest):
    guest.send("PREVIEW")
    guest.send("PROMOTE next@example.net")
    assert "can't be its standby" in guest.send("STANDBY demo").text


def test_an_anonymous_games_seats_stay_secret_while_the_win_can_be_rolled_back(judge):
    game = judge.game("anonymity", "masked")
    centres = ["Bel", "Hol", "Den", "Nwy", "Swe", "Por", "Tun", "Gre", "Ser", "Bul", "Rum", "Spa", "Lon", "Edi", "Lvp"]
    judge.gm.send("\n".join(["DELETE F Lon", "DELETE F Edi", "DELETE A Lvp", *(f"OWNER {c} France" for c in centres)]))
    game.run()
    assert "France wins" in game.run().text
    assert "WHO PLAYED" not in game["ITALY"].last("results").text.upper()
    assert "WHO PLAYED" not in game["ITALY"].send("SUMMARY").text.upper()
    judge.gm.send("PROCESS")
    assert "WHO PLAYED" in game["ITALY"].last("results").text.upper()


def test_setting_ones_own_address_changes_nothing(judge):
    ann = judge.person("ann@example.net")
    assert "your address already" in ann.send("SET ADDRESS Ann@example.net").text


def test_a_pause_is_no_way_to_a_sooner_deadline(judge, game):
    first = game.deadline
    assert "needs its guest GM's consent" in judge.gm.send("PAUSE\nSET DEADLINE in 2 hours\nRESUME").text
    assert game.deadline >= first


def test_a_shorter_grace_needs_consent_and_a_longer_one_does_not(judge, game, guest):
    assert "Grace: 3 days" in judge.gm.send("SET GRACE 3 days").text
    assert "needs its guest GM's consent" in judge.gm.send("SET GRACE 0").text
    assert "Grace: none" in guest.send("YES").text


@pytest.mark.parametrize("leaving", ["WITHDRAW demo", "GAME demo\nRESIGN"])
def test_leaving_does_not_wipe_out_having_seen_the_secrets(game, guest, leaving):
    guest.send("PREVIEW")
    guest.send("PROMOTE next@example.net")
    guest.send(leaving)
    assert "can't be its standby" in guest.send("STANDBY demo").text
