"""What an issue prints, and what it keeps quiet about."""

import json
import re
import textwrap

import pytest
from selectolax.lexbor import LexborHTMLParser

from mailgm.reports.issue import body_html, body_text
from mailgm.reports.maps import draw_png
from mailgm.rules import play
from mailgm.rules.records import encode
from mailgm.store.zine import Issue
from tests.correspondence import GM
from tests.zine.readers import html_of, publish, subscriber

MARKUP = '<script>alert(1)</script><img src="http://example.com/x"> &amp; {{ 7*7 }}'


def stored(judge, number=1):
    with judge.services.database.reading() as session:
        return session.get_one(Issue, number).layout


@pytest.mark.usefixtures("real_maps")
def test_an_issue_has_every_part_in_both_forms(judge):
    game = judge.game()
    judge.gm.send("RULING\nA typo is not a misorder.\nEND\nCOMMENT\nA quiet start.\nEND")
    game.run(FRANCE="A Par-Bur\nPRESS\nPARIS:   All is calm.\nENDPRESS", GERMANY="A Mun-Bur")
    judge.gm.send("CREATE next standard")
    judge.person("hal@example.net", "Hal").send("JOIN next")
    judge.person("nameless@example.net").send("JOIN next")
    judge.person("sam@example.net", "Sam").send("STANDBY")
    issue = publish(judge)[GM]
    page = " ".join(LexborHTMLParser(html_of(issue)).body.text().split())
    for words in (
        "Vol. I, No. 1",
        "4 January 2027",
        "In this issue",
        "Next deadlines",
        "The deadline for Fall 1901 is Monday 11 January 2027",
        "5 more players needed",
        "Signed up: Hal, 1 unnamed player.",
        "Standing by for any game: Sam.",
        "The game begins",
        "FAILS: stood off by the German army",
        "A typo is not a misorder.",
        "A quiet start.",
        "From France:",
        "2027A*",
        "UNSUBSCRIBE",
    ):
        assert words in issue.text and words in page
    assert "PARIS:   All is calm." in issue.text
    assert issue.attachments == {"demo-map.png": judge.gm.last("results").attachments["demo-map.png"]}


def test_orders_and_press_that_are_not_yet_public_stay_out(judge):
    game = judge.game()
    game.order(FRANCE="A Par-Bur\nPRESS\nNot yet.\nENDPRESS\nPRESS TO Germany\nJust between us.\nENDPRESS")
    text = publish(judge)[GM].text
    assert not re.search("Burgundy|Not yet|between us", text)


def test_the_html_fetches_nothing_and_keeps_what_people_wrote_as_text(judge):
    game = judge.game()
    game["FRANCE"].send("SET NAME <i>Zed</i>")
    game.run(FRANCE=f"A Par H\nPRESS\n{MARKUP}\nENDPRESS")
    subscriber(judge).send(f"LETTER\n{MARKUP}\nEND")
    copy = f"EDITORIAL\n{MARKUP}\nEND\nARTICLE <u>{MARKUP}\n<a   b\n<c   d\nEND\nLISTING\n{MARKUP}\nEND\nACCEPT 1"
    issue = publish(judge, f"{copy}\nNUMBER demo <s>1972A")[GM]
    page = LexborHTMLParser(html_of(issue))
    assert not page.css("script, style, link, s, c")
    assert page.body.text().count(MARKUP) == 6
    assert "FRANCE (<i>Zed</i>)" in page.body.text() and page.css_first("pre").text() == "<a   b\n<c   d"
    pictures = [f"cid:{part['Content-ID'].strip('<>')}" for part in issue.message.walk() if part["Content-ID"]]
    assert [node.attributes["src"] for node in page.css("[src]")] == pictures != []
    for link in (node.attributes["href"] for node in page.css("[href]")):
        assert link.startswith("mailto:") or page.css_first(link)


def test_the_stored_layout_has_no_address_and_no_copy_has_anothers_key(judge):
    game = judge.game()
    key = game["FRANCE"].last()["Reply-To"]
    game.run(FRANCE=f"A Par H\nPRESS\nWrite to me at o'neil@mail.example.com or {key.upper()}.\nENDPRESS")
    issue = publish(judge, "LISTING\nAsk <rod@example.com> for rules.\nEND")[GM]
    assert "rod@example.com" in issue.text and key.encode() not in issue.raw.lower()
    layout = stored(judge)
    assert "@" not in json.dumps(encode(layout))
    assert "Ask <[address withheld]> for rules." in body_text(layout)
    assert f'src="maps/{layout.maps[0].digest}.png"' in body_html(layout, lambda digest: f"maps/{digest}.png")


def test_a_rollback_is_printed_in_place_of_the_turn_that_it_undid(judge):
    game = judge.game()
    game.run(FRANCE="A Par-Bur\nPRESS\nStill worth reading.\nENDPRESS")
    judge.gm.send("ROLLBACK OPEN BECAUSE a letter was lost")
    game.run(FRANCE="A Par-Pic")
    text = publish(judge)[GM].text
    assert text.index("because a letter was lost") < text.index("Paris-Picardy") < text.index("Still worth reading.")
    assert "Paris-Burgundy" not in text and text.count("Still worth reading.") == 1

    judge.gm.send("ROLLBACK BECAUSE the GM misread", replying_to=judge.gm.last(game="demo"))
    text = publish(judge)[GM].text
    assert "because the GM misread" in text and "Paris-Picardy" not in text


def test_a_finished_game_is_reported_to_its_players_one_last_time(judge):
    game = judge.game()
    game.run()
    judge.gm.send("TERMINATE")
    game["FRANCE"].send("STATEMENT\nI was winning.\nEND")
    judge.tick(days=8)
    text = publish(judge)["france@example.net"].text
    assert "The final report" in text and "I was winning." in text and "demo (Diplomacy), over" in text
    assert list(publish(judge)) == [GM]


def test_grey_and_forged_press_print_the_same_whoever_wrote_them(open_judge):
    def printed(first, second):
        judge = open_judge()
        game = judge.game(settings="SET PRESS BLACK")
        game[first[0]].send(first[1])
        game[second[0]].send(second[1])
        game["TURKEY"].send("PRESS AS England\nWe surrender.\nENDPRESS")
        game.run()
        publish(judge)
        return stored(judge)

    one, two = "PRESS GREY\nBeware the Tsar.\nENDPRESS", "PRESS GREY\nBeware the Pope.\nENDPRESS"
    layout = printed(("FRANCE", one), ("ITALY", two))
    assert layout == printed(("RUSSIA", two), ("AUSTRIA", one))
    assert "From England:\nWe surrender." in body_text(layout) and "Beware the Pope." in body_text(layout)


def test_an_anonymous_game_links_no_one_to_a_country(judge):
    game = judge.game("anonymity")
    names = ["Greta", "Farid", "Edith", "Dov", "Cleo", "Bert"]
    for player, name in zip(game.players.values(), names, strict=False):
        player.send(f"SET NAME {name}")
    judge.person("sam@example.net", "Samuel").send("STANDBY demo")
    judge.person("tom@example.net", "Thomas").send("STANDBY")
    game.run()
    game["FRANCE"].send("RESIGN")
    game.run()
    sent = publish(judge)
    text = sent[GM].text
    assert "A new player takes over France" in text
    assert "\n".join(sorted(names)) in text and all(text.count(name) == 1 for name in names)
    assert "Samuel" not in text and "Thomas" not in text and "@example.net" not in text
    assert sent["italy@example.net"].text == sent["france@example.net"].text and "sam@example.net" not in sent


@pytest.mark.usefixtures("real_maps")
def test_the_ring_is_on_no_map_in_an_issue(judge):
    judge.game("third-age")
    picture = publish(judge)[GM].attachments["demo-map.png"]
    with judge.services.transaction(judge.now) as transaction:
        game = transaction.game_named("demo")
        variant, position, title = game.variant, game.position, f"demo: {game.phase_title}"
    assert picture == draw_png(variant, play.view(variant, position, None), None, title)
    assert picture != draw_png(variant, position, None, title)


def test_past_the_limit_a_game_is_printed_without_its_map(judge, monkeypatch):
    monkeypatch.setattr("mailgm.club.zine.editing.MOST_MAPS", 1)
    judge.game(name="one")
    judge.game(name="two")
    issue = publish(judge)[GM]
    assert list(issue.attachments) == ["one-map.png"] and "write MAP two to the judge" in issue.text


def test_html_runs_on_wrapped_prose_and_keeps_the_lines_of_verse_and_lists(judge):
    prose = "The Sultan wishes it to be known that he has no designs on anyone at all. " * 3
    verse, listed = "Three rings for the kings,\nSeven for the lords.", f"- {'x' * 66}\n- and more"
    issue = publish(
        judge, f"EDITORIAL\n{textwrap.fill(prose, 72)}\n\n{verse}\n\n{listed}\nEND\nLISTING\n{listed}\nEND"
    )[GM]
    assert len(LexborHTMLParser(html_of(issue)).css("ul li")) == 2
    for kept in (prose.strip(), verse.replace("\n", "<br>"), listed.replace("\n", "<br>")):
        assert kept in html_of(issue)
    assert textwrap.fill(prose, 72) in issue.text


def test_a_report_written_by_hand_keeps_its_columns(judge):
    judge.gm.send("CREATE origins manual\nSEATS Britain, France\nTURNS 1935, 1936")
    judge.gm.send("SEAT Britain b@example.net\nSEAT France f@example.net\nSTART")
    chart = "Britain    3    Poland\nFrance     2    Alsace"
    judge.gm.send(f"REPORT\n{chart}\nEND")
    assert [each.text() for each in LexborHTMLParser(html_of(publish(judge)[GM]).replace("\r", "")).css("pre")] == [
        chart
    ]
