"""The rules sheet of each variant in the library."""

import json
import logging
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from mailgm.club.archive.writer import PartWriter, SitePart, digest, sheet_path
from mailgm.reports.site.contents import Card, Link
from mailgm.rules import play
from mailgm.rules.tables import VariantError
from mailgm.variant_library import VariantLibrary

log = logging.getLogger(__name__)


def parts(library: VariantLibrary) -> Iterator[SitePart]:
    """Yield a part for each variant. One may be based on another, so a change to any file is a change to all."""
    files: list[Path] = []
    for folder in library.folders.values():
        files += [file for file in folder.iterdir() if file.is_file()]
    stamp = digest([(file.name, file.stat().st_mtime_ns) for file in sorted(files)])
    for variant_id in library.folders:
        yield SitePart(f"variant {variant_id}", stamp, partial(_write, variant_id))


def _write(variant_id: str, writer: PartWriter) -> tuple[Card, ...]:
    try:
        variant = writer.transaction.services.library.by_id(variant_id)
    except VariantError as error:
        log.warning("The site leaves out a variant that can't be played: %s", error)
        return ()
    path = sheet_path(variant_id)
    opening = play.view(variant, play.opening(variant, "rules"), None)
    version = digest(json.dumps(variant.data, default=str))[:10]
    map_path = f"{path.removesuffix('.html')}-{version}.png"
    picture = writer.map(map_path, variant, opening, (), variant.name)
    writer.page("sheet.html", path, variant=variant, picture=picture, game=None, opening="", settings="")
    link = Link(variant.name, path, f"{len(variant.seats)} players")
    return (Card(link, variant.summary),)
