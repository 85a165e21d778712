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
    """Find where everything on a variant's board is drawn.

    A faulty drawing must not hold up a game's results. It is logged, and the board gets a diagram as if it had none.
    """
    # Games have their own copies of a variant. The cache below is keyed by JSON, so that equal copies share the work.
    provinces_json = json.dumps(variant.data.get("provinces", {}))
    return _drawing_from_json(variant.id, provinces_json, variant.closed, json.dumps(variant.drawing))


@lru_cache(maxsize=8)
def _drawing_from_json(variant_id: str, provinces_json: str, closed: frozenset[str], drawing_json: str) -> Drawing:
    board = read_board(Table(json.loads(provinces_json))).closing(closed)
    data = json.loads(drawing_json)
    if data:
        try:
            return read_drawing(data, board)
        except VariantError as error:
            log.warning("The map of %s is a diagram, because its drawing can't be used: %s", variant_id, error)
    return diagram_of(board)
