"""What the mails of a practice game teach, one thing at a time."""

from itertools import pairwise

from mailgm.club.context import Transaction
from mailgm.club.games import automatic, deadlines, history
from mailgm.club.outbox import join_paragraphs
from mailgm.language.orders.write import print_order
from mailgm.reports import receipts
from mailgm.rules import play
from mailgm.rules.calendar import PhaseKind
from mailgm.store.games import Game
from mailgm.store.log import Topic

_EXAMPLES_SHOWN = 3

_LESSONS = {
    PhaseKind.MOVES: (
        "",  # The opening mail teaches the first moves.
        "A unit can support another's move into a province that it could reach itself, or support it where it stands. "
        "Write the supporting unit, then S or supports, then the other unit's order. The stronger side wins, and equal "
        "sides stand off. You take a supply centre by being in it at the end of the year.",
        "A fleet at sea can convoy an army from coast to coast. Order the army to where it lands, and write the fleet, "
        "then C or convoys, then the army's move. To see what would come of some orders without giving them, put them "
        "between a line TRY and a line END.",
        "You can send orders in several letters, and a later order for a unit replaces an earlier one. SET WAIT keeps "
        "the phase open until you say PROCESS. STATUS shows the position, MAP draws it, and HISTORY has past turns.",
        "A game with people has deadlines, and press: put your words between a line PRESS TO and a power, and a line "
        "ENDPRESS. OPENINGS lists the games that need players. RESIGN deletes this one, and PRACTICE starts another.",
    ),
    PhaseKind.RETREATS: (
        "A dislodged unit must retreat to one of the places listed for it, or disband. Write a retreat like a move.",
    ),
    PhaseKind.ADJUSTMENTS: (
        "You may keep one unit for each supply centre. If you have too few, build in your empty home centres, and if "
        "too many, remove some. WAIVE passes up a build.",
    ),
}
"""For each kind of phase, what is taught the first time that it opens, the second time, and so on."""


def opening(game: Game, power: str) -> list[str]:
    """Write the paragraphs that begin a practice game."""
    variant = game.variant
    position = play.view(variant, game.position, power)
    return [
        f"Your practice game, {game.label} ({variant.name}), has begun. You play {game.power_name(power)}, "
        "and automatic players have the other powers. No one else can see it, and it isn't rated.",
        f"Reply to this mail with your orders for {game.phase_title}, one to a line, in your own words. "
        "The phase runs as soon as they are all in.",
        receipts.still_to_order(variant, position, power, ()),
        "\n".join(receipts.briefings(variant, position, power, ())),
        _example(game, power),
        f"MOVES lists what your units can do, and HELP what else you can say. After {deadlines.PRACTICE_KEPT_FOR.days} "
        "days with no letter, the game is deleted.",
    ]


def after_results(transaction: Transaction, game: Game) -> str:
    """Write the end of a results mail: the next lesson if there is one, and what to do now."""
    if not game.in_play:
        return "This practice game is over. PRACTICE starts another, and OPENINGS lists the games that need players."
    (person,) = set(game.players)
    seat = game.seat_of(person)
    assert seat is not None
    if not game.survives(seat.power):
        return "You are out of this game. PRACTICE starts another, and PROCESS lets you watch the next phase."
    kind = game.position.phase.kind
    lessons = _LESSONS.get(kind, ())
    times_before = _times_opened_before(transaction, game)
    paragraphs = []
    if times_before < len(lessons) and lessons[times_before]:
        paragraphs.append(f"Something new: {lessons[times_before]}")
        if kind is not PhaseKind.MOVES:
            paragraphs.append(_example(game, seat.power))
    return join_paragraphs(*paragraphs, deadlines.in_words(transaction, game, person))


def _times_opened_before(transaction: Transaction, game: Game) -> int:
    """Count the earlier phases of this kind that waited for the player. Each is the first phase of a report."""
    calendar = game.variant.calendar
    count = 0
    for _, code in _first_steps(transaction, game):
        phase = calendar.find(code)
        if phase and phase.kind is game.position.phase.kind:
            count += 1
    return count


def _first_steps(transaction: Transaction, game: Game) -> list[tuple[int, str]]:
    """Return the number and phase of each step that follows the start or a report."""
    steps = set(history.numbers_in_force(transaction.session, game, Topic.STEP))
    entries = history.index(transaction.session, game, Topic.START, Topic.STEP, Topic.REPORT)
    return [entry for before, entry in pairwise(entries) if entry[0] in steps and before[0] not in steps]


def _example(game: Game, power: str) -> str:
    """Show orders that the player could send. The game's seed isn't used, since it decides what the others do."""
    orders = automatic.orders_for_seat(game.variant, game.position, power, "example")
    written = [print_order(order, game.variant) for order in orders[:_EXAMPLES_SHOWN]]
    return receipts.listing("For example:", written)
