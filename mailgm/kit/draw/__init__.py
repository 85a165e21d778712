"""Making a variant's drawing from a point for each province: `mailgm variant draw`."""

import json
import tomllib
from pathlib import Path

from mailgm.kit.draw.drawing import MadeDrawing, make_drawing
from mailgm.kit.draw.points import POINTS_FILE, read_plan
from mailgm.kit.draw.scan import draw_on_scan
from mailgm.rules.board import Board
from mailgm.rules.tables import VariantError
from mailgm.variant_library import DRAWING_FILE, LARGEST_FILE, read_file


def draw_folder(folder: Path, board: Board, coastline: Path | None = None) -> MadeDrawing:
    """Write a folder's drawing.json from its points.toml. Raises VariantError, and then writes nothing."""
    text = read_file(folder / POINTS_FILE)
    if not text.strip():
        raise VariantError("", f"{folder} has no {POINTS_FILE}, which must give `size` and a point for each province.")
    try:
        plan = read_plan(tomllib.loads(text), board)
        if plan.coastline:
            coastline = coastline or folder / plan.coastline
        elif coastline:
            raise VariantError("coastline", "is missing, so --coastline can't be used")
        if plan.picture:
            made = MadeDrawing(draw_on_scan(plan, board, folder / plan.picture), faults=[], notes=[])
        else:
            made = make_drawing(plan, board, coastline)
        written = json.dumps(made.data, separators=(",", ":")) + "\n"
        if len(written) > LARGEST_FILE:
            raise VariantError("size", f"the drawing would be over {LARGEST_FILE:,} bytes. Use a smaller page")
    except (VariantError, tomllib.TOMLDecodeError) as error:
        raise VariantError(POINTS_FILE, str(error)) from None
    try:
        (folder / DRAWING_FILE).write_text(written, encoding="utf-8")
    except OSError as error:
        raise VariantError(DRAWING_FILE, f"it can't be written: {error.strerror}") from None
    return made
