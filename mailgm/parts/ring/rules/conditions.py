"""What a conditional order can ask about the Ring. The evidence is the asker's own view, so no secret is given away."""

from enum import StrEnum

from mailgm.parts.ring.rules.state import find_ring, knower
from mailgm.rules.conditions import Condition, Evidence, Mention
from mailgm.rules.records import record


class Grasp(StrEnum):
    FINDS = "find"
    """It lies where the unit is, or the unit has it."""
    HAS = "have"
    WEARS = "wear"


@record("ring-is-with")
class RingIsWith(Condition):
    """A power or a unit that is left out can be any."""

    grasp: Grasp
    power: str | None = None
    unit: Mention | None = None

    def holds(self, evidence: Evidence) -> bool:
        ring = find_ring(evidence.position)
        if ring is None or self.power not in (None, knower(evidence.position, ring)):
            return False
        if self.unit:
            journey = evidence.journey(self.unit)
            if journey is None or (journey.end or journey.unit.province) != ring.at:
                return False
            if journey.unit.power != knower(evidence.position, ring):
                return False
        return ring.worn if self.grasp is Grasp.WEARS else self.grasp is Grasp.FINDS or ring.power is not None


@record("ring-is-in")
class RingIsIn(Condition):
    province: str

    def holds(self, evidence: Evidence) -> bool:
        ring = find_ring(evidence.position)
        return ring is not None and ring.at == self.province
