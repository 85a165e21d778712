"""The trees of grammar/parts/army-fleets.lark as orders.

A landing seldom says which fleet it is from, or from which sea. So it is read last, beside the power's other orders,
and `matching` works out what it leaves unsaid. The modules that are imported here add their rules to the one `reader`.
"""

from mailgm.parts.army_fleets.reader import supports, voyages
from mailgm.parts.army_fleets.reader.registry import reader

__all__ = ["reader", "supports", "voyages"]
