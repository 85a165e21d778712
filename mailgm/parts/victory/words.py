"""Words for the ways to win."""

from mailgm.parts.victory.rules.centres import WonByCentres
from mailgm.reports.words import announce, counted
from mailgm.rules.variant import Variant


@announce.register
def _won_by_centres(ending: WonByCentres, variant: Variant) -> str:
    return f"{variant.powers[ending.winner or ''].name} wins with {counted(ending.centers, 'centre')}."
