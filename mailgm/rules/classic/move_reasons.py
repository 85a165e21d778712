"""Why each legal order of a season of moves came out as it did, once the battle is settled."""

from mailgm.rules import reasons
from mailgm.rules.classic.battle import Battle
from mailgm.rules.classic.order_index import Advance
from mailgm.rules.orders import Convoy, Order, Support
from mailgm.rules.position import Unit, UnitKind
from mailgm.rules.reasons import Reason


def reason_for(battle: Battle, unit: Unit, order: Order) -> Reason:
    """Give the reason for the outcome of a unit's legal order."""
    advance = battle.index.sent_from(unit.key)
    if advance:
        return move_reason(battle, advance)
    if isinstance(order, Support):
        return _support_reason(battle, unit, order)
    victor = battle.dislodger(unit)
    if victor:
        return reasons.Dislodged(victor.unit)
    if isinstance(order, Convoy):
        return _convoy_reason(battle, unit, order)
    attacks = battle.index.attacks.get(unit.province, ())
    hostile = [attack for attack in attacks if not attack.becomes and unit.key not in attack.friends]
    attackers = [attack.unit for attack in hostile if battle.arrives(attack)]
    return reasons.Held(tuple(attackers))


def move_reason(battle: Battle, advance: Advance) -> Reason:
    """Give the reason for the outcome of a move or a landing."""
    if battle.succeeds(advance):
        return _why_it_moved(battle, advance)
    if not battle.arrives(advance):
        return _why_it_never_arrived(battle, advance)
    if battle.index.forced:
        ruled_winner = battle.index.ruled_winner(advance)
        if ruled_winner:
            return reasons.GaveWay(ruled_winner)
    return battle.main_obstacle(advance) or battle.last_resort[advance]


def _why_it_moved(battle: Battle, advance: Advance) -> Reason:
    to = advance.to.province
    if advance.becomes:
        waiting = battle.index.units[to]
        if advance.unit.kind is UnitKind.ARMY:
            return reasons.Embarked(army=advance.unit, fleet=waiting)
        return reasons.Embarked(army=waiting, fleet=advance.unit)
    beaten = None
    for unit in battle.index.position.units_in(to):
        leaving = battle.index.advances.get(unit.key)
        if unit.key not in advance.friends and not (leaving and battle.leaves(leaving)):
            beaten = unit
    return reasons.Moved(beaten, battle.sails(advance))


def _why_it_never_arrived(battle: Battle, advance: Advance) -> Reason:
    index = battle.index
    if advance in battle.last_resort:
        return battle.last_resort[advance]
    if advance.unit.province in index.landings:
        carrier = index.units[advance.unit.province]
        army_lost = battle.dislodger(carrier) is not None
        return reasons.LandingCancelled(index.attackers_at_sea(carrier), army_lost)
    for sea in sorted(advance.fleets):
        fleet = index.units[sea]
        if battle.convoys(fleet):
            continue
        victor = battle.dislodger(fleet)
        if victor:
            return reasons.ConvoyBroken(fleet, victor.unit)
        return reasons.ConvoyBroken(fleet)
    return reasons.NotConvoyed()


def _support_reason(battle: Battle, unit: Unit, support: Support) -> Reason:
    if unit.key in battle.index.repeated:
        return reasons.PileSupportsOnce()
    if unit.key not in battle.index.supports:
        return reasons.NotSoOrdered(battle.index.units[support.supported.province])
    if battle.gives_support(unit):
        return reasons.Supported()
    victor = battle.dislodger(unit)
    if victor:
        return reasons.Dislodged(victor.unit)
    return reasons.Cut(tuple(battle.cutters(unit)))


def _convoy_reason(battle: Battle, fleet: Unit, convoy: Convoy) -> Reason:
    index = battle.index
    armies = index.position.units_in(convoy.army.province)
    army = next((each for each in armies if fleet.province in index.convoys.get(each.key, ())), None)
    if army is None:
        return reasons.NotSoOrdered(armies[0])
    advance = index.advances[army.key]
    if battle.sails(advance) and fleet.province in advance.fleets:
        return reasons.Convoyed()
    if battle.arrives(advance):
        return reasons.ConvoyUnused(army)
    return _why_it_never_arrived(battle, advance)
