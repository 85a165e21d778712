"""Winning by reaching a goal that differs from power to power."""

from dataclasses import dataclass

from mailgm.parts.victory.rules.centres import centres_changed_hands, sole_leader
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.part import Part
from mailgm.rules.part_settings import known_power, known_province
from mailgm.rules.position import Ending
from mailgm.rules.records import record
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


@dataclass(frozen=True)
class Goal:
    """Says how many centres one power needs to win."""

    centers: int
    holding: tuple[str, ...]
    """Centres that must be among them."""


@record("won-by-goal")
class WonByGoal(Ending):
    """The winner has reached its own goal."""

    centers: int
    holding: tuple[str, ...] = ()


class PowerVictory(Part):
    """Gives the game to the power that reaches its own goal.

    Of powers that reach their goals together, the one with most centres to spare wins. A tie wins nothing.
    """

    name = "power-victory"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        goals = settings.table("goals")
        if not goals.data:
            raise settings.error("goals", "must give a power its goal, as in goals.FRANCE = { centers = 12 }")
        self.goals: dict[str, Goal] = {}
        for power, table in goals.tables():
            known_power(variant, goals, power, power)
            self.goals[power] = self._read_goal(table)

    def ending(self, played: Adjudication) -> Ending | None:
        """Look for a winner once the centres have changed hands."""
        if not centres_changed_hands(self.variant, played):
            return None
        position = played.position
        to_spare = {}
        for power, goal in self.goals.items():
            owned = position.centers_of(power)
            if power in self.variant.played_powers and set(goal.holding) <= set(owned):
                to_spare[power] = len(owned) - goal.centers
        winner = sole_leader(to_spare, at_least=0)
        if winner is None:
            return None
        return WonByGoal(winner, len(position.centers_of(winner)), self.goals[winner].holding)

    def _read_goal(self, table: Table) -> Goal:
        centers = self.variant.board.centers
        codes = [known_province(self.variant, table, "holding", code) for code in table.texts("holding")]
        for code in codes:
            if code not in centers:
                raise table.error("holding", f"{code} is not a supply centre")
        holding = tuple(dict.fromkeys(codes))
        needed = table.get("centers", int, len(holding))
        table.finish()
        if not 0 < needed <= len(centers):
            raise table.error("centers", f"must be from 1 to {len(centers)}")
        return Goal(needed, holding)
