"""How the automatic player ships an army: boarding, sailing and landing, in one turn or over several."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mailgm.autoplay.manoeuvres import with_supports
from mailgm.autoplay.outlook import Outlook
from mailgm.autoplay.selection import Manoeuvre
from mailgm.autoplay.tactics import Tactics
from mailgm.autoplay.travel import Station, TravelLink
from mailgm.parts.army_fleets.rules import clock
from mailgm.parts.army_fleets.rules.legality import shores_of
from mailgm.parts.army_fleets.rules.orders import GoAboard, GoAshore, SupportLanding
from mailgm.parts.army_fleets.rules.part import ArmyFleets
from mailgm.rules.board import Place, spread
from mailgm.rules.orders import Hold, Move, Order, Support
from mailgm.rules.position import Position, Unit, UnitKind
from mailgm.rules.variant import Variant

_TO_A_WAITING_FLEET = 0.9
_TO_AN_EMPTY_SEA = 0.4
_ARMY_ASHORE = 0.5
"""What an army gains just by being ashore, where it can fight."""
_ARMY_SAVED = 12.0
"""What it is worth to land an army that would otherwise be lost."""
_RESCUE = 3.0
"""The worth of taking a stranded army off its island."""
_MOST_LANDINGS_CONSIDERED = 5


class ArmyFleetsTactics(Tactics):
    """Ships an army when the sea is its best way to a centre, and lands it before its time runs out."""

    name = ArmyFleets.name

    def __init__(self, variant: Variant, view: Position, power: str) -> None:
        super().__init__(variant, view, power)
        rule = variant.part(ArmyFleets)
        assert rule, "tactics are used only with their part"
        self.rule = rule

    def links(self) -> Iterator[TravelLink]:
        """Let an army board from any coast, sail from sea to sea, and land."""
        board = self.variant.board
        fleets = {unit.province for unit in self.view.units_of(self.power) if unit.kind is UnitKind.FLEET}
        if not fleets:
            return
        for sea in sorted(board.seas):
            aboard = Station(UnitKind.ARMY, sea, aboard=True)
            share = _TO_A_WAITING_FLEET if sea in fleets else _TO_AN_EMPTY_SEA
            for shore in shores_of(board, sea):
                yield TravelLink(Station(UnitKind.ARMY, shore), aboard, share)
                yield TravelLink(aboard, Station(UnitKind.ARMY, shore))
            for other in sorted(board[sea].borders & board.seas):
                yield TravelLink(aboard, Station(UnitKind.ARMY, other, aboard=True))

    def manoeuvres(self, outlook: Outlook, units: Sequence[Unit]) -> Iterator[Manoeuvre]:
        """Offer the best landings of each army that is aboard or could board, and the start of each longer voyage."""
        for fleet in units:
            if fleet.cargo:
                yield from self._landings(outlook, fleet, fleet.cargo, units)
            for army in self.rule.boarders(self.view, fleet):
                if army in units:
                    yield from self._landings(outlook, fleet, army, units)
                    yield from self._departures(outlook, fleet, army)

    def _landings(self, outlook: Outlook, fleet: Unit, army: Unit, units: Sequence[Unit]) -> Iterator[Manoeuvre]:
        worths = {}
        for landing in self.rule.landings(fleet):
            is_open = outlook.odds.foe_in(landing.to) or landing.to not in outlook.position.occupant
            # From the fleet's own sea, an army that is ashore does better by ferry.
            is_useful = fleet.cargo or (landing.sails_first and not army.reaches(outlook.board, landing.to))
            if is_open and is_useful and self._is_clear(outlook, fleet, landing.sea):
                worths[landing] = self._improvement(outlook, army, landing)

        def promise(landing: GoAshore) -> float:
            return worths[landing] * (0.2 + outlook.odds.entry(army, landing.to, 1))

        legal = [landing for landing in worths if self.rule.check(self.view, landing) is None]
        for landing in sorted(legal, key=promise, reverse=True)[:_MOST_LANDINGS_CONSIDERED]:
            yield from self._with_supports(outlook, army, landing, worths[landing], units)

    def _is_clear(self, outlook: Outlook, fleet: Unit, sea: str) -> bool:
        return sea == fleet.province or sea not in outlook.position.occupant

    def _improvement(self, outlook: Outlook, army: Unit, landing: GoAshore) -> float:
        """Say what the fleet and the army gain between them if the landing works."""
        fleet = landing.unit
        ashore = army.at(Place(landing.to))
        emptied = replace(fleet, cargo=None).at(Place(landing.sea))
        gain = outlook.worth(ashore, army.province) + outlook.worth(emptied, fleet.province) - outlook.worth(fleet)
        if fleet.cargo is None:
            is_rescue = outlook.is_stranded(army) and not outlook.is_stranded(ashore)
            return gain - outlook.holding(army) + _RESCUE * is_rescue
        if not self.rule.limit:
            return gain + _ARMY_ASHORE
        moves_left = self.rule.limit - clock.moves_aboard(self.view, fleet)
        is_urgent = moves_left <= 1 or not self._may_reach_a_goal(outlook, fleet.province, moves_left)
        return gain + (_ARMY_SAVED if is_urgent else _ARMY_ASHORE * self.rule.limit / moves_left)

    def _with_supports(
        self, outlook: Outlook, army: Unit, landing: GoAshore, improvement: float, units: Sequence[Unit]
    ) -> Iterator[Manoeuvre]:
        fleet = landing.unit
        passenger = army.at(fleet.place)
        steps: list[Order] = [Hold(fleet), landing]
        arrives = 1 - outlook.odds.attack(fleet.province, 2)
        if landing.sails_first:
            steps = [Move(fleet, Place(landing.sea)), landing]
            arrives = outlook.odds.entry(fleet, landing.sea, 1)
        if fleet.cargo is None:
            steps.append(GoAboard(army, fleet))
        own_support = int(fleet.cargo is not None and not landing.sails_first)
        if own_support:
            steps[0] = SupportLanding(fleet, passenger, Place(landing.to))

        def gain_with(support: int) -> float:
            force = outlook.odds.strength(army) + own_support + support
            return arrives * outlook.odds.entry(army, landing.to, force) * improvement

        for orders, gain in with_supports(outlook, steps, passenger, landing.to, units, gain_with):
            supporters = [order.slot for order in orders if isinstance(order, Support)]
            yield Manoeuvre.of(orders, gain, [landing.to, landing.sea, *supporters])

    def _departures(self, outlook: Outlook, fleet: Unit, army: Unit) -> Iterator[Manoeuvre]:
        """Offer to board and sail on, where a shore worth landing on can be reached in time."""
        board = self.variant.board
        for sea in sorted(board[fleet.province].borders & board.seas):
            moves_left = (self.rule.limit or len(board.seas)) - 1
            if not self._is_clear(outlook, fleet, sea) or not self._may_reach_a_goal(outlook, sea, moves_left):
                continue
            loaded = replace(fleet, cargo=army).at(Place(sea))
            gain = outlook.worth(loaded, fleet.province) - outlook.holding(fleet) - outlook.holding(army)
            gain += _RESCUE if outlook.is_stranded(army) else -_ARMY_ASHORE
            orders = [Move(fleet, Place(sea)), GoAboard(army, fleet)]
            yield Manoeuvre.of(orders, gain * outlook.odds.entry(fleet, sea, 1), [sea])

    def _may_reach_a_goal(self, outlook: Outlook, sea: str, moves: int) -> bool:
        """Say whether so many moves bring a fleet to land from which an army can walk to a centre that it wants."""
        board = self.variant.board
        voyages = spread([sea], lambda code: board[code].borders & board.seas)
        for code, distance in voyages.items():
            if distance <= moves:
                armies = [Unit(self.power, UnitKind.ARMY, shore) for shore in shores_of(board, code)]
                if not all(outlook.is_stranded(army) for army in armies):
                    return True
        return False
