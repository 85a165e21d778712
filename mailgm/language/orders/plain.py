"""The short way through the commonest letter: one order to a line, each meaning just what it says.

It uses the same grammar and readers as `letter`, and leaves to that every letter that needs a remark of any kind.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from mailgm.language.orders import choose
from mailgm.language.orders.gather import reader_of
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.scene import Candidates, Rule, Scene
from mailgm.language.orders.statements import Statement, pieces
from mailgm.limits import Limits
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Order
from mailgm.rules.variant import Variant


class _Line(NamedTuple):
    piece: Statement
    rule: Rule
    provinces: tuple[str, ...] | None
    """Those of the units that it names, if in a season of moves it looks at nothing else."""
    meanings: dict[tuple[object, ...], Order]
    """What it has meant, by the sender and the units that stood in those provinces."""


def plain_orders(texts: Sequence[str], scene: Scene, limits: Limits) -> tuple[Order, ...]:
    """The letter's orders, or none if it isn't plain."""
    if len(texts) > limits.command_lines or max(map(len, texts), default=0) > limits.line_length:
        return ()
    variant, occupant, moving = scene.variant, scene.position.occupant, scene.phase.kind is PhaseKind.MOVES
    orders = []
    for text in texts:
        if (line := _line(variant, text)) is None:
            return ()
        key = (scene.power, *map(occupant.get, line.provinces)) if moving and line.provinces else ()
        if not (order := line.meanings.get(key) or _meaning(line, scene, key)):
            return ()
        orders.append(order)
    slots = [order.slot for order in orders if not order.shares_slot]
    return tuple(orders) if len(set(slots)) == len(slots) else ()


@lru_cache(maxsize=8192)
def _line(variant: Variant, text: str) -> _Line | None:
    reader, _ = reader_of(variant)
    if reader.refinements or not (text.isascii() and text.isprintable()):
        return None
    found = pieces(variant, text.strip())
    if len(found) != 1 or not ((piece := found[0]).is_order and piece.is_whole):
        return None
    if piece.cost or piece.label or piece.is_wordy:
        return None
    provinces = tuple([code for unit in piece.units for code in unit.name.provinces])
    return _Line(piece, reader.rules[piece.kind], provinces if piece.kind in reader.local else None, {})


def _meaning(line: _Line, scene: Scene, key: tuple[object, ...]) -> Order | None:
    piece = line.piece
    assert piece.tree
    try:
        readings = list(line.rule(piece.tree, scene))
    except UnreadableError:
        return None
    meant = readings[0] if len(readings) == 1 else None
    if not isinstance(meant, Candidates) or meant.remark or (meant.phase and meant.phase != scene.phase):
        return None
    left = choose.narrowed(meant.candidates, piece.tree, scene.phase, scene)
    if len(left) != 1 or any(choose.liberties(left[0], piece, scene)):
        return None
    if key and len(meant.candidates) == 1:
        line.meanings[key] = left[0]
    return left[0]
