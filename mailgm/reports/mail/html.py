"""Setting a mail's text as HTML in the issue's manner, within the size that Gmail shows whole."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from jinja2 import ChoiceLoader, PackageLoader

from mailgm.reports.html_size import MOST_BYTES, size_as_sent
from mailgm.reports.issue import html as issue_html
from mailgm.reports.mail.blocks import BlockShape, blocks_of, outline_lines


@dataclass(frozen=True)
class InlinePicture:
    """A picture that travels with the mail."""

    url: str
    name: str


@dataclass(frozen=True)
class ButtonLink:
    """A link that is set as a button."""

    url: str
    label: str


@dataclass(frozen=True)
class Trimmings:
    """What a mail's HTML has beside its text."""

    zine_title: str
    subject: str
    cut_short: str
    """What to say in place of the end of a text that is too long."""
    link: ButtonLink | None = None
    pictures: Sequence[InlinePicture] = ()
    footer: Sequence[str] = ()


@dataclass(frozen=True)
class Page:
    """A mail's HTML. `is_whole` is false if the end of the text had to be left out."""

    html: str
    is_whole: bool


def typeset(text: str, trimmings: Trimmings) -> Page:
    """Set a mail's text as HTML.

    The link and the pictures go above the first heading that has words before it, or at the end if there is none.
    """
    macros = _macros()
    link_and_pictures = macros.link_and_pictures(trimmings.link, trimmings.pictures)
    room = MOST_BYTES - size_as_sent(link_and_pictures)
    pieces: list[str] = []
    first_heading = None
    is_whole = True
    for shape, piece in _set_blocks(text, trimmings.zine_title):
        room -= size_as_sent(piece)
        if room < 0:
            is_whole = False
            break
        if shape is BlockShape.HEADING and pieces and first_heading is None:
            first_heading = len(pieces)
        pieces.append(piece)
    if not is_whole:
        pieces.append(macros.call_to_act(trimmings.cut_short))
    pieces.insert(len(pieces) if first_heading is None else first_heading, link_and_pictures)
    return Page(str(macros.page(trimmings.subject, pieces, trimmings.footer)), is_whole)


def _set_blocks(text: str, zine_title: str) -> Iterator[tuple[BlockShape, str]]:
    macros = _macros()
    for block in blocks_of(text, zine_title):
        # A block of this length can't fit anyway, so no time is spent on the rest of it.
        yield block.shape, getattr(macros, block.shape)(block.text[: MOST_BYTES + 1])


@cache
def _macros() -> Any:
    loader = ChoiceLoader([PackageLoader("mailgm.reports.mail"), PackageLoader("mailgm.reports.issue")])
    environment = issue_html.templates().overlay(loader=loader)
    return environment.get_template("blocks.html", globals={"outline_lines": outline_lines}).module
