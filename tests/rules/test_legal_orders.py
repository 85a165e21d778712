"""The list of a power's legal orders, in every kind of phase and with every part that has orders."""

from itertools import product

import pytest

from mailgm.language.orders.read import read_orders
from mailgm.language.orders.write import write_order
from mailgm.language.positions import read_position
from mailgm.rules import play
from mailgm.rules.board import Place
from mailgm.rules.legal_orders import legal_orders
from mailgm.rules.orders import Convoy, Move
from mailgm.variant_library import VariantLibrary

LIBRARY = VariantLibrary()
AT_SEA = {"ENGLAND": ["A LON", "F NTH", "F ENG", "F MAO"], "FRANCE": ["A BRE", "A BEL"]}


def listed(variant_id, power, **keys):
    """The legal orders as text. Each must read back as itself, and none may come twice."""
    variant = LIBRARY.by_id(variant_id)
    position = read_position(keys, variant, "0")
    view = play.view(variant, position, power)
    texts = [write_order(order, variant) for order in legal_orders(variant, position, power)]
    assert len(set(texts)) == len(texts)
    for text in texts:
        read = read_orders([text], variant, view, power).sheet.orders
        assert [write_order(order, variant) for order in read] == [text]
        assert play.check(variant, view, read[0]) is None
    return texts


def test_a_unit_holds_moves_and_supports_any_power():
    assert [text for text in listed("standard", "FRANCE") if text.startswith("A PAR")] == [
        "A PAR H",
        "A PAR - BRE",
        "A PAR - BUR",
        "A PAR - GAS",
        "A PAR - PIC",
        "A PAR S F BRE",
        "A PAR S A MAR - BUR",
        "A PAR S A MUN - BUR",
        "A PAR S F BRE - GAS",
        "A PAR S A MAR - GAS",
        "A PAR S F BRE - PIC",
    ]


def test_coasts_and_convoys():
    texts = listed("standard", "ENGLAND", units=AT_SEA)
    assert {"F MAO - SPA/NC", "F MAO - SPA/SC", "A LON - POR VIA", "F ENG C A BRE - NWY"} <= set(texts)
    assert "F NTH S A BRE - LON" in texts
    assert "F NTH C A LON - POR" not in texts


def test_no_legal_move_or_convoy_is_left_out():
    variant = LIBRARY.by_id("standard")
    position = read_position({"units": AT_SEA}, variant, "0")
    orders = legal_orders(variant, position, "ENGLAND")
    moves = {(order.unit, order.to.province) for order in orders if isinstance(order, Move)}
    for unit, code in product(position.units_of("ENGLAND"), variant.board.provinces):
        if play.check(variant, position, Move(unit, Place(code))) is None:
            assert (unit, code) in moves
        for army in position.units:
            convoy = Convoy(unit, army, code)
            assert (convoy in orders) == (play.check(variant, position, convoy) is None)


def test_retreats():
    keys = {"phase": "S1901R", "units": {"ITALY": ["A POR", "F MAO"]}, "dislodged": {"FRANCE": ["F POR"]}}
    assert listed("standard", "FRANCE", **keys) == ["F POR R SPA/NC", "F POR R SPA/SC", "F POR D"]
    assert listed("standard", "ITALY", **keys) == []


def test_builds_and_removals_are_listed_only_when_due():
    keys = {"phase": "W1901A", "units": {"RUSSIA": ["A MOS", "A WAR", "F SEV"], "ITALY": ["A ROM", "F NAP"]}}
    keys["centers"] = {"RUSSIA": ["MOS", "WAR", "SEV", "STP"], "ITALY": ["ROM"]}
    assert listed("standard", "RUSSIA", **keys) == ["A STP B", "F STP/NC B", "F STP/SC B", "WAIVE"]
    assert listed("standard", "ITALY", **keys) == ["F NAP D", "A ROM D"]
    assert listed("standard", "FRANCE", phase="W1901A") == []


def kinds(variant_id, power, **keys):
    listed(variant_id, power, **keys)
    variant = LIBRARY.by_id(variant_id)
    return {type(order).__name__ for order in legal_orders(variant, read_position(keys, variant, "0"), power)}


def test_the_parts_add_their_own_orders():
    assert {"Permit", "DeclareWar", "AlwaysTakeRing"} <= kinds("third-age", "GONDOR")
    assert "Permit" not in kinds("third-age", "ROHAN")
    sea = min(LIBRARY.by_id("third-age").board.seas & LIBRARY.by_id("third-age").board["LHU"].borders)
    assert "Disembark" in kinds("third-age", "ERIADOR", units={"ERIADOR": [f"F+SA {sea}"]})
    ring = {"at": "MTI", "state": "lying"}
    assert {"Convert", "TakeRing", "GiveRing", "PutOnRing"} <= kinds("mordor", "GONDOR", ring=ring)
    assert "TakeRing" not in kinds("mordor", "ROHAN", ring=ring)
    centers = {"AUK": ["PAR", "BRE", "MAR", "SPA", "POR"]}
    assert "NameHomes" in kinds("anarchy-1", "AUK", phase="W1903A", centers=centers)


def test_the_list_does_not_depend_on_where_the_ring_is_hidden():
    here, there = ({"at": code, "state": "lying"} for code in ("SHI", "MTI"))
    assert listed("mordor", "ROHAN", ring=here) == listed("mordor", "ROHAN", ring=there)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, {"StackBuild", "WaiveRest"}),
        (
            {"phase": "S1901M", "units": {"ENGLAND": ["2C LON", "1T LON", "2T NTH", "1P EDI", "1C/T YOR"]}},
            {"StackHold", "StackMove", "StackSupport", "StackConvoy", "Exchange", "StackForm", "StackDisembark", "Fly"},
        ),
        ({"phase": "S1901R", "dislodged": {"ENGLAND": ["2C LON"]}}, {"StackRetreat", "StackDisband"}),
        ({"phase": "W1901A", "units": {"ENGLAND": ["3C LON", "3C YOR", "3C WAL", "3C EDI"]}}, {"StackRemove"}),
    ],
)
def test_militarism(keys, expected):
    assert kinds("militarism", "ENGLAND", **keys) == expected


def test_an_unplayed_power_and_a_finished_game_have_none():
    assert listed("six-player", "ITALY") == []
    assert listed("standard", "ITALY", winner="FRANCE") == []
