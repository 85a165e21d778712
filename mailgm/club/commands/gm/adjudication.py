"""The GM's commands about adjudication: previews, runs, overrides, rulings and polls."""

from sqlalchemy import func, select

from mailgm.club.commands import file_orders, lateness, permissions
from mailgm.club.commands.arguments import (
    require_power,
)
from mailgm.club.commands.player import practice
from mailgm.club.commands.refusal import NeedsConsentError, RefusalError, require_text
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import IN_PLAY, NOT_OVER, Argument, Example, Situation, Who, command
from mailgm.club.games import compute, deadlines, endings, history, motions
from mailgm.club.turns import by_hand, commit
from mailgm.language.orders.read import read_orders
from mailgm.language.orders.write import print_order, write_order
from mailgm.parts import is_by_hand
from mailgm.reports.receipts import doubts
from mailgm.reports.words import explain, listed
from mailgm.rules import play
from mailgm.rules.orders import Order, Override
from mailgm.rules.sheet import OrderSheet
from mailgm.rules.spelling import fold
from mailgm.store.games import Game, GameState
from mailgm.store.log import CopyKind, GameCopy, Topic
from mailgm.store.settings import Silence

_UNTIL_THE_FINAL_REPORT = (*NOT_OVER, GameState.ENDED)


@command(
    "PREVIEW",
    Who.REFEREE,
    IN_PLAY,
    looks_only=True,
    divides_orders=True,
    never_chat=True,
    example=Example("PREVIEW", Situation.RUNNING_A_GAME, rank=2),
    only_shows=True,
    plays_a_phase=True,
)
def preview(request: Request, reply: Reply) -> None:
    """Shows you alone what the results would be if the phase ran now, or in a game judged by hand, the orders."""
    game = request.require_game()
    if is_by_hand(game.variant):
        reply.say(by_hand.orders_in_words(game))
        return
    results = commit.preview(request.transaction, game)
    reply.say("This is a preview. Nothing has run, and no one else sees it.", results)


@command(
    "PROCESS [phase]",
    Who.GM,
    (*IN_PLAY, GameState.ENDED),
    divides_orders=True,
    admits_itself=True,
    example=Example("PROCESS", Situation.PRACTISING, Situation.RUNNING_A_GAME, rank=2),
    argument=Argument.ANY_WORDS,
    plays_a_phase=True,
    steps=2000,
)
def process(request: Request, reply: Reply, text: str | None) -> None:
    """Runs the open phase now. If you name a phase that has already run, nothing happens. In a game that is over, it
    sends the final report. A player may say it in their own practice game."""
    transaction = request.transaction
    game = request.require_game()
    if not game.practice:
        permissions.admit(request, process)
    phase = None
    if text and text.strip(".").lower() not in ("now", game.name):
        phase = game.variant.calendar.find(text, game.position.phase)
        if phase is None or phase > game.position.phase:
            raise RefusalError(f"The open phase is {game.phase_title}.")
        if phase < game.position.phase or not game.in_play:
            reply.say(f"{game.variant.calendar.title(phase)} has already run, so nothing was done.")
            return
    if game.practice:
        practice.process(request, reply, game)
        return
    lateness.require_meant_for_this_phase(request, game, names_phase=phase is not None)
    if permissions.needs_guests_consent(request, game) and _is_early(request, game):
        line = f"PROCESS {game.phase_title}" if game.in_play else "PROCESS"
        raise NeedsConsentError(line, "run the game on now, before its time")
    if not game.in_play:
        endings.close(transaction, game)
        reply.say("The final report has gone out.")
        return
    if not motions.carried(game, Silence.NO):
        _require_yes_if_orders_are_missing(request, game)
    if endings.end_if_carried(transaction, game, motions.silence_now(game)):
        reply.say(endings.outcome_in_words(game))
        return
    title = game.phase_title
    if is_by_hand(game.variant):
        by_hand.hand_over(transaction, game)
        reply.say(f"{title} is closed, and its orders are on their way to its GM.")
        return
    commit.process(transaction, game)
    request.progress.phases_opened.add(game.id)
    deadline = deadlines.in_words(transaction, game, request.person)
    reply.say(f"{title} has run, and the results have gone out. {deadline}".strip())


def _is_early(request: Request, game: Game) -> bool:
    """Say whether PROCESS would cut short anyone's time: for orders, for the guest's review, or for a protest."""
    if not game.in_play or game.deadline is None or game.lock or compute.silent(game):
        return True
    return request.transaction.now < game.deadline


def _require_yes_if_orders_are_missing(request: Request, game: Game) -> None:
    silent = compute.silent(game)
    if not silent:
        return
    names = "a power"
    if permissions.may_see_secrets(request, game):
        names = listed(game.power_name(seat.power) for seat in silent)
    request.require_yes(
        f"There are no orders from {names} for {game.phase_title}, and PROCESS would run it without them."
    )


@command(
    "BECOME <power>",
    Who.REFEREE,
    IN_PLAY,
    admits_itself=True,
    divides_orders=True,
    example=Example("BECOME {power}", Situation.RUNNING_A_GAME, rank=3),
    only_prepares=True,
    chooses_speaker=True,
)
def become(request: Request, reply: Reply, name: str) -> None:
    """Lets you write as that power from here on, even when orders are locked. Its player gets a copy of the receipt.
    BECOME GM makes the lines after it your own again."""
    selection = request.selection
    if selection.game and not selection.game.variant.find_power(name):
        is_gm = permissions.is_gm(request, selection.game)
        if is_gm and fold(name) in ("gm", "master"):
            selection.select(selection.game)
            return
        if not is_gm and not request.line.startswith("BECOME"):
            return  # It is a player's chat, as in "Become allies".
    try:
        permissions.admit(request, become)
        game = request.require_game()
        power = require_power(game, name)
        if power not in game.variant.seats:
            raise RefusalError("No one plays that power, and its units only hold.")
    except RefusalError:
        selection.failure = selection.failure or "The lines after a BECOME that failed were not used."
        raise
    selection.became = power
    orders = file_orders.show_orders(request, reply, game.seat(power))
    orders.by_gm = True


@command(
    "OVERRIDE <order> SUCCEEDS|FAILS BECAUSE <reason>",
    Who.REFEREE,
    IN_PLAY,
    needs_board=True,
    divides_orders=True,
    never_chat=True,
    plays_a_phase=True,
)
def override(request: Request, reply: Reply, text: str, outcome: str, because: str | None) -> None:
    """Makes an order of the open phase succeed or fail, and the others give way. It prints with its reason."""
    game = request.require_game()
    if because is None:
        raise RefusalError("An override prints with its reason, so add BECAUSE and the reason.")
    lateness.require_same_phase(request, game)
    written = _require_one_order(request, game, text)
    on_file = _find_on_file(game, written)
    order = on_file or written
    new = Override(order, outcome.upper() == "SUCCEEDS", because)
    others = tuple(each for each in game.overrides if each.order != order)
    _require_possible(game, new, others, is_on_file=on_file is not None)
    game.overrides = (*others, new)
    history.write(request.transaction, game, Topic.OVERRIDE, new)
    result = "succeed" if new.succeeds else "fail"
    warning = "" if on_file else " That order isn't on file yet, and the override lapses unless it is given."
    reply.say(f"{print_order(order, game.variant)} will {result}.{warning} PREVIEW shows what follows.")


def _require_one_order(request: Request, game: Game, text: str) -> Order:
    # Some orders, such as a landing, can be understood only beside the others that are on file.
    on_file = OrderSheet(tuple(order for sheet in compute.sheets_to_use(game).values() for order in sheet.orders))
    reading = read_orders([text], game.variant, game.position, None, on_file, request.transaction.config.limits)
    if len(reading.sheet.orders) != 1:
        problems = [doubt for doubt in doubts(game.variant, [reading]) if doubt]
        raise RefusalError("\n".join(["Name one order.", *problems]))
    order = reading.sheet.orders[0]
    if game.side_of(order.power)[0] not in game.variant.seats:
        raise RefusalError("No player has that unit.")
    return order


def _find_on_file(game: Game, written: Order) -> Order | None:
    """Find the order on file that the GM means. Refuse if it could be several, or if the unit has a different one."""

    def spelling(order: Order) -> str:
        return write_order(order, game.variant).removesuffix(" VIA")

    sheet = compute.sheets_to_use(game)[game.side_of(written.power)[0]]
    same_slot = [order for order in sheet.orders if order.slot == written.slot]
    for order in same_slot:
        if spelling(order) == spelling(written):
            return order
    near = list(dict.fromkeys(order for order in same_slot if game.variant.resolver.answers_to(order, written)))
    if len(near) > 1:
        choices = " or ".join(print_order(order, game.variant) for order in near)
        raise RefusalError(f"That may be {choices}. Say which.")
    if near:
        return near[0]
    if same_slot and not written.shares_slot:
        given = print_order(same_slot[0], game.variant)
        raise RefusalError(f"The order on file is {given}. BECOME lets you change it.")
    return None


def _require_possible(game: Game, new: Override, others: tuple[Override, ...], is_on_file: bool) -> None:
    """Play the phase without the new override and with it. Refuse unless it takes effect and upsets no other."""
    order = new.order
    sheets = compute.sheets_to_use(game)
    if not is_on_file:
        seat = game.side_of(order.power)[0]
        sheets[seat] = sheets[seat].amended(OrderSheet((order,)))
    _, in_effect_before = compute.play_with(game.variant, game.position, sheets, others)
    _, in_effect_after = compute.play_with(game.variant, game.position, sheets, (*others, new))
    if in_effect_after == (*in_effect_before, new):
        return
    fault = play.check(game.variant, game.position, order)
    why = explain(fault, game.variant) if fault else "the other orders and overrides can't be adjudicated around it"
    raise RefusalError(f"That result is impossible: {why}. PLACE and DELETE can move a unit by hand.")


@command("RULING ... END", Who.GM, _UNTIL_THE_FINAL_REPORT, never_chat=True)
def ruling(request: Request, reply: Reply, text: str) -> None:
    """A numbered ruling. It prints with the next results, and RULINGS lists it for good."""
    game = request.require_game()
    require_text(text)
    earlier = select(func.count()).where(GameCopy.game_id == game.id, GameCopy.column == CopyKind.RULING)
    number = request.transaction.session.scalars(earlier).one() + 1
    history.add_news(request.transaction, game, text, CopyKind.RULING, f"Ruling {number}:")
    reply.say(f"Ruling {number} will print with the next results.")


@command("COMMENT ... END", Who.GM, _UNTIL_THE_FINAL_REPORT, never_chat=True)
def comment(request: Request, reply: Reply, text: str) -> None:
    """Your remarks, printed with the next results."""
    game = request.require_game()
    require_text(text)
    history.add_news(request.transaction, game, text, CopyKind.COMMENT)
    reply.say("Your comment will print with the next results.")


@command("POLL <question>", Who.GM, IN_PLAY, argument=Argument.FREE_TEXT)
def poll(request: Request, reply: Reply, question: str) -> None:
    """Puts a question to the players, which binds no one. It closes when all have voted or the phase runs, and the
    totals are printed."""
    game = request.require_game()
    number = motions.put_poll(game, question).number
    which = f" {number}" if len(motions.open_motions(game)) > 1 else ""
    how = f"Reply VOTE YES{which} or VOTE NO{which} before the deadline."
    text = f"The GM asks: {question}\n\n{how} Only the totals are told."
    deadlines.announce(request.transaction, game, "a question from the GM", text, game.players)
    reply.say("Your question has gone to the players.")
