"""Real mail programs' replies, with orders both typed and quoted, sent through the whole judge."""

import email.policy
from email import message_from_bytes

import pytest

from tests.correspondence import Postbox, letter
from tests.post.reading.test_samples import NEW, OLD, SAMPLES, UNMARKED, versions, with_orders


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    judge = Postbox(tmp_path_factory.mktemp("judge"), more="[limits]\nanswers_per_day = 1000")
    yield judge.game()
    judge.close()


def reply(game, *bodies):
    """France's answer to the judge, in one or more versions of (text, whether it is HTML). Returns the receipt."""
    france = game["FRANCE"]
    france.send("CLEAR ALL")
    raw = letter(france.address, "", replying_to=france.last(), date=game.judge.now)
    message = message_from_bytes(raw, policy=email.policy.SMTP)
    for number, (text, is_html) in enumerate(bodies):
        (message.add_alternative if number else message.set_content)(text, subtype="html" if is_html else "plain")
    (answer,) = (mail for mail in game.judge.deliver(message.as_bytes()) if mail.to != game.gm.address)
    assert answer.kind == "receipt"
    return answer


def test_an_order_in_a_sentence_is_offered_and_other_chat_is_shown_as_unused(game):
    receipt = reply(game, ("The weather is lovely.\nI hope it works A Par-Gas", False))
    assert game.export()["orders"] == {}
    assert receipt.text.startswith("Did you mean A Paris-Gascony?")
    assert "You wrote: I hope it works A Par-Gas" in receipt.text
    assert "Unused text:\n  The weather is lovely." in receipt.text


def test_a_question_lists_each_meaning_once(game):
    assert reply(game, ("A Par-Bru", False)).text.count("A Paris-Burgundy") == 1


@pytest.mark.skipif(not SAMPLES, reason="The samples aren't here")
@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_only_the_new_orders_are_obeyed(game, path):
    unmarked = bool(UNMARKED.fullmatch(path.name))
    bodies = [(with_orders(text, is_html, unmarked), is_html) for text, is_html in versions(path)]
    assert all(NEW in text for text, _ in bodies)
    for chosen in [bodies, bodies[1:]] if bodies[1:] else [bodies]:
        receipt = reply(game, *chosen)
        assert game.export()["orders"] == {"FRANCE": ["A PAR - BUR"]}
        assert not any(words in receipt.text for words in (OLD, "Not done", "didn't count")), receipt.text


def test_what_is_asked_for_again_and_again_comes_once(game):
    once, often = (reply(game, ("RULES standard\n" * times, False)) for times in (1, 30))
    assert len(often.raw) < 1.1 * len(once.raw)


def test_an_address_need_not_be_in_ascii(game):
    (confirm,) = game.judge.deliver("From: Zoë <zoe@bücher.example>\nTo: judge@example.org\n\nLIST".encode())
    assert (confirm.kind, confirm.to) == ("confirm", "zoe@xn--bcher-kva.example")


def test_a_players_heading_that_is_a_gms_command_hides_no_orders(game):
    reply(game, ("Comment:\nA fine day for it.\nA Par-Bur", False))
    assert game.export()["orders"] == {"FRANCE": ["A PAR - BUR"]}
    assert "nothing below it was done" in reply(game, ("COMMENT\nA Par-Bur", False)).text
