"""The one `Reader` on which the modules of this folder register a function for each rule of the grammar."""

from mailgm.language.orders.reader import Reader
from mailgm.parts.army_fleets.rules.part import ArmyFleets

reader = Reader(ArmyFleets.name)
