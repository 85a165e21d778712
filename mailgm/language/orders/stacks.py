"""A stack as the GM names it in an edit. A resolver that stacks units registers how its own are read."""

from functools import singledispatch

from mailgm.rules.part import Resolver
from mailgm.rules.position import Position, Unit


@singledispatch
def read_stack(resolver: Resolver, text: str, power: str, position: Position | None = None) -> tuple[Unit, ...]:
    """Make new units of the power, or given a position, find some that are on the board, all in one province.

    The result is empty in a game without stacks. Raises ValueError.
    """
    return ()
