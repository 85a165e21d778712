"""Winning by owning enough centres at the end of an adjustment, where centres change hands in every season."""

from mailgm.parts.victory.rules.centres import CentreVictory
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.position import Ending


class WinterVictory(CentreVictory):
    name = "winter-victory"

    def ending(self, played: Adjudication) -> Ending | None:
        return self._win(played) if played.phase.kind is PhaseKind.ADJUSTMENTS else None
