"""What each place, hold and move is worth to one side. A centre that is about to change hands counts 10."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from mailgm.autoplay.odds import Odds
from mailgm.autoplay.travel import Network, Station, TravelLink, convoy_links, station_of, stations_in
from mailgm.rules.board import spread
from mailgm.rules.calendar import Calendar, Phase, PhaseKind
from mailgm.rules.classic.possible_orders import by_province, forbids_convoy
from mailgm.rules.position import Position, Unit, UnitKind
from mailgm.rules.variant import Variant

_CENTRE_NOW = 10.0
_CENTRE_NEXT_SEASON = 5.5
_PULL_OF_CENTRE = 4.0
_PULL_OF_DEFENDED_CENTRE = 3.3
_PULL_OF_STRANDED_ARMY = 3.5
_PULL_OF_ERRAND = 40.0
_BORDERING_A_GOAL = 0.12
"""The share of each neighbouring goal's pull that is added, so that it is better to border several."""
_TEAMWORK = 2.0
"""The worth of bordering a contested centre that another of the side's units borders too, so that one can support."""
_CALL_FOR_HELP = 0.4
"""How much more strongly a contested centre pulls, once one of the side's units is beside it."""
_DISLODGEMENT = 1.5
_BLOCKING_A_HOME = 1.0


class Outlook:
    """Weighs a position for one side, which is a power and its allies."""

    def __init__(
        self,
        variant: Variant,
        position: Position,
        side: frozenset[str],
        links: Sequence[TravelLink],
        errands: Mapping[str, str],
    ) -> None:
        self.variant = variant
        self.board = variant.board
        self.position = position
        self.side = side
        self.units = [unit for unit in by_province(position.units) if unit.power in side]
        self._links = links
        self._errands = errands
        self.captures_now = _captures_before_next_moves(variant.calendar, position.phase)
        """Centres change hands before the next season of moves."""
        self._centre_value = _CENTRE_NOW if self.captures_now else _CENTRE_NEXT_SEASON
        self._errand_pulls: dict[str, dict[Station, float]] = {}
        self._distances: dict[str, dict[str, int]] = {}
        self._holding_values: dict[tuple[str, int], float] = {}

    @cached_property
    def odds(self) -> Odds:
        """Give the guesses at what the other powers will do."""
        return Odds(self.variant, self.position, self.side)

    def worth(self, unit: Unit, origin: str | None = None) -> float:
        """Say what it is worth to have the unit end the phase where it is. `origin` is where it really stands now."""
        goal = self._errands.get(origin or unit.province)
        if goal:
            pull = self._errand_pull(goal)
            return max(pull.get(station_of(unit), 0.0), _pull_on_cargo(pull, unit))
        worth = self._pull.get(station_of(unit), 0.0) + _pull_on_cargo(self._pull, unit)
        has_teammate = False
        for province in sorted(self.board[unit.province].borders & self._goals.keys()):
            if unit.reaches(self.board, province):
                worth += _BORDERING_A_GOAL * self._goals[province]
                if self._besiegers.get(province, set()) - {origin or unit.province, unit.province}:
                    has_teammate = True
        if has_teammate:
            worth += _TEAMWORK
        return worth + self._prize(unit)

    def holding(self, unit: Unit, support: int = 0) -> float:
        """Give the expected value of leaving one of the side's units where it is, with this much support."""
        if (unit.key, support) not in self._holding_values:
            force = self.odds.strength(unit) + support
            dislodged = self.odds.attack(unit.province, force + 1)
            value = (1 - dislodged) * self.worth(unit) - dislodged * _DISLODGEMENT * unit.strength
            if not unit.number:  # The first unit of a pile guards its province as well as they all do.
                value += self.guarding(unit.province, force)
            self._holding_values[unit.key, support] = value
        return self._holding_values[unit.key, support]

    def guarding(self, province: str, force: int) -> float:
        """Give the expected value of keeping foes out of the province with this force, if it is the side's centre."""
        if self.position.centers.get(province) not in self.side or self.odds.foe_in(province):
            return 0.0
        kept_out = self.odds.attack(province) - self.odds.attack(province, force + 1)
        return self._centre_value * kept_out

    def is_stranded(self, unit: Unit) -> bool:
        """Say whether the unit is an army that can't walk to any centre that the side lacks."""
        return unit.kind is UnitKind.ARMY and unit.province not in self._within_walk

    def distances_from(self, power: str) -> dict[str, int]:
        """Count the moves from the power's nearest centre to each province."""
        if power not in self._distances:
            self._distances[power] = self.board.distances(self.position.centers_of(power))
        return self._distances[power]

    @cached_property
    def _within_walk(self) -> dict[str, int]:
        lacking = [center for center in self.board.centers if self.position.centers.get(center) not in self.side]
        return spread(lacking, lambda code: self.board[code].army)

    def _prize(self, unit: Unit) -> float:
        """Value the centre that the unit stands on, if there is one."""
        if unit.province not in self.board.centers:
            return 0.0
        owner = self.position.centers.get(unit.province)
        if owner not in self.side or self.odds.foe_in(unit.province):
            return self._centre_value
        if not self.captures_now:
            return 0.0
        if owner != unit.power:
            return -_CENTRE_NOW
        if unit.province in self.variant.powers[unit.power].homes:
            return -_BLOCKING_A_HOME
        return 0.0

    @cached_property
    def _goals(self) -> dict[str, float]:
        """Weigh the centres that call for a unit: those to be won, and those of the side's own that are in danger."""
        goals = {}
        for center in sorted(self.board.centers):
            if self.odds.foe_in(center):
                is_own = self.position.centers.get(center) in self.side
                goals[center] = _PULL_OF_CENTRE if is_own else _PULL_OF_DEFENDED_CENTRE
            elif self.position.centers.get(center) in self.side:
                if self.odds.attack(center):
                    goals[center] = _PULL_OF_DEFENDED_CENTRE * self.odds.attack(center)
            elif center not in self.position.occupant:
                goals[center] = _PULL_OF_CENTRE
        return goals

    @cached_property
    def _besiegers(self) -> dict[str, set[str]]:
        """Find the centres that will take a fight to win, each with the provinces of the side's units beside it."""
        besiegers = {}
        for center in self._goals:
            is_to_be_won = self.position.centers.get(center) not in self.side
            if self.odds.foe_in(center) or (is_to_be_won and self.odds.attack(center)):
                besiegers[center] = {unit.province for unit in self.units if unit.reaches(self.board, center)}
        return besiegers

    @cached_property
    def _network(self) -> Network:
        links = list(self._links)
        fleets = [unit for unit in self.units if unit.kind is UnitKind.FLEET]
        if any(not forbids_convoy(self.variant, self.position, fleet) for fleet in fleets):
            links += convoy_links(self.board, [fleet.province for fleet in fleets])
        return Network(self.board, links)

    @cached_property
    def _pull(self) -> dict[Station, float]:
        weights = {}
        for center, weight in self._goals.items():
            if self._besiegers.get(center):
                weight *= 1 + _CALL_FOR_HELP
            weights.update(dict.fromkeys(stations_in(self.board, center), weight))
        for sea in self._seas_beside_stranded_armies():
            weights.setdefault(Station(UnitKind.FLEET, sea), _PULL_OF_STRANDED_ARMY)
        return self._network.pull(weights)

    def _seas_beside_stranded_armies(self) -> set[str]:
        """Find where a fleet could fetch a stranded army."""
        seas: set[str] = set()
        for unit in self.units:
            if self.is_stranded(unit):
                seas |= self.board[unit.province].borders & self.board.seas
        return seas

    def _errand_pull(self, goal: str) -> dict[Station, float]:
        if goal not in self._errand_pulls:
            weights = dict.fromkeys(stations_in(self.board, goal), _PULL_OF_ERRAND)
            self._errand_pulls[goal] = self._network.pull(weights)
        return self._errand_pulls[goal]


def _pull_on_cargo(pull: Mapping[Station, float], fleet: Unit) -> float:
    if fleet.cargo is None:
        return 0.0
    return pull.get(Station(UnitKind.ARMY, fleet.province, fleet.coast or "", aboard=True), 0.0)


def _captures_before_next_moves(calendar: Calendar, phase: Phase) -> bool:
    """Say whether centres change hands before the next season of moves.

    If the calendar has no season for that, the resolver is taken to change them in every phase.
    """
    if phase.kind is PhaseKind.ADJUSTMENTS:
        return False
    if not any(season.captures for season in calendar.seasons):
        return True
    while not calendar.season(phase).captures:
        phase = calendar.after(phase)
        if phase.kind is PhaseKind.MOVES:
            return False
    return True
