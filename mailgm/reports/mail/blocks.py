"""Finding the shape of a mail's plain text: its headings, lists, charts and paragraphs.

Only the shape is guessed. Every word is kept, in its order, so a wrong guess changes nothing but the look.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from mailgm.reports.issue.typesetting import has_columns, split_label
from mailgm.reports.mail import rules_sheet
from mailgm.reports.results import underlined

_PEOPLES_SECTIONS = ("Press", "Rulings", "The GM's comments", "End-game statements", "A note from the GM")
_CALL_TO_ACT = re.compile(
    r"(?:Game \S+ )?The deadline for .{1,120}\.|Reply to this mail with your orders\. .*"
    r"|Please reply to this mail with the one word YES.*"
)
_FAULT = ("FAILS", "ILLEGAL", "WARNING")
_INDENT = "  "
_DEEPEST = 3


class BlockShape(StrEnum):
    """Says how a block is set. Each value is the name of a macro in `blocks.html`."""

    MASTHEAD = "masthead"
    HEADING = "heading"
    CALL_TO_ACT = "call_to_act"
    OUTLINE = "outline"
    ROWS = "rows"
    CHART = "chart"
    PROSE = "prose"
    PEOPLES_WORDS = "peoples_words"


@dataclass(frozen=True)
class Block:
    """One heading or paragraph."""

    shape: BlockShape
    text: str


@dataclass(frozen=True)
class OutlineLine:
    """One line of a list that is shaped by its indents."""

    text: str
    depth: int
    heads_list: bool
    is_fault: bool
    has_fault: bool
    """The line under it says why it fails."""


def blocks_of(text: str, zine_title: str) -> Iterator[Block]:
    """Cut a mail's text into blocks."""
    by_people = False
    in_rules_sheet = False
    for number, paragraph in enumerate(text.split("\n\n")):
        paragraph = paragraph.strip("\n")
        first_line, _, rest = paragraph.partition("\n")
        if number == 0 and first_line == zine_title and rest.startswith("Game "):
            yield Block(BlockShape.MASTHEAD, paragraph)
            continue
        heading = underlined(first_line)
        if first_line and f"{paragraph}\n".startswith(f"{heading}\n"):
            yield Block(BlockShape.HEADING, first_line)
            by_people = first_line in _PEOPLES_SECTIONS
            in_rules_sheet = False
            paragraph = paragraph[len(heading) + 1 :]
        elif not by_people and (sheet_heading := rules_sheet.heading_in(first_line)):
            yield Block(BlockShape.HEADING, sheet_heading)
            in_rules_sheet = True
            paragraph = rest
        if not paragraph.strip():
            continue
        pieces = rules_sheet.reshaped(paragraph) if in_rules_sheet else [paragraph]
        for piece in pieces:
            yield Block(_shape_of(piece, by_people), piece)


def outline_lines(text: str) -> list[OutlineLine]:
    """Read a list's lines by their indents."""
    lines = text.split("\n")
    outline = []
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        depth = _depth(line)
        has_children = _depth(below) > depth
        outline.append(
            OutlineLine(
                text=line.strip(),
                depth=depth,
                heads_list=depth == 0 and has_children,
                is_fault=line.lstrip().startswith(_FAULT),
                has_fault=has_children and below.lstrip().startswith(_FAULT),
            )
        )
    return outline


def _depth(line: str) -> int:
    spaces = len(line) - len(line.lstrip(" "))
    return min(spaces // len(_INDENT), _DEEPEST)


def _shape_of(paragraph: str, by_people: bool) -> BlockShape:
    if has_columns(paragraph):
        return BlockShape.CHART
    if by_people:
        return BlockShape.PEOPLES_WORDS
    if _CALL_TO_ACT.fullmatch(paragraph):
        return BlockShape.CALL_TO_ACT
    if f"\n{_INDENT}" in paragraph:
        return BlockShape.OUTLINE
    lines = paragraph.split("\n")
    if len(lines) > 1 and all(split_label(line)[0] for line in lines):
        return BlockShape.ROWS
    return BlockShape.PROSE
