"""Winning by owning enough centres."""

from collections import Counter
from collections.abc import Mapping

from mailgm.rules.adjudication import Adjudication
from mailgm.rules.part import Part
from mailgm.rules.position import Ending
from mailgm.rules.records import record
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


@record("won-by-centres")
class WonByCentres(Ending):
    centers: int


class CentreVictory(Part):
    """`centers` is a number, "majority" or "all". A tie for the lead wins nothing."""

    name = "centre-victory"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        total = len(variant.board.centers)
        shares = {"majority": total // 2 + 1, "all": total}
        if isinstance(settings.data.get("centers"), int):
            self.needed = settings.get("centers", int)
        elif (share := settings.get("centers", str, "majority")) in shares:
            self.needed = shares[share]
        else:
            raise settings.error("centers", f'must be a number, "majority" or "all", not {share!r}')

    def ending(self, played: Adjudication) -> Ending | None:
        if not self.variant.calendar.season(played.phase).captures or played.position.dislodged:
            return None
        return self._win(played)

    def _win(self, played: Adjudication) -> Ending | None:
        leader = sole_leader(Counter(played.position.centers.values()), self.needed)
        return WonByCentres(*leader) if leader else None


def sole_leader(counts: Mapping[str, int], at_least: int) -> tuple[str, int] | None:
    """The power with the most, and its count, unless that is too few or another has as many."""
    most = max(counts.values(), default=0)
    leaders = [power for power, count in counts.items() if count == most]
    return (leaders[0], most) if most >= at_least and len(leaders) == 1 else None
