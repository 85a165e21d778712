"""The commands that answer a player's plain questions: what the units can do, and when orders are due."""

from mailgm.club.commands import file_orders, permissions
from mailgm.club.commands.refusal import RefusalError
from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.commands.spec import IN_PLAY, Example, InFreeText, InOwnWords, Situation, command
from mailgm.club.games import deadlines, seasons
from mailgm.language.places import find_province
from mailgm.language.questions import place_of_unit
from mailgm.parts import is_by_hand
from mailgm.reports import legal_moves, receipts
from mailgm.rules.board import Board
from mailgm.rules.position import Position
from mailgm.rules.spelling import suggestion
from mailgm.store.games import Game, GameState

_NO_BOARD = (
    "This game is judged by hand, so only its GM knows which moves are legal. Write your orders in any words, and I "
    "keep them sealed for the GM. RULES has the rules, and RESEND the last report. To ask about a move, put your "
    "question between a line PRESS TO GM and a line END."
)


@command(
    "MOVES [province]",
    when=IN_PLAY,
    from_subject=True,
    in_free_text=InFreeText.IN_CAPITALS,
    example=Example("MOVES", Situation.PRACTISING, Situation.PLAYING, rank=1),
    in_own_words=InOwnWords.OBEYED,
    never_talk=True,
)
def moves(request: Request, reply: Reply, words: str | None) -> None:
    """What your units can legally do now, or just the unit in that province."""
    game = request.require_game()
    variant = game.variant
    seat = request.seat_in(game) or permissions.require_seat(request)
    orders = file_orders.orders_of(request, seat)
    if is_by_hand(variant):
        reply.say(_NO_BOARD, *receipts.briefings(variant, orders.view(), seat.power, ()))
        return
    positions = [orders.view()]
    expected = seasons.forecast(game, orders.view(), seat.power, orders.on_file())
    if expected:
        positions.append(expected.position)
    if words:
        province = _require_province(words, variant.board)
        paragraphs = _legal_orders(game, seat.power, positions, province)
        if paragraphs:
            reply.say(*paragraphs)
            return
        reply.say(f"You have nothing to order in {variant.board.name(province)} in {game.phase_title}.")
    paragraphs = _legal_orders(game, seat.power, positions, None)
    if paragraphs:
        reply.say(*paragraphs)
    elif not words:
        reply.say(f"{game.power_name(seat.power)} has nothing to order in {game.phase_title}.")


def _legal_orders(game: Game, power: str, positions: list[Position], province: str | None) -> list[str]:
    """List what the power can order in the open phase, and in any moves that are due with it."""
    paragraphs = []
    for position in positions:
        legal = legal_moves.in_words(game.variant, position, power, province)
        heading = f"What {game.power_name(power)} can order in {game.variant.calendar.title(position.phase)}"
        if position.phase != game.position.phase:
            heading += ", as things stand"
        if legal:
            paragraphs += [f"{heading}:", *legal]
    return paragraphs


def _require_province(words: str, board: Board) -> str:
    province = find_province(words, board)
    if province is None:
        hint = suggestion(place_of_unit(words), (each.name for each in board.provinces.values()))
        raise RefusalError(f"I can't tell which province that is.{hint} MOVES by itself lists all your units.")
    return province


@command(
    "DEADLINE [game]",
    from_subject=True,
    in_free_text=InFreeText.IN_CAPITALS,
    example=Example("DEADLINE", Situation.PLAYING, rank=2),
    in_own_words=InOwnWords.OBEYED,
    about_a_game=True,
    never_talk=True,
)
def deadline(request: Request, reply: Reply, name: str | None) -> None:
    """When orders are next due, in your own time zone."""
    games = []
    if not (name or request.selection.game or request.selection.failure):
        games = request.transaction.games_of(request.person)
    for game in games or [request.require_game(name)]:
        reply.say(_deadline_in_words(request, game))


def _deadline_in_words(request: Request, game: Game) -> str:
    if game.state is GameState.FORMING:
        return f"The game {game.label} hasn't started yet. You will be told the first deadline when it does."
    if not game.in_play:
        return f"The game {game.label} is over, so there is no deadline."
    return f"Game {game.label}. {deadlines.in_words(request.transaction, game, request.person)}"
