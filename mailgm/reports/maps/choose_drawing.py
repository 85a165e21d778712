"""Choosing a variant's drawing: its own, or else a diagram."""

import json
import logging
from functools import lru_cache

from mailgm.reports.maps.diagram import diagram_of
from mailgm.reports.maps.drawing import Drawing, read_drawing
from mailgm.rules.board import read_board
from mailgm.rules.tables import Table, VariantError
from mailgm.rules.variant import Variant

log = logging.getLogger(__name__)


@lru_cache(maxsize=8)
def drawing_of(variant: Variant) -> Drawing:
    # Every game has its own copy of its variant, so the work is shared by what the data says.
    return _drawing(variant.id, json.dumps(variant.data.get("provinces", {})), json.dumps(variant.drawing))


@lru_cache(maxsize=8)
def _drawing(name: str, provinces: str, drawn: str) -> Drawing:
    """A faulty drawing must not hold up a game's results, so it too gives way to the diagram."""
    board = read_board(Table(json.loads(provinces)))
    if data := json.loads(drawn):
        try:
            return read_drawing(data, board)
        except VariantError as error:
            log.warning("The map of %s is a diagram, because its drawing can't be used: %s", name, error)
    return diagram_of(board)
