"""Seeded trials: written orders read back the same, and no text crashes the reader."""

import contextlib
import random
from dataclasses import replace

import pytest

from mailgm.language.orders.grammar import language_of
from mailgm.language.orders.read import looks_like_order, read_orders, read_province, read_unit
from mailgm.language.orders.write import print_order, write_order
from mailgm.language.phases import next_of, phases_named
from mailgm.reports.plans import describe_plans
from mailgm.rules import play
from mailgm.rules.board import Place
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Build, Convoy, Disband, Hold, Move, Remove, Retreat, Support, Waive
from mailgm.rules.position import Dislodgement, Unit, UnitKind
from tests.language.letters import SHELF, STANDARD, position, read
from tests.language.test_orders import notations

CLASSIC = [name for name in SHELF.folders if SHELF.by_id(name).resolver.name == "classic"]


def scattered(variant, rng):
    """A unit in every province that can hold one."""
    for code, province in variant.board.provinces.items():
        power = rng.choice(variant.played_powers)
        sizes = [size for kind, size in variant.unit_types.values() if kind is UnitKind.ARMY]
        units = [Unit(power, UnitKind.ARMY, code, strength=rng.choice(sizes))]
        units += [Unit(power, UnitKind.FLEET, code, coast) for coast in province.fleet]
        if possible := [unit for unit in units if variant.can_stand(unit)]:
            yield rng.choice(possible)


def trials(variant, rng):
    moves = replace(play.opening(variant, "seed"), units=tuple(scattered(variant, rng)))
    retreats, winter = (next_of(variant.calendar, moves.phase, k) for k in (PhaseKind.RETREATS, PhaseKind.ADJUSTMENTS))
    for unit in moves.units:
        if not (places := sorted(unit.moves(variant.board), key=str)):
            continue
        to = rng.choice(places)
        near = moves.occupant[to.province]
        orders = [Hold(unit), Move(unit, to), Support(unit, near), Support(near, unit, Place(to.province))]
        orders += [Support(near, unit, to)] + [Move(unit, to, True), Convoy(near, unit, to.province)] * (
            unit.kind == "army"
        )
        yield from (
            (moves, order) for order in orders if not isinstance(order, Support) or order.target != order.unit.province
        )
        other = rng.choice([each for each in moves.units if each.reaches(variant.board, to.province)])
        if other != unit:
            yield moves, Support(other, unit, to)
        beaten = replace(moves, phase=retreats, units=(), dislodged=(Dislodgement(unit, tuple(places)),))
        yield from ((beaten, order) for order in (Retreat(unit, to), Disband(unit)))
        yield from ((replace(moves, phase=winter), order) for order in (Build(unit), Remove(unit), Waive(unit.power)))


@pytest.mark.parametrize("name", CLASSIC)
@pytest.mark.every_variant
def test_every_written_order_reads_back_the_same(name):
    variant, count = SHELF.by_id(name), 0
    for where, order in trials(variant, random.Random(name)):
        for text in (write_order(order, variant), print_order(order, variant)):
            reading = read_orders([text], variant, where, order.power)
            assert (reading.sheet.orders, reading.errors) == ((order,), ()), text
            count += 1
    assert count > 500


def scrambled(rng, samples, words):
    pieces = rng.choice(samples).split(" ")
    for _ in range(rng.randrange(4)):
        at = rng.randrange(len(pieces) + 1)
        pieces[at : at + rng.randrange(2)] = [rng.choice(rng.choice([words, samples, "()[]<>:;,.?!*'/|\t\0⏎⏎²٣ßİ½"]))]
    return rng.choice([" ", " ", " ", ""]).join(pieces)


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.trial) for seed in (1, 2, 3))])
def test_no_text_crashes_the_reader(seed):
    rng = random.Random(seed)
    words = sorted({word for spellings in language_of(STANDARD).grammar.spellings.values() for word in spellings})
    samples = [text for _, text, _ in notations()]
    samples += 8 * [
        "IF I take Bel THEN",
        "IF NOT (A Bur fails OR Gas is empty)",
        "ELSE",
        "ENDIF",
        "PHASE S1902M",
        "Winter:",
    ]
    taken = 0
    for _ in range(400):
        text = "⏎".join(scrambled(rng, samples, words) for _ in range(rng.randrange(1, 6)))
        reading = read(text, rng.choice(["moves", "retreats", "builds", "removals"]), rng.choice(["FRANCE", None]))
        taken += len(reading.sheet.orders) + len(describe_plans(reading.sheet, STANDARD))
        assert all(error.message for error in reading.errors), text
        line = text.partition("⏎")[0]
        looks_like_order(line, STANDARD)
        phases_named(line, STANDARD, position().phase)
        with contextlib.suppress(ValueError):
            read_unit(line, STANDARD, "FRANCE")
        with contextlib.suppress(ValueError):
            read_province(line, STANDARD)
    assert taken > 100


@pytest.mark.parametrize(
    "part", ["A Par, ", "A Par-", "IF (", "IF I own Bel AND ", "NOT ", "a ", "Nor ", "Par S ", "-", "x, "]
)
def test_a_long_repetitive_line_is_answered(part):
    reading = read((part * 2000)[:1999])
    assert not reading.sheet.plans
    assert reading.errors or reading.chat or reading.questions or reading.sheet
