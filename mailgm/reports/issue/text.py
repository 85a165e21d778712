"""An issue as plain text. What a person wrote keeps its own line ends."""

import textwrap
from collections.abc import Iterator, Sequence

from mailgm.reports.issue.blocks import as_plain_text
from mailgm.reports.issue.contents import OWN_NUMBERS, Chapter, ChapterKind, chapters
from mailgm.reports.issue.layout import Article, GamePages, Layout, Registration, ReportPassage
from mailgm.reports.results import underlined

_WIDTH = 64
_RULE = "=" * _WIDTH


def body_text(layout: Layout) -> str:
    """Print the issue, without the footer that is each reader's own."""
    all_chapters = chapters(layout)
    paragraphs = [_masthead(layout), _table_of_contents(all_chapters)]
    for number, chapter in enumerate(all_chapters, 1):
        paragraphs.append(f"\n{number}. {chapter.heading}\n{_RULE}")
        paragraphs.extend(_chapter(layout, chapter))
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def footer_text(paragraphs: Sequence[str]) -> str:
    """Print one reader's footer, to follow the body."""
    return "\n\n".join([f"\n\n{_RULE}", *paragraphs]) + "\n"


def _masthead(layout: Layout) -> str:
    title = layout.title.center(_WIDTH).rstrip()
    dateline = f"{layout.numbering}  *  {layout.date}".center(_WIDTH).rstrip()
    return f"{_RULE}\n{title}\n{dateline}\n{_RULE}"


def _table_of_contents(all_chapters: Sequence[Chapter]) -> str:
    lines = ["In this issue"]
    for number, chapter in enumerate(all_chapters, 1):
        line = f"{number:>3}. {chapter.heading}"
        if chapter.note:
            line += f" ({chapter.note})"
        lines.append(line)
    return "\n".join(lines)


def _chapter(layout: Layout, chapter: Chapter) -> Iterator[str]:
    if chapter.game:
        yield from _game(chapter.game)
    elif chapter.form is ChapterKind.DEADLINES:
        yield "\n".join(f"{deadline.game}, {deadline.phase}: {deadline.when}" for deadline in layout.deadlines)
    elif chapter.form is ChapterKind.OPENINGS:
        yield from _openings(layout)
    elif chapter.form is ChapterKind.REGISTER:
        yield from _register(layout.register)
    else:
        yield "\n\n* * *\n\n".join(_article(article) for article in chapter.articles)


def _openings(layout: Layout) -> Iterator[str]:
    wrapper = textwrap.TextWrapper(76, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)
    for opening in layout.openings:
        yield f"{opening.game} ({opening.variant}): {opening.wanted.lower()}\n{wrapper.fill(opening.details)}"
    if not layout.openings:
        yield "No game needs players now."
    yield layout.standbys


def _register(register: Sequence[Registration]) -> Iterator[str]:
    width = max(len(entry.marked) for entry in register)
    yield "\n".join(f"{entry.marked:<{width}}  {entry.game} ({entry.variant}), {entry.state}" for entry in register)
    if not all(entry.official for entry in register):
        yield OWN_NUMBERS


def _article(article: Article) -> str:
    paragraphs = [as_plain_text(article)]
    if article.author:
        paragraphs.append(f"    - {article.author}")
    if article.answer:
        paragraphs.append(f"The editor replies: {article.answer}")
    return "\n\n".join(paragraphs)


def _game(game: GamePages) -> Iterator[str]:
    yield f"{game.variant}, number {game.number}"
    for turn in game.turns:
        yield f"* * *  {turn.title}  * * *"
        if turn.map:
            yield f"[The map is attached: {turn.map.caption}]"
        for passage in turn.passages:
            yield _passage(passage)
    yield game.next


def _passage(passage: ReportPassage) -> str:
    heading = underlined(passage.heading) if passage.heading else ""
    return "\n".join(filter(None, [heading, passage.byline, passage.text]))
