"""A power's legal orders in few enough lines for a phone. Those that differ only in one name share a line."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import singledispatch

from mailgm.language.orders.write import print_order, print_other, print_unit, print_units
from mailgm.reports.receipts import listing
from mailgm.reports.words import listed
from mailgm.rules.legal_orders import legal_orders
from mailgm.rules.orders import Build, Convoy, Move, Order, Remove, Retreat, Support, UnitOrder
from mailgm.rules.position import Position, Unit
from mailgm.rules.variant import Variant

_MOST_LINES_IN_FULL = 60
_MOST_OTHER_LINES = 12
_MOST_SAMPLES = 3


@dataclass(frozen=True)
class LegalMove:
    """One legal order, cut into the words that it shares with others and the name that it doesn't."""

    action: str
    name: str = ""
    ending: str = ""
    unit: Unit | None = None
    """The unit under which it is listed."""
    province: str | None = None
    """The province that it concerns, if it has no unit."""
    in_short: tuple[str, str] | None = None
    """An action and a name that say less, and take fewer lines, for a list that would be too long."""

    def concerns(self, province: str) -> bool:
        """Say whether it is an order for a unit in this province, or for a build there."""
        if self.unit:
            return self.unit.province == province
        return self.province == province


@singledispatch
def as_legal_move(order: Order, variant: Variant) -> LegalMove:
    """Cut up an order for the list. One of a rule part's is printed whole, unless the part registers a better way."""
    name = variant.board.name
    match order:
        case Build(unit):
            return LegalMove("Build", print_unit(unit, variant), province=unit.province)
        case Remove(unit):
            return LegalMove("Remove", print_unit(unit, variant), province=unit.province)
        case Move(unit, to, via_convoy=True):
            return LegalMove("moves to", name(to), "by convoy", unit)
        case Move(unit, to):
            return LegalMove("moves to", name(to), unit=unit)
        case Retreat(unit, to):
            return LegalMove("retreats to", name(to), unit=unit)
        case Support(unit, supported, to):
            return support(unit, print_other(supported, unit.power, variant), name(to) if to else None)
        case Convoy(unit, army, shore):
            return convoy(unit, print_other(army, unit.power, variant), name(shore))
    printed = print_order(order, variant)
    if isinstance(order, UnitOrder):
        words = printed.removeprefix(print_unit(order.unit, variant)).strip()
        return replace(_cut_at_last_name(words, variant), unit=order.unit)
    return _cut_at_last_name(printed, variant)


def support(unit: Unit, supported: str, destination: str | None) -> LegalMove:
    """Word a support, which is for a hold if it has no destination."""
    if destination is None:
        return LegalMove("supports", supported, "to hold", unit)
    return LegalMove(f"supports {supported} to", destination, unit=unit, in_short=("supports a move to", destination))


def convoy(fleet: Unit, army: str, shore: str) -> LegalMove:
    """Word a convoy."""
    return LegalMove(f"convoys {army} to", shore, unit=fleet, in_short=("convoys", army))


def _cut_at_last_name(words: str, variant: Variant) -> LegalMove:
    """Split off the province or power that the words end with, so that "Declare war on" is said once."""
    names = [province.name for province in variant.board.provinces.values()]
    names += [power.name for power in variant.powers.values()]
    endings = [name for name in names if words.endswith(f" {name}")]
    if not endings or "," in words:
        return LegalMove(words)
    name = max(endings, key=len)
    return LegalMove(words.removesuffix(name).strip(), name)


def in_words(variant: Variant, position: Position, power: str, province: str | None = None) -> list[str]:
    """Write a paragraph for each unit of the power, or for those in one province, and one for any other orders."""
    moves = [as_legal_move(order, variant) for order in _orders_of_side(variant, position, power)]
    if province:
        return _paragraphs(variant, position, [move for move in moves if move.concerns(province)])
    shortened = [move.unit for move in moves if move.unit and move.in_short]
    if len(_lines(moves)) <= _MOST_LINES_IN_FULL or not shortened:
        return _paragraphs(variant, position, moves)
    example = variant.board.name(shortened[0].province)
    advice = f"To see each support and convoy, ask about one unit, as in MOVES {example}."
    return [*_paragraphs(variant, position, [_in_short(move) for move in moves]), advice]


def _orders_of_side(variant: Variant, position: Position, power: str) -> list[Order]:
    orders: list[Order] = []
    for each in variant.side_of(power, position):
        orders += legal_orders(variant, position, each)
    return orders


def _in_short(move: LegalMove) -> LegalMove:
    if move.in_short is None:
        return move
    action, name = move.in_short
    return replace(move, action=action, name=name)


def _paragraphs(variant: Variant, position: Position, moves: Sequence[LegalMove]) -> list[str]:
    by_unit: dict[Unit, list[LegalMove]] = defaultdict(list)
    for move in moves:
        if move.unit:
            by_unit[move.unit].append(move)
    retreating = [each.unit for each in position.dislodged]
    paragraphs = []
    for unit, its_moves in by_unit.items():
        count = retreating.count(unit) or position.units.count(unit) or 1
        paragraphs.append(listing(print_units([unit] * count, variant)[0], _lines(its_moves)))

    others = _lines(move for move in moves if move.unit is None)
    if others:
        paragraphs.append(listing("You can also say:" if by_unit else "You can say:", _first_of_each_kind(others)))
    return paragraphs


def _first_of_each_kind(lines: list[str]) -> list[str]:
    """Cut short any long run of lines that begin alike, such as every choice of homes."""
    by_first_word: dict[str, list[str]] = defaultdict(list)
    for line in lines:
        by_first_word[line.split()[0]].append(line)
    kept = []
    for alike in by_first_word.values():
        kept += alike[:_MOST_OTHER_LINES]
        if len(alike) > _MOST_OTHER_LINES:
            kept.append("and more like these")
    return kept


def _lines(moves: Iterable[LegalMove]) -> list[str]:
    names: dict[tuple[Unit | None, str, str], list[str]] = defaultdict(list)
    for move in moves:
        names[move.unit, move.action, move.ending].append(move.name)
    lines = []
    for (_, action, ending), alternatives in names.items():
        words = (action, listed(dict.fromkeys(alternatives), "or"), ending)
        lines.append(" ".join(word for word in words if word))
    return lines


def buildable(variant: Variant, position: Position, power: str) -> dict[str, list[str]]:
    """Give the symbols of the types of unit that the power can build, for each province where it can."""
    symbols: dict[str, list[str]] = defaultdict(list)
    for order in legal_orders(variant, position, power):
        move = as_legal_move(order, variant)
        if move.action != "Build" or move.province is None:
            continue
        symbol = move.name.split()[0].lstrip("0123456789")
        if symbol not in symbols[move.province]:
            symbols[move.province].append(symbol)
    return symbols


def sample_orders(variant: Variant, position: Position, power: str) -> list[str]:
    """Write legal orders that can be sent together: moves for a few of the power's units, or else one other order."""
    orders = _orders_of_side(variant, position, power)
    taken = {variant.board.name(unit.place) for unit in position.units}
    samples: dict[Unit, Order] = {}
    for order in orders:
        move = as_legal_move(order, variant)
        is_plain_move = move.action == "moves to" and not move.ending
        if move.unit and is_plain_move and move.unit not in samples and move.name not in taken:
            samples[move.unit] = order
            taken.add(move.name)
    chosen = list(samples.values())[:_MOST_SAMPLES] or orders[:1]
    return [print_order(order, variant) for order in chosen]
