"""What the automatic player does in small positions, where the right orders are plain."""

import pytest

from mailgm.autoplay import suggest
from mailgm.language.orders.write import write_order
from mailgm.language.positions import read_position
from mailgm.parts import load_variant
from mailgm.parts.ring.rules.state import RING_FACT, Ring, RingState
from mailgm.rules import play
from mailgm.rules.orders import Hold
from mailgm.variant_library import VariantLibrary

LIBRARY = VariantLibrary()
STANDARD = LIBRARY.by_id("standard")


def orders(power, variant=STANDARD, allies=(), **keys):
    position = read_position(keys, variant, "0")
    return {write_order(order, variant) for order in suggest(variant, position, power, "0", allies)}


def owning_all_but(power, *others):
    return {power: sorted(STANDARD.board.centers - set(others))}


def played_alone(variant, power, phases, **keys):
    """The position after some phases in which only this power gives orders."""
    position = read_position(keys, variant, "0")
    for _ in range(phases):
        if not position.ending:
            position = play.play(variant, position, suggest(variant, position, power, "0")).position
    return position


def test_it_stays_on_a_new_centre_in_the_fall():
    centers = owning_all_but("FRANCE", "POR", "MAR")
    assert orders("FRANCE", phase="F1901M", units={"FRANCE": ["A POR"]}, centers=centers) == {"A POR H"}


def test_it_supports_its_attack():
    units = {"FRANCE": ["A PIC", "A BUR"], "GERMANY": ["A BEL"]}
    given = orders("FRANCE", phase="F1901M", units=units, centers=owning_all_but("FRANCE", "BEL"))
    assert given in ({"A PIC - BEL", "A BUR S A PIC - BEL"}, {"A BUR - BEL", "A PIC S A BUR - BEL"})


def test_it_guards_a_threatened_centre():
    units = {"FRANCE": ["A GAS"], "ITALY": ["A PIE"]}
    assert orders("FRANCE", phase="F1901M", units=units, centers=owning_all_but("FRANCE", "MOS")) == {"A GAS - MAR"}


def test_it_convoys_through_a_chain():
    units = {"ENGLAND": ["A WAL", "F IRI", "F MAO"]}
    given = orders("ENGLAND", phase="F1901M", units=units, centers=owning_all_but("ENGLAND", "PAR"))
    assert given in [{f"A WAL - {to} VIA", f"F IRI C A WAL - {to}", f"F MAO C A WAL - {to}"} for to in ("BRE", "GAS")]


def test_two_units_do_not_retreat_to_one_place():
    units = {"ITALY": ["A POR", "A MAR", "A GAS", "A BUR"]}
    given = orders("FRANCE", phase="F1901R", units=units, dislodged={"FRANCE": ["A POR", "A MAR"]})
    assert given == {"A POR R SPA", "A MAR R PIE"}


def test_an_island_with_no_fleet_builds_one():
    assert orders("ENGLAND", phase="W1901A", units={"ENGLAND": ["A EDI", "A LVP"]}) == {"F LON B"}


def test_it_removes_the_unit_that_does_least():
    keys = {"phase": "W1901A", "units": {"FRANCE": ["A SYR", "A BUR"]}, "centers": {"FRANCE": ["PAR"]}}
    assert orders("FRANCE", **keys) == {"A SYR D"}


def test_allies_support_each_other_and_leave_each_others_centres_alone():
    centers = {**owning_all_but("FRANCE", "BEL", "MUN"), "ENGLAND": ["MUN"]}
    keys = {"phase": "F1901M", "centers": centers}
    keys["units"] = {"FRANCE": ["A BUR"], "ENGLAND": ["A PIC"], "GERMANY": ["A BEL"]}
    assert orders("FRANCE", **keys) == {"A BUR - MUN"}
    together = orders("FRANCE", allies=["ENGLAND"], **keys) | orders("ENGLAND", allies=["FRANCE"], **keys)
    assert together in ({"A PIC - BEL", "A BUR S A PIC - BEL"}, {"A BUR - BEL", "A PIC S A BUR - BEL"})


@pytest.mark.parametrize(
    ("uses", "units"),
    [
        ([], ["A LVP", "F LON"]),
        (["no-convoys", "carried-armies"], ["A LVP", "F LON"]),
        (["no-convoys", "conversion", "fleet-limits"], ["A LVP"]),
    ],
)
def test_an_army_gets_off_its_island_by_whatever_means_the_variant_has(uses, units):
    variant = load_variant({**STANDARD.data, "parts": [{"use": use} for use in uses]})
    centers = owning_all_but("ENGLAND", "PAR")
    position = read_position({"units": {"ENGLAND": units}, "centers": centers}, variant, "0")
    for _ in range(25):
        given = []
        if position.phase.kind == "moves":
            given = suggest(variant, position, "ENGLAND", "0")
        position = play.play(variant, position, given).position
    assert position.centers.get("PAR") == "ENGLAND"


@pytest.mark.parametrize("name", ["third-age", "mordor"])
@pytest.mark.parametrize(("power", "ending"), [("GONDOR", "WonByDelivery"), ("MORDOR", "WonByWearing")])
def test_whoever_finds_the_ring_sets_out_to_win_by_it(name, power, ending):
    units = {"GONDOR": ["DA MTI"], "MORDOR": ["TA ANG"]}
    if power == "MORDOR":
        units = {"MORDOR": ["TA BAR", "SA ISE"]}
    ring = {"at": units[power][-1].split()[1], "state": "lying"}
    end = played_alone(LIBRARY.by_id(name), power, 40, units=units, ring=ring)
    assert (type(end.ending).__name__, end.ending.winner) == (ending, power)


def test_it_names_homes_and_builds_in_them():
    keys = {"phase": "W1903A", "centers": {"AUK": ["PAR", "BRE", "MAR", "SPA", "POR"]}}
    keys["units"] = {"AUK": ["A PAR", "A SPA"]}
    end = played_alone(LIBRARY.by_id("anarchy-1"), "AUK", 1, **keys)
    assert {unit.province for unit in end.units_of("AUK")} == {"PAR", "BRE", "MAR", "SPA", "POR"}


def test_it_uses_the_planes_and_loaded_ships_that_it_takes_over():
    variant = LIBRARY.by_id("militarism")
    units = {"FRANCE": ["2C BUR", "1P PAR", "1C/T BRE", "2T MAR", "1C MAR"], "GERMANY": ["1C BEL"]}
    position = read_position({"phase": "S1901M", "units": units}, variant, "0")
    given = suggest(variant, position, "FRANCE", "0")
    assert {"Fly", "StackDisembark", "StackMove"} <= {type(order).__name__ for order in given}
    assert not variant.resolver.duty(position, "FRANCE", given)


def test_a_unit_whose_move_is_spent_holds():
    variant = LIBRARY.by_id("mordor")
    position = play.opening(variant, "0")
    wearer = position.occupant["MTI"]
    position = position.with_fact(RING_FACT, Ring("MTI", RingState.WORN, "GONDOR", owes_move=True))
    assert Hold(wearer) in suggest(variant, position, "GONDOR", "0")
