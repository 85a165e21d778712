"""A newcomer's first letters, HELP, the wait for a game, and the notice that it has begun."""

import pytest

from tests.correspondence import Postbox


@pytest.fixture
def ann(judge):
    judge.gm.send("CREATE demo standard")
    return judge.person("ann@example.net", "Ann Smith")


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Hi! Can I play?", "receipt"),
        ("HELP", "receipt"),
        ("OPENINGS", "receipt"),
        ("RULES xyzzy", "receipt"),
        ("Buy xyzzy today, it is cheap", "confirm"),
        ("SET NAME xyzzy", "confirm"),
        ("", "confirm"),
    ],
)
def test_any_first_letter_gets_one_welcome_and_the_second_joins(ann, text, kind):
    welcome = ann.write(text, subject="xyzzy")
    assert ann.inbox == [welcome] and welcome.kind == kind
    assert welcome.text.startswith("Welcome to The Zine!")
    assert "demo (Diplomacy) needs 7 more" in welcome.text and "JOIN demo" in welcome.text
    assert "PRACTICE" in welcome.text
    assert b"xyzzy" not in welcome.raw
    receipt = ann.write("JOIN demo")
    assert receipt.kind == "receipt" and "You have joined demo" in receipt.text
    assert ("still held" in receipt.text) == text.startswith("SET")


def test_yes_releases_the_first_letter(judge, ann):
    assert "It says JOIN" in ann.write("JOIN demo").text
    assert "You have joined demo" in ann.write("YES").text
    bob = judge.person("bob@example.net")
    receipt = bob.send("Is there a fee for playing here?")
    assert "passed your letter to the GM" in receipt.text and "JOIN demo" in receipt.text
    assert "I found no orders" not in receipt.text


def test_the_welcome_proves_a_reply_without_plus_addressing(tmp_path):
    judge = Postbox(tmp_path, judge='key_in = "message-id"\npractice = false')
    judge.gm.send("CREATE demo standard")
    ann = judge.person("ann@example.net")
    assert "PRACTICE" not in ann.write("HELP").text
    assert "You have joined demo" in ann.write("JOIN demo").text
    judge.close()


def test_answers_with_no_proof_keep_to_the_limits_for_strangers(judge, ann):
    limit = judge.services.config.limits.unproved_answers_per_hour
    for _ in range(limit + 2):
        ann.write("HELP", replying_to=None)
    assert len(ann.inbox) == limit
    with judge.services.transaction(judge.now) as transaction:
        assert transaction.known(ann.address) is None


def test_rules_needs_no_yes_from_a_player_but_orders_beside_it_do(judge):
    game = judge.game()
    answer = game["FRANCE"].write("RULES", replying_to=None)
    assert answer.kind == "receipt" and "18 of the 34" in answer.text and "Welcome" not in answer.text
    assert game["FRANCE"].write("HELP\nA Par-Bur", replying_to=None).kind == "confirm"
    assert game.export()["orders"] == {}


def test_help_suits_its_reader_and_its_examples_work(judge):
    game = judge.game()
    judge.gm.send("CREATE next standard")
    entrant = judge.person("bob@example.net")
    entrant.send("JOIN next")
    for person, shown, not_shown in [
        (game["FRANCE"], "PRESS TO Austria", "JOIN"),
        (entrant, "SET PREFERENCE Austria", "MOVES"),
        (judge.person("ann@example.net"), "JOIN next", "PRESS"),
    ]:
        text = person.send("HELP").text
        assert shown in text and not_shown not in text and "PROCESS" not in text
        things = [each for each in text.split("\n\n") if "\n  " in each and each.split()[0].isupper()]
        assert 7 <= len(things) <= 12
        for thing in things:
            example = thing.split("\n  ")[0]
            assert "Not done" not in person.send(example).text or example == "UNDO", example
    assert "PROCESS" in game.gm.send("GAME demo\nHELP").text
    assert "RESIGN" in game["FRANCE"].send("HELP ALL").text


def test_help_offers_no_press_in_a_gunboat_game(judge):
    text = judge.game(settings="SET PRESS NONE")["FRANCE"].send("HELP").text
    assert "MOVES" in text and "PRESS TO" not in text and "BROADCAST" not in text


def test_the_start_notice_has_a_sample_the_rules_and_only_unusual_settings(judge):
    game = judge.game(settings="SET GRACE 2 days")
    notice = game["FRANCE"].last("notice").text
    assert "18 of the 34 centres" in notice and "Grace: 2 days." in notice
    assert not any(usual in notice for usual in ("Reminders:", "Rulebook:", "Schedule:", "Review:"))
    sample = notice.split("you could write: ")[1].split("\n")[0]
    assert "All 3 units are ordered" in game["FRANCE"].send(sample).text


@pytest.mark.parametrize("variant", ["standard", "anonymity"])
def test_those_who_wait_see_each_other_and_hear_how_it_fills(judge, variant):
    judge.gm.send(f"CREATE demo {variant}")
    ann, bob = judge.person("ann@example.net", "Ann Smith"), judge.person("bob@example.net", "Bob Jones")
    bob.send("JOIN demo")
    assert "Signed up:\n  Ann Smith\n  Bob Jones" in ann.send("JOIN demo").text
    for reader in (bob, judge.gm):
        news = reader.last("notice").text
        assert "now has 2 of 7 players" in news and "Ann Smith" in news and "@" not in news
    assert "Ann Smith" in bob.send("STATUS").text
    for command in ("BROADCAST", "PRESS TO ALL"):
        ann.send(f"{command}\nHello by {command.lower()}\nEND")
        press = bob.last("press")
        assert "Ann Smith" in press.text and f"Hello by {command.lower()}" in press.text
        assert b"ann@example.net" not in press.raw
    assert "haven't entered" in judge.person("eve@example.net").send("GAME demo\nBROADCAST\nHi\nEND").text
    bob.send("WITHDRAW demo")
    assert "now has 1 of 7 players" in ann.last("notice").text


def test_orders_in_reply_to_an_issue_are_told_why_they_wait(judge):
    game = judge.game()
    france = game["FRANCE"]
    france.send("SUBSCRIBE")
    judge.gm.send("PUBLISH")
    confirm = france.write("A Par-Bur", replying_to=france.last("issue"))
    assert confirm.kind == "confirm" and "a reply to an issue" in confirm.text and "another game" not in confirm.text
    france.write("YES")
    assert game.export()["orders"] == {"FRANCE": ["A PAR - BUR"]}


@pytest.mark.parametrize("first", ["Hi! Can I play?", "What is this thing?"])
def test_the_welcome_is_answered_in_a_newcomers_own_words(judge, ann, first):
    for number, (text, answer) in enumerate(
        [
            ("Yes please, I'd like to join demo", "You have joined demo"),
            ("Sure, sign me up!", "You have joined demo"),
            ("Yes!\nCount me in.", "You have joined demo"),
            ("JOIN", "You have joined demo"),
            ("demo", "JOIN demo?"),
            ("I'd like to try a practice game first", "Your practice game"),
            ("Thanks. Can I play against the computer as Italy?", "You play Italy"),
        ]
    ):
        newcomer = judge.person(f"new{number}@example.net")
        newcomer.write(first)
        receipt = newcomer.write(text).text
        assert answer in receipt, receipt
        assert "A YES releases" not in receipt and "GM." not in receipt, receipt


def test_a_wish_to_join_chooses_no_game_among_several_and_a_player_is_only_offered_practice(judge, ann):
    judge.gm.send("CREATE other standard")
    ann.write("HELP")
    assert "Nothing is waiting for a YES" in ann.write("Yes").text
    receipt = ann.write("Sign me up").text
    assert "JOIN demo" in receipt and "JOIN other" in receipt and "You have joined" not in receipt
    game = judge.game(name="real")
    assert "Your practice game" not in game["FRANCE"].send("I need to have some practice.\nA Par-Bur").text
    assert game.export()["orders"] == {"FRANCE": ["A PAR - BUR"]}


def test_orders_from_someone_in_no_game_draw_advice_on_how_to_begin(ann):
    for _ in ("held", "proved"):
        receipt = ann.send("A Par-Bur").text
        assert "Which game" not in receipt
        assert "You aren't playing in any game" in receipt and receipt.count("JOIN demo") == 1
