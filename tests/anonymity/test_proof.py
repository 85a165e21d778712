"""No mail from the judge proves its reader's country."""

import re

import pytest

from tests.anonymity.masquerade import COUNTRIES, SEATS, names_a_country, person, shown, start

LETTERS = [
    "A Par-Bur\nA Mar S A Par-Bur\nF Bre-Mid",
    "Par-Burgandy\nA Mun-Ruh\nF Bre-Xyzzy\nBUILD A Par",
    "ORDERS",
    "A Par-Pic\nSTATUS\nMAP\nSUMMARY\nRESEND",
    "SET WAIT\nSET DRAW\nSTATUS\nSET NODRAW\nSET NOWAIT",
    "A Par-Gas\nCLEAR ALL\nA Mar-Spa",
    "PRESS\nHello\nENDPRESS\nPRESS AS Italy TO Gus\nHello\nENDPRESS\nPROTEST Unfair\nORDERS",
    "VOTE YES\nORDERS",
    "Thank you",
]


@pytest.fixture
def game(judge):
    return start(judge)


def assert_forgeable(real, decoy):
    """They differ only in who asked, and when."""
    one, other = (re.sub(r"It arrived on [^.]*", "", repr(shown(mail, but=("To", "Date")))) for mail in (real, decoy))
    assert one == other


def notices(player):
    mails = [mail for mail in player.inbox if mail.kind == "notice" and "has begun" in mail.subject]
    return [(int(re.search(r"notice (\d) of 7", m.text)[1]), re.search(r"You play (\w+)", m.text)[1]) for m in mails]


def join(judge, letter):
    judge.gm.send("CREATE demo anonymity")
    players = [person(judge, name) for name in SEATS.values()]
    for number, player in enumerate(players, 1):
        player.send(letter.format(number=number))
    seats = {address: power.title() for power, address in judge.export("demo")["players"].items()}
    return [(player, seats[player.address]) for player in players]


def test_seven_numbered_notices_of_which_the_chosen_one_is_real(judge):
    for number, (player, country) in enumerate(join(judge, "JOIN demo\nSET NUMBER {number}"), 1):
        assert [n for n, _ in notices(player)] == list(range(1, 8))
        assert sorted(name for _, name in notices(player)) == COUNTRIES
        assert (number, country) in notices(player)


def test_a_player_who_can_show_that_he_chose_no_number_proves_nothing(judge):
    places = {n for player, country in join(judge, "JOIN demo") for n, name in notices(player) if name == country}
    assert len(places) > 1


def test_the_real_notice_is_like_a_decoy_for_that_country(game):
    def french(player):
        mail = next(mail for mail in player.inbox if "You play France" in mail.text)
        return re.sub(r"notice \d of", "", repr(shown(mail, but=["To"])))

    assert french(game["FRANCE"]) == french(game["TURKEY"])


def test_the_number_is_never_repeated(judge):
    judge.gm.send("CREATE demo anonymity")
    ann = person(judge, "Ann")
    ann.send("JOIN demo")
    assert_forgeable(ann.send("SET NUMBER 2\nSTATUS"), ann.send("SET NUMBER 5\nSTATUS"))
    assert "8" not in ann.send("SET NUMBER 8").text
    assert "by lot" in ann.send("SET PREFERENCE France").text


@pytest.mark.parametrize("text", LETTERS)
def test_a_decoy_receipt_is_the_real_one(game, text):
    game.gm.send("POLL More time?")
    assert_forgeable(game["FRANCE"].send(text), game["TURKEY"].send(f"DECOY France\n{text}"))


def test_a_decoy_has_the_real_receipts_map_and_nothing_of_the_real_orders(game, real_maps):
    real = game["FRANCE"].send("A Par-Bur\nF Bre-Mid")
    game["FRANCE"].send("A Par-Pic\nA Mar-Spa")
    decoy = game["TURKEY"].send("DECOY France\nA Par-Bur\nF Bre-Mid")
    assert decoy.attachments["demo-orders-france.png"].startswith(b"\x89PNG")
    assert_forgeable(real, decoy)


def test_a_decoy_has_the_same_reply_address(game):
    assert len({game["TURKEY"].send(text)["Reply-To"] for text in ("ORDERS", "DECOY France\nORDERS")}) == 1


def test_a_decoy_for_builds(game):
    game.run()
    game.run(FRANCE="A Mar-Spa")
    assert_forgeable(game["FRANCE"].send("BUILD F Mar"), game["TURKEY"].send("DECOY France\nBUILD F Mar"))


def test_a_decoy_changes_nothing(game):
    game.order(FRANCE="A Par-Bur", TURKEY="A Con-Bul")
    game.order(**{power: "SET DRAW" for power in SEATS if power != "FRANCE"})
    before = game.export()
    for country in ("France", "Turkey", "Fraunce"):
        game["TURKEY"].send(f"DECOY {country}\nCLEAR ALL\nA Par-Pic\nA Con-Ank\nSET DRAW\nRESIGN")
    assert game.export() == before
    assert before["deadline"]


@pytest.mark.parametrize(
    "text",
    ["ORDERS\nDECOY France\nA Par-Pic", "DECOY France\nGAME demo\nA Par-Pic", "DECOY France\nSIGNON Fdemo\nA Par-Pic"],
)
def test_a_decoy_for_ones_own_country_never_touches_the_real_orders(game, text):
    game.order(FRANCE="A Par-Bur")
    game["FRANCE"].send(text)
    assert game.export()["orders"] == {"FRANCE": ["A PAR - BUR"]}


def test_the_confirm_for_an_unproved_letter_hides_the_decoy(game):
    real = game["FRANCE"].write("A Par-Bur", replying_to=None)
    decoy = game["TURKEY"].write("DECOY France\nA Par-Bur", replying_to=None)
    assert real.kind == "confirm"
    assert_forgeable(real, decoy)


def test_a_decoy_outlasts_the_wait_for_a_yes(game):
    real = game["FRANCE"].send("A Par-Bur", replying_to=None)
    assert_forgeable(real, game["TURKEY"].send("DECOY France\nA Par-Bur", replying_to=None))


def test_a_resignation_that_is_never_confirmed(game):
    assert_forgeable(game["FRANCE"].write("ORDERS\nRESIGN"), game["TURKEY"].write("DECOY France\nORDERS\nRESIGN"))


def test_a_held_letter_that_a_later_one_has_overtaken(game):
    held = game["FRANCE"].write("A Par-Pic", replying_to=None)
    game["FRANCE"].send("A Par-Bur", replying_to=game["FRANCE"].last("notice"))
    assert_forgeable(game["FRANCE"].write("YES", replying_to=held), game["TURKEY"].send("DECOY France\nA Par-Bur"))


def test_a_decoy_while_orders_are_locked(game):
    game.gm.send("SET REVIEW ON")
    game.order(FRANCE="A Par-Bur")
    game.hold()
    game.judge.tick(game.deadline)
    assert_forgeable(game["FRANCE"].send("ORDERS"), game["TURKEY"].send("DECOY France\nA Par-Bur"))


def test_reminders_are_alike_and_name_no_country(game):
    reminders = [mail for mail in game.judge.tick(game.deadline, hours=-1) if mail.kind == "reminder"]
    assert len(reminders) == 7
    assert not any(map(names_a_country, reminders))
    assert_forgeable(reminders[0], reminders[1])


def test_everyone_is_reminded_of_one_powers_missed_deadline_or_build(game):
    game.run()
    game.hold("FRANCE")
    assert [mail.kind for mail in game.judge.tick(game.deadline)] == ["reminder"] * 7 + ["notice"]
    game.run(FRANCE="A Mar-Spa")
    assert [mail.kind for mail in game.judge.tick(game.deadline, hours=-1)] == ["reminder"] * 7


def test_the_copy_of_what_the_gm_wrote_names_no_country(game):
    game.gm.send("BECOME France\nA Par-Bur")
    assert "The GM has written" in game["FRANCE"].last().text
    assert not names_a_country(game["FRANCE"].last())


@pytest.fixture
def standbys(game):
    """Zed, who will be called first, and Yan."""
    people = [person(game.judge, name) for name in ("Zed", "Yan")]
    for each in people:
        each.send("STANDBY demo")
    return people


def test_a_newcomers_notice_is_like_any_standbys(game, standbys):
    game["FRANCE"].send("RESIGN")
    assert standbys[1].last("notice")
    assert_forgeable(*(each.last("notice") for each in standbys))


def test_any_standby_can_write_as_the_newcomer_does(game, standbys):
    zed, yan = standbys
    game["FRANCE"].send("RESIGN")
    assert_forgeable(zed.send("A Par-Bur"), yan.send("DECOY France\nA Par-Bur"))
    for each in standbys:
        each.send("PRESS TO Gus\nI am the new France\nENDPRESS")
        assert f"Press from {each.sender.split()[0]} to Gus" in game["ITALY"].last("press").text
    assert (
        "You don't play" in person(game.judge, "Obi").send("GAME demo\nPRESS TO Gus\nHi\nENDPRESS\nDECOY France").text
    )


def test_a_receipt_for_shadow_orders_can_be_forged(game, standbys):
    zed, yan = standbys
    game.run()
    game.hold("FRANCE")
    game.let_the_deadline_pass()
    assert_forgeable(zed.send("A Par-Bur"), yan.send("DECOY France\nA Par-Bur"))


def test_a_decoy_brings_the_reminder_that_its_country_would_get(game, standbys):
    game.order(TURKEY="All hold", ITALY="All hold")
    for each in (game["TURKEY"], standbys[0]):
        each.send("DECOY France\nA Par-Bur")
    reminders = {mail.to: mail for mail in game.judge.tick(game.deadline, hours=-1)}
    assert not {game["ITALY"].address, standbys[1].address} & reminders.keys()
    for each in (game["TURKEY"], standbys[0]):
        assert_forgeable(reminders[game["FRANCE"].address], reminders[each.address])


@pytest.mark.parametrize("how", ["resigns", "is ejected", "is dropped"])
def test_one_who_leaves_has_no_mail_that_the_others_lack(game, how):
    ann, ben = game["FRANCE"], game["TURKEY"]
    game.run()
    before = len(game.judge.sent)
    if how == "resigns":
        assert_forgeable(ben.send("DECOY France\nRESIGN"), ann.send("RESIGN"))
    elif how == "is ejected":
        game.gm.send("EJECT France")
    else:
        for _ in range(2):
            game.hold("FRANCE")
            game.let_the_deadline_pass()
    assert game.export()["players"].keys() == SEATS.keys() - {"FRANCE"}
    notices = [mail for mail in game.judge.sent[before:] if mail.kind == "notice"]
    (hers,), (his,) = ([mail for mail in notices if mail.to == each.address] for each in (ann, ben))
    assert_forgeable(hers, his)


@pytest.mark.parametrize("text", ["ORDERS", "STATUS", "A Par-Bur", "RESIGN", "WITHDRAW", "PRESS\nHi\nENDPRESS"])
def test_anyone_can_pass_for_one_who_has_left(game, text):
    game["FRANCE"].send("RESIGN")
    assert_forgeable(game["FRANCE"].send(text), game["TURKEY"].send(f"DECOY nobody\n{text}"))


def test_one_who_has_left_can_pass_for_a_player(game):
    game["FRANCE"].send("RESIGN")
    assert_forgeable(game["TURKEY"].send("A Con-Bul"), game["FRANCE"].send("DECOY Turkey\nA Con-Bul"))


@pytest.mark.trial
def test_an_issue_shows_neither_who_has_left_nor_who_has_come(game, standbys):
    for each in standbys:
        each.send("SUBSCRIBE")
    game["FRANCE"].send("RESIGN")
    game.gm.send("PUBLISH")
    assert game["FRANCE"].last("issue").text == game["ITALY"].last("issue").text
    assert standbys[0].last("issue").text == standbys[1].last("issue").text
