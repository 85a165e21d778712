from urllib.parse import urlsplit
from xml.etree import ElementTree

import pytest
from sqlalchemy import select

from mailgm.reports.site.privacy import fit_to_publish
from mailgm.reports.site.typesetting import sheet
from mailgm.store.games import Game
from mailgm.store.people import Key
from tests.site.zine import MARKUP, NAMES, all_text, files, page, words

ATOM = {"": "http://www.w3.org/2005/Atom"}


def test_every_link_and_picture_leads_to_a_file_of_the_site_and_every_file_is_used(site):
    reached = set()
    for path in filter(lambda path: path.endswith(".html"), files(site)):
        for node in page(site, path).css("[href], [src]"):
            target = urlsplit(node.attributes.get("href") or node.attributes["src"])
            if target.geturl() != "data:,":
                assert not (target.scheme or target.netloc), (path, target)
                reached.add(((site / path).parent / target.path).resolve() if target.path else site / path)
    assert reached == {file for path, file in files(site).items() if not path.startswith(".mailgm")}


def test_a_turn_has_its_orders_map_and_the_chart_so_far(site):
    spring, fall = (page(site, f"games/demo/turn-{number}.html") for number in (1, 2))
    assert "Paris-Burgundy" in spring.css_first(".orders").text()
    assert any("Paris-Burgundy" in node.text() for node in spring.css(".failed"))
    assert [cell.text() for cell in spring.css(".chart thead th")] == ["Power", "Start"]
    assert [cell.text() for cell in fall.css(".chart thead th")] == ["Power", "Start", "1901"]
    rows = {row.css_first("th").text(): [td.text() for td in row.css("td")[:2]] for row in fall.css(".chart tbody tr")}
    assert (rows["France"], rows["Turkey"], rows["Italy"]) == (["3", "5"], ["3", "4"], ["3", "3"])


def test_the_lists(site):
    assert "ring Mordor versus the World Needs 4 more players. Signed up: Fay." in words(site, "openings.html")
    assert "Orders for Spring 1902 are due by" in words(site, "games.html")
    assert [a.text() for a in page(site, "issues.html").css(".cards a")] == ["Vol. I, No. 2", "Vol. I, No. 1"]
    assert "Hold nothing back" in words(site, "issues/2.html")
    assert "Ben 0.00 0 0 0 0 0 0 100% of 2" in words(site, "ratings.html")
    assert "Eriador: *SA The Shire" in words(site, "rules/third-age.html")


def test_the_feed(site):
    feed = ElementTree.parse(site / "feed.xml").getroot()
    entries = {entry.findtext("title", None, ATOM): entry for entry in feed.findall("entry", ATOM)}
    assert list(entries) == [
        "The Zine, Vol. I, No. 2",
        "demo: Fall 1901",
        "The Zine, Vol. I, No. 1",
        "demo: Spring 1901",
        "demo: The start",
    ]
    assert len({entry.findtext("id", None, ATOM) for entry in entries.values()}) == 5
    link = entries["demo: Fall 1901"].find("link", ATOM)
    assert link.get("href") == "https://example.org/zine/games/demo/turn-2.html"


def test_what_people_wrote_stays_text(site):
    for path in ("games/demo/turn-1.html", "issues/1.html", "rules.html"):
        assert MARKUP in words(site, path)
        assert not page(site, path).css("script, [onerror]")
    for path in ("games/demo/index.html", "ratings.html"):
        assert NAMES["FRANCE"] in words(site, path)


def test_there_is_no_address_key_or_secret(published, site):
    with published.services.database.reading() as session:
        secrets = [*session.scalars(select(Key.token)), *session.scalars(select(Game.seed))]
    text = all_text(site).replace((site / "style.css").read_text("utf-8"), "")
    assert len(secrets) > 9 and "Write to [address withheld] or" in text
    assert [each for each in (*secrets, "@", "whisper", "Not printed yet", "Paris-Picardy") if each in text] == []


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("Mail ann.lee+x@mail.example.org.", "Mail [address withheld]."),
        ('<ann@localhost>, "ann lee"@example.org', "<[address withheld]>, [address withheld]"),
        ("zoë＠bücher.example or ann%40example.org", "[address withheld] or [address withheld]"),
        ("ann\x01@example.org", "[address withheld]"),
        ("my key is abcdefgh2jklmnop7rstuvwx!", "my key is [key withheld]!"),
        ("3 @ $1, @Turkey: Paris-Burgundy", "3 @ $1, @Turkey: Paris-Burgundy"),
    ],
)
def test_addresses_and_keys_are_struck_out(written, printed):
    assert fit_to_publish(written) == printed


def test_a_very_long_word_is_printed_as_written():
    """Quadratic work would take hours, and the suite's timeout would stop it."""
    for text in ("a" * 400_000, '"a' * 200_000, "a." * 200_000, "a%" * 200_000):
        assert fit_to_publish(text) == text


def test_a_rules_sheet_is_only_headings_lists_and_text():
    text = f"# Title\n\n## Fleets\n\n- *DA and *SA\n\n{MARKUP}\n[a](javascript:x) ![b](//example.org/x) a&#64;b.org\n"
    html = str(sheet(text))
    assert html.startswith("<h2>Fleets</h2>\n<ul>\n<li>*DA and *SA</li>")
    assert [bad for bad in ("<script", "<img", "<a", "@", "a&#64;") if bad in html] == []
