"""The site and the issue show what is so now, and give a visitor a way in."""

from urllib.parse import parse_qs, urlsplit
from xml.etree import ElementTree

import pytest
from selectolax.lexbor import LexborHTMLParser

from mailgm.club import archive
from mailgm.reports import maps
from mailgm.reports.issue.typesetting import has_columns
from mailgm.reports.site.privacy import fit_to_publish
from tests.correspondence import JUDGE
from tests.site.zine import page, words

ARABIC = "سنصل إلى باريس في الربيع!"
PROSE = "We march at dawn.   No one will stop us, least of all the Turk.\nWe dine at eight.   Bring   your own wine."


@pytest.fixture
def judge(open_judge, monkeypatch):
    """Its maps are only a list of the units that they would show."""

    def units(variant, position, *_):
        return " ".join(f"{unit.power}@{unit.province}" for unit in position.units).encode()

    monkeypatch.setattr(maps, "draw_png", units)
    return open_judge(more="[site]\nshow_judge_address = true\n")


def site_of(judge):
    archive.write_site(judge.services, judge.folder / "www", judge.now)
    return judge.folder / "www"


def picture_on(site, path):
    return ((site / path).parent / page(site, path).css_first("a.map").attributes["href"]).read_bytes()


def test_the_gms_changes_show_on_the_site_and_in_the_issue(judge):
    game = judge.game()
    game.run(FRANCE="A Par-Bur")
    assert b"FRANCE@BUR" in picture_on(site_of(judge), "games/demo/index.html")
    judge.gm.send("DELETE Burgundy\nPLACE France A Ukraine\nOWNER Spain France\nPUBLISH")
    site = site_of(judge)
    for path in ("games/demo/index.html", "index.html"):
        assert b"FRANCE@UKR" in picture_on(site, path) and b"FRANCE@BUR" not in picture_on(site, path)
    front = words(site, "games/demo/index.html")
    assert "France: A Marseilles, A Ukraine, F Brest" in front and "France (4):" in front and "France 3 4" in front

    issue = judge.gm.last("issue")
    assert "A Marseilles, A Ukraine, F Brest" in issue.text.partition("*  The position now")[2]
    assert b"FRANCE@UKR" in issue.attachments["demo-position.png"]
    links = page(site, "issues/1.html").css("a.map")
    assert [link.attributes["href"] for link in links] == [link.css_first("img").attributes["src"] for link in links]
    assert len(links) == 2

    judge.gm.send("DELETE Ukraine\nPUBLISH")
    assert "France: A Marseilles, F Brest" in judge.gm.last("issue").text
    game.run()
    judge.gm.send("PUBLISH")
    assert "The position now" not in judge.gm.last("issue").text


def test_an_opening_links_to_its_own_settings_and_map_and_to_a_letter_that_joins(judge):
    judge.gm.send("CREATE fresh standard\nSET SCHEDULE every 3 weeks on Friday at 18:00\nPLACE France A Ukraine")
    site = site_of(judge)
    rules, mail = (link.attributes["href"] for link in page(site, "openings.html").css(".cards a"))
    assert rules == "games/fresh/rules.html"
    assert "3 weeks" in words(site, rules) and b"FRANCE@UKR" in picture_on(site, rules)

    target = urlsplit(mail)
    assert (target.scheme, target.path) == ("mailto", JUDGE)
    (body,) = parse_qs(target.query)["body"]
    assert "Not done" not in judge.person("fay@example.net", "Fay").send(body, subject=body).text
    assert "Signed up: Fay" in words(site_of(judge), "openings.html")


def test_right_to_left_press_is_turned_round_and_prose_stays_prose(judge):
    game = judge.game()
    game["FRANCE"].send(f"PRESS\n{ARABIC}\n\n{PROSE}\n\nMy army@Warsaw waits.\nENDPRESS")
    game.run()
    assert ARABIC in LexborHTMLParser(judge.gm.last("results").html).css_first("[dir=rtl]").text()
    judge.gm.send("PUBLISH")
    site = site_of(judge)
    mailed = LexborHTMLParser(judge.gm.last("issue").message.get_body(("html",)).get_content())
    for html in (page(site, "games/demo/turn-1.html"), page(site, "issues/1.html"), mailed):
        assert [node.text() for node in html.css("[dir=rtl]")] == [ARABIC]
        assert not any("dawn" in node.text() for node in html.css("pre"))
        assert "My army@Warsaw waits." in html.text()


@pytest.mark.parametrize(
    ("text", "is_chart"),
    [
        (PROSE, False),
        ("I think   that we should talk\nabout Belgium and   about the Channel", False),
        ("England   5   Lon, Lvp\nFrance    4   Par, Bre", True),
        ("England\t5\nFrance\t14", True),
        ("          Start  1901\nEngland       3     5\nRussia        4    12", True),
        ("  /\\     /\\\n /  \\___/  \\   o\n|    _     |", True),
    ],
)
def test_only_what_lines_up_is_a_chart(text, is_chart):
    assert has_columns(text) is is_chart


def test_a_unit_at_a_place_is_no_address():
    assert fit_to_publish("My army@Warsaw. F@Kiel, ann@localhost") == "My army@Warsaw. F@Kiel, [address withheld]"


def test_a_game_judged_by_hand_has_no_chart(judge):
    judge.gm.send("CREATE origins manual\nSET POWERS USA, USSR\nSEAT USA a@example.net\nSEAT USSR b@example.net\nSTART")
    site = site_of(judge)
    for path in ("games/origins/index.html", "games/origins/turn-0.html"):
        assert not page(site, path).css(".chart")


def test_the_feeds_last_entry_has_the_result(judge):
    judge.game().run()
    judge.gm.send("DECLARE DRAW France, Italy BECAUSE the board is locked")
    feed = ElementTree.parse(site_of(judge) / "feed.xml")
    summaries = [node.text for node in feed.iter("{http://www.w3.org/2005/Atom}summary")]
    assert sum(text.startswith("The GM declares a draw between France and Italy") for text in summaries) == 1
