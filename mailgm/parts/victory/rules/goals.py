"""Winning by reaching a goal that differs from power to power."""

from dataclasses import dataclass

from mailgm.parts.victory.rules.centres import sole_leader
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.part import Part
from mailgm.rules.part_settings import known_power, known_province
from mailgm.rules.position import Ending, Position
from mailgm.rules.records import record
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


@dataclass(frozen=True)
class Goal:
    centers: int
    holding: tuple[str, ...]
    """Centres that must be among them."""


@record("won-by-goal")
class WonByGoal(Ending):
    centers: int
    holding: tuple[str, ...] = ()


class PowerVictory(Part):
    """Of powers that reach their goals together, the one with most centres to spare wins. A tie wins nothing."""

    name = "power-victory"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        goals = settings.table("goals")
        if not goals.data:
            raise settings.error("goals", "must give a power its goal, as in goals.FRANCE = { centers = 12 }")
        self.goals = {known_power(variant, goals, power, power): self._read(goal) for power, goal in goals.tables()}

    def ending(self, played: Adjudication) -> Ending | None:
        position = played.position
        if not self.variant.calendar.season(played.phase).captures or position.dislodged:
            return None
        spare = {power: count for power in self.goals if (count := self._to_spare(position, power)) >= 0}
        if not (leader := sole_leader(spare, 0)):
            return None
        winner, _ = leader
        return WonByGoal(winner, len(position.centers_of(winner)), self.goals[winner].holding)

    def _to_spare(self, position: Position, power: str) -> int:
        """Negative until the goal is reached."""
        goal, owned = self.goals[power], position.centers_of(power)
        playing = self.variant.powers[power].played
        return len(owned) - goal.centers if playing and set(goal.holding) <= set(owned) else -1

    def _read(self, table: Table) -> Goal:
        centers = self.variant.board.centers
        holding = tuple(
            dict.fromkeys(known_province(self.variant, table, "holding", c) for c in table.texts("holding"))
        )
        if stray := [code for code in holding if code not in centers]:
            raise table.error("holding", f"{stray[0]} is not a supply centre")
        goal = Goal(table.get("centers", int, len(holding)), holding)
        table.finish()
        if not 0 < goal.centers <= len(centers):
            raise table.error("centers", f"must be from 1 to {len(centers)}")
        return goal
