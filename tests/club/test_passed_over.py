"""Orders in text that a mail program has marked as old, or has mangled."""

import email
import email.policy

import pytest

from tests.correspondence import letter


@pytest.fixture
def game(judge):
    return judge.game()


def on_file(game):
    return sorted(game.export()["orders"].get("FRANCE", []))


def write_html(game, html, plain=None):
    france = game["FRANCE"]
    raw = letter(france.address, plain or "", replying_to=france.last())
    message = email.message_from_bytes(raw, policy=email.policy.SMTP)
    if plain:
        message.add_alternative(html, subtype="html")
    else:
        message.set_content(html, subtype="html")
    return game.judge.deliver(message.as_bytes())[0]


def assert_spain_is_filed_and_picardy_offered(game):
    assert on_file(game) == ["A MAR - SPA"]
    game["FRANCE"].write("YES")
    assert on_file(game) == ["A MAR - SPA", "F BRE - PIC"]


def test_html_is_read_when_the_plain_version_has_lost_its_line_ends(game):
    write_html(game, "A Marseilles holds<br>F Brest - Picardy<br>Yours", "A Marseilles holdsF Brest - PicardyYours")
    assert on_file(game) == ["A MAR H", "F BRE - PIC"]


@pytest.mark.parametrize("line", ["2027-01-02 9:05 GMT-05:00 Ann Lee", "2027/1/2 Ann Lee <ann@example.net>"])
def test_an_attribution_needs_no_verb(game, line):
    game["FRANCE"].write(f"A Mar-Spa\n\n{line}\n\nF Bre-Pic")
    assert on_file(game) == ["A MAR - SPA"]


def test_a_letters_own_date_hides_nothing(game):
    game["FRANCE"].write("2027-01-02 9:05 GMT Ann Lee\n\nA Mar-Spa")
    assert on_file(game) == ["A MAR - SPA"]


def test_a_reply_section_is_quoted(game):
    write_html(game, 'A Mar-Spa<div name="messageReplySection">F Bre-Pic</div>')
    assert on_file(game) == ["A MAR - SPA"]


@pytest.mark.parametrize("above", ["-- \nAnn", "Germany wrote:", "Germany said:"])
def test_orders_under_a_signature_or_a_bare_attribution_are_offered(game, above):
    game["FRANCE"].write(f"A Mar-Spa\n\n{above}\nF Bre-Pic")
    assert_spain_is_filed_and_picardy_offered(game)


def test_an_order_typed_into_our_quoted_text_is_offered(game):
    quoted = [f"> {line}" for line in game["FRANCE"].write("A Mar-Pie").text.splitlines()]
    assert "YES" not in game["FRANCE"].write("\n".join(["A Mar-Spa", *quoted])).text
    quoted = [f"> {line}" for line in game["FRANCE"].last().text.splitlines()]
    game["FRANCE"].write("\n".join([*quoted[:2], "> F Bre-Pic", *quoted[2:]]))
    assert_spain_is_filed_and_picardy_offered(game)


def test_an_answer_in_colour_inside_a_quotation_is_offered(game):
    write_html(game, 'A Mar-Spa<blockquote type="cite">F Brest <span style="color:blue">to Pic</span></blockquote>')
    assert_spain_is_filed_and_picardy_offered(game)


def test_an_order_below_outlooks_html_quotation_is_offered(game):
    ours = game["FRANCE"].write("A Mar-Pie").text.replace("\n", "<br>")
    header = '<div id="divRplyFwdMsg">From: judge@example.org<br>Sent: 4 January 2027 12:00</div>'
    write_html(game, f"A Mar-Spa<hr>{header}<div>{ours}</div><div>F Bre-Pic</div>")
    assert_spain_is_filed_and_picardy_offered(game)
