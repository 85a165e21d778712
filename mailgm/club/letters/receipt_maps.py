"""The map of a player's own orders that comes with a receipt."""

from mailgm.club.commands.reply import Reply
from mailgm.club.commands.request import Request
from mailgm.club.games import maps
from mailgm.parts import is_by_hand
from mailgm.store.mail import Enclosure


def maps_of_orders(request: Request, reply: Reply) -> list[Enclosure]:
    """Return a map for each seat whose orders the receipt lists, if its reader wants them.

    A map is made from what the receipt's text is made from, so it tells no more, and a decoy's is like a real one.
    """
    wanted = request.person.receipt_maps
    if wanted is None:
        wanted = request.transaction.config.judge.receipt_maps
    if not wanted:
        return []
    enclosures = []
    for shown in reply.orders:
        game = shown.game
        orders = shown.on_file().orders
        if orders and game.in_play and shown.turn == game.turn and not is_by_hand(game.variant):
            enclosures += maps.orders_map(request.transaction, game, shown.view(), shown.seat.power, orders)
    return enclosures
