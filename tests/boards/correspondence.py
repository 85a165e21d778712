"""Trying a shipped game as its players would: by cases in JSON, and by mail."""

from sqlalchemy import select

from mailgm.autoplay.player import suggest
from mailgm.language.orders.write import print_order
from mailgm.store.games import Game
from tests import stand_in_maps
from tests.parts.anarchy.cases import LIBRARY, last


def turn(variant, units, *orders, **position):
    """Play the first phase, in which each power's orders are those for the units that it has."""
    by_power = {power: [order for order in orders if order.startswith(tuple(own))] for power, own in units.items()}
    assert sum(map(len, by_power.values())) == len(orders)
    return last(variant, (None, by_power), units=units, **position)


def can_move(variant, unit, place):
    power = LIBRARY.by_id(variant).played_powers[0]
    return turn(variant, {power: [unit]}, f"{unit} - {place}")["units"][power] == [f"{unit[0]} {place}"]


def play_until(game, phase):
    """Each player who has yet to order mails what the automatic player would. All of it must be understood."""
    while (state := game.export())["phase"] != phase:
        with game.judge.services.database.reading() as session:
            stored = session.scalars(select(Game)).one()
            variant, position = stored.variant, stored.position
        orders = {power: suggest(variant, position, power, "1") for power in game.players.keys() - state["orders"]}
        orders = {power: own for power, own in orders.items() if own}
        game.order(**{power: "\n".join(print_order(each, variant) for each in own) for power, own in orders.items()})
        on_file = game.export()["orders"]
        assert {power: len(on_file.get(power, ())) for power in orders} == {p: len(own) for p, own in orders.items()}
        with stand_in_maps.taken_away():
            results = game.run()
        assert "ILLEGAL" not in results.text, results.text
        assert any(name.endswith(".png") for name in results.attachments)
