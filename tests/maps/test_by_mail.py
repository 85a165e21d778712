"""The maps that come with results and receipts."""

import threading

import pytest

from mailgm.club.games import history
from mailgm.club.games.maps import results_maps
from mailgm.club.outbox.drawing import draw_stored
from mailgm.reports import maps
from mailgm.reports.maps.choose_drawing import drawing_of
from mailgm.reports.maps.own_orders import LEAST_READABLE_SIZE, PHONE_WIDTH, own_orders_panels
from mailgm.rules.board import Place
from mailgm.rules.orders import Move
from tests.maps.pictures import STANDARD, pixels, with_units, words
from tests.maps.test_names import BOARDS, unit_in_every_province

ORDERS = "demo-orders-france.png"

pytestmark = pytest.mark.usefixtures("real_maps")


@pytest.fixture
def game(open_judge):
    return open_judge(judge="receipt_maps = true").game()


@pytest.fixture
def as_svg(real_maps, monkeypatch):
    monkeypatch.setattr(maps, "draw_png", lambda *shown: maps.draw_svg(*shown).encode())


def test_after_moves_the_clean_position_comes_too_and_winter_marks_builds_and_removals(judge, as_svg):
    game = judge.game()
    spring = game.run(FRANCE="A Par-Bur\nA Mar-Spa", GERMANY="A Mun-Ruh").attachments
    assert [name for name in spring if name.endswith(".png")] == ["demo-map.png", "demo-position.png"]
    assert "Move" in words(spring["demo-map.png"])
    clean = words(spring["demo-position.png"])
    assert clean[0] == "demo: the position for Fall 1901" and "Move" not in clean

    game.run(FRANCE="A Bur-Mun")
    winter = game.run(FRANCE="BUILD A Par", GERMANY="REMOVE A Ruh").attachments
    assert [name for name in winter if name.endswith(".png")] == ["demo-map.png"]
    assert {"demo: Winter 1901", "Built", "Removed"} <= set(words(winter["demo-map.png"]))


def test_builds_that_ran_just_before_the_moves_get_a_map_of_their_own(judge, as_svg):
    game = judge.game()
    game.run(FRANCE="A Mar-Spa")
    game.run()
    game.run(FRANCE="BUILD A Mar")
    game.run(FRANCE="A Mar-Pie")
    with judge.services.transaction(judge.now) as transaction:
        stored = transaction.game_named("demo")
        run = [step.played for step in history.steps(transaction.session, stored)][-3:]
        enclosures = results_maps(transaction, stored, stored.position, run)
    drawn = {each.filename: set(words(draw_stored(judge.services, each.digest))) for each in enclosures}
    assert {"demo: Winter 1901", "Built"} <= drawn["demo-before-moves.png"]
    assert {"demo: Spring 1902", "Move"} <= drawn["demo-map.png"]


def test_militarisms_builds_are_marked(judge, as_svg):
    results = judge.game("militarism").run(FRANCE="BUILD 2C Par")
    assert "Built" in words(results.attachments["demo-map.png"])


def test_a_receipt_has_a_small_map_that_follows_the_orders_on_file(game):
    france = game["FRANCE"]
    assert not france.send("ORDERS").attachments
    first = france.send("A Par-Bur").attachments[ORDERS]
    assert pixels(first).width <= 520 and len(first) < 50_000
    assert france.send("A Par-Pic").attachments[ORDERS] != first
    game["GERMANY"].send("A Mun-Bur")
    assert france.send("A Par-Bur").attachments[ORDERS] == first


def test_set_maps_off_stops_it_but_not_the_maps_of_the_results(game):
    france = game["FRANCE"]
    receipt = france.send("SET MAPS OFF\nA Par-Bur")
    assert "no map of your orders" in receipt.text and not receipt.attachments
    assert game["GERMANY"].send("A Mun-Ruh").attachments
    game.run()
    assert "demo-map.png" in france.last("results").attachments
    assert not france.send("A Bur-Bel").attachments
    assert ORDERS in france.send("set maps on\nORDERS").attachments


def test_a_player_can_have_maps_that_the_host_leaves_off(judge):
    france = judge.game()["FRANCE"]
    assert not france.send("A Par-Bur").attachments
    assert ORDERS in france.send("SET MAPS ON\nA Par-Bur").attachments


def test_another_letter_is_obeyed_while_a_receipts_map_is_being_drawn(game, monkeypatch):
    judge = game.judge
    obeyed = []

    def write_meanwhile():
        with judge.services.transaction(judge.now) as transaction:
            obeyed.append(transaction.game_named("demo").name)
            transaction.person("newcomer@example.net").name = "Newcomer"

    def draw(*shown):
        other = threading.Thread(target=write_meanwhile)
        other.start()
        other.join(20)
        return b"held up" if other.is_alive() else b"not held up"

    monkeypatch.setattr(maps, "draw_orders_png", draw)
    assert game["FRANCE"].send("A Par-Bur").attachments[ORDERS] == b"not held up"
    assert obeyed == ["demo"]


@pytest.mark.parametrize("variant", BOARDS, ids=lambda variant: variant.id)
def test_an_empire_is_shown_in_parts_with_every_name_readable_on_a_phone(variant):
    position = unit_in_every_province(variant)
    _, *parts = own_orders_panels(variant, position, position.units[0].power, [], "")
    shown = {word for part in parts for word in words(part.svg())}
    for unit in position.units_of(position.units[0].power):
        label = drawing_of(variant).regions[unit.province].label
        assert set(label.lines) <= shown
        assert min(label.size, 14) * PHONE_WIDTH / parts[0].width >= LEAST_READABLE_SIZE


def test_the_map_reaches_to_where_an_order_leads_and_no_farther():
    position = with_units(STANDARD, RUSSIA="A MOS", FRANCE="A PAR")
    _, part = own_orders_panels(STANDARD, position, "RUSSIA", [Move(position.occupant["MOS"], Place("WAR"))], "")
    shown = words(part.svg())
    assert {"Moscow", "Warsaw"} <= set(shown) and "Paris" not in shown


def test_a_power_with_no_units_still_gets_a_map():
    assert pixels(maps.draw_orders_png(STANDARD, with_units(STANDARD), "FRANCE", [], "")).width == PHONE_WIDTH
