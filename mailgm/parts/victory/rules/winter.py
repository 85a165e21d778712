"""Winning by owning enough centres at the end of an adjustment, where centres change hands in every season."""

from mailgm.parts.victory.rules.centres import CentreVictory
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.position import Ending


class WinterVictory(CentreVictory):
    """Gives the game to the power that owns enough centres in Winter."""

    name = "winter-victory"

    def ending(self, played: Adjudication) -> Ending | None:
        """Look for a winner after the builds and removals."""
        if played.phase.kind is not PhaseKind.ADJUSTMENTS:
            return None
        return self._win(played)
