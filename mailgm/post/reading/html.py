"""Turning HTML into the lines that its reader sees, with each mail program's quotations marked by `>`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from selectolax.lexbor import LexborHTMLParser, LexborNode

from mailgm.post.reading.nesting import safe_length, too_deep

_UNSEEN = re.compile(r"head|style|script|title|template|xml|select|svg|iframe|del|s|strike|-comment")
_BLOCK = re.compile(
    r"div|p|li|[uod]l|d[dt]|tr|table|caption|blockquote|pre|h[1-6r]|center|address|section|article|header|footer"
    r"|main|aside|nav|figure|figcaption|form|fieldset|details|summary"
)
_HIDDEN = re.compile(r"(?:^|;)(?:display:none|visibility:hidden|mso-hide:all|opacity:0(?:;|$))|line-through")
_QUOTE_NAME = re.compile(
    r"yahoo_quoted|protonmail_quote|moz-forward-container|zmail_extra|olk_src_body_section|tutanota_quote"
    r"|reference-message-container|aolmsgpart|replybody|iosymail|original-?content|originalmessage|name=quote"
    r"|reply[-_]?section|original[-_]html|quoted[-_]?(?:text|content|message|reply|e?mail)|missive_quote"
)
_REST_IS_QUOTED = re.compile(r"divrplyfwdmsg|stopspelling|zwchr")
_COLOUR = re.compile(r"(?:^|;)color:([^;]+)")
_SPACES = re.compile(r"[ \t\r\n\f]+")
_NO_MARGIN = re.compile(r"margin(?:-bottom)?:0(?!\.)")
_MOST_NODES_IN_A_COLUMN = 50
_IMPLIED_LEVELS = 2  # The parser adds a body and a row to a table that lacks them.


class _Quoting(Enum):
    NEW = auto()
    QUOTED_OR_INDENTED = auto()
    QUOTED = auto()


@dataclass(frozen=True)
class RenderedPage:
    """A page as lines of text. `is_whole` is false if only its start could be read."""

    lines: list[str]
    perhaps_indented: frozenset[int]
    """The numbers of the lines that are marked as quoted, but that the sender may only have indented."""
    recoloured: frozenset[int]
    """The numbers of the quoted lines that change colour part way."""
    is_whole: bool


@dataclass(frozen=True)
class _Context:
    """What an element inherits from those around it."""

    quoting: _Quoting = _Quoting.NEW
    preformatted: bool = False
    in_column: bool = False  # A table's row is one line, so nothing inside one of its columns ends the line.
    colour: str = ""


@dataclass(frozen=True)
class _OpenElement:
    tag: str
    context: _Context
    remaining_children: Iterator[LexborNode]


def render(html: str, depth_limit: int) -> RenderedPage:
    """Turn HTML into lines of text. Raises `Unreadable` if it is nested past the limit."""
    length = safe_length(html, depth_limit)
    writer = _LineWriter()
    body = LexborHTMLParser(html[:length]).body
    stack = []
    if body:
        stack.append(_OpenElement("body", _Context(), body.iter(include_text=True)))
    while stack:
        parent = stack[-1]
        node = next(parent.remaining_children, None)
        if node is None:
            stack.pop()
            writer.start_or_end_element(parent.tag, parent.context)
        elif node.tag == "-text":
            writer.write(node.text_content or "", parent.context)
        else:
            context = writer.enter(node, parent.context)
            if context is None:
                continue
            stack.append(_OpenElement(_acts_as(node, context), context, node.iter(include_text=True)))
            if len(stack) > depth_limit * _IMPLIED_LEVELS:
                raise too_deep(depth_limit)
    writer.end_line()
    return RenderedPage(
        writer.lines, frozenset(writer.perhaps_indented), frozenset(writer.recoloured), is_whole=length == len(html)
    )


class _LineWriter:
    """Gathers a page's text into lines, collapsing white space as a browser does."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.perhaps_indented: set[int] = set()
        self.recoloured: set[int] = set()
        self._pieces: list[str] = []  # The line so far.
        self._colours: set[str] = set()  # Those of its pieces.
        self._quoting = _Quoting.NEW
        self._space_due = False
        self._blank_line_due = False
        self._rest_is_quoted = False

    def enter(self, node: LexborNode, outer: _Context) -> _Context | None:
        """Start an element. Returns the context inside it, or None if it has nothing inside to show."""
        tag = node.tag or ""
        attributes = node.attributes
        style = "".join((attributes.get("style") or "").lower().split())
        if _UNSEEN.fullmatch(tag) or "hidden" in attributes or _HIDDEN.search(style):
            return None
        if tag == "br":
            self._break_line(outer)
            return None

        names = f"{attributes.get('class')} {attributes.get('id')} name={attributes.get('name')}".lower()
        inner = outer
        if outer.quoting is not _Quoting.QUOTED:
            quoting = _quoting_of(node, names, style)
            if quoting is not _Quoting.NEW:
                inner = replace(inner, quoting=quoting)
        if tag == "pre" or "white-space:pre" in style:
            inner = replace(inner, preformatted=True)
        colour = _colour_of(node, style)
        if colour:
            inner = replace(inner, colour=colour)
        if tag in ("td", "th"):
            inner = replace(inner, in_column=_is_column(node))
        if outer.quoting is _Quoting.NEW and _REST_IS_QUOTED.search(names):
            self.end_line()
            self._rest_is_quoted = True
        self.start_or_end_element(_acts_as(node, inner), inner)
        return inner

    def start_or_end_element(self, tag: str, context: _Context) -> None:
        """Part a block element or a cell from the text on either side of it."""
        if tag not in ("td", "th") and not _BLOCK.fullmatch(tag):
            return
        if context.in_column:
            self._space_due = True
            return
        self.end_line()
        if tag == "p":
            self._blank_line_due = True

    def write(self, text: str, context: _Context) -> None:
        """Add the text of one text node."""
        if context.preformatted:
            first, *others = text.split("\n")
            self._add(first, context)
            for line in others:
                self._break_line(context)
                self._add(line, context)
            return
        text = _SPACES.sub(" ", text)
        if text.startswith(" "):
            self._space_due = True
        self._add(text.strip(" "), context)
        if text.endswith(" "):
            self._space_due = True

    def end_line(self) -> None:
        """Finish the line, if one has been started."""
        if self._pieces:
            line = "".join(self._pieces).replace("\xa0", " ")
            if line == "--" and self._space_due:
                line = "-- "  # The space is what makes this a signature line.
            self._append_line(line, self._quoting)
        self._pieces = []
        self._colours = set()
        self._space_due = False

    def _add(self, text: str, context: _Context) -> None:
        if not text:
            return
        if context.quoting is not self._quoting:
            self.end_line()
            self._quoting = context.quoting
        if self._space_due and self._pieces:
            self._pieces.append(" ")
        self._pieces.append(text)
        self._colours.add(context.colour)
        self._space_due = False

    def _break_line(self, context: _Context) -> None:
        if context.in_column:
            self._space_due = True
        elif self._pieces:
            self.end_line()
        else:
            self._append_line("", context.quoting)

    def _append_line(self, line: str, quoting: _Quoting) -> None:
        if not line.strip():
            line = ""
        if self._blank_line_due and line and self.lines and self.lines[-1]:
            self.lines.append("")
        self._blank_line_due = False
        if quoting is _Quoting.QUOTED_OR_INDENTED:
            self.perhaps_indented.add(len(self.lines))
        if quoting is not _Quoting.NEW or self._rest_is_quoted:
            line = f"> {line}"
            if len(self._colours) > 1:
                self.recoloured.add(len(self.lines))
        self.lines.append(line)


def _acts_as(node: LexborNode, context: _Context) -> str:
    """Return the tag that the element acts as. Outlook and others write each line as a paragraph with no margins."""
    tag = node.tag or ""
    if tag == "p" and not context.in_column:
        looks = f"{node.attributes.get('class')} {node.attributes.get('style')}".lower().replace(" ", "")
        if "mso" in looks or _NO_MARGIN.search(looks):
            return "div"
    return tag


def _colour_of(node: LexborNode, style: str) -> str:
    """Return the colour that the element gives its text, if it gives one."""
    styled = _COLOUR.search(style)
    if styled:
        return styled[1]
    if node.tag == "font":
        return node.attributes.get("color") or ""
    return ""


def _quoting_of(node: LexborNode, names: str, style: str) -> _Quoting:
    """Say whether the element holds a quotation. `names` is its class, id and name together."""
    if node.tag == "blockquote":
        return _quoting_of_blockquote(node, names, style)
    if "gmail_quote" in names:
        # In a reply, answers between the quotations are inside this element too. In a forward, all of it is old.
        is_reply = any(child.tag == "blockquote" for child in node.iter())
        return _Quoting.NEW if is_reply else _Quoting.QUOTED_OR_INDENTED
    if _QUOTE_NAME.search(names):
        return _Quoting.QUOTED
    return _Quoting.NEW


def _quoting_of_blockquote(node: LexborNode, names: str, style: str) -> _Quoting:
    if "cite" in node.attributes or node.attributes.get("type") == "cite" or "_quote" in names:
        return _Quoting.QUOTED
    # This is what the "indent" button writes in Gmail and in Apple's programs.
    if "border:none" in style and "40px" in style and "border-left" not in style:
        return _Quoting.NEW
    if _QUOTE_NAME.search(names):
        return _Quoting.QUOTED
    return _Quoting.QUOTED_OR_INDENTED


def _is_column(cell: LexborNode) -> bool:
    """Say whether the cell is one column of a row, rather than a frame round a whole letter or a list of orders."""
    lines = 0
    in_line = False
    for number, node in enumerate(cell.traverse(include_text=True)):
        tag = node.tag or ""
        if tag in ("table", "pre", "blockquote") or number > _MOST_NODES_IN_A_COLUMN:
            return False
        if tag == "br" or _BLOCK.fullmatch(tag):
            in_line = False
        elif tag == "-text" and not in_line and (node.text_content or "").strip():
            lines += 1
            in_line = True
    return lines <= 1
