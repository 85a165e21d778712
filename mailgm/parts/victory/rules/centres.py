"""Winning by owning enough centres."""

from collections import Counter
from collections.abc import Iterable, Mapping

from mailgm.rules.adjudication import Adjudication
from mailgm.rules.part import Part
from mailgm.rules.position import Ending, Position
from mailgm.rules.records import record
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


@record("won-by-centres")
class WonByCentres(Ending):
    """The winner owns enough centres."""

    centers: int


@record("won-by-side")
class WonBySide(WonByCentres):
    """The winner's side owns enough centres between its powers."""

    side: tuple[str, ...]


class CentreVictory(Part):
    """Gives the game to the power or side that owns enough centres.

    The setting `centers` is a number, "majority" or "all". A tie for the lead wins nothing.
    """

    name = "centre-victory"

    def __init__(self, variant: Variant, settings: Table) -> None:
        super().__init__(variant, settings)
        self.needed = _read_needed(settings, len(variant.board.centers))

    def ending(self, played: Adjudication) -> Ending | None:
        """Look for a winner once the centres have changed hands."""
        if not centres_changed_hands(self.variant, played):
            return None
        return self._win(played)

    def _win(self, played: Adjudication) -> Ending | None:
        counts = count_by_side(self.variant, played.position, played.position.centers.values())
        winner = sole_leader(counts, self.needed)
        if winner is None:
            return None
        side = self.variant.side_of(winner, played.position)
        if len(side) > 1:
            return WonBySide(winner, counts[winner], side)
        return WonByCentres(winner, counts[winner])


def count_by_side(variant: Variant, position: Position, owners: Iterable[str]) -> Counter[str]:
    """Count things by their owners, with all that a side owns under its first power."""
    counts: Counter[str] = Counter()
    for power, count in Counter(owners).items():
        counts[variant.side_of(power, position)[0]] += count
    return counts


def centres_changed_hands(variant: Variant, played: Adjudication) -> bool:
    """Say whether this phase ended a season that captures centres, with no retreat still to come."""
    return variant.calendar.season(played.phase).captures and not played.position.dislodged


def leaders(counts: Mapping[str, int]) -> tuple[str, ...]:
    """List the powers that have the most."""
    most = max(counts.values(), default=0)
    return tuple(sorted(power for power, count in counts.items() if count == most))


def sole_leader(counts: Mapping[str, int], at_least: int) -> str | None:
    """Find the power with the most, unless that is too few or another has as many."""
    best = leaders(counts)
    if len(best) != 1 or counts[best[0]] < at_least:
        return None
    return best[0]


def _read_needed(settings: Table, total: int) -> int:
    if isinstance(settings.data.get("centers"), int):
        return settings.get("centers", int)
    share = settings.get("centers", str, "majority")
    if share == "majority":
        return total // 2 + 1
    if share == "all":
        return total
    raise settings.error("centers", f'must be a number, "majority" or "all", not {share!r}')
