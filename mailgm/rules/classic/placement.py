"""Where the units stand after a season of moves, and where the dislodged ones may retreat."""

from dataclasses import replace

from mailgm.rules.classic.battle import Battle
from mailgm.rules.classic.order_index import Advance
from mailgm.rules.position import Dislodgement, Position, Unit


def place_units(battle: Battle) -> tuple[tuple[Unit, ...], tuple[Dislodgement, ...]]:
    """Give the units in their new places, and those that were dislodged."""
    index = battle.index
    units = []
    beaten = []
    for unit in index.position.units:
        advance = index.advances.get(unit.key)
        if advance and battle.succeeds(advance):
            units.append(unit.at(advance.to))
            continue
        victor = battle.dislodger(unit)
        landing = index.landings.get(unit.province)
        if victor and landing:
            # An army that was landing is lost when its fleet is dislodged.
            beaten.append((replace(unit, cargo=None), victor))
        elif victor:
            beaten.append((unit, victor))
        elif landing and battle.succeeds(landing):
            units.append(replace(unit, cargo=None))
            units.append(landing.unit.at(landing.to))
        else:
            units.append(unit)
    units = _merge_joined_units(battle, units)
    return tuple(units), dislodgements(battle, units, beaten)


def dislodgements(battle: Battle, units: list[Unit], beaten: list[tuple[Unit, Advance]]) -> tuple[Dislodgement, ...]:
    """Work out the retreats of the beaten units, each given with its victor, once the others are in their places."""
    if not beaten:
        return ()
    after = battle.index.position.standing(tuple(units))
    closed = _left_empty_by_standoffs(battle, after)
    return tuple(_dislodgement(battle, unit, victor, after, closed) for unit, victor in beaten)


def _merge_joined_units(battle: Battle, units: list[Unit]) -> list[Unit]:
    """Put one unit in place of each two that have joined, as an army does with the fleet that it boards."""
    for province, attacks in battle.index.attacks.items():
        for attack in attacks:
            if attack.becomes and battle.succeeds(attack):
                units = [unit for unit in units if unit.province != province]
                units.append(attack.becomes)
    return units


def _left_empty_by_standoffs(battle: Battle, after: Position) -> set[str]:
    """Find the provinces that a standoff has closed to retreats."""
    closed = set()
    for province, attacks in battle.index.attacks.items():
        if province in after.occupant:
            continue
        for attack in attacks:
            # A move that a garrison held off is no standoff.
            if battle.contests(attack) and not battle.index.garrison_against(attack.unit, province):
                closed.add(province)
    return closed


def _dislodgement(battle: Battle, unit: Unit, victor: Advance, after: Position, closed: set[str]) -> Dislodgement:
    """List where a dislodged unit may retreat. A unit that no one plays has nowhere."""
    variant = battle.index.variant
    if not variant.powers[unit.power].played:
        return Dislodgement(unit, (), victor.unit)
    barred = set(closed)
    # A unit may retreat to where a convoyed attacker came from (DATC 6.H.11).
    attacks = battle.index.attacks[unit.province]
    overland = [attack for attack in attacks if battle.succeeds(attack) and not battle.sails(attack)]
    for province, garrison in battle.index.garrisons.items():
        if garrison.resists(unit):
            barred.add(province)
    retreats = []
    for place in unit.moves(variant.board):
        met = [attack for attack in overland if attack.unit.province == place.province]
        passes = all(variant.may_swap(unit, place, attack.unit, attack.to) for attack in met)
        if passes and place.province not in barred and variant.has_room(after, unit.at(place)):
            retreats.append(place)
    return Dislodgement(unit, variant.refuges(battle.index.position, unit, retreats), victor.unit)
