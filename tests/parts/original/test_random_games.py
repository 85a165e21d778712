"""Whatever is ordered on a crowded board, no unit is lost or doubled, and every order is answered."""

from collections import Counter
from contextlib import suppress
from itertools import product
from random import Random

import pytest

from mailgm.language.positions import read_position, write_position
from mailgm.parts.shared_provinces.rules.orders import BoardInPort
from mailgm.reports.words import explain
from mailgm.rules import play
from mailgm.rules.adjudication import ImpossibleOverrideError
from mailgm.rules.classic.muster import with_cargo
from mailgm.rules.legal_orders import legal_orders
from mailgm.rules.orders import Move, Override
from tests.parts.original.table import Game, variant

CROWD = (
    "E: A LON, A LON, F LON, F+A LON, A YOR, F WSX, F+A NTH, A WAL, F+A FLA | "
    "F: A PAR, A PAR, A PAR, F BRE, F+A BRE, A GAS, F ENC, A LOR, F SPA/NC | G: A BUR, F+A BEL, F IRI, A EDI, F POR"
)


def forces(units):
    return Counter((unit.power, unit.kind) for unit in with_cargo(units))


def random_orders(position, dice):
    orders = []
    for power in ("ENGLAND", "FRANCE", "GERMANY"):
        legal = legal_orders(variant(), position, power)
        for unit in [*position.forces_of(power), *(each.unit for each in position.dislodged)]:
            own = [order for order in legal if getattr(order, "unit", None) == unit]
            weights = [4 if isinstance(order, Move | BoardInPort) else 1 for order in own]
            orders += dice.choices(own, weights) if own else []
    return orders


@pytest.mark.trial
def test_random_seasons():
    for seed in range(40):
        dice = Random(seed)
        position = Game(CROWD).position
        for _ in range(3):
            orders = random_orders(position, dice)
            played = play.play(variant(), position, orders)
            assert Counter(orders) <= Counter(result.order for result in played.results)
            assert all(explain(result.reason, variant()) for result in played.results)
            after = played.position
            if not position.dislodged:
                assert forces([*after.units, *(each.unit for each in played.dislodged)]) == forces(position.units)
                shuffled = position.standing(tuple(dice.sample(position.units, len(position.units))))
                assert Counter(play.play(variant(), shuffled, orders).position.units) == Counter(after.units)
            assert not any(unit.number for unit in after.units)
            assert Counter(read_position(write_position(after, variant()), variant(), "1").units) == Counter(
                after.units
            )
            position = after


@pytest.mark.trial
def test_a_ruling_on_any_order_is_obeyed_or_refused():
    position = Game(CROWD).position
    obeyed = 0
    for seed in range(25):
        orders = random_orders(position, Random(seed))
        for order, succeeds in product(orders, (True, False)):
            with suppress(ImpossibleOverrideError):
                played = play.play(variant(), position, orders, [Override(order, succeeds, "so ruled")])
                after = [*played.position.units, *(each.unit for each in played.dislodged)]
                assert forces(after) == forces(position.units)
                assert not variant().resolver.crowded(played.position.units)
                obeyed += 1
    assert obeyed > 500
