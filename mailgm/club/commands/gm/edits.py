"""The GM's commands that change the position by hand."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from mailgm.club.commands.arguments import (
    require_country,
    sentence_ending,
)
from mailgm.club.commands.refusal import RefusalError, refusing_bad_values
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import NOT_OVER, Who, command
from mailgm.club.context import Job
from mailgm.club.games import deadlines, history
from mailgm.club.games.history import Edit
from mailgm.language.orders.read import read_province, read_unit
from mailgm.language.orders.stacks import read_stack
from mailgm.language.orders.write import print_units
from mailgm.language.powers import leading_power
from mailgm.reports.words import listed
from mailgm.rules.position import NOBODY, Position, Unit, UnitKind
from mailgm.rules.spelling import fold
from mailgm.store.games import Game
from mailgm.store.log import Topic

_NO_OWNER = ("neutral", "none", "nobody", "unowned")


@command(
    "PLACE <power> <unit> [BECAUSE <reason>]", Who.REFEREE, NOT_OVER, needs_board=True, divides_orders=True, steps=100
)
def place(request: Request, reply: Reply, text: str, because: str | None) -> None:
    """Puts a unit on the board, as in PLACE France A Par. Everyone is told."""
    game = request.require_game()
    words = text.split()
    words_in_name, power = leading_power(words, game.variant)
    power = power or require_country(game, words[0])
    placed = _require_units(game, " ".join(words[words_in_name:]), power)
    if not game.variant.can_stand(placed[0]):
        raise RefusalError("That unit can't stand there.")
    if not game.variant.resolver.has_room(game.position, placed):
        province = game.variant.board.name(placed[0].province)
        raise RefusalError(f"There is no room in {province}. DELETE what is there first.")
    edited = replace(game.position, units=(*game.position.units, *placed))
    _edit(request, reply, edited, f"placed {_in_words(game, placed)}", because)


@command("DELETE <unit> [BECAUSE <reason>]", Who.REFEREE, NOT_OVER, needs_board=True, divides_orders=True, steps=100)
def delete(request: Request, reply: Reply, text: str, because: str | None) -> None:
    """Takes a unit off the board, as in DELETE A Par. Everyone is told."""
    game = request.require_game()
    removed = _require_units(game, text, NOBODY, game.position)
    if not Counter(removed) <= Counter(game.position.units):
        raise RefusalError("There is no such unit on the board.")
    remaining = list(game.position.units)
    for unit in removed:
        remaining.remove(unit)
    edited = replace(game.position, units=tuple(remaining))
    _edit(request, reply, edited, f"removed {_in_words(game, removed)}", because)


def _require_units(game: Game, text: str, power: str, position: Position | None = None) -> tuple[Unit, ...]:
    with refusing_bad_values():
        stack = read_stack(game.variant.resolver, text, power, position)
        return stack or (read_unit(text, game.variant, power, position),)


def _in_words(game: Game, units: Sequence[Unit]) -> str:
    words = f"{game.country_name(units[0].power)}'s {listed(print_units(units, game.variant))}"
    for unit in units:
        if unit.cargo and unit.cargo.power != unit.power:
            return f"{words}, with {game.country_name(unit.cargo.power)}'s troops aboard"
    return words


@command(
    "OWNER <province> <power> [BECAUSE <reason>]",
    Who.REFEREE,
    NOT_OVER,
    needs_board=True,
    divides_orders=True,
    steps=100,
)
def owner(request: Request, reply: Reply, text: str, because: str | None) -> None:
    """Gives a supply centre to a power, or to NEUTRAL. Everyone is told."""
    game = request.require_game()
    board = game.variant.board
    province_name, power_name = _split_province_and_power(game, text)
    power = None if fold(power_name) in _NO_OWNER else require_country(game, power_name)
    with refusing_bad_values():
        center = read_province(province_name, game.variant)
    if center not in board.centers:
        raise RefusalError(f"{board.name(center)} is not a supply centre.")
    centers = dict(game.position.centers)
    centers.pop(center, None)
    if power:
        centers[center] = power
    new_owner = game.country_name(power) if power else "no one"
    edited = replace(game.position, centers=centers)
    _edit(request, reply, edited, f"given {board.name(center)} to {new_owner}", because)


def _split_province_and_power(game: Game, text: str) -> tuple[str, str]:
    """Split before the longest ending that names a power, or else before the last word."""
    words = text.split()
    for cut in range(1, len(words)):
        ending = " ".join(words[cut:])
        if game.variant.find_power(ending):
            return " ".join(words[:cut]), ending
    return " ".join(words[:-1]), words[-1]


def _edit(request: Request, reply: Reply, edited: Position, what: str, because: str | None) -> None:
    """Make this the game's position. Once the game has started, log the change and tell everyone."""
    transaction = request.transaction
    game = request.require_game()
    game.position = _without_blocked_retreats(edited, before=game.position)
    news = f"The GM has {what}{sentence_ending(because)}"
    reply.say(news)
    if not game.in_play:
        return
    history.write(transaction, game, Topic.EDIT, Edit(news, game.position))
    history.add_news(transaction, game, news)
    edits = request.progress.edits.setdefault(game.id, [])
    edits.append(news)

    def announce() -> None:
        deadlines.announce(transaction, game, "the position has changed", "\n".join(edits))

    transaction.defer(Job.ANNOUNCE_EDITS, game, announce)


def _without_blocked_retreats(edited: Position, before: Position) -> Position:
    """Stop dislodged units from retreating to a province that the edit has filled."""
    filled = _occupied(edited) - _occupied(before)
    dislodged = []
    for each in edited.dislodged:
        retreats = tuple(retreat for retreat in each.retreats if retreat.province not in filled)
        dislodged.append(replace(each, retreats=retreats))
    return replace(edited, dislodged=tuple(dislodged))


def _occupied(position: Position) -> set[str]:
    return {unit.province for unit in position.units if unit.kind is not UnitKind.PLANE}
