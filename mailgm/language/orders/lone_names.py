"""Reading a province or a unit that is named on its own, as in a GM's command."""

from collections.abc import Sequence

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.lines import statements_in
from mailgm.language.orders.names import Name
from mailgm.language.orders.search import Search
from mailgm.language.orders.tree import UnitName
from mailgm.language.orders.write import print_unit
from mailgm.language.tokens import tidy
from mailgm.rules.position import Position, Unit, UnitKind
from mailgm.rules.spelling import suggestion
from mailgm.rules.variant import Variant

_MOST_CHARACTERS = 100


def read_province(text: str, variant: Variant) -> str:
    """Find the code of the province that the whole text names. Raises ValueError."""
    line = tidy(text[:_MOST_CHARACTERS])
    code = variant.board.find(line)
    if code:
        return code
    search = Search(variant, line)
    matches = search.matches(0, loose=True) if search.words else []
    for match in matches:
        if match.end == len(search.words) and match.terminal == "PLACE" and len(match.tokens) == 1:
            _, name = match.tokens[0]
            return _only_province(name, name.provinces, variant)
    known = (province.name for province in variant.board.provinces.values())
    raise ValueError(f"There is no province “{line}”.{suggestion(line, known)}")


def read_unit(text: str, variant: Variant, power: str | None, position: Position | None = None) -> Unit:
    """Make a new unit of the power, or given a position, find one that is on the board. Raises ValueError."""
    line = tidy(text[:_MOST_CHARACTERS])
    named = _unit_name(line, variant)
    if named is None:
        return _listed_unit(line, variant, power, position)
    if position:
        return _unit_on_board(named, variant, power, position)
    return _new_unit(named, line, variant, power or "")


def _unit_name(line: str, variant: Variant) -> UnitName | None:
    statements = statements_in(variant, line)
    if len(statements) != 1 or statements[0].kind != "bare_units":
        return None
    mentions = statements[0].mentions
    if len(mentions) == 1 and isinstance(mentions[0], UnitName):
        return mentions[0]
    return None


def _listed_unit(line: str, variant: Variant, power: str | None, position: Position | None) -> Unit:
    """Read a unit that the grammar doesn't know as the variant's data would list it, for the resolver's message."""
    try:
        unit, *more = variant.resolver.read_units(power or "", [line])
    except ValueError as error:
        raise ValueError(f"I couldn't read “{line}” as a unit: {error}") from None
    if more:
        raise ValueError(f"“{line}” is {len(more) + 1} units. Please take them one at a time.")
    if position is None:
        return unit
    printed = print_unit(unit, variant)
    for standing in position.units:
        if print_unit(standing, variant) == printed and (not power or standing.power == power):
            return standing
    raise ValueError(f"There is no {printed} on the board.")


def _unit_on_board(named: UnitName, variant: Variant, power: str | None, position: Position) -> Unit:
    units = [*position.units, *(each.unit for each in position.dislodged)]
    there = [unit for unit in units if unit.province in named.name.provinces and (not power or unit.power == power)]
    if not there:
        whose = f"{variant.powers[power].adjective} " if power else ""
        provinces = " or ".join(map(variant.board.name, named.name.provinces))
        raise ValueError(f"There is no {whose}unit in {provinces}.")
    there = [unit for unit in there if named.type and unit.kind is named.type.kind] or there
    there = [unit for unit in there if unit.province == named.name.exact] or there
    if len({unit.province for unit in there}) > 1:
        listed = " or ".join(print_unit(unit, variant) for unit in there)
        raise ValueError(f"That may be {listed}.")
    return there[0]


def _new_unit(named: UnitName, line: str, variant: Variant, power: str) -> Unit:
    if named.type is None:
        raise ValueError(f"“{line}” must begin with the unit's type: {', '.join(variant.unit_types)}.")
    first_phase = variant.calendar.first
    context = OrderContext(variant, Position(first_phase, (), {}, {}), power, first_phase)
    units = {code: context.imagined(named, code, power) for code in named.name.provinces}
    possible = [code for code, unit in units.items() if variant.can_stand(unit)]
    if named.name.exact and named.name.exact in possible:
        province = named.name.exact
    else:
        province = _only_province(named.name, possible or named.name.provinces[:1], variant)
    unit = units[province]
    if named.loaded and "+" not in line:
        return variant.read_unit(power, f"F+A {unit.place}")
    if "+" in line or "*" in line:  # The grammar drops these marks of a symbol, so the variant reads it.
        symbol = line.split()[0]
        return variant.read_unit(power, f"{symbol} {unit.place}")
    if variant.can_stand(unit):
        return unit
    message = f"{print_unit(unit, variant)} can't stand there."
    coasts = variant.board[province].coasts
    if coasts and unit.kind is UnitKind.FLEET:
        message += f" Please name its coast: {' or '.join(coasts)}."
    raise ValueError(message)


def _only_province(name: Name, codes: Sequence[str], variant: Variant) -> str:
    if len(codes) > 1:
        raise ValueError(f"“{name.text}” may be {' or '.join(map(variant.board.name, codes))}.")
    return codes[0]
