import json

import pytest
from click.testing import CliRunner

from mailgm.cli import main
from mailgm.reports.maps import draw_png
from tests.maps.pictures import changed, spot


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MAILGM_CONFIG", raising=False)
    return lambda *arguments, **options: CliRunner().invoke(main, list(map(str, arguments)), **options)


def test_a_position_is_drawn_with_no_configuration(run, tmp_path):
    position = {"phase": "F1905M", "units": {"FRANCE": ["A Burgundy"]}}
    (tmp_path / "position.json").write_text(json.dumps(position), encoding="utf-16")
    assert run("map", "position.json").exit_code == 0
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")
    assert run("map", "-", "-o", "MAP.SVG", input=json.dumps(position)).exit_code == 0
    assert "Fall 1905" in (tmp_path / "MAP.SVG").read_text("utf-8")


def test_only_the_bearers_map_shows_the_ring(run, tmp_path):
    def drawn(ring, *options):
        position = {"variant": "third-age", "units": {"GONDOR": ["SA Anorien"]}, "ring": ring}
        result = run("map", "-", "-o", "map.svg", *options, input=json.dumps(position))
        assert result.exit_code == 0, result.output
        return (tmp_path / "map.svg").read_text("utf-8")

    carried, elsewhere = {"at": "Anorien", "state": "carried"}, {"at": "Shire", "state": "lying"}
    assert drawn(carried) == drawn(elsewhere) == drawn(carried, "--power", "Mordor")
    assert drawn(carried, "--power", "Gondor") != drawn(carried)


def test_a_game_is_drawn_now_or_at_a_past_phase(run, judge, tmp_path):
    judge.game().run(FRANCE="A Par-Bur")

    def drawn(*options):
        result = run("--config", judge.config, "map", "demo", "-o", "map.svg", *options)
        return (tmp_path / "map.svg").read_text("utf-8") if result.exit_code == 0 else result.output

    assert "demo: Fall 1901" in drawn() and "Support" not in drawn()
    assert "demo: Spring 1901" in drawn("--phase", "S1901M") and "Support" in drawn("--phase", "Spring 1901")
    assert "as France knows it" in drawn("--power", "france")
    assert "not a phase that has been played" in drawn("--phase", "F1901M")
    assert "is not a power" in drawn("--power", "Spain")
    assert "no game called dmeo" in run("--config", judge.config, "map", "dmeo").output


def test_a_variant_is_drawn_by_its_id_unless_a_game_has_that_name(run, judge, tmp_path):
    assert run("map", "third-age", "-o", "map.svg").exit_code == 0
    assert "Gondor" in (tmp_path / "map.svg").read_text("utf-8")
    judge.game(name="mordor")
    assert run("--config", judge.config, "map", "mordor", "-o", "map.svg").exit_code == 0
    assert "mordor: Spring 1901" in (tmp_path / "map.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "given", "message"),
    [
        (["-"], "{", "not JSON"),
        (["-"], "[]", "one JSON object"),
        (["-"], '{"variant": "chess"}', "no variant 'chess'"),
        (["-"], '{"units": {"FRANCE": ["A Atlantis"]}}', "Atlantis"),
        (["-", "--phase", "S1901M"], "{}", "has no past"),
        (["-", "-o", "map.gif"], "{}", ".png or .svg"),
        (["-", "-o", "nowhere/map.svg"], "{}", "No such file"),
        (["missing.json"], "", "missing.json: No such file"),
    ],
)
def test_bad_input_gets_one_clear_error_and_no_file(run, tmp_path, arguments, given, message):
    result = run("map", *arguments, input=given)
    assert result.exit_code in (1, 2) and message in result.output
    assert not list(tmp_path.iterdir())


def test_the_results_of_a_retreat_show_its_arrow(judge):
    game = judge.game(settings="SET SEASONS SEPARATE")
    game.run(FRANCE="A Par-Bur", GERMANY="A Mun-Ruh\nA Ber-Mun")
    game.run(FRANCE="A Bur H", GERMANY="A Ruh-Bur\nA Mun S A Ruh-Bur")
    results = game.run(FRANCE="A Bur-Gas")
    with judge.services.transaction(judge.now) as transaction:
        row = transaction.game_named("demo")
        variant, position = row.variant, row.position
    still = draw_png(variant, position, None, "demo: Fall 1901 retreats")
    left, top, right, bottom = changed(variant, still, results.attachments["demo-map.png"])
    x, y = spot(variant, "GAS")
    assert left - 30 < x < right and top < y < bottom + 30
