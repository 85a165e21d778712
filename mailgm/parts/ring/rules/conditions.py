"""What a conditional order can ask about the Ring. The evidence is the asker's own view, so no secret is given away."""

from enum import StrEnum

from mailgm.parts.ring.rules.state import find_ring, power_that_knows
from mailgm.rules.conditions import Condition, Evidence, Mention
from mailgm.rules.records import record


class Possession(StrEnum):
    """Says what a unit or a power has to do with the Ring."""

    FINDS = "find"
    """It lies where the unit is, or the unit has it."""
    HAS = "have"
    WEARS = "wear"


@record("ring-is-with")
class RingIsWith(Condition):
    """Asks whether a unit or a power finds, has or wears the Ring. One that is left out can be any."""

    grasp: Possession
    power: str | None = None
    unit: Mention | None = None

    def holds(self, evidence: Evidence) -> bool:
        """Decide the condition from the asker's view. It is false whenever that view hides the Ring."""
        ring = find_ring(evidence.position)
        if ring is None:
            return False
        power = power_that_knows(evidence.position, ring)
        if self.power is not None and self.power != power:
            return False
        if self.unit:
            moved = evidence.journey(self.unit)
            if moved is None or moved.unit.power != power:
                return False
            province = moved.end or moved.unit.province
            if province != ring.at:
                return False
        if self.grasp is Possession.WEARS:
            return ring.worn
        if self.grasp is Possession.HAS:
            return ring.power is not None
        return True


@record("ring-is-in")
class RingIsIn(Condition):
    """Asks whether the Ring is known to be in a province."""

    province: str

    def holds(self, evidence: Evidence) -> bool:
        """Decide the condition from the asker's view."""
        ring = find_ring(evidence.position)
        return ring is not None and ring.at == self.province
