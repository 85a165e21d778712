"""The GM's commands that change the position by hand."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from mailgm.club.commands.request import RefusalError, Sitting
from mailgm.club.commands.table import NOT_OVER, Who, command, understood
from mailgm.club.context import Job
from mailgm.club.games import deadlines, history, setup
from mailgm.club.games.history import Edit
from mailgm.language.orders.read import read_province, read_unit
from mailgm.language.orders.stacks import read_stack
from mailgm.language.orders.write import print_units
from mailgm.language.powers import leading_power, read_power
from mailgm.language.setup import read_setup
from mailgm.reports import charts
from mailgm.reports.results import as_text
from mailgm.reports.words import listed
from mailgm.rules.position import NOBODY, Position, Unit, UnitKind
from mailgm.rules.spelling import fold
from mailgm.store.games import Game, GameState
from mailgm.store.log import Topic

_NO_OWNER = ("neutral", "none", "nobody", "unowned")


def _edit(sitting: Sitting, position: Position, what: str, because: str | None) -> None:
    transaction, game = sitting.transaction, sitting.game
    now, before = ({u.province for u in p.units if u.kind is not UnitKind.PLANE} for p in (position, game.position))
    taken = now - before
    dislodged = (
        replace(d, retreats=tuple(p for p in d.retreats if p.province not in taken)) for d in position.dislodged
    )
    game.position = replace(position, dislodged=tuple(dislodged))
    news = f"The GM has {what}" + (f", because {because.rstrip('.')}." if because else ".")
    sitting.say(news)
    if game.in_play:
        history.write(transaction, game, Topic.EDIT, Edit(news, game.position))
        history.add_news(transaction, game, news)
        sitting.edits.setdefault(game.id, []).append(news)
        told = sitting.edits[game.id]
        transaction.defer(
            Job.ANNOUNCE_EDITS,
            game,
            lambda: deadlines.announce(transaction, game, "the position has changed", "\n".join(told)),
        )


@command("PLACE <power> <unit> [BECAUSE <reason>]", Who.REFEREE, NOT_OVER)
def place(sitting: Sitting, text: str, because: str | None) -> None:
    """Puts a unit on the board, as in PLACE France A Par. Everyone is told."""
    game, words = sitting.game, text.split()
    size, power = leading_power(words, game.variant)
    with understood():
        placed = _units_named(game, " ".join(words[size:]), power or read_power(words[0], game.variant))
    unit = placed[0]
    if not game.variant.can_stand(unit):
        raise RefusalError("That unit can't stand there.")
    if not game.variant.resolver.has_room(game.position, placed):
        raise RefusalError(f"There is no room in {game.variant.board.name(unit.province)}. DELETE what is there first.")
    units = (*game.position.units, *placed)
    _edit(sitting, replace(game.position, units=units), f"placed {_in_words(game, placed)}", because)


def _units_named(game: Game, text: str, power: str, position: Position | None = None) -> tuple[Unit, ...]:
    return read_stack(game.variant.resolver, text, power, position) or (read_unit(text, game.variant, power, position),)


def _in_words(game: Game, units: Sequence[Unit]) -> str:
    guest = next((unit.cargo.power for unit in units if unit.cargo and unit.cargo.power != unit.power), None)
    aboard = f", with {game.power_name(guest)}'s troops aboard" if guest else ""
    return f"{game.power_name(units[0].power)}'s {listed(print_units(units, game.variant))}{aboard}"


@command("DELETE <unit> [BECAUSE <reason>]", Who.REFEREE, NOT_OVER)
def delete(sitting: Sitting, text: str, because: str | None) -> None:
    """Takes a unit off the board, as in DELETE A Par. Everyone is told."""
    game, position = sitting.game, sitting.game.position
    with understood():
        gone = _units_named(game, text, NOBODY, position)
    if not Counter(gone) <= Counter(position.units):
        raise RefusalError("There is no such unit on the board.")
    left = list(position.units)
    for unit in gone:
        left.remove(unit)
    _edit(sitting, replace(position, units=tuple(left)), f"removed {_in_words(game, gone)}", because)


@command("OWNER <province> <power> [BECAUSE <reason>]", Who.REFEREE, NOT_OVER)
def owner(sitting: Sitting, text: str, because: str | None) -> None:
    """Gives a supply centre to a power, or to NEUTRAL. Everyone is told."""
    game, words = sitting.game, text.split()
    variant = game.variant
    cut = next((n for n in range(1, len(words)) if variant.find_power(" ".join(words[n:]))), len(words) - 1)
    name = " ".join(words[cut:])
    with understood():
        power = None if fold(name) in _NO_OWNER else read_power(name, variant)
        center = read_province(" ".join(words[:cut]), variant)
    if center not in variant.board.centers:
        raise RefusalError(f"{variant.board.name(center)} is not a supply centre.")
    centers = {code: held for code, held in game.position.centers.items() if code != center} | (
        {center: power} if power else {}
    )
    what = f"given {variant.board.name(center)} to {game.power_name(power) if power else 'no one'}"
    _edit(sitting, replace(game.position, centers=centers), what, because)


@command("POSITION ... END", Who.REFEREE, (GameState.FORMING,))
def position(sitting: Sitting, text: str) -> None:
    """Starts a game from this position. Give the phase on one line, then lines like "France: A Par, F Bre" and
    "France owns: Par, Bre". JSON works too."""
    game = sitting.game
    with understood():
        setup.set_position(sitting.transaction, game, read_setup(text, game.variant, game.seed))
    shown = [charts.units_section(game.variant, game.position), charts.centre_chart(game.variant, game.position)]
    sitting.say(f"The game {game.name} will start in {game.phase_title}.", as_text(shown))
