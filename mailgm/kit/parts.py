"""All that a package needs to write a rule part. These names are kept stable, and the rest of mailgm's are not."""

from mailgm.parts import InstalledVariant as Variant
from mailgm.reports.words import announce, briefing, bulletin, explain
from mailgm.rules.adjudication import Adjudication, Event
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.orders import Build, Convoy, Hold, Move, Order, Support
from mailgm.rules.part import Part
from mailgm.rules.part_settings import read_power, read_powers, read_province
from mailgm.rules.position import Draw, Ending, Position, Unit, UnitKind
from mailgm.rules.reasons import Illegal
from mailgm.rules.records import record
from mailgm.rules.tables import Table

__all__ = [
    "Adjudication",
    "Build",
    "Convoy",
    "Draw",
    "Ending",
    "Event",
    "Hold",
    "Illegal",
    "Move",
    "Order",
    "Part",
    "Phase",
    "PhaseKind",
    "Position",
    "Support",
    "Table",
    "Unit",
    "UnitKind",
    "Variant",
    "announce",
    "briefing",
    "bulletin",
    "explain",
    "read_power",
    "read_powers",
    "read_province",
    "record",
]
