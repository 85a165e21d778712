"""The deadline of a game that the GM judges by hand, when the sealed orders are handed over."""

from mailgm.club import outbox
from mailgm.club.context import Transaction
from mailgm.club.games import compute, endings, motions
from mailgm.club.outbox import notices
from mailgm.language.orders.write import print_order
from mailgm.parts import mover, waits_for_its_move
from mailgm.reports.results import Section, as_text
from mailgm.rules.sheet import OrderSheet
from mailgm.store.games import Game, Seat, TurnHold


def hand_over(transaction: Transaction, game: Game) -> None:
    """Lock the orders and send them to the GM, once. The turn then waits for the GM's report."""
    if endings.end_if_carried(transaction, game, motions.silence_now(game)):
        return
    game.lock = TurnHold.REVIEW
    game.wake = None
    if not notices.record(game, notices.SEALED_ORDERS):
        return
    how_to_report = (
        f"These are the orders for {game.phase_title}. They are locked, and only you have seen them.\n\n"
        "Reply with your report between a line REPORT and a line END, and attach a picture if you like. "
        "A private note goes between a line NOTE TO and a seat's name, and a line END."
    )
    if mover(game.variant, game.position.phase):
        how_to_report += " The move is printed above your report, and the next player's time begins then."
    text = f"{how_to_report}\n\n{orders_in_words(game)}"
    outbox.tell_gm(transaction, game, f"the orders for {game.phase_title}", text, secret=True)


def orders_in_words(game: Game) -> str:
    """Write out the orders of every seat that moves in the open phase, for the GM alone."""
    silent = compute.silent(game)
    sheets = compute.sheets_to_use(game)
    moving = [seat for seat in game.seats if not waits_for_its_move(game.variant, game.position.phase, seat.power)]
    sections = [_seat_section(game, seat, sheets[seat.power], missed=seat in silent) for seat in moving]
    return as_text(sections)


def _seat_section(game: Game, seat: Seat, sheet: OrderSheet, missed: bool) -> Section:
    letters = [print_order(order, game.variant) for order in sheet.orders]
    if len(letters) > 1:
        letters = [f"[Letter {number} of {len(letters)}]\n{text}" for number, text in enumerate(letters, 1)]
    remarks = []
    if seat.player is None:
        remarks.append("No player.")
    elif missed:
        remarks.append("NMR: no orders were received.")
    if missed and letters:
        remarks.append("That is a second miss in a row, so these are the standby's orders.")
    if seat.used_grace:
        remarks.append("These came in the grace period.")
    return Section(game.power_name(seat.power), "\n\n".join([*remarks, *letters]))
