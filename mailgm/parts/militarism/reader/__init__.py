"""The trees of grammar/militarism.lark as orders and conditions, and those orders as text."""

from mailgm.parts.militarism.reader import adjustments, conditions, declarations, edits, moves, retreats, writing
from mailgm.parts.militarism.reader.naming import reader

__all__ = ["adjustments", "conditions", "declarations", "edits", "moves", "reader", "retreats", "writing"]
