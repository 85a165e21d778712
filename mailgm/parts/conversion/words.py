"""Words for the outcomes of a conversion."""

from mailgm.parts.conversion.rules import ConversionAttacked, ConversionBarred, Converted, FleetIsLoaded, NotOnACoast
from mailgm.reports.words import explain, units_from
from mailgm.rules.position import UnitKind
from mailgm.rules.variant import Variant


@explain.register
def _converted(reason: Converted, variant: Variant) -> str:
    kind = "a fleet" if reason.into.kind is UnitKind.FLEET else "an army"
    return f"becomes {kind}, {variant.symbol(reason.into)}"


@explain.register
def _conversion_attacked(reason: ConversionAttacked, variant: Variant) -> str:
    attackers = units_from(reason.by, variant)
    return f"can't convert under attack by {attackers}"


@explain.register
def _not_on_a_coast(reason: NotOnACoast, variant: Variant) -> str:
    return f"a unit converts only on a coast, and {variant.board.name(reason.unit.province)} is not one"


@explain.register
def _fleet_is_loaded(reason: FleetIsLoaded, variant: Variant) -> str:
    return "a fleet can't convert with an army aboard"


@explain.register
def _conversion_barred(reason: ConversionBarred, variant: Variant) -> str:
    return f"{variant.powers[reason.power].adjective} units can't convert in this game"
