"""The chapters that an issue has, in the order of printing. The text and the HTML both follow it."""

from dataclasses import dataclass
from enum import StrEnum

from mailgm.reports.issue.layout import Article, GamePages, Layout
from mailgm.reports.words import counted

OWN_NUMBERS = "* This zine's own number, not an official Boardman or Miller number."


class ChapterKind(StrEnum):
    """Says what a chapter holds, and so how it is printed."""

    ARTICLES = "articles"
    DEADLINES = "deadlines"
    OPENINGS = "openings"
    GAME = "game"
    REGISTER = "register"


@dataclass(frozen=True)
class Chapter:
    """Holds one numbered part of an issue."""

    form: ChapterKind
    heading: str
    note: str = ""
    """What follows the heading in the table of contents."""
    articles: tuple[Article, ...] = ()
    game: GamePages | None = None

    @property
    def digests(self) -> set[str]:
        """Name the chapter's maps and pictures."""
        digests: set[str] = set()
        for article in self.articles:
            digests.update(picture.digest for picture in article.pictures)
        if self.game:
            digests.update(turn.map.digest for turn in self.game.turns if turn.map)
        return digests


def chapters(layout: Layout) -> list[Chapter]:
    """List an issue's chapters in order. No heading is a command, since a reply may quote the issue unmarked."""
    found = []
    if layout.editorials:
        found.append(Chapter(ChapterKind.ARTICLES, "From the editor", articles=layout.editorials))
    if layout.deadlines:
        found.append(Chapter(ChapterKind.DEADLINES, "Next deadlines"))
    found.append(Chapter(ChapterKind.OPENINGS, "Openings and standbys"))
    for game in layout.games:
        found.append(Chapter(ChapterKind.GAME, f"The game {game.name}", game.summary, game=game))
    for article in layout.articles:
        byline = f"by {article.author}" if article.author else ""
        found.append(Chapter(ChapterKind.ARTICLES, article.title, byline, (article,)))
    if layout.letters:
        how_many = counted(len(layout.letters), "letter")
        found.append(Chapter(ChapterKind.ARTICLES, "Letters to the editor", how_many, layout.letters))
    if layout.listings:
        found.append(Chapter(ChapterKind.ARTICLES, "Around the hobby", "other zines' games and rules", layout.listings))
    if layout.register:
        found.append(Chapter(ChapterKind.REGISTER, "The register of games"))
    return found
