"""An issue as a PDF, typeset by typst.

The one source that typst runs is templates/paper.typ. The issue reaches it as JSON, so no one's text is ever code.
"""

import json
import tempfile
from collections.abc import Mapping
from dataclasses import asdict
from datetime import datetime
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import typst

from mailgm.reports.issue import blocks, typesetting
from mailgm.reports.issue.contents import OWN_NUMBERS, Chapter, chapters
from mailgm.reports.issue.layout import Article, GamePages, Layout, PassageStyle, ReportPassage

_TYPST_PAPERS = {"a4": "a4", "letter": "us-letter"}


def as_pdf(layout: Layout, pictures: Mapping[str, bytes], paper: str, judge: str, published: datetime) -> bytes:
    """Typeset the issue on "a4" or "letter" paper.

    `pictures` holds the maps and pictures by their digests, and one that it lacks is left out. `judge` is the address
    to print, which may be empty. The same arguments give the same bytes.
    """
    issue = _issue_data(layout) | {"paper": _TYPST_PAPERS[paper], "judge": judge, "pictures": list(pictures)}
    # Half of a surrogate pair, as a broken letter may hold, isn't text that typst accepts.
    data = json.dumps(issue, default=asdict, ensure_ascii=False).encode("utf-8", "replace").decode()
    with tempfile.TemporaryDirectory(prefix="mailgm-paper-") as folder:
        for digest, content in pictures.items():
            Path(folder, digest).write_bytes(content)
        source = Path(folder, "paper.typ")
        source.write_bytes((files(__package__) / "templates" / "paper.typ").read_bytes())
        return typst.compile(
            str(source),
            root=folder,
            font_paths=_fonts(),
            sys_inputs={"issue": data},
            timestamp=int(published.timestamp()),
        )


@cache
def _fonts() -> typst.Fonts:
    """Find the fonts. The pages are set in typst's own and in Roboto. The host's serve for scripts that those lack."""
    return typst.Fonts(font_paths=[str(files("font_roboto") / "files")])


def _issue_data(layout: Layout) -> dict[str, Any]:
    openings = [asdict(each) | {"wanted": each.wanted, "details": each.details} for each in layout.openings]
    register = [asdict(entry) | {"marked": entry.marked} for entry in layout.register]
    return {
        "title": layout.title,
        "name": layout.name,
        "numbering": layout.numbering,
        "date": layout.date,
        "chapters": [_chapter_data(chapter) for chapter in chapters(layout)],
        "deadlines": layout.deadlines,
        "openings": openings,
        "standbys": layout.standbys,
        "register": register,
        "own_numbers": OWN_NUMBERS,
    }


def _chapter_data(chapter: Chapter) -> dict[str, Any]:
    return {
        "form": chapter.form,
        "heading": chapter.heading,
        "note": chapter.note,
        "articles": [_article_data(article) for article in chapter.articles],
        "game": _game_data(chapter.game) if chapter.game else None,
    }


def _article_data(article: Article) -> dict[str, Any]:
    return {
        "author": article.author,
        "has_title": bool(article.title),
        "blocks": blocks.of_article(article),
        "answer": blocks.of_plain_text(article.answer),
    }


def _game_data(game: GamePages) -> dict[str, Any]:
    turns = []
    for turn in game.turns:
        passages = [_passage_data(passage) for passage in turn.passages]
        turns.append({"title": turn.title, "map": turn.map, "passages": passages})
    return {"variant": game.variant, "number": game.number, "turns": turns, "next": game.next}


def _passage_data(passage: ReportPassage) -> dict[str, Any]:
    """Give a passage as one of three things: groups of orders, labelled rows, or blocks of prose."""
    data: dict[str, Any] = {"heading": passage.heading, "byline": passage.byline}
    if passage.setting is PassageStyle.ORDERS:
        data["groups"] = [_group_data(group) for group in typesetting.result_groups(passage.text)]
    elif passage.setting is PassageStyle.ROWS and not typesetting.has_columns(passage.text):
        data["rows"] = [typesetting.split_label(row) for row in passage.text.split("\n")]
    else:
        data["blocks"] = blocks.of_plain_text(passage.text)
    return data


def _group_data(group: typesetting.ResultGroup) -> dict[str, Any]:
    lines = [asdict(line) | {"failed": line.failed} for line in group.lines]
    return {"heading": group.heading, "lines": lines}
