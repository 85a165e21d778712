"""The trees of an IF as conditions."""

from collections.abc import Callable, Mapping

from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.names import Name
from mailgm.language.orders.reader import ConditionRule, Reader
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.tree import Node, PlaceName, UnitName, children, number, token, token_value
from mailgm.rules import conditions
from mailgm.rules.conditions import AllOf, AnyOf, Condition, Mention, Not, Present
from mailgm.rules.position import UnitKind

reader = Reader("")
"""Every variant has these conditions, which grammar/common.lark lists under `fact`."""

_KINDS = {"ARMY": UnitKind.ARMY, "FLEET": UnitKind.FLEET}


def read_condition(branch: Node, context: OrderContext, rules: Mapping[str, ConditionRule], depth: int) -> Condition:
    """Read the condition of an IF. `rules` read the simple ones, and `depth` is how far those may be nested."""

    def read(tree: Node, level: int) -> Condition:
        if tree.data not in ("any_of", "all_of", "negation"):
            fact = rules[tree.data](tree, context)
            return _negated(fact) if token(tree, "NOT", "ISNT", "NONE") else fact
        if level >= depth:
            raise UnreadableError(f"A condition may be nested {depth} deep at most.")
        inner = tuple(read(child, level + 1) for child in tree.children)
        if tree.data == "negation":
            return _negated(inner[0])
        if tree.data == "any_of":
            return AnyOf(inner)
        return AllOf(inner)

    condition = read(children(branch, Node)[0], 0)
    return _negated(condition) if token(branch, "UNLESS") else condition


def _negated(condition: Condition) -> Condition:
    if isinstance(condition, Not):
        return condition.condition
    return Not(condition)


def province_of(name: Name, context: OrderContext, likely: Callable[[str], object] = lambda _: True) -> str:
    """Find the one province that a name in a condition means, preferring those that pass the test `likely`."""
    if name.exact:
        return name.exact
    codes = [code for code in name.provinces if likely(code)] or name.provinces
    if len(codes) > 1:
        names = " or ".join(context.variant.board.name(code) for code in codes)
        raise UnreadableError(f"“{name.text}” may be {names}. Please write the name in full.")
    return codes[0]


def mention_of(tree: Node, context: OrderContext) -> Mention:
    """Read the unit that a condition's `mention` names."""
    mention = children(tree, Node)[0]
    named: UnitName = mention.children[-1]
    kind = named.type.kind if named.type else None
    power = named.power
    if not power and token(mention, "MINE", "POWER"):
        power = _power(mention, context)

    def likely(code: str) -> bool:
        unit = context.position.occupant.get(code)
        return unit is not None and Mention(code, power, kind).fits(unit)

    fitting = [code for code in named.name.provinces if likely(code)]
    if kind and len(fitting) == 1:
        return Mention(fitting[0], power, kind)
    return Mention(province_of(named.name, context, likely), power, kind)


def _power(tree: Node, context: OrderContext) -> str:
    return token_value(tree, "POWER") or context.sender()


def _center(place: PlaceName, context: OrderContext) -> str:
    """Find the province that a name means, preferring a supply centre."""
    return province_of(place.name, context, lambda code: code in context.variant.board.centers)


def _destination(tree: Node, unit: Mention, context: OrderContext) -> str | None:
    """Find where a condition has a unit go, if it says, preferring a neighbouring province."""
    places = children(tree, PlaceName)
    if not places:
        return None
    borders = context.variant.board[unit.province].borders
    return province_of(places[0].name, context, lambda code: code in borders)


def _mover(tree: Node, context: OrderContext) -> Mention:
    """Read a unit whose turn is asked about. If it stands there now under another type, the slip is forgiven."""
    unit = mention_of(tree, context)
    there = context.position.occupant.get(unit.province)
    wrong_type = there and unit.kind and not unit.fits(there) and unit.power in (None, there.power)
    if wrong_type:
        return Mention(unit.province, unit.power)
    return unit


@reader.condition("present")
def _present(tree: Node, context: OrderContext) -> Condition:
    return Present(mention_of(tree, context))


@reader.condition("stationed")
def _stationed(tree: Node, context: OrderContext) -> Condition:
    """Read a condition on any unit of a power's, wherever it came from."""
    (place,) = children(tree, PlaceName)
    kind = _KINDS.get(token(tree, *_KINDS) or "")
    return Present(Mention(province_of(place.name, context), _power(tree, context), kind))


@reader.condition("empty")
def _empty(tree: Node, context: OrderContext) -> Condition:
    return Not(Present(Mention(mention_of(tree, context).province)))


@reader.condition("owned")
def _owned(tree: Node, context: OrderContext) -> Condition:
    province = mention_of(tree, context).province
    if token(tree, "NEUTRAL"):
        return _owns(None, province, context)
    return _owns(_power(tree, context), province, context)


def _owns(power: str | None, province: str, context: OrderContext) -> Condition:
    """Make the condition that a power has a province. To have one that isn't a centre is to have a unit in it."""
    if province in context.variant.board.centers:
        return conditions.Owns(power, province)
    if power:
        return Present(Mention(province, power))
    return Not(Present(Mention(province)))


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
    power = _power(tree, context)
    if token(tree, "BOTH") and token(tree, "EITHER"):
        raise UnreadableError("This mixes “and” with “or”. Please write each part in full, with brackets.")
    verb = token(tree, "TAKES", "OWNS", "LOSES", "KEEPS", "OCCUPIES")
    provinces = [_center(place, context) for place in children(tree, PlaceName)]
    facts = tuple(_holding_one(verb, power, province, context) for province in provinces)
    if len(facts) == 1:
        return facts[0]
    if token(tree, "BOTH"):
        return AllOf(facts)
    return AnyOf(facts)


def _holding_one(verb: str | None, power: str, province: str, context: OrderContext) -> Condition:
    if verb == "OCCUPIES":
        return Present(Mention(province, power))
    if verb == "OWNS":
        return _owns(power, province, context)
    if verb == "LOSES":
        return conditions.Loses(power, province)
    # A centre that is owned is kept unless it is lost. To keep anything else is to take it.
    if verb == "KEEPS" and context.position.centers.get(province) == power:
        return Not(conditions.Loses(power, province))
    return conditions.Takes(power, province)


@reader.condition("controls")
def _controls(tree: Node, context: OrderContext) -> Condition:
    (place,) = children(tree, PlaceName)
    province = _center(place, context)
    return _owns(_power(tree, context), province, context)


@reader.condition("unclaimed")
def _unclaimed(tree: Node, context: OrderContext) -> Condition:
    (place,) = children(tree, PlaceName)
    province = _center(place, context)
    if token(tree, "OCCUPIES"):
        return Not(Present(Mention(province)))
    return _owns(None, province, context)


@reader.condition("must_remove")
def _must_remove(tree: Node, context: OrderContext) -> Condition:
    return conditions.Counts(_power(tree, context), "removals", 1)


@reader.condition("counts")
def _counts(tree: Node, context: OrderContext) -> Condition:
    (amount,) = children(tree, Node)
    least, most = _bounds(amount)
    counted = "centres"
    if token(tree, "BUILD_COUNT"):
        counted = "builds"
    elif token(tree, "REMOVAL_COUNT"):
        counted = "removals"
    return conditions.Counts(_power(tree, context), counted, least, most)


def _bounds(amount: Node) -> tuple[int, int | None]:
    """Read the least and the most that an amount such as "at least 2" allows."""
    count = number(amount) or 0
    match token(amount, "AT_LEAST", "OR_MORE", "AT_MOST", "OR_FEWER", "MORE_THAN", "FEWER_THAN", "SOME"):
        case "AT_LEAST" | "OR_MORE":
            return count, None
        case "AT_MOST" | "OR_FEWER":
            return 0, count
        case "MORE_THAN":
            return count + 1, None
        case "FEWER_THAN":
            return 0, count - 1
        case "SOME":
            return 1, None
    return count, count
