"""Reading orders: the way in to the order language.

A line is cut into atoms (`atoms`), read against the grammar (`lexicon`, `search`, `grammar`) and split into statements
and chat (`statements`, `wrapping`). Headings and IFs give each statement its setting (`outline`). A reader turns its
tree into all the orders that it might be (`context`), and the position chooses among them (`settling`, `letter`).

**A rule part adds orders** with two files, named after the part. Nothing else needs an edit.

- `grammar/parts/<part's name>.lark` says `%extend order: converts` and defines `converts: unit "converts"`. It may use
  any rule of common.lark and of the resolver's file, and `%extend fact:` adds a condition. A terminal is a list of
  plain spellings. Brackets, stars and the words of FILLER are passed over, so `F Lhun(D)SA` is `unit "d" TYPE`.
- A module in `mailgm/language/parts/` has `reader = Reader("<part's name>")`, and:
  - `@reader.rule("converts")` on a function of the tree and an `OrderContext`, which yields `Candidates`. In a
    tree, `unit` and `other` have become a `UnitName` and `place` a `PlaceName`, which `context.own`, `.other` and
    `context.places` turn into candidates. An army that a fleet carries is found as `Unit.cargo` when an army's type is
    written. The part's `check` picks among the candidates, and notes and questions follow by themselves. The function
    may raise `UnreadableError`, or yield a function of the sender's other orders (`Deferred`).
  - `@reader.condition("has_ring")` on a function that returns a `Condition`. A NOT token in the tree negates it. Its
    words for the receipt are registered with `mailgm.reports.plans.describe_condition`, from `reports/wording/`.
  - `@reader.refine` on a function that changes any rule's candidates, such as a support for an empty province.
  - `@write_order.register` and `@print_order.register` for each kind of order.

  The order is for `context.phase`, unless `Meant.phase` says otherwise. That is the heading's phase. With no heading it
  is the current one, or inside an IF the next. When a plan's phase opens, each `Unit` among the order's fields is
  replaced by the one that stands there, and the order is dropped unless it is legal or is in a season of moves.

**Another resolver** brings `grammar/<resolver's name>.lark`, which defines `order` and may `%override` the rule `unit`,
and a module in `mailgm/language/resolvers/` with a `Reader` of its name. Its moves register with
`mailgm.rules.conditions.destination`, so that conditions can follow its units.
"""

from collections.abc import Sequence

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.gather import OrderGatherer
from mailgm.language.orders.names import Name
from mailgm.language.orders.outline import Outline
from mailgm.language.orders.reading import Error, Note, Question, Reading
from mailgm.language.orders.search import Search
from mailgm.language.orders.statements import GARBLED, statements_in
from mailgm.language.orders.tokens import split, tidy
from mailgm.language.orders.tree import UnitName, mentions
from mailgm.language.orders.wrapping import lines_of
from mailgm.language.orders.write import print_unit
from mailgm.limits import Limits
from mailgm.rules.position import Position, Unit, UnitKind
from mailgm.rules.sheet import OrderSheet
from mailgm.rules.spelling import suggestion
from mailgm.rules.variant import Variant

__all__ = ["Error", "Note", "Question", "Reading", "looks_like_order", "read_orders", "read_province", "read_unit"]

_NO_ORDERS, _LIMITS = OrderSheet(), Limits()
_LONGEST_NAME = 100


def read_orders(
    lines: Sequence[str],
    variant: Variant,
    position: Position,
    power: str | None,
    on_file: OrderSheet = _NO_ORDERS,
    limits: Limits = _LIMITS,
) -> Reading:
    """The lines of a letter that aren't commands. The position is the power's view, and None may order any unit."""
    outline = Outline(variant.calendar, position.phase, limits).read(lines_of(lines, variant, limits))
    return OrderGatherer(variant, position, power, outline).read(on_file)


def looks_like_order(line: str, variant: Variant) -> bool:
    """Whether the line holds an order or a condition, even a garbled one."""
    found = statements_in(variant, tidy(line[: _LIMITS.line_length]))
    return any(p.kind in (GARBLED, "branch") or (p.is_order and not p.is_lone_name) for p in found)


def read_province(text: str, variant: Variant) -> str:
    """The code of the province that the whole text names. Raises ValueError."""
    line = tidy(text[:_LONGEST_NAME])
    if code := variant.board.find(line):
        return code
    search = Search(variant, line, atoms := split(line))
    edges = [edge for edge in search.edges(0, loose=True) if edge.end == len(atoms)] if atoms else []
    names = [name for edge in edges for terminal, name in edge.tokens if terminal == "PLACE" and len(edge.tokens) == 1]
    if not names:
        known = (province.name for province in variant.board.provinces.values())
        raise ValueError(f"There is no province “{line}”.{suggestion(line, known)}")
    return _only(names[0], names[0].provinces, variant)


def read_unit(text: str, variant: Variant, power: str | None, position: Position | None = None) -> Unit:
    """A new unit of the power, or given a position, one that is on the board. Raises ValueError."""
    line = tidy(text[:_LONGEST_NAME])
    found = statements_in(variant, line)
    named = mentions(found[0].tree) if len(found) == 1 and found[0].kind == "bare_units" and found[0].tree else []
    if len(named) != 1 or not isinstance(named[0], UnitName):
        return _as_listed(line, variant, power, position)
    if position:
        return _on_board(named[0], variant, power, position)
    return _new(named[0], line, variant, power or "")


def _as_listed(line: str, variant: Variant, power: str | None, position: Position | None) -> Unit:
    """A unit that the grammar doesn't know as one, read as the variant's data lists it, for the resolver's message."""
    try:
        unit, *more = variant.resolver.read_units(power or "", [line])
    except ValueError as error:
        raise ValueError(f"I couldn't read “{line}” as a unit: {error}") from None
    if more:
        raise ValueError(f"“{line}” is {len(more) + 1} units. Please take them one at a time.")
    if position is None:
        return unit
    alike = (each for each in position.units if print_unit(each, variant) == print_unit(unit, variant))
    if found := next((each for each in alike if not power or each.power == power), None):
        return found
    raise ValueError(f"There is no {print_unit(unit, variant)} on the board.")


def _on_board(named: UnitName, variant: Variant, power: str | None, position: Position) -> Unit:
    units = (*position.units, *(each.unit for each in position.dislodged))
    there = [unit for unit in units if unit.province in named.name.provinces and (not power or unit.power == power)]
    there = [unit for unit in there if named.type and unit.kind is named.type.kind] or there
    there = [unit for unit in there if unit.province == named.name.exact] or there
    if not there:
        whose = f"{variant.powers[power].adjective} " if power else ""
        raise ValueError(f"There is no {whose}unit in {' or '.join(map(variant.board.name, named.name.provinces))}.")
    if len({unit.province for unit in there}) > 1:
        raise ValueError(f"That may be {' or '.join(print_unit(unit, variant) for unit in there)}.")
    return there[0]


def _new(named: UnitName, line: str, variant: Variant, power: str) -> Unit:
    if named.type is None:
        raise ValueError(f"“{line}” must begin with the unit's type: {', '.join(variant.unit_types)}.")
    context = OrderContext(variant, Position(variant.calendar.first, (), {}, {}), power, variant.calendar.first)
    units = {code: context.imagined(named, code, power) for code in named.name.provinces}
    possible = [code for code, unit in units.items() if variant.can_stand(unit)]
    code = named.name.exact if named.name.exact in possible else _only(named.name, possible or list(units)[:1], variant)
    unit, coasts = units[code or ""], variant.board[code or ""].coasts
    if "+" in line or "*" in line:
        return variant.read_unit(power, f"{line.split()[0]} {unit.place}")
    if not variant.can_stand(unit):
        needs_coast = (
            f" Please name its coast: {' or '.join(coasts)}." if coasts and unit.kind is UnitKind.FLEET else ""
        )
        raise ValueError(f"{print_unit(unit, variant)} can't stand there.{needs_coast}")
    return unit


def _only(name: Name, codes: Sequence[str], variant: Variant) -> str:
    if len(codes) > 1:
        raise ValueError(f"“{name.text}” may be {' or '.join(map(variant.board.name, codes))}.")
    return codes[0]
