"""An issue once it is laid out: all that is public in it, and nothing about any one reader."""

from enum import StrEnum

from mailgm.reports.words import counted
from mailgm.rules.records import record

_NUMERALS = {100: "C", 90: "XC", 50: "L", 40: "XL", 10: "X", 9: "IX", 5: "V", 4: "IV", 1: "I"}


class PassageStyle(StrEnum):
    """Says how a passage is set in type."""

    PROSE = "prose"
    ORDERS = "orders"
    """A heading for each power, with indented lines under it."""
    ROWS = "rows"
    """Lines that begin with a label and a colon."""


@record("issue-passage")
class ReportPassage:
    """Holds one headed part of a turn's report."""

    heading: str
    text: str
    setting: PassageStyle = PassageStyle.PROSE
    byline: str = ""


@record("issue-map")
class Map:
    """Names a map by the digest of its picture."""

    digest: str
    caption: str


@record("issue-turn")
class TurnReport:
    """Holds one report of a game, or its start, or a rollback."""

    title: str
    passages: tuple[ReportPassage, ...]
    map: Map | None = None


@record("issue-game")
class GamePages:
    """Holds all that an issue prints of one game."""

    name: str
    variant: str
    number: str
    turns: tuple[TurnReport, ...]
    next: str = ""
    """What the game waits for, as a sentence."""

    @property
    def summary(self) -> str:
        """Name the turns, for the table of contents."""
        titles = [turn.title for turn in self.turns]
        if len(titles) > 3:
            titles = [titles[0], "...", titles[-1]]
        return "; ".join(titles)


@record("issue-deadline")
class DeadlineLine:
    """Holds one line of the list of next deadlines."""

    game: str
    phase: str
    when: str


@record("issue-opening")
class GameOpening:
    """Announces a game that needs players or a standby."""

    game: str
    variant: str
    needed: int
    """0 for a game in play that needs a standby."""
    signed_up: tuple[str, ...] = ()
    by_approval: bool = False

    @property
    def wanted(self) -> str:
        """Say whom the game needs."""
        if self.needed:
            return f"{counted(self.needed, 'more player')} needed"
        return "A standby needed"

    @property
    def details(self) -> str:
        """Say who has signed up, and how to join them."""
        sentences = []
        if self.signed_up:
            sentences.append(f"Signed up: {', '.join(self.signed_up)}.")
        if self.by_approval:
            sentences.append("Entry is by the GM's approval.")
        command = "JOIN" if self.needed else "STANDBY"
        sentences.append(f"Write {command} {self.game} to the judge.")
        return " ".join(sentences)


@record("issue-picture")
class ArticlePicture:
    """Names an article's picture, by its digest and by the name of the file that it was attached as."""

    digest: str
    name: str


@record("issue-article")
class Article:
    """Holds an editorial, an article, a letter or a listing."""

    title: str
    author: str
    text: str
    is_markdown: bool = False
    pictures: tuple[ArticlePicture, ...] = ()
    answer: str = ""
    """What the editor says to a letter."""


@record("issue-registration")
class Registration:
    """Holds one line of the register of games."""

    number: str
    official: bool
    game: str
    variant: str
    state: str

    @property
    def marked(self) -> str:
        """Give the game's number, with an asterisk if it is only the zine's own."""
        if self.official:
            return self.number
        return f"{self.number}*"


@record("issue-layout")
class Layout:
    """Holds a whole issue, ready to print as text or as HTML."""

    title: str
    volume: int
    number: int
    date: str
    editorials: tuple[Article, ...] = ()
    deadlines: tuple[DeadlineLine, ...] = ()
    openings: tuple[GameOpening, ...] = ()
    standbys: str = ""
    """Who is waiting, in a sentence or two."""
    games: tuple[GamePages, ...] = ()
    articles: tuple[Article, ...] = ()
    letters: tuple[Article, ...] = ()
    listings: tuple[Article, ...] = ()
    register: tuple[Registration, ...] = ()

    @property
    def maps(self) -> list[Map]:
        """List the issue's maps, in the order of printing."""
        maps: list[Map] = []
        for game in self.games:
            maps.extend(turn.map for turn in game.turns if turn.map)
        return maps

    @property
    def numbering(self) -> str:
        """Give the volume and number, as in "Vol. II, No. 14"."""
        return f"Vol. {_roman(self.volume)}, No. {self.number}"

    @property
    def name(self) -> str:
        """Give the zine's title with the issue's volume and number."""
        return f"{self.title}, {self.numbering}"


def _roman(number: int) -> str:
    written = ""
    for value, letters in _NUMERALS.items():
        times, number = divmod(number, value)
        written += letters * times
    return written
