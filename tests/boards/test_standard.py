from collections import Counter

from mailgm.rules.board import Place, Terrain
from mailgm.variant_library import VariantLibrary

VARIANT = VariantLibrary().by_id("standard")
BOARD = VARIANT.board


def test_the_counts():
    kinds = Counter(province.terrain for province in BOARD.provinces.values())
    assert kinds == {Terrain.SEA: 19, Terrain.COAST: 42, Terrain.LAND: 14, Terrain.IMPASSABLE: 1}
    assert len(BOARD.centers) == 34
    assert sum(len(province.borders) for province in BOARD.provinces.values()) == 2 * 206
    assert sum(len(power.units) for power in VARIANT.powers.values()) == 22


def test_every_border_goes_both_ways():
    for code, province in BOARD.provinces.items():
        assert all(code in BOARD[other].army for other in province.army), code
        for coast, places in province.fleet.items():
            assert all(Place(code, coast) in BOARD.fleet_moves(place) for place in places), code


def test_armies_keep_to_land_and_fleets_to_water():
    for province in BOARD.provinces.values():
        assert not province.army & BOARD.seas
        assert bool(province.fleet) is (province.terrain in (Terrain.SEA, Terrain.COAST))
        if province.terrain is Terrain.COAST:
            assert province.army == province.borders - BOARD.seas


def test_the_borders_that_are_easy_to_get_wrong():
    assert {code for code, province in BOARD.provinces.items() if province.coasts} == {"BUL", "SPA", "STP"}
    for one, other in [("NWY", "STP"), ("DEN", "SWE"), ("NAF", "MAO"), ("CON", "BUL"), ("CLY", "NWG")]:
        assert other in BOARD[one].borders
    for one, other in [("NAF", "SPA"), ("AEG", "BLA"), ("BAL", "SKA"), ("BAL", "HEL"), ("LVP", "NWG"), ("PAR", "BEL")]:
        assert other not in BOARD[one].borders
    for one, other in [("ROM", "VEN"), ("ANK", "SMY"), ("GAS", "MAR"), ("FIN", "NWY"), ("LVP", "YOR"), ("ARM", "SYR")]:
        assert other in BOARD[one].army
        assert Place(other) not in BOARD.fleet_moves(Place(one))


def test_every_unit_starts_on_a_home_centre():
    for power in VARIANT.powers.values():
        assert sorted(unit.province for unit in power.units) == sorted(power.homes)
