"""What a letter's items cost of its budget of work, and what the sender is told when that runs out.

Reading orders and asking the database are counted where they happen. The rest of a command's work is estimated here.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

from mailgm import budget
from mailgm.club.commands.refusal import RefusalError
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.script import CommandItem, Item, LinesItem
from mailgm.club.commands.spec import CommandSpec
from mailgm.language.orders.wrapping import read_ahead
from mailgm.limits import Limits
from mailgm.parts import is_by_hand
from mailgm.store.games import Game

_RAN_SHORT = (
    "Your letter needs more work than I can give to one letter, so I may have missed some of it. "
    "Only what this mail shows was done. Please send the rest in shorter letters."
)
_NO_WORK_LEFT = "Your letter needs more work than I can give to one letter. Please send this in another."


_STEPS_PER_UNIT_PLAYED = 15
_STEPS_PER_MAP = 12_000
_CHARACTERS_PER_STEP = 20


def read_lines_ahead(items: Sequence[Item], game: Game | None, limits: Limits) -> None:
    """Do the slow part of reading the letter's orders, and then its trials, before anything is changed.

    The budget keeps the results. So on SQLite, the write lock isn't yet held while this work is done.
    """
    if game is None or not game.in_play or is_by_hand(game.variant):
        return
    runs = [item.lines for item in items if isinstance(item, LinesItem)]
    for item in items:
        if isinstance(item, CommandItem) and item.command.name == "try" and item.block:
            runs.append(tuple(item.block.split("\n")))
    for lines in runs:
        read_ahead(lines, game.variant, limits)


def with_warning(notes: Sequence[str]) -> tuple[str, ...]:
    """Add a warning to the notes on how a letter was read, if any of its work has been left out."""
    if budget.has_run_short() and _RAN_SHORT not in notes:
        return (*notes, _RAN_SHORT)
    return tuple(notes)


def refuse_the_rest(reply: Reply, first: Item) -> None:
    """Say that the letter was obeyed only as far as this item."""
    if isinstance(first, LinesItem):
        line = next((line for line in first.lines if line.strip()), "")
    else:
        line = first.command.line
    reply.stop_at(line, f"Nothing from there on was done. {_NO_WORK_LEFT}")


@contextmanager
def counted(request: Request, reply: Reply, spec: CommandSpec) -> Iterator[None]:
    """Count the work of the command that is obeyed in the block. Refuse one that only shows, if work is short."""
    said_before = len(reply.paragraphs)
    enclosed_before = len(reply.enclosures)
    budget.spend(spec.steps)
    with budget.up_to(budget.FOR_SHOWING) if spec.only_shows else nullcontext():
        if spec.only_shows and budget.is_spent():
            raise RefusalError(_NO_WORK_LEFT)
        yield

    game = request.selection.game
    if game and spec.plays_a_phase:
        budget.spend(_STEPS_PER_UNIT_PLAYED * len(game.position.units))
    characters = sum(len(paragraph) for paragraph in reply.paragraphs[said_before:])
    budget.spend(characters // _CHARACTERS_PER_STEP)
    for enclosure in reply.enclosures[enclosed_before:]:
        if enclosure.is_map_to_draw:
            budget.once(("map", enclosure.digest), lambda: (None, _STEPS_PER_MAP))
