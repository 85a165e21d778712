"""Commands about orders: dropping them, trying some out, and pretending to give them."""

from mailgm.club.commands import file_orders, permissions
from mailgm.club.commands.arguments import require_power
from mailgm.club.commands.refusal import RefusalError
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import NO_SEAT, Request
from mailgm.club.commands.spec import IN_PLAY, Example, InFreeText, InOwnWords, Situation, Who, command
from mailgm.club.games import anonymity, deadlines
from mailgm.language.orders.read import read_orders
from mailgm.reports import charts
from mailgm.reports.receipts import doubts
from mailgm.reports.results import Attendance, as_text, phase_section
from mailgm.rules import play
from mailgm.rules.sheet import OrderSheet


@command(
    "CLEAR [ALL]",
    when=IN_PLAY,
    changes_orders=True,
    divides_orders=True,
    in_free_text=InFreeText.ALWAYS,
    in_own_words=InOwnWords.NEVER,
    stays_in_its_game=True,
)
def clear(request: Request, reply: Reply, everything: str | None) -> None:
    """Drops your conditional and future orders. CLEAR ALL drops this phase's orders too."""
    seat = permissions.require_may_order(request, names_phase=False)
    orders = file_orders.show_orders(request, reply, seat)
    orders.by_gm |= request.selection.became is not None
    on_file = orders.on_file()
    kept = OrderSheet() if everything else on_file.without_plans()
    to_clear = on_file.slots - kept.slots
    # What a later letter has ordered isn't this one's to clear, so it is put back.
    superseded = file_orders.ordered_since(request, orders, to_clear)
    sheet = kept.amended(on_file, on_file.slots - superseded)
    cleared = to_clear - superseded
    if everything:
        cleared |= {file_orders.EVERY_SLOT}
    file_orders.put(request, orders, sheet, cleared)
    which = "orders" if everything else "conditional and future orders"
    orders.remarks.append(f"Your earlier {which} were cleared.")


@command(
    "UNDO",
    when=IN_PLAY,
    changes_orders=True,
    divides_orders=True,
    in_free_text=InFreeText.ALWAYS,
    example=Example("UNDO", Situation.PRACTISING, Situation.PLAYING, rank=5),
    stays_in_its_game=True,
)
def undo(request: Request, reply: Reply) -> None:
    """Brings back your orders, with the conditional and future ones, as they were before the last letter that changed
    them. A second UNDO takes back the first."""
    seat = permissions.require_may_order(request, names_phase=False)
    orders = file_orders.show_orders(request, reply, seat)
    orders.by_gm |= request.selection.became is not None
    earlier = orders.earlier()
    if earlier is None:
        # A decoy has no past, so in an anonymous game the answer is the same whether or not there was a change.
        if not orders.game.settings.anonymous:
            raise RefusalError(
                f"Your orders for {orders.game.phase_title} haven't changed, so there is nothing to undo."
            )
        earlier = orders.on_file()
    changed = earlier.slots_that_differ(orders.on_file())
    if file_orders.ordered_since(request, orders, changed):
        raise RefusalError("A later letter has changed your orders since, and it stands.")
    file_orders.put(request, orders, earlier, changed)
    orders.remarks.append("Your orders are back as they were before the last change.")


@command("TRY ... END", when=IN_PLAY, needs_board=True, only_shows=True, plays_a_phase=True, stays_in_its_game=True)
def try_(request: Request, reply: Reply, text: str) -> None:
    """Shows what would come of orders that you make up for any powers, leaving secrets out of account. They aren't
    filed, and no one else sees them."""
    game = request.require_game()
    variant = game.variant
    limits = request.transaction.config.limits
    lines = text.split("\n")
    if len(lines) > limits.command_lines:
        raise RefusalError(f"That is more than {limits.command_lines:,} lines.")
    position = play.view(variant, game.position, None)
    reading = read_orders(lines, variant, position, None, limits=limits)
    played = play.seen_by(variant, play.play(variant, position, reading.sheet.orders), None)
    sections = [phase_section(variant, played, Attendance()), charts.units_section(variant, played.position)]
    reply.say("This is only a trial. Nothing in it is on file, and no one else sees it.")
    reply.say(*doubts(variant, [reading]))
    reply.say(as_text(sections))


@command("SET WAIT", Who.PLAYER, IN_PLAY, stays_in_its_game=True)
def set_wait(request: Request, reply: Reply) -> None:
    """Stops this phase from running before its deadline, in a game with early runs."""
    game = request.require_game()
    seat = permissions.require_seat(request)
    seat.waits = True
    reply.say(f"{game.phase_title} won't run before its deadline.")


@command("SET NOWAIT", Who.PLAYER, IN_PLAY, typed_without_set=True, stays_in_its_game=True)
def set_nowait(request: Request, reply: Reply) -> None:
    """Lets this phase run as soon as all orders are in, in a game with early runs."""
    game = request.require_game()
    seat = permissions.require_seat(request)
    seat.waits = False
    deadlines.wake_if_it_may_run(request.transaction, game)
    anyway = "" if game.settings.early_runs else " This game always waits for its deadlines."
    reply.say(f"You no longer ask the judge to wait.{anyway}")


# A player may show others a request for a YES, and then the receipt that follows it. If the request named DECOY
# whenever the letter held one, then a request that didn't would prove the receipt real. So it is never named.
@command(
    "DECOY <power>",
    Who.PLAYER,
    IN_PLAY,
    admits_itself=True,
    looks_only=True,
    divides_orders=True,
    named_in_confirm=False,
    example=Example("DECOY {decoy}", Situation.PLAYING, rank=3),
    in_own_words=InOwnWords.NEVER,
    only_prepares=True,
    chooses_speaker=True,
)
def decoy(request: Request, reply: Reply, name: str) -> None:
    """In an anonymous game, answers the rest of the letter just as if you played that power. None of its orders or
    votes count, but its press is sent, and you get this deadline's reminders. DECOY NOBODY answers as if you had no
    seat. A standby or a past player may do this too."""
    game = request.require_game()
    if not permissions.passes_for_a_player(request, game):
        permissions.admit(request, decoy)
    # If this is refused, the made-up orders that follow must not be filed as real ones.
    request.selection.failure = "The lines after a DECOY that failed were not used."
    if not game.settings.anonymous:
        raise RefusalError(f"The game {game.label} isn't anonymous.")
    power = NO_SEAT if name.strip().upper() == NO_SEAT else require_power(game, name)
    request.selection.pose_as(power)
    request.selection.failure = None
    anonymity.remind_too(game, request.person)
