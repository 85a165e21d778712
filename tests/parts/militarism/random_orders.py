"""Seeded orders of every kind, mostly sensible and sometimes not."""

from dataclasses import replace

from mailgm.parts.militarism.rules import forces
from mailgm.parts.militarism.rules import orders as o
from mailgm.parts.militarism.rules.forces import ForceType
from mailgm.rules.board import Place
from mailgm.rules.calendar import PhaseKind


def orders_for(variant, position, rng):
    make = {PhaseKind.MOVES: _moves, PhaseKind.RETREATS: _retreats, PhaseKind.ADJUSTMENTS: _adjustments}
    orders = [*make[position.phase.kind](variant, position, rng), *_dealings(variant, position, rng)]
    rng.shuffle(orders)
    return orders


def _step(variant, unit, rng):
    return rng.choice(sorted(unit.moves(variant.board), key=str) or [unit.place])


def _detachments(position, rng):
    for stack in forces.stacks(forces.in_order(position.units)).values():
        units = []
        for unit in stack:
            if unit.cargo and rng.random() < 0.3:
                yield "disembark", (forces.make(unit.cargo.power, ForceType.LOADED, unit.place),)
                units += forces.halves(unit)
            else:
                units += [forces.make(power, forces.force_type(unit), unit.place) for power in _owners(unit)]
        for power in sorted({unit.power for unit in units}):
            own = [unit for unit in units if unit.power == power]
            while own:
                size = rng.randint(1, len(own))
                yield rng.choice(["move"] * 6 + ["support"] * 3 + ["form", "exchange", "hold"]), tuple(own[:size])
                own = own[size:]


def _owners(unit):
    return sorted({half.power for half in forces.halves(unit)})


def _moves(variant, position, rng):
    board, stacks = variant.board, forces.stacks(forces.in_order(position.units))
    orders, supporters = [], []
    for what, units in _detachments(position, rng):
        to = _step(variant, units[0], rng)
        there = stacks.get(to.province, [])
        if what == "move":
            orders.append(o.StackMove(units, to, form=rng.random() < 0.2))
        elif what == "exchange" and there:
            orders += [o.Exchange(units, to), o.Exchange(tuple(there), units[0].place)]
        elif what == "form" and there and rng.random() < 0.7:
            orders += [o.StackMove(units[:1], to, form=True), o.StackForm(tuple(there))]
        elif what == "support":
            supporters.append(units)
        else:
            orders.append({"form": o.StackForm, "disembark": o.StackDisembark}.get(what, o.StackHold)(units))
    aims = [o.Aided(order.units, getattr(order, "to", None)) for order in orders]
    for units in supporters:
        here = units[0].province
        shores = [space for space in sorted(board[here].borders) if space in stacks and space not in board.seas]
        near = [aim for aim in aims if aim.target == here or units[0].reaches(board, aim.target)]
        if here in board.seas and shores and rng.random() < 0.6:
            aim = o.Aided(tuple(stacks[rng.choice(shores)]), Place(_step(variant, units[0], rng).province))
            orders += [o.StackConvoy(units, *aim), o.StackMove(aim.units, aim.to)]
        elif near:
            orders.append(o.StackSupport(units, *rng.choice(near)))
    return orders + list(_flights(board, position, aims, rng))


def _flights(board, position, aims, rng):
    for plane in filter(forces.is_plane, forces.in_order(position.units)):
        near = sorted(space for space, far in board.distances([plane.province]).items() if far <= 2)
        aim = rng.choice([None, *[aim for aim in aims if aim.target in near][:2]])
        if rng.random() < 0.8:
            to = aim.target if aim else rng.choice([None, *near])
            yield o.Fly(
                (plane,), to, *(aim or ((), None)), rng.random() < 0.1, tuple(rng.sample(near, rng.randint(0, 3)))
            )


def _retreats(variant, position, rng):
    for each in position.dislodged:
        if rng.random() < 0.9:
            yield o.StackRetreat((each.unit,), _step(variant, each.unit, rng), (rng.choice(each.retreats),))
        elif rng.random() < 0.5:
            yield o.StackDisband((each.unit,))


def _adjustments(variant, position, rng):
    for power, homes in position.homes.items():
        for _ in range(rng.randint(0, 9)):
            home = rng.choice(homes)
            place = Place(home, rng.choice(variant.board[home].coasts or [None]))
            yield o.StackBuild((forces.make(power, rng.choice(list(ForceType)), place),) * rng.randint(1, 4))
    for unit in forces.in_order(position.units):
        if rng.random() < 0.1:
            yield o.StackRemove((rng.choice([unit, *forces.halves(unit)]),))


def _dealings(variant, position, rng):
    for center, owner in sorted(position.centers.items()):
        other, luck = rng.choice(variant.played_powers), rng.random()
        if luck < 0.02:
            yield o.Transfer(owner, center, other)
        elif luck < 0.1:
            yield from (o.Lend(owner, center, other), o.Borrow(other, center))
        elif luck < 0.2:
            yield o.Seize(other, center)
        elif luck < 0.3:
            yield o.Destroy(owner, other, center)
        elif luck < 0.5:
            yield o.Friendly(owner, other, rng.choice([None, center]), rng.random() < 0.5, rng.random() < 0.8)


def melee(variant, rng, start):
    """A position crowded with the stacks of three powers, some of them carrying each other's corps."""
    board, units = variant.board, []
    hub = rng.choice(sorted(board.centers))
    for space, far in sorted(board.distances([hub]).items()):
        power = rng.choice(variant.played_powers[:3])
        for _ in range(rng.randint(0, 3) if far <= 2 else 0):
            unit = forces.make(
                power, rng.choice(list(ForceType)), Place(space, rng.choice(board[space].coasts or [None]))
            )
            if unit.cargo and rng.random() < 0.4:
                unit = replace(unit, cargo=replace(unit.cargo, power=rng.choice(variant.played_powers[:3])))
            units += [unit] * forces.can_stand(variant, unit)
    return replace(start, units=tuple(units), phase=variant.calendar.phase(1901, rng.choice([0, 2])))
