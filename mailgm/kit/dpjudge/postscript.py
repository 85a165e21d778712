"""Taking a point for each province from the PostScript file that DPjudge draws its maps with.

The file begins with comments such as `%  391  497 ADR    Adriatic Sea`, between `% INFO` and `% MAP`.
Its y runs upwards.
"""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from mailgm.kit.dpjudge.lines import ImportMessages, MapError, find_included
from mailgm.reports.maps.geometry import Point
from mailgm.rules.board import Board, Terrain

_HEAD_BYTES = 300_000
_POINT = re.compile(r"%\s*(?P<x>-?\d{1,5}(?:\.\d+)?)\s+(?P<y>-?\d{1,5}(?:\.\d+)?)\s+(?P<place>\S+)\s*(?P<name>.*)")
_BOX_NAME = re.compile(r"off\W?board\b", re.IGNORECASE)
_MARGIN = 70
_ROOM = 62
"""The page is made so large that the more crowded points are this many pixels apart, as far as the limits allow."""
_LEAST_SPAN = 900
_GREATEST_SPAN = 2500


def read_points(map_files: Iterable[Path], board: Board, messages: ImportMessages) -> dict[str, Any] | None:
    """Make the data of a points.toml, from the first of these files that has a .ps file of the same name beside it.

    Returns None if there is none, or with a warning if it can't be used.
    """
    for map_file in map_files:
        try:
            file = find_included(f"{map_file.stem}.ps", map_file)
        except MapError:
            continue
        try:
            return _as_plan(_points_in(file, board), board)
        except MapError as error:
            messages.warn(file, f"{error}, so the map is a diagram.")
            return None
    return None


def _points_in(file: Path, board: Board) -> dict[str, Point]:
    try:
        with file.open("rb") as opened:
            head = opened.read(_HEAD_BYTES).decode("latin-1")
    except OSError as error:
        raise MapError(f"it can't be read: {error.strerror}") from None
    info = re.search(r"^% *INFO\b(.*?)(^% *MAP\b|\Z)", head.replace("\r", "\n"), re.MULTILINE | re.DOTALL)
    if not info:
        raise MapError("it has no list of points after `% INFO`")

    points: dict[str, Point] = {}
    found = [match for line in info[1].split("\n") if (match := _POINT.match(line))]
    # A coast's point is used only for a province that has none of its own.
    for match in sorted(found, key=lambda match: "/" in match["place"]):
        written, _, _ = match["place"].partition("/")
        code = board.find(written) or board.find(match["name"])
        if code:
            points.setdefault(code, (float(match["x"]), -float(match["y"])))
    entered = [code for code, province in board.provinces.items() if province.terrain is not Terrain.IMPASSABLE]
    lacking = [code for code in entered if code not in points]
    if lacking:
        raise MapError(f"it has no point for {', '.join(lacking)}")
    return points


def _as_plan(points: dict[str, Point], board: Board) -> dict[str, Any]:
    """Scale the points to a page on which units have room."""
    places = np.array(list(points.values()))
    places -= places.min(axis=0)
    distances = np.linalg.norm(places[:, None] - places, axis=2)
    # Each point is nearest to itself, so its gap from the next is the second of its distances.
    gaps = np.sort(distances, axis=1)[:, :2].max(axis=1)
    span = max(places.max(), 1)
    wanted_span = span * _ROOM / max(np.quantile(gaps, 0.25), 1)
    places = places * np.clip(wanted_span, _LEAST_SPAN, _GREATEST_SPAN) / span + _MARGIN
    size = (places.max(axis=0) + _MARGIN).clip(min=600)

    plan: dict[str, Any] = {"size": size.round().astype(int).tolist(), "points": {}, "boxes": {}}
    for code, place in sorted(zip(points, places.round().astype(int).tolist(), strict=True)):
        table = "boxes" if _BOX_NAME.match(board[code].name) else "points"
        plan[table][code] = place
    return plan
