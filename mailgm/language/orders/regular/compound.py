"""Reading the statements that are built on another order."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from mailgm.language.orders import choose
from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.names import Name
from mailgm.language.orders.reader import Candidates, Deferred, OtherOrders, Rule
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.regular.adjustments import builds_of
from mailgm.language.orders.regular.moves import read_all_hold, read_hold, read_move, read_shipment
from mailgm.language.orders.regular.retreats import retreats_of
from mailgm.language.orders.regular.supports import aids, read_aid, targets_of
from mailgm.language.orders.regular.units import listed_units
from mailgm.language.orders.tree import Node, PlaceName, UnitName, children, token
from mailgm.rules.board import Place
from mailgm.rules.orders import Build, Convoy, Disband, Hold, Move, Order, Remove, Retreat, Support
from mailgm.rules.position import NOBODY, UnitType

_ACTIONS: dict[str, Rule] = {"hold": read_hold, "move": read_move, "aid": read_aid, "shipment": read_shipment}
"""The readers of the grammar's `_action`."""


def read_revised(tree: Node, context: OrderContext) -> Iterable[Candidates | Deferred]:
    """Read the new order in "A Par-Bur instead of A Par H" and "Change A Par H to A Par-Bur"."""
    new = tree.children[0] if token(tree, "INSTEAD_OF") else tree.children[-1]
    return _ACTIONS[new.data](new, context)


def read_all_hold_but(tree: Node, context: OrderContext) -> Iterator[Candidates | Deferred]:
    """Read "All hold", and the order that may follow it, as in "All hold except A Par-Bur"."""
    for action in tree.subtrees(*_ACTIONS):
        yield from _ACTIONS[action.data](action, context)
    yield from read_all_hold(tree, context)


def read_attended(tree: Node, context: OrderContext) -> Iterator[Candidates | Deferred]:
    """Read an order that names its supporters, its convoy or its retreats: "A Par-Bur supported by A Mar"."""
    action, *extras = tree.children
    if isinstance(extras[-1], PlaceName):  # As in "A Par, supported by A Mar, is to move to Bur".
        action = Node("move", [action, extras.pop()])
    if isinstance(action, UnitName):
        names, places = [action], []
    else:
        names = children(action, UnitName) or listed_units(action)
        places = children(action, PlaceName)
        only_retreats = all(extra.data == "fallback" for extra in extras)
        if only_retreats or not _is_foreign(names[0], context):
            yield from _ACTIONS[action.data](action, context)
    if len(names) > 1:
        raise UnreadableError("I can't tell which of these units is meant. Please write each unit's order.")
    for extra in extras:
        if extra.data == "fallback":
            (refuges,) = extra.children
            yield from retreats_of(names[0], refuges.children, context)
        else:
            yield from _helpers_orders(extra, names[0], places, context)


def read_ditto(tree: Node, context: OrderContext) -> Iterator[Deferred]:
    """Read "A Mar ditto" as the order before it, for another unit."""

    def repeat(named: UnitName, others: OtherOrders) -> Iterator[Candidates]:
        model = others.preceding[-1] if others.preceding else None
        repeated = _repeated(model, named, token(tree, "SUPPORT", "CONVOY"), context)
        phase = repeated.phase or context.phase
        if not any(choose.makes_sense(order, phase, context) for order in repeated.candidates):
            raise UnreadableError("This unit can't do as the one before it does. Please write its order in full.")
        yield replace(repeated, remark="it repeats the order before it")

    for named in listed_units(tree):
        yield partial(repeat, named)


def _helpers_orders(
    tree: Node, helped: UnitName, places: list[PlaceName], context: OrderContext
) -> Iterator[Candidates]:
    """Read the grammar's `supporters` or `convoyers`."""
    convoys = tree.data == "convoyers"
    if convoys and not places:
        raise UnreadableError("Only a move can be convoyed. Please say where the army goes.")
    units = context.other(helped)
    own_units = [unit for unit in units if unit.power in context.powers]
    targets = targets_of(places, context)
    for named in listed_units(tree):
        if not _is_foreign(named, context):
            yield Candidates(aids(context.own(named), own_units or units, targets, convoys))


def _is_foreign(named: UnitName, context: OrderContext) -> bool:
    """Say whether a unit is another power's, and so is spoken of and not ordered: "A Par-Bur supported by A Mun"."""
    powers = {unit.power for unit in context.other(named)}
    return context.power is not None and powers.isdisjoint(context.powers) and NOBODY not in powers


def _repeated(model: Order | None, named: UnitName, verb: str | None, context: OrderContext) -> Candidates:
    """Give an order to another unit. With a verb of its own, the "ditto" stands for what is helped."""
    if isinstance(model, Build):
        return builds_of(replace(named, type=named.type or UnitType(model.unit.kind)), context)
    if isinstance(model, Move | Retreat) and verb is None:
        place = PlaceName(Name("", (model.to.province,)), model.to.coast)
        moves: list[Order] = []
        for unit in context.own(named):
            moves += [replace(model, unit=unit, to=to) for to in context.landings(unit, place)]
        return Candidates(moves)
    if isinstance(model, Support | Convoy | Hold | Disband | Remove) and verb in (None, type(model).__name__.upper()):
        return Candidates([replace(model, unit=unit) for unit in context.own(named)])
    if isinstance(model, Move | Hold) and verb:
        target = model.to if isinstance(model, Move) else None
        return Candidates(aids(context.own(named), [model.unit], [target], convoys=verb == "CONVOY"))
    if isinstance(model, Convoy) and verb == "SUPPORT":
        return Candidates(aids(context.own(named), [model.army], [Place(model.to)], convoys=False))
    raise UnreadableError("I can't tell which order this repeats. Please write it in full.")
