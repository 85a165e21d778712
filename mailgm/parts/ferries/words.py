"""Words for convoys that cross one sea only."""

from mailgm.parts.ferries.rules import OneSeaOnly
from mailgm.reports.words import explain
from mailgm.rules.variant import Variant


@explain.register
def _one_sea_only(reason: OneSeaOnly, variant: Variant) -> str:
    return "a convoy may use only one fleet, whose sea touches both shores"
