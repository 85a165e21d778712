"""The register of game numbers, in the hobby's manner: the year, a letter for each game, and a code for the variant."""

import hashlib
from string import ascii_lowercase, ascii_uppercase
from zoneinfo import ZoneInfo

from sqlalchemy import func, select

from mailgm.club.context import Transaction
from mailgm.reports.issue.layout import Registration
from mailgm.store.games import Game, GameState, Verdict
from mailgm.store.zine import GameNumber

_FINISHED_LISTED = 50
_AFTER_EVERY_YEAR = 9999


def number_game(transaction: Transaction, game: Game) -> None:
    """Give the game the next number, if it has started and has none yet."""
    designation(transaction, game)


def designation(transaction: Transaction, game: Game) -> GameNumber:
    """Return the game's line in the register. A game that has started and has no number yet gets the next one."""
    line = transaction.session.get(GameNumber, game.id)
    if line is None:
        line = GameNumber(game_id=game.id, own="", official="", printed_to=0)
        transaction.session.add(line)
    if game.turn and not line.own:
        _give_next_number(transaction, game, line)
    return line


def letters(serial: int) -> str:
    """Write a game's place in its year as letters: A to Z, then AA."""
    before, last = divmod(serial - 1, 26)
    prefix = letters(before) if before else ""
    return prefix + ascii_uppercase[last]


def variant_code(variant_id: str) -> str:
    """Return a variant's two letters, which are the same in every zine and every year.

    Two variants may share a code, but two games never share a letter.
    """
    digest = hashlib.sha256(variant_id.encode()).digest()
    return "".join(ascii_lowercase[byte % 26] for byte in digest[:2])


def in_words(line: GameNumber) -> str:
    """Give a game's official number, or else the zine's own."""
    if line.official:
        return line.official
    if line.own:
        return f"{line.own} (this zine's own)"
    return "not yet given"


def listed(transaction: Transaction) -> tuple[Registration, ...]:
    """Return the register as an issue prints it: every game that isn't finished, and the latest of those that are."""
    has_number = (GameNumber.own != "") | (GameNumber.official != "")
    games = select(GameNumber, Game).join(Game, Game.id == GameNumber.game_id).where(has_number)
    unfinished = games.where(Game.state != GameState.CLOSED)
    finished = games.where(Game.state == GameState.CLOSED).order_by(GameNumber.printed_to.desc())
    rows = [*transaction.session.execute(unfinished), *transaction.session.execute(finished.limit(_FINISHED_LISTED))]
    rows.sort(key=lambda row: _in_order_of_number(row.GameNumber))
    return tuple(_registration(line, game) for line, game in rows)


def _give_next_number(transaction: Transaction, game: Game, line: GameNumber) -> None:
    """Regular games and variant games are lettered in two series, each of which starts again every year."""
    year = transaction.now.astimezone(ZoneInfo(transaction.config.judge.timezone)).year
    regular = game.variant.regular
    last = select(func.max(GameNumber.serial)).where(GameNumber.year == year, GameNumber.regular == regular)
    serial = (transaction.session.scalar(last) or 0) + 1
    code = "" if regular else variant_code(game.variant.id)
    line.year = year
    line.regular = regular
    line.serial = serial
    line.own = f"{year}{letters(serial)}{code}"


def _in_order_of_number(line: GameNumber) -> tuple[int, bool, int, int]:
    return line.year or _AFTER_EVERY_YEAR, not line.regular, line.serial or 0, line.game_id


def _registration(line: GameNumber, game: Game) -> Registration:
    return Registration(line.official or line.own, bool(line.official), game.heading, game.variant.name, _state(game))


def _state(game: Game) -> str:
    if game.outcome is None:
        return f"in {game.phase_title}" if game.state is GameState.RUNNING else game.state.value
    powers = ", ".join(map(game.power_name, game.outcome.powers))
    if not powers:
        return "over"
    if game.outcome.verdict is Verdict.DRAWN:
        return f"drawn between {powers}"
    return f"won by {powers}"
