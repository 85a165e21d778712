"""The trees of an IF as conditions."""

from collections.abc import Callable, Mapping
from typing import Any

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.names import Name
from mailgm.language.orders.reader import Reader
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.tree import Node, PlaceName, UnitName, children, number, token
from mailgm.rules import conditions
from mailgm.rules.conditions import AllOf, AnyOf, Condition, Mention, Not, Present
from mailgm.rules.position import UnitKind

reader = Reader("")

Facts = Mapping[str, Callable[[Node, OrderContext], Condition]]


def read_condition(branch: Node, context: OrderContext, facts: Facts, depth: int) -> Condition:
    """`facts` reads each kind of simple condition, and `depth` is how far they may be nested."""

    def read(tree: Node, level: int) -> Condition:
        if tree.data not in ("any_of", "all_of", "negation"):
            fact = facts[tree.data](tree, context)
            return _negated(fact) if token(tree, "NOT", "ISNT", "NONE") else fact
        if level >= depth:
            raise UnreadableError(f"A condition may be nested {depth} deep at most.")
        inner = tuple(read(child, level + 1) for child in tree.children)
        if tree.data == "negation":
            return _negated(inner[0])
        return AnyOf(inner) if tree.data == "any_of" else AllOf(inner)

    condition = read(children(branch, Node)[0], 0)
    return _negated(condition) if token(branch, "UNLESS") else condition


def _negated(condition: Condition) -> Condition:
    return condition.condition if isinstance(condition, Not) else Not(condition)


def province_of(name: Name, context: OrderContext, likely: Callable[[str], object] = lambda _: True) -> str:
    """The one province that a name in a condition means."""
    codes = [name.exact] if name.exact else [code for code in name.provinces if likely(code)] or name.provinces
    if len(codes) > 1:
        names = " or ".join(context.variant.board.name(code) for code in codes)
        raise UnreadableError(f"“{name.text}” may be {names}. Please write the name in full.")
    return codes[0]


def mention_of(tree: Node, context: OrderContext) -> Mention:
    """The unit that a condition's `mention` names."""
    mention = children(tree, Node)[0]
    named: UnitName = mention.children[-1]
    kind = named.type.kind if named.type else None
    power = named.power or (_power(mention, context) if token(mention, "MINE", "POWER") else None)

    def likely(code: str) -> bool:
        unit = context.position.occupant.get(code)
        return unit is not None and Mention(code, power, kind).fits(unit)

    fitting = [code for code in named.name.provinces if likely(code)]
    province = fitting[0] if kind and len(fitting) == 1 else province_of(named.name, context, likely)
    return Mention(province, power, kind)


def _power(tree: Node, context: OrderContext) -> str:
    named = (child.value for child in tree.children if getattr(child, "type", "") == "POWER")
    return next(named, None) or context.sender()


def _destination(tree: Node, unit: Mention, context: OrderContext) -> str | None:
    borders = context.variant.board[unit.province].borders
    return next((province_of(place.name, context, borders.__contains__) for place in children(tree, PlaceName)), None)


def _mover(tree: Node, context: OrderContext) -> Mention:
    """A unit whose turn is asked about. If the turn is this one, a slip can be caught now."""
    unit = mention_of(tree, context)
    there = context.position.occupant.get(unit.province)
    wrong_type = there and unit.kind and not unit.fits(there) and unit.power in (None, there.power)
    return Mention(unit.province, unit.power) if wrong_type else unit


@reader.condition("present")
def _present(tree: Node, context: OrderContext) -> Condition:
    return Present(mention_of(tree, context))


@reader.condition("stationed")
def _stationed(tree: Node, context: OrderContext) -> Condition:
    """Any unit of a power's, wherever it came from."""
    kind = UnitKind.ARMY if token(tree, "ARMY") else UnitKind.FLEET if token(tree, "FLEET") else None
    return Present(Mention(province_of(children(tree, PlaceName)[0].name, context), _power(tree, context), kind))


@reader.condition("empty")
def _empty(tree: Node, context: OrderContext) -> Condition:
    return Not(Present(Mention(mention_of(tree, context).province)))


@reader.condition("owned")
def _owned(tree: Node, context: OrderContext) -> Condition:
    province = mention_of(tree, context).province
    return _owns(None if token(tree, "NEUTRAL") else _power(tree, context), province, context)


def _owns(power: str | None, province: str, context: OrderContext) -> Condition:
    """To have a province that isn't a centre is to have a unit in it."""
    if province in context.variant.board.centers:
        return conditions.Owns(power, province)
    return Present(Mention(province, power)) if power else Not(Present(Mention(province)))


@reader.condition("ends_in")
def _ends_in(tree: Node, context: OrderContext) -> Condition:
    unit = _mover(tree, context)
    return conditions.EndsIn(unit, _destination(tree, unit, context) or unit.province)


@reader.condition("works")
def _works(tree: Node, context: OrderContext) -> Condition:
    unit = _mover(tree, context)
    works = conditions.Works(unit, _destination(tree, unit, context))
    return Not(works) if token(tree, "FAILS") else works


@reader.condition("dislodged")
def _dislodged(tree: Node, context: OrderContext) -> Condition:
    return conditions.IsDislodged(_mover(tree, context))


@reader.condition("holding")
def _holding(tree: Node, context: OrderContext) -> Condition:
    power, centers = _power(tree, context), context.variant.board.centers
    verbs: dict[Any, Callable[[str], Condition]] = {
        "TAKES": lambda province: conditions.Takes(power, province),
        "OWNS": lambda province: _owns(power, province, context),
        "LOSES": lambda province: conditions.Loses(power, province),
        "KEEPS": lambda province: _keeps(power, province, context),
        "OCCUPIES": lambda province: Present(Mention(province, power)),
    }
    if token(tree, "BOTH") and token(tree, "EITHER"):
        raise UnreadableError("This mixes “and” with “or”. Please write each part in full, with brackets.")
    verb = verbs[token(tree, *verbs)]
    each = tuple(verb(province_of(place.name, context, centers.__contains__)) for place in children(tree, PlaceName))
    return each[0] if len(each) == 1 else AllOf(each) if token(tree, "BOTH") else AnyOf(each)


def _keeps(power: str, province: str, context: OrderContext) -> Condition:
    """A centre that is owned is kept unless it is lost. Anything else has to be occupied."""
    owned = context.position.centers.get(province) == power
    return Not(conditions.Loses(power, province)) if owned else conditions.Takes(power, province)


@reader.condition("controls")
def _controls(tree: Node, context: OrderContext) -> Condition:
    province = province_of(children(tree, PlaceName)[0].name, context, context.variant.board.centers.__contains__)
    return _owns(_power(tree, context), province, context)


@reader.condition("unclaimed")
def _unclaimed(tree: Node, context: OrderContext) -> Condition:
    province = province_of(children(tree, PlaceName)[0].name, context, context.variant.board.centers.__contains__)
    return Not(Present(Mention(province))) if token(tree, "OCCUPIES") else _owns(None, province, context)


@reader.condition("must_remove")
def _must_remove(tree: Node, context: OrderContext) -> Condition:
    return conditions.Counts(_power(tree, context), "removals", 1)


@reader.condition("counts")
def _counts(tree: Node, context: OrderContext) -> Condition:
    (amount,) = children(tree, Node)
    what = "builds" if token(tree, "BUILD_COUNT") else "removals" if token(tree, "REMOVAL_COUNT") else "centres"
    count = number(amount) or 0
    bounds: dict[str | None, tuple[int, int | None]] = {
        **dict.fromkeys(("AT_LEAST", "OR_MORE"), (count, None)),
        **dict.fromkeys(("AT_MOST", "OR_FEWER"), (0, count)),
        "MORE_THAN": (count + 1, None),
        "FEWER_THAN": (0, count - 1),
        "SOME": (1, None),
    }
    least, most = bounds.get(token(amount, *filter(None, bounds)), (count, count))
    return conditions.Counts(_power(tree, context), what, least, most)
