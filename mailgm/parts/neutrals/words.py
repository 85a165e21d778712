"""Words for neutral units."""

from mailgm.parts.neutrals.rules import StandsFast
from mailgm.reports.words import explain
from mailgm.rules.variant import Variant


@explain.register
def _stands_fast(reason: StandsFast, variant: Variant) -> str:
    return "a neutral unit neither moves nor supports"
