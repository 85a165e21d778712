"""The judge's mail as a phone shows it: the HTML part, the link for orders, the thread, and replies that quote it."""

import email.policy
import re
from email.message import EmailMessage
from urllib.parse import parse_qs, urlsplit

import icalendar
import pytest
from selectolax.lexbor import LexborHTMLParser
from sqlalchemy import select

from mailgm.language.orders.blank_form import as_filled_in, blank_lines
from mailgm.post.added_lines import CUT_SHORT, FOOTER, LINK_LABEL
from mailgm.post.reading.html import render
from mailgm.rules import play
from mailgm.store.mail import Blob
from mailgm.variant_library import VariantLibrary
from tests.correspondence import JUDGE, letter

GMAIL_CLIPS_AT = 102_000


def words(text):
    return re.findall(r"[^\W_]+", text)


def as_seen(html):
    return "\n".join(render(html, 100).lines)


def link_of(mail):
    """The address, subject and body of the letter that the mail's link opens."""
    (anchor,) = LexborHTMLParser(mail.html).css("a")
    url = urlsplit(anchor.attributes["href"])
    fields = parse_qs(url.query)
    return url.path, fields["subject"][0], fields["body"][0].replace("\r\n", "\n")


def test_each_kind_of_mail_has_the_same_words_in_both_parts(judge):
    game = judge.game()
    game["FRANCE"].write("A Par-Bur", replying_to=None)
    game.run(FRANCE="A Par-Mun\nHELP\nSTATUS\nPRESS\n<img src=x> & <b>bold</b>\nEND\nPRESS TO Italy\nHi\nEND")
    judge.tick(game.deadline, hours=-1)
    typeset = [mail for mail in judge.sent if mail.kind != "press"]
    assert {mail.kind for mail in typeset} == {"notice", "confirm", "receipt", "results", "reminder"}
    for mail in typeset:
        without_link = re.sub(rf"{LINK_LABEL}\n<mailto:\S+>", "", mail.whole_text)
        assert words(as_seen(mail.html).replace(LINK_LABEL, "")) == words(without_link)
    results = game["ITALY"].last("results")
    assert "&lt;img src=x&gt; &amp; &lt;b&gt;bold" in results.html
    assert results.whole_text.endswith("\n".join([*FOOTER, ""]))


def test_the_results_open_with_your_news_your_duty_your_deadline_and_the_map(judge):
    game = judge.game()
    game.run(FRANCE="A Par-Bur\nA Mar-Spa\nSET TIMEZONE Asia/Tokyo")
    game.run(FRANCE="A Bur-Mun")
    results = game["FRANCE"].last("results")
    opening = results.text.partition("\nFall 1901\n---")[0]
    assert "Your one order failed: A Burgundy-Munich." in opening
    assert "You took Spain. You have 4 centres." in opening
    assert "You have 1 build to order for Winter 1901" in opening
    assert re.search(r"The deadline for Winter 1901 is .* JST", opening)
    assert results.html.index("JST") < results.html.index("<img") < results.html.index("<h2")
    pictures = [part for part in results.message.walk() if part.get_content_type() == "image/png"]
    assert pictures
    assert re.findall(r'src="cid:(.*?)"', results.html) == [part["Content-ID"].strip("<>") for part in pictures]
    (alarm,) = icalendar.Calendar.from_ical(results.attachments["deadline.ics"]).walk("VALARM")
    assert alarm["TRIGGER"].dt.total_seconds() < 0


def test_orders_come_in_one_sequence_however_they_were_typed(judge):
    game = judge.game()
    receipt = game["FRANCE"].send("A Par-Bur\nF Bre-Mid\nA Mar-Spa")
    sequence = "  F Brest-Mid-Atlantic Ocean\n  A Marseilles-Spain\n  A Paris-Burgundy\n"
    assert sequence in receipt.text
    assert sequence in game.run().text


def test_the_link_holds_no_key_and_its_unfilled_lines_do_nothing(judge):
    game = judge.game()
    game.run()
    france = game["FRANCE"]
    results = france.last("results")
    address, subject, body = link_of(results)
    assert address == JUDGE
    assert body == "GAME demo\n\nF Brest: \nA Marseilles: \nA Paris: \n"
    assert re.search(r"[a-z2-7]{24}", results["Reply-To"])[0] not in results.html

    france.send("A Par-Bur")
    receipt = france.send(body, replying_to=None, subject=subject)
    assert receipt.text == france.send("ORDERS").text
    filled = body.replace("Brest: ", "Brest: F Bre-Mid").replace("Marseilles: ", "Marseilles: S A Par-Bur")
    receipt = france.send(filled, replying_to=None, subject=subject)
    assert receipt.text.startswith("All 3 units are ordered")
    assert sorted(game.export()["orders"]["FRANCE"]) == ["A MAR S A PAR - BUR", "A PAR - BUR", "F BRE - MAO"]

    game.run()
    assert "already run" in france.send(filled, replying_to=None, subject=subject).text


@pytest.mark.parametrize("name", ["standard", "mordor", "third-age"])
def test_every_variants_blank_lines_are_known_again(name):
    variant = VariantLibrary().by_id(name)
    lines = blank_lines(play.opening(variant, "").units, variant)
    assert lines
    assert {as_filled_in(line.strip(), "- Den", variant) for line in lines} == {None}


def test_the_text_part_has_the_link_too(judge):
    game = judge.game()
    game["FRANCE"].send("SET FORMAT TEXT")
    expected = link_of(game["FRANCE"].last("notice"))[2]
    game.run()
    (link,) = re.findall(r"<(mailto:\S+)>", game["FRANCE"].last("results").whole_text)
    assert parse_qs(urlsplit(link).query)["body"][0].replace("\r\n", "\n") == expected


def test_the_link_serves_retreats_builds_and_removals(judge):
    game = judge.game(settings="SET SEASONS SEPARATE")
    game.run(FRANCE="A Par-Bur", GERMANY="A Mun-Ruh\nA Ber-Mun", RUSSIA="F StP-Bot\nF Sev-Rum", ITALY="A Ven-Pie")
    game.run(GERMANY="A Ruh-Bur\nA Mun S A Ruh-Bur", RUSSIA="F Bot-Swe", FRANCE="A Mar-Gas", ITALY="A Pie-Mar")

    def filed(power, line, written):
        _, subject, body = link_of(game[power].last("results"))
        assert f"\n{line}\n" in body
        text = "CLEAR ALL\n" + body.partition("\n")[2].replace(line, line + written)
        assert "didn't count" not in game[power].send(text, subject=subject).text, written
        return game.export()["orders"].get(power, [])

    assert filed("FRANCE", "A Burgundy: ", "disband") == ["A BUR D"]
    assert filed("FRANCE", "A Burgundy: ", "Picardy") == ["A BUR R PIC"]
    game.run()
    assert filed("FRANCE", "A Picardy: ", "remove") == ["A PIC D"]
    assert "Build in Moscow" not in link_of(game["RUSSIA"].last("results"))[2]
    for written, orders in {
        "": [],
        "none": [],
        "waive": ["WAIVE"],
        "A": ["A STP B"],
        "an army": ["A STP B"],
        "Build army in St Petersburg": ["A STP B"],
        "fleet, north coast": ["F STP/NC B"],
        "F StP(sc)": ["F STP/SC B"],
    }.items():
        assert filed("RUSSIA", "Build in St Petersburg (A or F): ", written) == orders, written


def test_the_link_lists_stacks(judge):
    game = judge.game("militarism")
    france = game["FRANCE"]
    _, subject, body = link_of(france.last("notice"))
    filled = re.sub(r"(Paris .*: )", r"\g<1>3C", re.sub(r"(Brest .*: )", r"\1TF, 1P", body))
    assert "  Build 3C Paris" in france.send(filled, subject=subject).text
    assert len(game.export()["orders"]["FRANCE"]) == 3
    game.run()
    _, subject, body = link_of(france.last("results"))
    assert "3C Paris: " in body
    assert france.send(body, subject=subject).text == france.send("ORDERS").text
    assert "3C Paris-Burgundy" in france.send(body.replace("Paris: ", "Paris: to Burgundy"), subject=subject).text


def test_set_format(judge):
    game = judge.game()
    france = game["FRANCE"]
    assert not france.send("SET FORMAT TEXT").html
    assert not france.write("A Par H", replying_to=None).html
    assert "TEXT, HTML and PDF" in france.send("SET FORMAT RTF").text
    game.run()
    assert not france.last("results").html
    assert "demo-map.png" in france.last("results").attachments
    assert game["ITALY"].last("results").html
    assert france.send("set format html").html


def test_a_game_is_one_thread(judge):
    game = judge.game()
    game.run(FRANCE="A Par-Bur")
    judge.tick(game.deadline, hours=-1)
    inbox = game["FRANCE"].inbox
    assert len({mail["References"].split()[0] for mail in inbox}) == 1
    assert [mail.kind for mail in inbox if mail["In-Reply-To"]] == ["receipt"]


def test_long_press_is_cut_short_of_gmails_clipping_and_attached_whole(judge):
    game = judge.game()
    release = "PRESS\n" + "Déjà vu à Paris & <ailleurs>, été après été.\n" * 200 + "END"
    results = game.run(**dict.fromkeys(game.players, release))
    assert len(results.message.get_body(("html",)).as_bytes(policy=email.policy.SMTP)) < GMAIL_CLIPS_AT
    assert CUT_SHORT in results.html
    assert FOOTER[0] in results.html
    assert results.attachments["whole-mail.txt"].decode() == results.text


@pytest.mark.parametrize("variant", ["standard", "anonymity"])
def test_everyone_hears_once_that_the_results_will_be_late(judge, variant):
    game = judge.game(variant)
    observer = judge.person("observer@example.net")
    observer.send("OBSERVE demo")
    game.run()
    game.hold("FRANCE")
    mails = judge.tick(game.deadline) + judge.tick(minutes=5)
    everyone = [*game.players.values(), observer, judge.gm]
    assert sorted(mail.to for mail in mails) == sorted(person.address for person in everyone)
    for mail in mails:
        if variant == "anonymity" or mail.to != game["FRANCE"].address:
            assert "will be late" in mail.text
            assert "France" not in mail.text + mail.html


def as_text_by_a_program(html, picture):
    """What a mail program makes of our HTML for the text part of a reply."""
    html = re.sub(r'<a href="(.*?)".*?>(.*?)</a>', r"\2 &lt;\1&gt;", html)
    return as_seen(re.sub(r'<img src="(.*?)" alt="(.*?)".*?>', picture, html))


def marked(text):
    return "".join(f"> {line}\n" for line in text.split("\n"))


WROTE = f"On Mon, 4 Jan 2027 at 12:00, The Zine <{JUDGE}> wrote:"
HEADERS = f"From: The Zine <{JUDGE}>\nSent: 04 January 2027 12:00\nTo: france@example.net\nSubject: demo\n"
WROTE_IN_HTML = WROTE.replace("<", "&lt;")
HEADERS_IN_HTML = HEADERS.replace("<", "&lt;").replace("\n", "<br>")
NEW = "F Bre-Pic"
IN_HTML = {
    "gmail": f'<div>{NEW}</div><div class="gmail_quote"><div>{WROTE_IN_HTML}</div>'
    '<blockquote class="gmail_quote">{}</blockquote></div>',
    "thunderbird": f'<div>{WROTE_IN_HTML}</div><blockquote type="cite">{{}}</blockquote><p>{NEW}</p>',
    "outlook": f'<div>{NEW}</div><hr><div id="divRplyFwdMsg">{HEADERS_IN_HTML}</div><div>{{}}</div>',
    "old outlook": f"<p>{NEW}</p><div><p>{HEADERS_IN_HTML}</p></div>{{}}",
    "yahoo": f'<div>{NEW}</div><div class="yahoo_quoted"><div>{WROTE_IN_HTML}</div>{{}}</div>',
    "unannounced": f"<p>{NEW}</p>{{}}",
}


def replies_quoting(mail):
    """Yields each manner's name, its text and its subtype."""
    inside = LexborHTMLParser(mail.html).css_first("div.mailgm").html
    for name, frame in IN_HTML.items():
        yield name, frame.format(inside), "html"
    gmails = as_text_by_a_program(mail.html, r"[image: \2]")
    outlooks = as_text_by_a_program(mail.html, r"[\1]")
    yield "gmail's text", f"{NEW}\n\n{WROTE}\n{marked(gmails)}", "plain"
    yield "outlook's text", f"{NEW}\n\n{HEADERS}\n{outlooks}", "plain"
    yield "under outlook's text", f"{HEADERS}\n{outlooks}\n\n{NEW}", "plain"
    yield "unannounced text", f"{NEW}\n\n{gmails}", "plain"
    yield "the text part", f"{NEW}\n\n{mail.whole_text}", "plain"


@pytest.mark.parametrize("kind", ["results", "reminder", "receipt", "rules"])
def test_a_reply_that_quotes_our_html_gives_only_its_new_order(judge, kind):
    game = judge.game()
    france = game["FRANCE"]
    game.run(FRANCE="A Par-Bur\nA Mar-Mun", ITALY="A Ven H\nPRESS\nA Mar-Pie\nRESIGN\nEND")
    france.send("A Mar-Gas")
    judge.tick(game.deadline, hours=-1)
    quoted = france.send("RULES") if kind == "rules" else france.last(kind)
    france.send(f"A Mar-Spa\n{NEW}")
    expected = france.send(NEW).text
    for name, body, subtype in replies_quoting(quoted):
        raw = letter(france.sender, "", replying_to=quoted, date=judge.now)
        reply = email.message_from_bytes(raw, EmailMessage, policy=email.policy.SMTP)
        reply.set_content(body, subtype=subtype)
        assert [mail.text for mail in judge.deliver(reply.as_bytes())] == [expected], name


def test_the_maps_of_receipts_are_not_kept_once_their_phase_has_run(open_judge):
    judge = open_judge(judge="receipt_maps = true")
    game = judge.game()

    def stored():
        with judge.services.database.reading() as session:
            return sum(b"'s orders, " in content for content in session.scalars(select(Blob.content)))

    for order in ("A Par-Bur", "A Par-Pic", "A Par-Bur"):
        assert "demo-orders-france.png" in game["FRANCE"].send(order).attachments
    assert stored() == 2
    game.run()
    assert stored() == 0
    assert "demo-map.png" in game["FRANCE"].send("RESEND").attachments
    assert "demo-orders-france.png" in game["FRANCE"].send("A Bur-Bel").attachments


@pytest.mark.parametrize("variant", ["standard", "abstraction", "militarism"])
def test_a_rules_sheet_flows_in_html_and_keeps_its_words(judge, variant):
    rules = judge.person("ann@example.net").send(f"RULES {variant}")
    page = LexborHTMLParser(rules.html)
    assert len(page.css("h2")) > 2 and not page.css("pre")
    assert not re.search(r"[a-z,]<br> *[a-z]|>#|`", rules.html)
    assert words(as_seen(rules.html)) == words(rules.whole_text)
