"""A season of moves: from the orders to each one's reason, the new places and the dislodged units."""

from collections.abc import Sequence
from dataclasses import replace

from mailgm.rules import reasons
from mailgm.rules.adjudication import Adjudication, ImpossibleOverrideError, Result
from mailgm.rules.classic import legality
from mailgm.rules.classic.battle import Battle
from mailgm.rules.classic.field import Advance, Field
from mailgm.rules.orders import Convoy, Hold, Order, Override, Support
from mailgm.rules.position import Dislodgement, Position, Unit, UnitKind
from mailgm.rules.reasons import Illegal, Reason
from mailgm.rules.variant import Variant

_WALKED, _SUPPORTED = reasons.Moved(None, False), reasons.Supported()


def resolve(
    variant: Variant, position: Position, orders: Sequence[Order], overrides: Sequence[Override]
) -> Adjudication:
    latest = {(order.power, order.slot): order for order in orders}
    rulings = {override.order: override for override in overrides}
    checked = [(slot, order, legality.check(variant, position, order)) for (_, slot), order in latest.items()]
    if rulings:
        checked = [(slot, order, _unless_allowed(fault, rulings.get(order))) for slot, order, fault in checked]
    legal = {slot: order for slot, order, fault in checked if fault is None}
    ruled = {slot: rulings[order] for slot, order in legal.items() if order in rulings} if rulings else {}
    battle = Battle(Field(variant, position, legal, {slot: ruling.succeeds for slot, ruling in ruled.items()}))
    for slot, ruling in ruled.items():
        if not _came_true(battle, position.occupant[slot], ruling):
            raise ImpossibleOverrideError(ruling)

    occupant = position.occupant
    told = {slot: reasons.Overridden(ruling.succeeds, ruling.because) for slot, ruling in ruled.items()}
    results = [
        Result(order, fault or told.get(slot) or _reason(battle, occupant[slot], order))
        for slot, order, fault in checked
    ]
    idle = [Hold(unit) for unit in position.units if (unit.power, unit.province) not in latest]
    results += [Result(hold, _reason(battle, hold.unit, hold), given=False) for hold in idle]
    units, dislodged = _aftermath(battle)
    after = position.standing(units, tuple(each for each in dislodged if each.retreats))
    return Adjudication(position.phase, after, tuple(results), dislodged)


def _unless_allowed(fault: Illegal | None, ruling: Override | None) -> Illegal | None:
    """The GM may allow a support across a border that the board lacks. Nothing else illegal can be forced."""
    allowed = ruling and ruling.succeeds and isinstance(ruling.order, Support)
    return None if allowed and isinstance(fault, reasons.OutOfReach) else fault


def _came_true(battle: Battle, unit: Unit, ruling: Override) -> bool:
    field = battle.field
    if isinstance(ruling.order, Hold):
        return (battle.dislodger(unit) is None) == ruling.succeeds
    if not ruling.succeeds:
        return True
    if advance := field.sent_from(unit.province):
        occupant, leaving = field.units.get(advance.to.province), field.advances.get(advance.to.province)
        left = leaving and battle.succeeds(leaving) and not battle.head_on(advance)
        blocked = occupant and occupant.power == unit.power and not (left or advance.becomes)
        return battle.succeeds(advance) and not blocked and not field.favourite(advance)
    return _reason(battle, unit, ruling.order).ok


def _reason(battle: Battle, unit: Unit, order: Order) -> Reason:
    if advance := battle.field.sent_from(unit.province):
        return _WALKED if advance.unopposed else _move_reason(battle, advance)
    if isinstance(order, Support):
        return _support_reason(battle, unit, order)
    if victor := battle.dislodger(unit):
        return reasons.Dislodged(victor.unit)
    if isinstance(order, Convoy):
        return _convoy_reason(battle, unit, order)
    attacks = battle.field.attacks.get(unit.province, ())
    return reasons.Held(tuple(attack.unit for attack in attacks if battle.arrives(attack) and not attack.becomes))


def _move_reason(battle: Battle, advance: Advance) -> Reason:
    field = battle.field
    succeeds = battle.succeeds(advance)
    if advance.becomes and succeeds:
        pair = advance.unit, field.units[advance.to.province]
        return reasons.Embarked(*(pair if advance.unit.kind is UnitKind.ARMY else pair[::-1]))
    if succeeds:
        leaving = field.advances.get(advance.to.province)
        beaten = None if leaving and battle.succeeds(leaving) else field.units.get(advance.to.province)
        return reasons.Moved(beaten, battle.sails(advance))
    if not battle.arrives(advance):
        return _stranded(battle, advance)
    if field.forced and (favourite := field.favourite(advance)):
        return reasons.GaveWay(favourite)
    return battle.culprit(advance) or battle.last_resort[advance]


def _stranded(battle: Battle, advance: Advance) -> Reason:
    if advance in battle.last_resort:
        return battle.last_resort[advance]
    if advance.unit.province in battle.field.landings:
        carrier = battle.field.units[advance.unit.province]
        return reasons.LandingCancelled(battle.field.raiders(carrier), battle.dislodger(carrier) is not None)
    for fleet in (battle.field.units[sea] for sea in sorted(advance.fleets)):
        if not battle.convoys(fleet):
            victor = battle.dislodger(fleet)
            return reasons.ConvoyBroken(fleet, victor.unit if victor else None)
    return reasons.NotConvoyed()


def _support_reason(battle: Battle, unit: Unit, support: Support) -> Reason:
    if unit.province not in battle.field.supports:
        return reasons.NotSoOrdered(battle.field.units[support.supported.province])
    if battle.gives_support(unit):
        return _SUPPORTED
    victor = battle.dislodger(unit)
    return reasons.Dislodged(victor.unit) if victor else reasons.Cut(tuple(battle.cutters(unit)))


def _convoy_reason(battle: Battle, fleet: Unit, convoy: Convoy) -> Reason:
    army = battle.field.units[convoy.army.province]
    if fleet.province not in battle.field.convoys.get(army.province, ()):
        return reasons.NotSoOrdered(army)
    advance = battle.field.advances[army.province]
    if battle.sails(advance) and fleet.province in advance.fleets:
        return reasons.Convoyed()
    return reasons.ConvoyUnused(army) if battle.arrives(advance) else _stranded(battle, advance)


def _aftermath(battle: Battle) -> tuple[tuple[Unit, ...], tuple[Dislodgement, ...]]:
    field = battle.field
    units, beaten = [], []
    for unit in field.position.units:
        advance = field.advances.get(unit.province)
        if advance and (advance.unopposed or battle.succeeds(advance)):
            units.append(unit.at(advance.to))
        elif unit.province in field.attacks and (victor := battle.dislodger(unit)):
            beaten.append((replace(unit, cargo=None) if unit.province in field.landings else unit, victor))
        elif (landing := field.landings.get(unit.province)) and battle.succeeds(landing):
            units += [replace(unit, cargo=None), landing.unit.at(landing.to)]
        else:
            units.append(unit)
    for joined in [
        a.becomes for attacks in field.attacks.values() for a in attacks if a.becomes and battle.succeeds(a)
    ]:
        units = [*(unit for unit in units if unit.province != joined.province), joined]
    if not beaten:
        return tuple(units), ()
    closed = {unit.province for unit in units}
    closed |= {
        to
        for to, attacks in field.attacks.items()
        if to not in closed and any(battle.contests(a) and not field.garrison_against(a.unit, to) for a in attacks)
    }
    return tuple(units), tuple(_dislodgement(battle, unit, victor, closed) for unit, victor in beaten)


def _dislodgement(battle: Battle, unit: Unit, victor: Advance, closed: set[str]) -> Dislodgement:
    """A unit may retreat to where a convoyed attacker came from (DATC 6.H.11)."""
    variant = battle.field.variant
    barred = closed if battle.sails(victor) else closed | {victor.unit.province}
    barred = barred | {province for province, garrison in battle.field.garrisons.items() if garrison.resists(unit)}
    places = unit.moves(variant.board) if variant.powers[unit.power].played else ()
    return Dislodgement(unit, tuple(sorted((p for p in places if p.province not in barred), key=str)), victor.unit)
