"""Keeping the site current, as the judge does after each letter."""

import logging
import re
from datetime import timedelta

import pytest
from click.testing import CliRunner
from sqlalchemy import event

from mailgm.cli import main
from mailgm.club import archive
from mailgm.club.archive import folder, variants
from mailgm.parts.ring.rules.state import find_ring
from mailgm.reports import maps
from tests.site.zine import SITE, all_text, files, page, words


@pytest.fixture(autouse=True)
def drawn(monkeypatch):
    """The title and position of each map. Drawing is slow, and the other tests look at real maps."""
    drawn = []

    def draw(variant, position, played, title, later):
        drawn.append((title, position, played))
        return title.encode()

    monkeypatch.setattr(maps, "draw_png", draw)
    monkeypatch.setattr(variants, "parts", lambda library: ())
    return drawn


@pytest.fixture
def judge(open_judge):
    return open_judge(more=SITE)


def snapshot(site):
    return {path: (file.stat().st_ino, file.stat().st_mtime_ns) for path, file in files(site).items()}


def statements_of_a_refresh(judge):
    seen = []
    event.listen(judge.services.database.engine, "before_cursor_execute", lambda *given: seen.append(given[2]))
    archive.refresh(judge.services, judge.now + timedelta(days=1))
    return seen


def test_with_no_site_or_no_change_there_is_next_to_nothing_to_do(open_judge, judge):
    assert statements_of_a_refresh(open_judge()) == []
    judge.game()
    assert [statement.split()[0] for statement in statements_of_a_refresh(judge)] == ["SELECT"]


def test_only_what_changed_is_written_and_a_map_is_drawn_once(judge, drawn):
    game, site = judge.game(), judge.folder / "site"
    game.run(FRANCE="A Par-Bur")
    before = snapshot(site)
    game.order(FRANCE="A Bur-Bel")
    assert snapshot(site) == before
    drawn.clear()
    game.run()
    changed = {path for path, stamp in snapshot(site).items() if before.get(path) != stamp}
    assert {"games/demo/turn-2.html", "games/demo/index.html", "feed.xml"} <= changed
    assert not changed & {"games/demo/turn-0.html", "games/demo/rules.html", "style.css", "openings.html"}
    # Each is drawn once for the mail, and once for the site.
    assert [title for title, *_ in drawn] == ["demo: Fall 1901", "demo: the position for Winter 1901"] * 2
    game["FRANCE"].send("SET NAME Ann")
    assert "France: Ann" in words(site, "games/demo/index.html") and "Ann" in words(site, "ratings.html")


def test_a_rollback_takes_its_turn_away_and_nothing_that_is_not_ours(judge):
    game, site = judge.game(), judge.folder / "site"
    game.run(FRANCE="A Par-Bur")
    (site / "games/demo/notes.html").write_text("mine")
    judge.gm.send("ROLLBACK")
    assert sorted(re.sub("now-.*", "now-", file.name[:6]) for file in (site / "games/demo").iterdir()) == [
        *("index.", "map-0-", "notes.", "now-", "rules.", "turn-0")
    ]
    assert "Spring 1901" not in (site / "feed.xml").read_text()


def test_a_rollback_to_the_builds_keeps_the_moves_before_them(judge):
    game, site = judge.game(), judge.folder / "site"
    game.run(FRANCE="A Mar-Spa")
    game.run(FRANCE="A Par-Pic\nBUILD A Mar")
    assert "Winter 1901" in words(site, "games/demo/turn-2.html")
    judge.gm.send("ROLLBACK Winter 1901")
    fall = words(site, "games/demo/turn-2.html")
    assert "Paris-Picardy" in fall and "Winter 1901" not in fall


def test_the_ring_and_the_seed_wait_for_the_end(judge, drawn):
    game, site = judge.game("third-age", seed="0123456789abcdef" * 2), judge.folder / "site"
    game.run()
    with judge.services.transaction(judge.now) as transaction:
        assert find_ring(transaction.game_named("demo").position)
    assert [find_ring(position) for _, position, _ in drawn] == [None] * 8
    assert [find_ring(played.position) for *_, played in drawn if played] == [None] * 2
    assert "0123456789abcdef" not in all_text(site)
    judge.gm.send("TERMINATE")
    assert "0123456789abcdef" in words(site, "games/demo/turn-2.html")


def test_an_anonymous_game_ties_no_name_to_a_country_until_it_is_over(judge):
    game, site = judge.game("anonymity"), judge.folder / "site"
    game["FRANCE"].send("SET NAME Zed")
    judge.person("standby@example.net", "Newcomer").send("STANDBY demo")
    game.run()
    game["FRANCE"].send("RESIGN")
    roster = [item.text() for item in page(site, "games/demo/index.html").css(".beside .rows li")]
    assert roster == ["Zed", *["a player who has given no name"] * (len(game.players) - 1)]
    assert all_text(site).count("Zed") == 1 and "Newcomer" not in all_text(site)
    judge.gm.send("TERMINATE")
    assert "France: Zed, then Newcomer" in words(site, "games/demo/index.html")


def test_a_site_that_cannot_be_written_stops_nothing_and_is_tried_again(judge, caplog):
    (judge.folder / "site").write_text("a file, where the folder should be")
    with caplog.at_level(logging.ERROR):
        assert judge.game().run().kind == "results"
    assert caplog.text.count("The site couldn't be brought up to date") == 1
    (judge.folder / "site").unlink()
    judge.tick(minutes=6)
    assert "Spring 1901" in words(judge.folder / "site", "games/demo/turn-1.html")


def test_a_long_job_is_done_a_little_at_a_time(open_judge, monkeypatch):
    judge = open_judge(more=SITE)
    with folder.opened(judge.folder / "site", wait=False):
        judge.game(name="one"), judge.game(name="two")
    monkeypatch.setattr(archive, "_SECONDS_AT_A_TIME", -1)
    for expected in (["two"], ["one", "two"]):
        archive.refresh(judge.services, judge.now)
        assert sorted(a.text() for a in page(judge.folder / "site", "games.html").css(".cards a")) == expected


def test_the_command_mends_a_site_and_leaves_other_files_alone(open_judge, tmp_path):
    judge, site = open_judge(more="[site]\nshow_judge_address = true\n"), tmp_path / "www"
    judge.game()

    def run(*directory):
        return CliRunner().invoke(main, ["--config", str(judge.config), "site", *map(str, directory)])

    assert "Name a folder" in run().output
    site.mkdir()
    (site / "index.html").write_text("my own page")
    refused = run(site)
    assert refused.exit_code == 1 and "index.html wasn't written by mailgm" in refused.output
    assert (site / "index.html").read_text() == "my own page"
    (site / "index.html").unlink()
    assert run(site).exit_code == 0 and "Wrote 0 files" in run(site).output
    (site / "games/demo/turn-0.html").unlink()
    (site / ".mailgm-site.json").write_text("{")
    assert "Wrote 1 file." in run(site).output
    assert page(site, "index.html").css_first("footer a").attributes["href"] == "mailto:judge@example.org"


def test_the_sites_own_record_holds_no_markup(judge, tmp_path):
    judge.gm.send("ARTICLE <script>alert(1)</script>\nText.\nEND\nPUBLISH")
    archive.write_site(judge.services, tmp_path / "site", judge.now)
    assert "alert(1)" in all_text(tmp_path / "site") and "<script>" not in all_text(tmp_path / "site")
    assert archive.write_site(judge.services, tmp_path / "site", judge.now).folder.written == 0
