"""Copy read into blocks, such as paragraphs, lists and pictures, which both the HTML and the PDF are set from.

A block holds only text. Markup that a person wrote is either understood here or printed as it stands.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from mailgm.reports.issue import typesetting
from mailgm.reports.issue.layout import Article, ArticlePicture

# An indent isn't code, since people indent their paragraphs and their verse.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["code", "entity"])
_SAFE_LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)
_PICTURE_MARK = re.compile(r"!\[([^\[\]\n]{0,300})\]\(([^()\n]{1,300})\)")


class BlockKind(StrEnum):
    """Says what a block is."""

    PARAGRAPH = "paragraph"
    HEADING = "heading"
    CHART = "chart"
    """Lines that only type of one width can show."""
    PICTURE = "picture"
    RULE = "rule"
    QUOTE = "quote"
    BULLETS = "bullets"
    NUMBERS = "numbers"
    ITEM = "item"
    TABLE = "table"
    ROW = "row"
    """A table's row, whose children are its cells. The first row holds the headings."""


_CONTAINERS = {
    "blockquote": BlockKind.QUOTE,
    "bullet_list": BlockKind.BULLETS,
    "ordered_list": BlockKind.NUMBERS,
    "list_item": BlockKind.ITEM,
    "table": BlockKind.TABLE,
    "tr": BlockKind.ROW,
}


@dataclass(frozen=True)
class Span:
    """Holds a stretch of text that is all in one style. A line feed in it ends a line."""

    text: str = ""
    bold: bool = False
    italic: bool = False
    code: bool = False
    link: str = ""


@dataclass(frozen=True)
class CopyBlock:
    """Holds one block of copy."""

    kind: BlockKind
    spans: tuple[Span, ...] = ()
    children: tuple["CopyBlock", ...] = ()
    text: str = ""
    """A chart's lines, or a picture's caption."""
    digest: str = ""
    """Which picture it is."""
    start: int = 1
    """The number of a list's first item."""
    right_to_left: bool = False


def of_plain_text(text: str) -> list[CopyBlock]:
    """Read plain text as paragraphs and charts."""
    blocks = []
    for paragraph in typesetting.paragraphs(text):
        if typesetting.has_columns(paragraph):
            blocks.append(CopyBlock(BlockKind.CHART, text=paragraph.expandtabs()))
        else:
            lines = typesetting.unwrapped(paragraph.expandtabs().split("\n"))
            blocks.append(_paragraph([Span("\n".join(lines))]))
    return blocks


def of_article(article: Article) -> list[CopyBlock]:
    """Read an article's text. Any of its pictures that the text doesn't place come at the end."""
    if not article.is_markdown:
        return of_plain_text(article.text)
    reader = _MarkdownReader(article)
    blocks = reader.read()
    unplaced = [picture for picture in article.pictures if picture not in reader.placed]
    return [*blocks, *(CopyBlock(BlockKind.PICTURE, digest=picture.digest) for picture in unplaced)]


def pictures_named(text: str) -> list[str]:
    """List the file names, in lower case, that Markdown text asks for with `![caption](name)`."""
    return list(dict.fromkeys(_file_name(found[2]) for found in _PICTURE_MARK.finditer(text)))


def as_plain_text(article: Article) -> str:
    """Give an article's text as it was typed, with a note for each picture, since plain text can't show them."""
    unplaced = {picture.name for picture in article.pictures}
    attached = set(unplaced)

    def note(found: re.Match[str]) -> str:
        name = _file_name(found[2])
        if name not in attached:
            return found[0]
        unplaced.discard(name)
        return f"[The picture is attached: {found[1] or name}]"

    text = _PICTURE_MARK.sub(note, article.text)
    return "\n\n".join([text, *(f"[The picture is attached: {name}]" for name in sorted(unplaced))])


def _file_name(target: str) -> str:
    without_title, _, _ = target.partition(' "')
    return unquote(without_title.strip(" <>")).lower()


def _paragraph(spans: Sequence[Span]) -> CopyBlock:
    text = "".join(span.text for span in spans)
    return CopyBlock(BlockKind.PARAGRAPH, tuple(spans), right_to_left=typesetting.reads_right_to_left(text))


class _MarkdownReader:
    """Reads one article's Markdown, and notes which of its pictures the text places."""

    def __init__(self, article: Article) -> None:
        self.placed: set[ArticlePicture] = set()
        self._pictures = {picture.name: picture for picture in article.pictures}
        # Markdown allows no space in a picture's name, but people's files have them.
        self._text = _PICTURE_MARK.sub(self._with_name_bracketed, article.text)
        self._lines = self._text.split("\n")
        self._references: dict[str, object] = {}

    def read(self) -> list[CopyBlock]:
        """Read the whole text."""
        tokens = _MARKDOWN.parse(self._text, self._references)
        for token in tokens:
            token.children = None  # Each paragraph is read again, once its wrapped lines have been joined.
        return self._blocks_in(SyntaxTreeNode(tokens))

    def _with_name_bracketed(self, found: re.Match[str]) -> str:
        name = _file_name(found[2])
        if name in self._pictures:
            return f"![{found[1]}](<{name}>)"
        return found[0]

    def _blocks_in(self, parent: SyntaxTreeNode) -> list[CopyBlock]:
        blocks: list[CopyBlock] = []
        for node in parent.children:
            blocks.extend(self._blocks_of(node))
        return blocks

    def _blocks_of(self, node: SyntaxTreeNode) -> Iterator[CopyBlock]:
        if node.type in _CONTAINERS:
            start = int(node.attrs.get("start", 1))
            yield CopyBlock(_CONTAINERS[node.type], children=tuple(self._blocks_in(node)), start=start)
        elif node.type in ("thead", "tbody"):
            yield from self._blocks_in(node)
        elif node.type == "hr":
            yield CopyBlock(BlockKind.RULE)
        elif node.type == "fence":
            yield CopyBlock(BlockKind.CHART, text=node.content.rstrip("\n").expandtabs())
        elif node.type == "paragraph":
            yield from self._paragraphs(node)
        else:
            # A heading or a cell is one line of text, so a picture in it waits for the end of the article.
            spans = tuple(self._spans(self._inline_tokens(node.children[0].content)))
            yield CopyBlock(BlockKind.HEADING if node.type == "heading" else BlockKind.PARAGRAPH, spans)

    def _paragraphs(self, node: SyntaxTreeNode) -> Iterator[CopyBlock]:
        """Read a paragraph, which its pictures divide."""
        text = node.children[0].content
        if node.level == 0 and node.map and typesetting.has_columns(text):
            first, end = node.map
            yield CopyBlock(BlockKind.CHART, text="\n".join(self._lines[first:end]).expandtabs())
            return
        waiting: list[Token] = []
        for token in self._inline_tokens("\n".join(typesetting.unwrapped(text.split("\n")))):
            picture = self._pictures.get(_file_name(str(token.attrs.get("src", ""))))
            if token.type == "image" and picture:
                yield from self._paragraph_of(waiting)
                waiting = []
                self.placed.add(picture)
                yield CopyBlock(BlockKind.PICTURE, text=token.content, digest=picture.digest)
            else:
                waiting.append(token)
        yield from self._paragraph_of(waiting)

    def _paragraph_of(self, tokens: Sequence[Token]) -> Iterator[CopyBlock]:
        spans = list(self._spans(tokens))
        while spans and not spans[0].text.strip():
            del spans[0]
        while spans and not spans[-1].text.strip():
            del spans[-1]
        if spans:
            yield _paragraph(spans)

    def _inline_tokens(self, text: str) -> list[Token]:
        return _MARKDOWN.parseInline(text, self._references)[0].children or []

    @staticmethod
    def _spans(tokens: Sequence[Token]) -> Iterator[Span]:
        styles = [Span()]
        for token in tokens:
            style = styles[-1]
            if token.type == "strong_open":
                styles.append(replace(style, bold=True))
            elif token.type == "em_open":
                styles.append(replace(style, italic=True))
            elif token.type == "link_open":
                styles.append(replace(style, link=_safe_link(token.attrs["href"])))
            elif token.nesting < 0:
                styles = styles[:-1] or [Span()]  # What this closes may have opened before a picture.
            elif token.type in ("softbreak", "hardbreak"):
                yield Span("\n")
            elif token.type == "image":
                # It isn't attached, and nothing is fetched. So a picture on the web becomes a link to it.
                yield replace(style, text=f"[{token.content or 'picture'}]", link=_safe_link(token.attrs["src"]))
            elif token.content:
                yield replace(style, text=token.content, code=token.type == "code_inline")


def _safe_link(target: object) -> str:
    """Return the target if it is on the web or a mail address, and otherwise nothing."""
    if isinstance(target, str) and _SAFE_LINK.match(target):
        return target
    return ""
