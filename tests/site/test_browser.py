import re
import shutil

import pytest

from mailgm.reports.results import Section
from mailgm.reports.site import render, stylesheet
from mailgm.reports.site.contents import Card, Chart, Link, Masthead
from tests.post.servers import missing
from tests.site.browser import Browser

WIDTHS = (320, 390, 1280)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        missing("Chromium")
    browser = Browser(program, tmp_path_factory.mktemp("profile"))
    browser.ask("Emulation.setScriptExecutionDisabled", value=True)
    yield browser
    browser.close()


def test_every_page_fits_a_phone_and_a_desktop_and_shows_its_pictures(browser, site):
    pages = sorted(site.rglob("*.html"))
    assert len(pages) > 20
    for file in pages:
        browser.visit(file)
        assert browser.value("[...document.images].every(image => image.naturalWidth > 300)"), file
        assert browser.value("getComputedStyle(document.querySelector('.top')).display") == "flex", file
        for width in WIDTHS:
            browser.resize(width)
            assert browser.value("document.documentElement.scrollWidth") == width, file


@pytest.mark.parametrize("width", WIDTHS)
def test_a_reader_steps_through_a_game_without_scripts(browser, site, width):
    browser.resize(width)
    browser.visit(site / "games/demo/turn-0.html")
    seen = []
    for link in ("next", "next", "prev"):
        browser.follow(f"a[rel={link}]")
        seen.append(browser.value("[document.querySelector('h1').innerText, document.images[0].src]"))
    assert [title for title, _ in seen] == ["Spring 1901", "Fall 1901", "Spring 1901"]
    assert seen[0][1] != seen[1][1]


def test_an_issue_prints_as_pages_without_the_sites_furniture(browser, site):
    browser.visit(site / "issues/1.html")
    pdf = browser.pdf()
    assert 2 <= len(re.findall(rb"/Type /Page\b", pdf)) <= 5
    assert b"/Subtype /Image" in pdf
    browser.ask("Emulation.setEmulatedMedia", media="print")
    printed = browser.value("document.body.innerText")
    browser.ask("Emulation.setEmulatedMedia", media="")
    assert printed.strip().startswith("THE ZINE\n\nA journal")
    assert "All issues" not in printed and "Atom feed" not in printed


@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.trial
def test_a_long_games_chart_opens_at_its_latest_year_with_whole_bars(browser, tmp_path, width):
    years = ["Start", *map(str, range(1901, 1921))]
    chart = Chart(years, [("Austria-Hungary", [3] * 20 + [11]), ("Italy", [3] * 20 + [4])])
    values = {"card": Card(Link("demo", "")), "turns": [], "players": Section("", ""), "present": [], "chart": chart}
    (tmp_path / "style.css").write_bytes(stylesheet())
    (tmp_path / "game.html").write_bytes(render("game.html", "game.html", Masthead("The Zine", "", ""), **values))
    browser.resize(width)
    browser.visit(tmp_path / "game.html")

    def boxes(selector):
        return browser.value(
            f"[...document.querySelectorAll('{selector}')].map(e => e.getBoundingClientRect().toJSON())"
        )

    (frame,), (name, _) = boxes(".chart .wide"), boxes(".chart tbody th")
    most, fewer = boxes(".bar span")
    latest = boxes(".chart thead th")[-1]
    assert frame["left"] - 1 <= name["left"] < name["right"] <= latest["left"]
    assert latest["right"] <= most["left"] < most["right"] <= frame["right"]
    assert fewer["width"] / most["width"] == pytest.approx(4 / 11, abs=0.02)
