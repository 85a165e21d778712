"""The link that opens a new letter with a line for each of a power's units, or for each place where it can build."""

from urllib.parse import quote

from mailgm.club.context import Transaction
from mailgm.language.orders.blank_form import blank_build_lines, blank_lines
from mailgm.reports import legal_moves
from mailgm.rules import play
from mailgm.rules.position import Unit
from mailgm.store.games import Game
from mailgm.store.people import Person


def for_power(transaction: Transaction, game: Game, power: str) -> str | None:
    """Make the mailto link (RFC 6068), or return None if the power has nothing to order.

    It holds no key, since mail gets forwarded. Its subject names the phase, so an old link can't order a new one.
    """
    if not game.in_play:
        return None
    position = play.view(game.variant, game.position, power)
    units: list[Unit] = []
    build_lines: list[str] = []
    for each in game.side_of(power):
        duty = game.variant.resolver.duty(position, each)
        units += position.units_of(each) if duty.removals else duty.units
        if duty.builds:
            build_lines += blank_build_lines(legal_moves.buildable(game.variant, position, each), game.variant)
    lines = [*blank_lines(units, game.variant), *build_lines]
    if not lines:
        return None
    subject = f"{game.label}: orders for {game.phase_title}"
    body = "\r\n".join([f"GAME {game.name}", "", *lines, ""])
    address = quote(transaction.config.judge.address, safe="@")
    return f"mailto:{address}?subject={quote(subject, safe='')}&body={quote(body, safe='')}"


def for_reader(transaction: Transaction, game: Game, reader: Person) -> str | None:
    """Make the link for the reader's own power. An anonymous game has none, since it would show their country."""
    seat = game.seat_of(reader)
    if seat is None or game.settings.anonymous:
        return None
    return for_power(transaction, game, seat.power)
