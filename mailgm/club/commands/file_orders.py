"""Putting a letter's orders on file, and accounting for them in the receipt."""

from collections.abc import Sequence
from datetime import timedelta

from mailgm.club import outbox
from mailgm.club.commands import choose_game
from mailgm.club.commands.request import Account, RefusalError, Sitting
from mailgm.club.commands.table import IN_PLAY, check_state
from mailgm.club.games import compute, deadlines
from mailgm.club.outbox import notices
from mailgm.language.orders.read import Reading, looks_like_order, read_orders
from mailgm.parts import Sealed, is_by_hand
from mailgm.reports import receipts
from mailgm.rules import play
from mailgm.rules.position import Position
from mailgm.rules.sheet import OrderSheet
from mailgm.store.games import Game, Lock, Seat
from mailgm.store.people import Role

EVERY_SLOT = "*"
"""The stamp of a CLEAR ALL."""

_LOCKS = {
    Lock.REVIEW: "The phase has closed, and orders are locked while the GM reviews the result.",
    Lock.ROLLBACK: "This phase was rolled back. Everyone has seen the orders, so they are locked. Ask the GM.",
}


def take(sitting: Sitting, lines: Sequence[str]) -> None:
    """`lines` may be nothing but chat, which is no reason to refuse or to hold anything."""
    game = None if sitting.lost else sitting.selected
    seat = game and game.in_play and sitting.own_seat()
    if not (game and seat):
        variants = (
            [game.variant]
            if game and not is_by_hand(game.variant)
            else choose_game.variants_of(sitting.transaction, sitting.person)
        )
        limit = sitting.transaction.config.limits.line_length
        if any(looks_like_order(line, variant) for line in lines if len(line) <= limit for variant in variants):
            check_state(sitting.game, IN_PLAY)
            _ = sitting.seat  # It refuses a writer who has none.
        return
    account = Account(game, seat, game.turn, shadow=seat.standby is sitting.person)
    reading = _read(sitting, account, lines)
    if reading.is_empty:
        sitting.names_phase |= reading.names_phase
        return
    account = open_for_change(sitting, reading.names_phase or not reading.sheet)
    account.readings.append(reading)
    later = ordered_since(sitting, account, reading.sheet.slots)
    if later and not account.game.settings.anonymous:
        account.remarks.append("Where a later letter of yours gave other orders, the later ones stand.")
    put(sitting, account, sheet_of(account).amended(reading.sheet, later), reading.sheet.slots - later)


def _read(sitting: Sitting, account: Account, lines: Sequence[str]) -> Reading:
    game, power, limits = account.game, account.seat.power, sitting.transaction.config.limits
    if not is_by_hand(game.variant):
        return read_orders(lines, game.variant, view_of(account), power, sheet_of(account), limits)
    text, on_file = "\n".join(lines).strip("\n"), sheet_of(account).orders
    if len(text) + sum(len(order.text) for order in on_file if isinstance(order, Sealed)) > limits.press_length:
        raise RefusalError(f"A turn's orders can be {limits.press_length:,} characters long. CLEAR ALL makes room.")
    sealed = Sealed(power, text, f"{stamp_of(sitting)} {len(on_file)}")
    return Reading(OrderSheet((sealed,)), names_phase=game.phase_title.casefold() in text.casefold()[:200])


def open_for_change(sitting: Sitting, names_phase: bool) -> Account:
    """The sender's orders, once it is clear that this letter may change them."""
    game, seat = sitting.game, sitting.own_seat() or sitting.seat
    if not sitting.became:
        sitting.act_as(game, Role.PLAYER)
    sitting.check_not_late(game, names_phase)
    if not (sitting.became or sitting.decoy):
        _check_in_time(sitting, game, seat)
    account = sitting.account(seat)
    account.by_gm |= sitting.became is not None
    return account


def view_of(account: Account) -> Position:
    """A standby learns the power's secrets only on taking the seat."""
    return play.view(account.game.variant, account.game.position, None if account.shadow else account.seat.power)


def sheet_of(account: Account) -> OrderSheet:
    return (account.seat.shadow or OrderSheet()) if account.shadow else account.seat.sheet


def stamp_of(sitting: Sitting) -> tuple[int, int]:
    return round(sitting.arrived.timestamp() * 1e6), sitting.letter_id


def ordered_since(sitting: Sitting, account: Account, slots: frozenset[str]) -> frozenset[str]:
    """Those of the slots that a letter which arrived after this one has ordered. This one may have been held."""
    stamp, stamps = stamp_of(sitting), {} if account.shadow else account.seat.stamps or {}
    return frozenset(slot for slot in slots if max(stamps.get(slot, stamp), stamps.get(EVERY_SLOT, stamp)) > stamp)


def put(sitting: Sitting, account: Account, sheet: OrderSheet, slots: frozenset[str]) -> None:
    game, seat = account.game, account.seat
    if account.shadow:
        seat.shadow = sheet
        return
    if game.deadline and sitting.arrived > game.deadline and not sitting.became and compute.has_orders(sheet):
        seat.used_grace = True
    seat.sheet, seat.stamps = sheet, {**(seat.stamps or {}), **dict.fromkeys(slots, stamp_of(sitting))}
    if game.lock is Lock.REVIEW and not sitting.became:  # A held letter has changed what the GM was shown.
        notices.forget(game, notices.REVIEW)
    deadlines.wake_if_it_may_run(sitting.transaction, game)


def account_for(sitting: Sitting, account: Account) -> list[str]:
    """The receipt's paragraphs for one seat. The last is the deadline."""
    game, power = account.game, account.seat.power
    if account.turn != game.turn or not game.in_play:
        excerpts = (receipts.excerpt(text) for reading in account.readings for text in reading.unread)
        unread = receipts.listing("These lines didn't count:", excerpts)
        taken = f"The orders for {game.power_name(power)} were taken before that phase closed."
        return [unread, taken] if unread else [taken]
    paragraphs = receipts.receipt(game.variant, view_of(account), power, sheet_of(account), account.readings)
    if account.shadow and not game.settings.anonymous:
        paragraphs.append("These are shadow orders. They are used only if the player misses this move too.")
    return [
        *paragraphs,
        *account.remarks,
        f"Game {game.name}. {deadlines.in_words(sitting.transaction, game, sitting.person)}",
    ]


def copy_to_players(sitting: Sitting) -> None:
    """A player hears of whatever the GM has done in their name."""
    for account in sitting.accounts.values():
        game, player = account.game, account.seat.player
        if account.by_gm and player and game.settings.anonymous:
            text = "The GM has written to the judge in your name. STATUS shows what you now have on file."
            outbox.notify(sitting.transaction, [player], game, "the GM has written for you", text)
        elif account.by_gm and player:
            opening = f"The GM has written to the judge as {game.power_name(account.seat.power)}. This is your copy."
            said = [
                *account_for(sitting, account)[:-1],
                *account.said,
                deadlines.in_words(sitting.transaction, game, player),
            ]
            outbox.notify(
                sitting.transaction,
                [player],
                game,
                "the GM has written for you",
                "\n\n".join([opening, *filter(None, said)]),
            )


def _check_in_time(sitting: Sitting, game: Game, seat: Seat) -> None:
    """Lateness goes by when the letter arrived. After the deadline, only a power with no orders may still send some."""
    deadline = game.deadline
    in_time = deadline is not None and sitting.arrived <= deadline <= sitting.transaction.now
    if game.lock and not (game.lock is Lock.REVIEW and in_time):
        raise RefusalError(_LOCKS[game.lock])
    if deadline is None or sitting.arrived <= deadline:
        return
    passed = f"The deadline for {game.phase_title} was {sitting.when(deadline)}"
    shadow = seat.standby is sitting.person
    if compute.has_orders(seat.shadow if shadow else seat.sheet) and not (seat.used_grace and not shadow):
        raise RefusalError(f"{passed}, so your orders on file are locked.")
    still_waiting = game.turn == 1 or notices.is_recorded(game, notices.WAITING)
    if sitting.arrived > deadline + timedelta(seconds=game.settings.grace) and not still_waiting:
        raise RefusalError(f"{passed}, and the grace period is over too.")
