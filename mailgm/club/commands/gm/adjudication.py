"""The GM's commands about adjudication: previews, runs, overrides, rulings and polls."""

from sqlalchemy import func, select

from mailgm.club.commands.request import RefusalError, Sitting
from mailgm.club.commands.table import IN_PLAY, NOT_OVER, Who, admit, command, understood
from mailgm.club.games import compute, deadlines, endings, history, polls
from mailgm.club.turns import by_hand, commit
from mailgm.language.orders.read import read_orders
from mailgm.language.orders.write import print_order, write_order
from mailgm.language.powers import read_power
from mailgm.parts import is_by_hand
from mailgm.reports.receipts import doubts
from mailgm.reports.words import explain, listed
from mailgm.rules import play
from mailgm.rules.orders import Order, Override
from mailgm.rules.sheet import OrderSheet
from mailgm.rules.spelling import fold
from mailgm.store.games import Game, GameState
from mailgm.store.log import Column, GameCopy, Topic

_UNTIL_THE_FINAL_REPORT = (*NOT_OVER, GameState.ENDED)


@command("PREVIEW", Who.REFEREE, IN_PLAY, looks_only=True)
def preview(sitting: Sitting) -> None:
    """Shows you alone what the results would be if the phase ran now, or in a game judged by hand, the orders."""
    if is_by_hand(sitting.game.variant):
        sitting.say(by_hand.bundle(sitting.game))
        return
    sitting.say(
        "This is a preview. Nothing has run, and no one else sees it.",
        commit.preview(sitting.transaction, sitting.game),
    )


@command("PROCESS [phase]", Who.GM, (*IN_PLAY, GameState.ENDED))
def process(sitting: Sitting, text: str | None) -> None:
    """Runs the open phase now. If you name a phase that has already run, nothing happens. In a game that is over, it
    sends the final report."""
    transaction, game = sitting.transaction, sitting.game
    text = None if text and text.strip(".").lower() in ("now", game.name) else text
    phase = game.variant.calendar.find(text, game.position.phase) if text else None
    if text and (phase is None or phase > game.position.phase):
        raise RefusalError(f"The open phase is {game.phase_title}.")
    if phase and (phase < game.position.phase or not game.in_play):
        sitting.say(f"{game.variant.calendar.title(phase)} has already run, so nothing was done.")
        return
    sitting.check_not_late(game, names_phase=phase is not None)
    if not game.in_play:
        endings.close(transaction, game)
        sitting.say("The final report has gone out.")
        return
    if silent := compute.silent(game):
        names = (
            listed(game.power_name(seat.power) for seat in silent)
            if sitting.person in transaction.referees(game)
            else "a power"
        )
        sitting.confirm(
            f"There are no orders from {names} for {game.phase_title}, and PROCESS would run it without them."
        )
    if is_by_hand(game.variant):
        by_hand.hand_over(transaction, game)
        sitting.say(f"{game.phase_title} is closed, and its orders are on their way to its GM.")
        return
    title = game.phase_title
    commit.process(transaction, game)
    sitting.fresh.add(game.id)
    sitting.say(
        f"{title} has run, and the results have gone out. {deadlines.in_words(transaction, game, sitting.person)}".strip()
    )


@command("BECOME <power>", Who.REFEREE, IN_PLAY, admits_itself=True)
def become(sitting: Sitting, name: str) -> None:
    """Lets you write as that power from here on, even when orders are locked. Its player gets a copy of the receipt.
    BECOME GM makes the lines after it your own again."""
    game = sitting.selected
    if game and sitting.is_gm(game) and fold(name) in ("gm", "master") and not game.variant.find_power(name):
        sitting.select(game)
        return
    if game and not sitting.is_gm(game) and not sitting.line.startswith("BECOME") and not game.variant.find_power(name):
        return
    try:
        admit(sitting, "become")
        with understood():
            power = read_power(name, sitting.game.variant)
        if power not in sitting.game.variant.played_powers:
            raise RefusalError("No one plays that power, and its units only hold.")
    except RefusalError:
        sitting.lost = sitting.lost or "The lines after a BECOME that failed were not used."
        raise
    sitting.became = power
    sitting.account(sitting.game.seat(power)).by_gm = True


@command("OVERRIDE <order> SUCCEEDS|FAILS BECAUSE <reason>", Who.REFEREE, IN_PLAY)
def override(sitting: Sitting, text: str, outcome: str, because: str | None) -> None:
    """Makes an order of the open phase succeed or fail, and the others give way. It prints with its reason."""
    game = sitting.game
    if because is None:
        raise RefusalError("An override prints with its reason, so add BECAUSE and the reason.")
    sitting.check_phase_open(game)
    order, on_file = _order_meant(sitting, game, text)
    ruling = Override(order, outcome.upper() == "SUCCEEDS", because)
    rulings = (*(each for each in game.overrides if each.order != order), ruling)
    sheets = compute.sheets_to_use(game)
    if not on_file:
        sheets[order.power] = sheets[order.power].amended(OrderSheet((order,)))
    before = compute.play_with(game.variant, game.position, sheets, rulings[:-1])[1]
    if compute.play_with(game.variant, game.position, sheets, rulings)[1] != (*before, ruling):
        fault = play.check(game.variant, game.position, order)
        why = explain(fault, game.variant) if fault else "the other orders and overrides can't be adjudicated around it"
        raise RefusalError(f"That result is impossible: {why}. PLACE and DELETE can move a unit by hand.")
    game.overrides = rulings
    history.write(sitting.transaction, game, Topic.OVERRIDE, ruling)
    warning = "" if on_file else " That order isn't on file yet, and the override lapses unless it is given."
    sitting.say(
        f"{print_order(order, game.variant)} will {'succeed' if ruling.succeeds else 'fail'}.{warning} "
        "PREVIEW shows what follows."
    )


def _order_meant(sitting: Sitting, game: Game, text: str) -> tuple[Order, bool]:
    """The order on file that the text means, or else the text's own order if nothing is on file in its place."""
    reading = read_orders([text], game.variant, game.position, None, limits=sitting.transaction.config.limits)
    if len(reading.sheet.orders) != 1:
        raise RefusalError("\n".join(["Name one order.", *filter(None, doubts(game.variant, [reading]))]))
    (order,) = reading.sheet.orders
    if order.power not in game.variant.played_powers:
        raise RefusalError("No player has that unit.")
    rivals = [each for each in compute.sheets_to_use(game)[order.power].orders if each.slot == order.slot]
    for given in rivals:
        if write_order(given, game.variant).removesuffix(" VIA") == write_order(order, game.variant).removesuffix(
            " VIA"
        ):
            return given, True
    near = list(dict.fromkeys(each for each in rivals if game.variant.resolver.answers_to(each, order)))
    if len(near) > 1:
        raise RefusalError(f"That may be {' or '.join(print_order(each, game.variant) for each in near)}. Say which.")
    if near:
        return near[0], True
    if rivals and not order.shares_slot:
        raise RefusalError(f"The order on file is {print_order(rivals[0], game.variant)}. BECOME lets you change it.")
    return order, False


@command("RULING ... END", Who.GM, _UNTIL_THE_FINAL_REPORT)
def ruling(sitting: Sitting, text: str) -> None:
    """A numbered ruling. It prints with the next results, and RULINGS lists it for good."""
    transaction, game = sitting.transaction, sitting.game
    made = select(func.count()).where(GameCopy.game_id == game.id, GameCopy.column == Column.RULING)
    number = transaction.session.scalars(made).one() + 1
    history.add_news(transaction, game, _not_empty(text), Column.RULING, f"Ruling {number}:")
    sitting.say(f"Ruling {number} will print with the next results.")


@command("COMMENT ... END", Who.GM, _UNTIL_THE_FINAL_REPORT)
def comment(sitting: Sitting, text: str) -> None:
    """Your remarks, printed with the next results."""
    history.add_news(sitting.transaction, sitting.game, _not_empty(text), Column.COMMENT)
    sitting.say("Your comment will print with the next results.")


def _not_empty(text: str) -> str:
    if not text.strip():
        raise RefusalError("It is empty.")
    return text


@command("POLL <question>", Who.GM, IN_PLAY)
def poll(sitting: Sitting, question: str) -> None:
    """Puts a question to the players. It closes when all have voted or the phase runs, and the totals are printed."""
    transaction, game = sitting.transaction, sitting.game
    polls.close(transaction, game)
    game.poll = question
    text = f"The GM asks: {question}\n\nReply VOTE YES or VOTE NO before the deadline. Only the totals are told."
    deadlines.announce(transaction, game, "a question from the GM", text, game.players)
    sitting.say("Your question has gone to the players.")
