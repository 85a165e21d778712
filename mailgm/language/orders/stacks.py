"""A stack as the GM names it in an edit. A resolver that stacks units registers how its own are read."""

from functools import singledispatch

from mailgm.rules.part import Resolver
from mailgm.rules.position import Position, Unit


@singledispatch
def read_stack(resolver: Resolver, text: str, power: str, position: Position | None = None) -> tuple[Unit, ...]:
    """New units of the power, or given a position, some that are on the board. They are all in one province.

    It is empty in a game without stacks. Raises ValueError.
    """
    return ()
