"""The register of game numbers, in the hobby's manner: the year, a letter for each game, and a code for the variant."""

import hashlib
from string import ascii_lowercase, ascii_uppercase
from zoneinfo import ZoneInfo

from sqlalchemy import func, select

from mailgm.club.context import Transaction
from mailgm.reports.issue.layout import Registration
from mailgm.store.games import Game, GameState, Verdict
from mailgm.store.zine import Designation

_FINISHED_LISTED = 50


def number_game(transaction: Transaction, game: Game) -> None:
    designation(transaction, game)


def designation(transaction: Transaction, game: Game) -> Designation:
    """A game that has started and has no number yet gets the next one."""
    line = transaction.session.get(Designation, game.id)
    if line is None:
        line = Designation(game_id=game.id, own="", official="", printed_to=0)
        transaction.session.add(line)
    if not line.own and game.turn:
        year, regular = (
            transaction.now.astimezone(ZoneInfo(transaction.config.judge.timezone)).year,
            game.variant.regular,
        )
        last = select(func.max(Designation.serial)).where(Designation.year == year, Designation.regular == regular)
        serial = (transaction.session.scalar(last) or 0) + 1
        line.year, line.regular, line.serial = year, regular, serial
        line.own = f"{year}{letters(serial)}{'' if regular else variant_code(game.variant.id)}"
    return line


def letters(serial: int) -> str:
    """A to Z, then AA."""
    before, last = divmod(serial - 1, 26)
    return (letters(before) if before else "") + ascii_uppercase[last]


def variant_code(variant_id: str) -> str:
    """The same in every zine and every year. Two variants may share a code, but two games never share a letter."""
    digest = hashlib.sha256(variant_id.encode()).digest()
    return "".join(ascii_lowercase[byte % 26] for byte in digest[:2])


def in_words(line: Designation) -> str:
    return line.official or (f"{line.own} (this zine's own)" if line.own else "not yet given")


def listed(transaction: Transaction) -> tuple[Registration, ...]:
    """Every game that isn't finished, and the latest of those that are."""
    numbered = (Designation.own != "") | (Designation.official != "")
    games = select(Designation, Game).join(Game, Game.id == Designation.game_id).where(numbered)
    finished = games.where(Game.state == GameState.CLOSED).order_by(Designation.printed_to.desc())
    rows = [
        *transaction.session.execute(games.where(Game.state != GameState.CLOSED)),
        *transaction.session.execute(finished.limit(_FINISHED_LISTED)),
    ]
    rows.sort(key=lambda row: (row[0].year or 9999, not row[0].regular, row[0].serial or 0, row[1].id))
    return tuple(
        Registration(line.official or line.own, bool(line.official), game.name, game.variant.name, _state(game))
        for line, game in rows
    )


def _state(game: Game) -> str:
    if game.outcome is None:
        return f"in {game.phase_title}" if game.state is GameState.RUNNING else game.state.value
    powers = ", ".join(map(game.power_name, game.outcome.powers))
    if not powers:
        return "over"
    return f"drawn between {powers}" if game.outcome.verdict is Verdict.DRAWN else f"won by {powers}"
