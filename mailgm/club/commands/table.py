"""The table of commands: who may give each one, when, and what its help says."""

import inspect
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum
from typing import TypeVar

from mailgm.club.commands.request import RefusalError, Sitting
from mailgm.club.commands.script import CommandItem
from mailgm.parts import is_by_hand
from mailgm.reports.words import counted
from mailgm.store.games import Game, GameState, Standing
from mailgm.store.people import Role

Action = TypeVar("Action", bound=Callable[..., None])

IN_PLAY = (GameState.RUNNING, GameState.PAUSED)
NOT_OVER = (GameState.FORMING, *IN_PLAY)

_NEED_A_BOARD = ("try", "override", "place", "delete", "owner", "position")
_COPIED = ("press", "press_to", "broadcast", "protest", "set_name", "set_timezone", "set_absence", "set_noabsence")
"""Besides a player's own commands, those of which a player hears when the GM gives them after BECOME."""
_STATES = {
    GameState.FORMING: "hasn't started yet",
    GameState.RUNNING: "is running",
    GameState.PAUSED: "is paused",
    GameState.ENDED: "is over",
    GameState.CLOSED: "is over",
}


class Who(Enum):
    ANYONE = "Anyone"
    PLAYER = "Players"
    GM = "The game's GM"
    REFEREE = "The game's GM, if not playing in it"
    EDITOR = "The zine's GMs"


@dataclass(frozen=True)
class CommandSpec:
    act: Callable[..., None]
    """Takes the sitting, the grammar rule's arguments, and last the text of the block if the command opens one."""
    usage: str
    """Empty for a command that HELP doesn't list."""
    who: Who
    when: Collection[GameState] | None
    confirm: bool
    admits_itself: bool
    """It may turn out to be chat, so it calls `admit` once it knows that it isn't."""
    looks_only: bool
    """It changes no game, so a held letter may still give it after its phase has run."""

    @property
    def help(self) -> str:
        return " ".join((inspect.getdoc(self.act) or "").split())

    @property
    def keywords(self) -> str:
        """The fixed words that its usage begins with."""
        words = self.usage.split()
        return " ".join(words[: next((n for n, word in enumerate(words) if not word.isalpha()), len(words))])


_UNITS: dict[str, CommandSpec] = {}


def command(
    usage: str,
    who: Who = Who.ANYONE,
    when: Collection[GameState] | None = None,
    *,
    confirm: bool = False,
    admits_itself: bool = False,
    looks_only: bool = False,
) -> Callable[[Action], Action]:
    """Make a function the unit for the grammar rule that has its name. Its docstring is its help."""

    def register(act: Action) -> Action:
        _UNITS[act.__name__.rstrip("_")] = CommandSpec(act, usage, who, when, confirm, admits_itself, looks_only)
        return act

    return register


def units() -> dict[str, CommandSpec]:
    return _UNITS


def obey(sitting: Sitting, said: CommandItem) -> None:
    unit = units()[said.command.name]
    sitting.line = said.command.line
    if not unit.admits_itself:
        admit(sitting, said.command.name)
    before = len(sitting.paragraphs)
    unit.act(sitting, *said.command.arguments, *([] if said.block is None else [_text(sitting, said, said.block)]))
    if sitting.became and (unit.who is Who.PLAYER or said.command.name in _COPIED) and sitting.game.in_play:
        sitting.account(sitting.seat).said += sitting.paragraphs[before:]


def _text(sitting: Sitting, said: CommandItem, block: str) -> str:
    limit = sitting.transaction.config.limits.press_length
    if len(block) > limit:
        raise RefusalError(f"The text is {len(block):,} characters long, and the limit is {limit:,}.")
    if not (said.closed or block.strip()):
        raise RefusalError("There is no text under it. Put your words on the lines below it, and then a line END.")
    if not said.closed:
        sitting.confirm(unclosed(said))
    return block.strip("\n")


def unclosed(said: CommandItem) -> str:
    lines = len((said.block or "").strip().splitlines())
    return (
        f"Its {units()[said.command.name].keywords} has no END line, so {counted(lines, 'line')} after it would be "
        "taken as its text, even any meant as orders. To mend that, send it again with END under the text."
    )


def check_state(game: Game, states: Collection[GameState]) -> None:
    if game.state not in states:
        raise RefusalError(f"The game {game.name} {_STATES[game.state]}.")


@contextmanager
def understood() -> Iterator[None]:
    """The readers in `language` raise ValueError with a message for the writer."""
    try:
        yield
    except ValueError as error:
        raise RefusalError(str(error)) from None


def admit(sitting: Sitting, name: str) -> None:
    """The one place that decides whether this person may give this command now."""
    unit = units()[name]
    if unit.who is Who.EDITOR:
        _admit_editor(sitting)
    elif unit.who is Who.PLAYER:
        _ = sitting.seat  # It refuses a writer who has none.
    elif unit.who is not Who.ANYONE:
        _admit_gm(sitting, sitting.game, impartial=unit.who is Who.REFEREE)
    if unit.when is not None:
        check_state(sitting.game, unit.when)
    if name in _NEED_A_BOARD and is_by_hand(sitting.game.variant):
        raise RefusalError(f"The game {sitting.game.name} is judged by hand, so the judge has no board for it.")
    if unit.who not in (Who.ANYONE, Who.EDITOR) and not unit.looks_only and sitting.confirmed:
        sitting.check_phase_open(sitting.game)
    if unit.confirm:
        sitting.confirm(f"{unit.keywords} is always confirmed, since a reply address can be forwarded.")


def _admit_editor(sitting: Sitting) -> None:
    if not sitting.transaction.is_editor(sitting.person):
        raise RefusalError("Only the zine's gamesmasters can do that.")
    if not sitting.proof.covers(None, Role.GM):
        sitting.confirm("It came to a reply address that is for one game, and it speaks for the whole zine.")


def _admit_gm(sitting: Sitting, game: Game, impartial: bool) -> None:
    if not sitting.is_gm(game):
        raise RefusalError(f"Only the GM of {game.name} can do that.")
    entered = game.member(sitting.person, Standing.ENTRANT)
    if impartial and (entered or sitting.person not in sitting.transaction.referees(game)):
        raise RefusalError(f"You play in {game.name}, so only its guest GM can do that.")
    sitting.act_as(game, Role.GM)
