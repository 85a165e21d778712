"""The order by which an army leaves the fleet that carries it."""

from mailgm.rules.orders import Hold, Order, UnitOrder
from mailgm.rules.position import UnitKind
from mailgm.rules.records import record


@record("disembark")
class Disembark(UnitOrder):
    """Sends the army aboard a fleet to attack the shore. `unit` is the fleet, which stays and does nothing else."""

    to: str

    def implies(self, other: Order) -> bool:
        """Say whether the other order is the fleet's hold, which a landing includes."""
        return isinstance(other, Hold) and other.unit.kind is UnitKind.FLEET
