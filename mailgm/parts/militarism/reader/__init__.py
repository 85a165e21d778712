"""Reads the trees of grammar/militarism.lark as orders and conditions, and writes those orders as text.

`written` finds the forces that a tree names, and `matching` decides which units they mean. The modules that are
imported here each add the functions for some of the grammar's rules to the one `reader`.
"""

from mailgm.parts.militarism.reader import (
    adjustments,
    clauses,
    conditions,
    declarations,
    edits,
    forming,
    retreats,
    shorthand,
    writing,
)
from mailgm.parts.militarism.reader.registry import reader

__all__ = [
    "adjustments",
    "clauses",
    "conditions",
    "declarations",
    "edits",
    "forming",
    "reader",
    "retreats",
    "shorthand",
    "writing",
]
