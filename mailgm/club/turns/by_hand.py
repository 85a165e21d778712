"""The judge's part in a game that the GM judges: naming its seats and turns, and handing over the sealed orders."""

import re
from collections.abc import Sequence

from mailgm.club import outbox
from mailgm.club.commands import table
from mailgm.club.commands.request import RefusalError
from mailgm.club.context import Transaction
from mailgm.club.games import compute, setup
from mailgm.club.letters import receipt
from mailgm.club.outbox import notices
from mailgm.language.commands import Command
from mailgm.language.orders.write import print_order
from mailgm.parts import NamedTurns
from mailgm.reports.results import Section, as_text
from mailgm.rules.sheet import OrderSheet
from mailgm.rules.spelling import fold
from mailgm.store.games import Game, Lock, Seat, Standing

_MOST_SEATS, _MOST_TURNS = 50, 500


def is_command(command: Command) -> bool:
    """In a player's letter, "Place 3 in Poland" is an order. Capitals mark a command that has more words after it."""
    if command.opens_block or command.secret:
        return True
    if table.units()[command.name].who not in (table.Who.ANYONE, table.Who.PLAYER) and command.name != "set":
        return False
    bare = not any(command.arguments) and command.name not in ("standby", "withdraw")  # Either may well be an order.
    unmistakable = command.name in ("game", "roll", "vote", "clear") or command.name.startswith("set_")
    return bare or unmistakable or command.line.split()[0].isupper()


def name_seats(transaction: Transaction, game: Game, names: Sequence[str]) -> None:
    """A seat that keeps its name keeps its player."""
    names = _checked(names, _MOST_SEATS, "seats")
    powers = {re.sub(r"\W+", "_", name.upper()).strip("_"): {"name": name} for name in names}
    if "gm" in map(fold, names) or "all" in map(fold, names) or len(powers) < len(names):
        raise RefusalError("A seat can't be called GM or ALL, or be named like another.")
    kept = [seat for seat in game.seats if seat.player]
    if any(seat.power not in powers for seat in kept) or len(powers) < len(kept) + len(game.people(Standing.ENTRANT)):
        raise RefusalError("That would leave someone who has entered the game without a seat.")
    setup.change_rules(transaction, game, {**game.variant.data, "powers": powers})


def name_turns(transaction: Transaction, game: Game, names: Sequence[str]) -> None:
    """The names are for the turns that haven't opened yet."""
    calendar, data = game.variant.calendar, game.variant.data
    opened = game.position.phase.year if game.in_play else 0
    earlier = [calendar.title(calendar.phase(number, 0)) for number in range(1, opened + 1)]
    every = _checked([*earlier, *names], _MOST_TURNS, "turns")
    parts = [{**row, "names": every} if row["use"] == NamedTurns.name else row for row in data["parts"]]
    setup.change_rules(transaction, game, {**data, "parts": parts})


def _checked(names: Sequence[str], most: int, what: str) -> list[str]:
    plain = [receipt.plain_name(name).strip(". ") for name in names]
    if not all(map(fold, plain)) or len(set(map(fold, plain))) < len(plain) or len(plain) > most:
        raise RefusalError(f"Give up to {most} {what} different names, with commas between them.")
    return plain


def bundle(game: Game) -> str:
    silent, sheets = compute.silent(game), compute.sheets_to_use(game)
    return as_text([_sealed_orders(game, seat, sheets[seat.power], seat in silent) for seat in game.seats])


def _sealed_orders(game: Game, seat: Seat, used: OrderSheet, missed: bool) -> Section:
    letters = [print_order(order, game.variant) for order in used.orders]
    if len(letters) > 1:
        letters = [f"[Letter {number} of {len(letters)}]\n{text}" for number, text in enumerate(letters, 1)]
    state = ["No player."] if seat.player is None else ["NMR: no orders were received."] if missed else []
    state += ["That is a second miss in a row, so these are the standby's orders."] if missed and letters else []
    state += ["These came in the grace period."] if seat.used_grace else []
    return Section(game.power_name(seat.power), "\n\n".join([*state, *letters]))


def hand_over(transaction: Transaction, game: Game) -> None:
    """Lock the orders and send them to the GM. The turn then waits for the report."""
    game.lock, game.wake = Lock.REVIEW, None
    if not notices.record(game, notices.SEALED_ORDERS):
        return
    how = (
        f"These are the orders for {game.phase_title}. They are locked, and only you have seen them.\n\n"
        "Reply with your report between a line REPORT and a line END, and attach a picture if you like. "
        "A private note goes between a line NOTE TO and a seat's name, and a line END."
    )
    outbox.tell_gm(transaction, game, f"the orders for {game.phase_title}", f"{how}\n\n{bundle(game)}")
