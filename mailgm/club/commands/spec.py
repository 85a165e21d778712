"""What the judge knows about one command, and the decorator that writes it down."""

import inspect
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import takewhile
from typing import Any

from mailgm.language.commands import Command
from mailgm.store.games import GameState

FORMING = (GameState.FORMING,)
IN_PLAY = (GameState.RUNNING, GameState.PAUSED)
NOT_OVER = (*FORMING, *IN_PLAY)


class Who(Enum):
    """Who may give a command. Each value is a heading in HELP."""

    ANYONE = "Anyone"
    PLAYER = "Players"
    GM = "The game's GM"
    REFEREE = "The game's GM, if not playing in it"
    EDITOR = "The zine's GMs"


class InFreeText(Enum):
    """When a player's line counts as the command in a game judged by hand, where any words may be an order."""

    NEVER = auto()
    IN_CAPITALS = auto()
    BARE_OR_IN_CAPITALS = auto()
    """It counts if it has no arguments, or if its first word is in capitals."""
    ALWAYS = auto()


class InOwnWords(Enum):
    """What comes of the command when a person gives it in their own words."""

    OBEYED = auto()
    """It only shows something, is easily undone, or asks for a YES by itself."""
    OFFERED = auto()
    NEVER = auto()
    """No other wording is taken for it."""


class Argument(Enum):
    """What the words after a command's keywords are, where everyday words could be mistaken for them."""

    GAME = auto()
    VARIANT = auto()
    FREE_TEXT = auto()
    """They are kept as typed, a "please" included."""
    ANY_WORDS = auto()
    """The grammar takes any, so "Extend the deadline by a day" is read as the command before it is understood."""


class Situation(Enum):
    """Where a person stands, which decides the commands that HELP shows them."""

    OUTSIDE = auto()
    WAITING = auto()
    PLAYING = auto()
    PRACTISING = auto()
    FINISHED = auto()
    RUNNING_A_GAME = auto()
    EDITING = auto()


class Example:
    """A command as HELP shows it to people in these situations. Those of lowest `rank` come first.

    The text may have blanks, such as `{game}`, which `examples.py` fills in for the reader.
    """

    def __init__(self, text: str, *situations: Situation, rank: int = 5) -> None:
        self.text = text
        self.situations = frozenset(situations)
        self.rank = rank

    def written_with(self, blanks: Mapping[str, str]) -> str | None:
        """Fill in the blanks, or return None if the reader has nothing that fits one."""
        try:
            return self.text.format_map(blanks)
        except KeyError:
            return None


@dataclass(frozen=True)
class CommandSpec:
    """One command: what it does, who may give it and when, and how a letter that holds it is read."""

    act: Callable[..., None]
    """It takes the request, the reply, the grammar rule's arguments, and last the text of its block if it has one."""
    usage: str
    """This is empty for a command that HELP doesn't list."""

    # Who may give it, and when. `permissions.admit` applies these.
    who: Who = Who.ANYONE
    when: Collection[GameState] | None = None
    """The states that the letter's game may be in. With None, the command needs no game."""
    needs_board: bool = False
    """It is refused in a game judged by hand."""
    needs_yes: bool = False
    """It always waits for a YES, however well the letter is proved."""
    needs_no_proof: bool = False
    """It changes nothing and tells no secret, so it is answered even in a letter that nothing proves."""
    looks_only: bool = False
    """It changes no game, so a held letter may still give it after its phase has run."""
    admits_itself: bool = False
    """It has something to do first, such as to see whether the line is only chat, and then calls `admit` itself."""

    # Who hears of it.
    example: Example | None = None
    """With None, only HELP ALL lists it."""
    copied_to_player: bool = False
    """A player hears when the GM gives it after BECOME. That is always so for a command of `Who.PLAYER`."""
    named_in_confirm: bool = True
    """The mail that asks for a YES says that the letter holds this command."""
    private: bool = False
    """A GM isn't shown it, even when it is refused."""
    kept_from_press: bool = False
    """In a reply to press, it is never passed on with the talk."""
    only_prepares: bool = False
    """It does nothing by itself, so a letter that has no other command may still be one for the GM."""

    # What it costs, and what it touches.
    steps: int = 30
    """What giving it takes from the letter's budget of work."""
    plays_a_phase: bool = False
    """It costs more for each unit on the board."""
    only_shows: bool = False
    """When the budget runs short, it can be left out without changing the meaning of what follows it."""
    sets_position: bool = False
    """If it is refused, a START further down is refused too."""
    stays_in_its_game: bool = False
    """Like orders, it changes nothing outside one game, nor who is in it. So other games' letters needn't wait."""

    # How a letter that holds it is read.
    about_a_game: bool = False
    """It is about the letter's game, whatever state that is in."""
    enters_a_game: bool = False
    """It puts its sender in a game, which is what a newcomer's "Yes!" beside it is about."""
    chooses_speaker: bool = False
    """The lines after it are in the name of the power that it gives."""
    sends_text: bool = False
    """Its text is for others to read, and may be written on the command's own line."""
    never_talk: bool = False
    """In a reply to press, its bare word is the command and not a remark."""
    divides_orders: bool = False
    """Orders on its two sides are read apart. Across any other command, they are read as one list."""
    changes_orders: bool = False
    """Like an order, it is only offered if the letter is written to someone else."""
    from_subject: bool = False
    """It is obeyed as the subject of a letter that has no text."""
    allowed_with_yes: bool = False
    """A letter that holds it can still count as a YES."""
    game_names: Callable[[Command], Sequence[str]] | None = None
    """For a command that says which game a letter is about, this gives the names that its line could mean."""
    in_free_text: InFreeText | None = None
    """With None, a GM's command is `NEVER` read among a player's free text, and any other is `BARE_OR_IN_CAPITALS`."""
    in_own_words: InOwnWords = InOwnWords.OFFERED
    argument: Argument | None = None
    takes_pictures: bool = False
    """It uses the letter's pictures, so the receipt doesn't say that they went unread."""
    never_chat: bool = False
    """A line all in capitals that begins with its first word is a mistyped command, and not someone shouting."""
    typed_without_set: bool = False
    """People leave out its SET, so a line that begins with its second word draws advice."""

    @property
    def name(self) -> str:
        """The name of its grammar rule. Held letters store it, so it can't change without a migration."""
        return self.act.__name__.rstrip("_")

    @property
    def help(self) -> str:
        """What HELP says of it, which is its function's docstring."""
        docstring = inspect.getdoc(self.act) or ""
        return " ".join(docstring.split())

    @property
    def keywords(self) -> str:
        """The fixed words that its usage begins with."""
        return " ".join(takewhile(str.isalpha, self.usage.split()))


def command(
    usage: str, who: Who = Who.ANYONE, when: Collection[GameState] | None = None, **properties: Any
) -> Callable[[Callable[..., None]], CommandSpec]:
    """Turn a function into the `CommandSpec` for the grammar rule of the same name.

    The function's docstring is its HELP text, and `properties` are any of the spec's other fields. A name that Python
    already uses takes a trailing underscore, as in `try_`.
    """

    def make_spec(act: Callable[..., None]) -> CommandSpec:
        return CommandSpec(act, usage, who, when, **properties)

    return make_spec
