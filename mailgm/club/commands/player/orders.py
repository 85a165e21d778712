"""Commands about orders: dropping them, trying some out, and making believe."""

from mailgm.club.commands import file_orders
from mailgm.club.commands.player.press import may_pass_for_a_player
from mailgm.club.commands.request import NO_SEAT, RefusalError, Sitting
from mailgm.club.commands.table import IN_PLAY, Who, admit, command, understood
from mailgm.club.games import anonymity, deadlines
from mailgm.language.orders.read import read_orders
from mailgm.language.powers import read_power
from mailgm.reports import charts
from mailgm.reports.receipts import doubts
from mailgm.reports.results import Attendance, as_text, phase_section
from mailgm.rules import play
from mailgm.rules.sheet import OrderSheet


@command("CLEAR [ALL]", when=IN_PLAY)
def clear(sitting: Sitting, everything: str | None) -> None:
    """Drops your conditional and future orders. CLEAR ALL drops this phase's orders too."""
    account = file_orders.open_for_change(sitting, names_phase=False)
    on_file = file_orders.sheet_of(account)
    kept = OrderSheet() if everything else on_file.without_plans()
    slots = on_file.slots - kept.slots
    later = file_orders.ordered_since(sitting, account, slots)
    file_orders.put(
        sitting,
        account,
        kept.amended(on_file, on_file.slots - later),
        slots - later | ({file_orders.EVERY_SLOT} if everything else set()),
    )
    account.remarks.append(f"Your earlier {'' if everything else 'conditional and future '}orders were cleared.")


@command("TRY ... END", when=IN_PLAY)
def try_(sitting: Sitting, text: str) -> None:
    """Shows what would come of orders that you make up for any powers, leaving secrets out of account. They aren't
    filed, and no one else sees them."""
    game, limits = sitting.game, sitting.transaction.config.limits
    variant, lines = game.variant, text.split("\n")
    if len(lines) > limits.command_lines:
        raise RefusalError(f"That is more than {limits.command_lines:,} lines.")
    position = play.view(variant, game.position, None)
    reading = read_orders(lines, variant, position, None, limits=limits)
    played = play.seen_by(variant, play.play(variant, position, reading.sheet.orders), None)
    sections = [phase_section(variant, played, Attendance()), charts.units_section(variant, played.position)]
    sitting.say("This is only a trial. Nothing in it is on file, and no one else sees it.", *doubts(variant, [reading]))
    sitting.say(as_text(sections))


@command("SET WAIT", Who.PLAYER, IN_PLAY)
def set_wait(sitting: Sitting) -> None:
    """Stops this phase from running before its deadline, in a game with early runs."""
    sitting.seat.waits = True
    sitting.say(f"{sitting.game.phase_title} won't run before its deadline.")


@command("SET NOWAIT", Who.PLAYER, IN_PLAY)
def set_nowait(sitting: Sitting) -> None:
    """Lets this phase run as soon as all orders are in, in a game with early runs."""
    sitting.seat.waits = False
    deadlines.wake_if_it_may_run(sitting.transaction, sitting.game)
    anyway = "" if sitting.game.settings.early_runs else " This game always waits for its deadlines."
    sitting.say(f"You no longer ask the judge to wait.{anyway}")


@command("DECOY <power>", Who.PLAYER, IN_PLAY, admits_itself=True, looks_only=True)
def decoy(sitting: Sitting, name: str) -> None:
    """In an anonymous game, answers the rest of the letter just as if you played that power. None of its orders or
    votes count, but its press is sent, and you get this deadline's reminders. DECOY NOBODY answers as if you had no
    seat. A standby or a past player may do this too."""
    game = sitting.game
    if may_pass_for_a_player(sitting):
        sitting.approach(game)
    else:
        admit(sitting, "decoy")
    sitting.lost = "The lines after a DECOY that failed were not used."
    if not game.settings.anonymous:
        raise RefusalError(f"The game {game.name} isn't anonymous.")
    with understood():
        sitting.pose_as(NO_SEAT if name.strip().upper() == NO_SEAT else read_power(name, game.variant))
    anonymity.remind_too(game, sitting.person)
    sitting.lost = None
