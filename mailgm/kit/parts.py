"""All that a package needs to write a rule part. These names are kept stable, and the rest of mailgm's are not."""

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.reader import Candidates, Reader
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.tree import Node, PlaceName, UnitName, children, token_value
from mailgm.language.orders.write import print_order, print_unit, write_order, write_unit
from mailgm.parts import InstalledVariant as Variant
from mailgm.reports.words import announce, briefing, bulletin, explain
from mailgm.rules.adjudication import Adjudication, Event, Result
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.classic.in_place_of_move import InPlaceOfMove
from mailgm.rules.orders import Build, Convoy, Hold, Move, Order, Support, UnitOrder
from mailgm.rules.part import Part
from mailgm.rules.part_settings import read_power, read_powers, read_province
from mailgm.rules.position import Draw, Ending, Position, Unit, UnitKind
from mailgm.rules.reasons import Failure, Illegal, Success
from mailgm.rules.records import record
from mailgm.rules.tables import Table

__all__ = [
    "Adjudication",
    "Build",
    "Candidates",
    "Convoy",
    "Draw",
    "Ending",
    "Event",
    "Failure",
    "Hold",
    "Illegal",
    "InPlaceOfMove",
    "Move",
    "Node",
    "Order",
    "OrderContext",
    "Part",
    "Phase",
    "PhaseKind",
    "PlaceName",
    "Position",
    "Reader",
    "Result",
    "Success",
    "Support",
    "Table",
    "Unit",
    "UnitKind",
    "UnitName",
    "UnitOrder",
    "UnreadableError",
    "Variant",
    "announce",
    "briefing",
    "bulletin",
    "children",
    "explain",
    "print_order",
    "print_unit",
    "read_power",
    "read_powers",
    "read_province",
    "record",
    "token_value",
    "write_order",
    "write_unit",
]
