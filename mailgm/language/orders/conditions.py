"""Reading the simple conditions of an IF, such as "I take Belgium". `condition_logic` puts them together."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from mailgm.language.orders.condition_logic import joined, negated
from mailgm.language.orders.context import OrderContext
from mailgm.language.orders.names import Name
from mailgm.language.orders.reader import Reader
from mailgm.language.orders.reading import UnreadableError
from mailgm.language.orders.tree import Node, PlaceName, UnitName, children, mentions, number, token, token_value
from mailgm.rules import conditions
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.conditions import AllOf, AnyOf, Condition, Mention, Not, Present
from mailgm.rules.position import UnitKind

reader = Reader("")
"""Every variant has these conditions, which grammar/common.lark and plans/conditions.lark list under `fact`."""

_ORDINALS = {"second": 2, "2nd": 2, "another": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4}
_HOW_MANY = {"two": 2, "2": 2, "three": 3, "3": 3}
_KINDS = {"ARMY": UnitKind.ARMY, "FLEET": UnitKind.FLEET}


class _Units(NamedTuple):
    """Says which units a question about retreats, builds or removals is about. What is None can be anything."""

    power: str | None
    kind: UnitKind | None
    province: str | None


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
    mention = tree.subtrees("mention")[0]
    named: UnitName = mention.children[-1]
    kind = named.type.kind if named.type else None
    power = named.power
    if not power and token(mention, "MINE", "POWER"):
        power = _power(mention, context)

    def likely(code: str) -> bool:
        return any(Mention(code, power, kind).fits(unit) for unit in context.units_in(code))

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
    there = context.units_in(unit.province)
    wrong_type = there and unit.kind and not any(map(unit.fits, there)) and unit.power in (None, there[0].power)
    is_at_sea = unit.province in context.variant.board.seas
    is_aboard = is_at_sea and any(part.names_armies_by_sea for part in context.variant.parts)
    if wrong_type and not is_aboard:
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
    works: Condition = conditions.Works(unit, _destination(tree, unit, context))
    if _names_a_goal(unit, context) and not children(tree, PlaceName):
        works = conditions.Takes(context.sender(), unit.province)
    return Not(works) if token(tree, "FAILS") else works


def _names_a_goal(unit: Mention, context: OrderContext) -> bool:
    """Say whether it is only an empty province. "If Belgium bounces" names a move by where it goes."""
    position = context.position
    return position.phase.kind is PhaseKind.MOVES and not unit.kind and unit.province not in position.occupant


@reader.condition("attempt")
def _attempt(tree: Node, context: OrderContext) -> Condition:
    """Read "if the attack on Belgium succeeds" and "if the Belgium landing fails"."""
    (place,) = children(tree, PlaceName)
    province = _center(place, context)
    is_own = context.position.centers.get(province) in context.powers
    if is_own or any(map(context.may_order, context.units_in(province))):
        raise UnreadableError("I can't tell which move is meant. Please write it out, as in “if A Bur-Mun succeeds”.")
    takes = conditions.Takes(context.sender(), province)
    return Not(takes) if token(tree, "FAILS") else takes


@reader.condition("kept_out")
def _kept_out(tree: Node, context: OrderContext) -> Condition:
    """Read "if I'm stood out of Belgium" and "if Germany keeps me out of Belgium"."""
    (place,) = children(tree, PlaceName)
    power = _power(tree, context) if token(tree, "KEPT_OUT") else context.sender()
    return Not(conditions.Takes(power, _center(place, context)))


@reader.condition("dislodged")
def _dislodged(tree: Node, context: OrderContext) -> Condition:
    """Read "if A Bur is dislodged". A power or a unit that is said to dislodge it must then stand in its place."""
    unit = _mover(tree, context)
    facts: list[Condition] = [conditions.IsDislodged(unit)]
    attacker = attacker_in(tree)
    if attacker:
        facts.append(Present(Mention(unit.province, attacker)))
    for named in tree.subtrees("origin", "attacker"):
        invaders = [mention_of(Node("fact", [mention]), context) for mention in named.subtrees("mention")]
        arrivals = [conditions.EndsIn(each, unit.province) for each in invaders if each.province != unit.province]
        if arrivals:
            facts.append(joined(arrivals, AnyOf))
    return joined(facts, AllOf)


def attacker_in(fact: Node) -> str | None:
    """Find the power that is said to dislodge a unit, if the fact names one."""
    naming = [fact] if token(fact, "DISLODGES") else fact.subtrees("attacker")
    return next((token_value(each, "POWER") for each in naming), None)


@reader.condition("holding")
def _holding(tree: Node, context: OrderContext) -> Condition:
    power = _power(tree, context)
    verb = token(tree, "TAKES", "OWNS", "LOSES", "KEEPS", "OCCUPIES")
    provinces = [_center(place, context) for place in children(tree, PlaceName)]
    facts = tuple(_holding_one(verb, power, province, context) for province in provinces)
    return _all_or_any(facts, tree)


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


@reader.condition("further_count")
def _further_count(tree: Node, context: OrderContext) -> Condition:
    """Read "if I get a second one" and "if I can build"."""
    counted = "removals" if token(tree, "REMOVAL_COUNT") else "builds"
    return conditions.Counts(_power(tree, context), counted, _ORDINALS.get(token_value(tree, "ORDINAL"), 1))


@reader.condition("signed_count")
def _signed_count(tree: Node, context: OrderContext) -> Condition:
    """Read "+2" and "down one"."""
    count = 1 if token(tree, "SOME") else number(tree) or 0
    counted = "builds" if token(tree, "UP") else "removals"
    return conditions.Counts(_power(tree, context), counted, count, count)


@reader.condition("falls")
def _falls(tree: Node, context: OrderContext) -> Condition:
    """Read "if Belgium falls", which is a loss to its owner and a gain to anyone else."""
    province, power = mention_of(tree, context).province, context.sender()
    if context.position.centers.get(province) in (power, *context.powers):
        return conditions.Loses(power, province)
    return conditions.Takes(power, province)


@reader.condition("all_present")
def _all_present(tree: Node, context: OrderContext) -> Condition:
    """Read "if Russia has F Swe and A War". To have a province, with no unit's type, is to own it."""
    power = _power(tree, context)
    facts: list[Condition] = []
    for mention in tree.subtrees("mention"):
        unit = mention_of(Node("fact", [mention]), context)
        if unit.kind:
            facts.append(Present(Mention(unit.province, power, unit.kind)))
        else:
            facts.append(_owns(power, unit.province, context))
    return joined(facts, AllOf)


@reader.condition("retreated")
def _retreated(tree: Node, context: OrderContext) -> Condition:
    subject = _news_about(tree, context)
    places = [province_of(place.name, context, _is_refuge(context)) for place in children(tree, PlaceName)]
    if token(tree, "GOES_TO") and context.position.phase.kind is not PhaseKind.RETREATS:
        # With no retreats to be made, it is a move that is spoken of.
        if subject.province:
            unit = Mention(subject.province, subject.power, subject.kind)
            return joined([conditions.EndsIn(unit, place) for place in places], AnyOf)
        return joined([Present(Mention(place, subject.power, subject.kind)) for place in places], AnyOf)
    refuges: Sequence[str | None] = places or [None]
    facts = [conditions.HasRetreated(subject.power, subject.kind, subject.province, to) for to in refuges]
    return joined(facts, AnyOf)


@reader.condition("has_built")
def _has_built(tree: Node, context: OrderContext) -> Condition:
    if token(tree, "APPEARS") and context.position.phase.kind is not PhaseKind.ADJUSTMENTS:
        power, kind, province = _news_about(tree, context)
        if province:
            return Present(Mention(province, power, kind))  # It may come by a move or a retreat as well.
    facts = []
    for thing in tree.subtrees("thing") or [tree]:
        unit = _news_about(thing, context)
        coast = next((named.coast for named in mentions(thing)), None)
        least = _HOW_MANY.get(token_value(thing, "HOW_MANY"), 1)
        facts.append(
            conditions.HasBuilt(unit.power or _named_power(tree, context), unit.kind, unit.province, coast, least)
        )
    built = _all_or_any(facts, tree)
    return negated(built) if token(tree, "WAIVES", "NOTHING") else built


@reader.condition("disbanded")
def _disbanded(tree: Node, context: OrderContext) -> Condition:
    if token_value(tree, "TAKEN_OFF") == "comes off" and context.position.phase.kind is PhaseKind.MOVES:
        if tree.subtrees("mention") and _names_a_goal(mention_of(tree, context), context):
            return _works(tree, context)
        raise UnreadableError("“Comes off” may mean that a move works, or that a unit is removed. Please say which.")
    during = None
    if context.position.phase.kind is PhaseKind.ADJUSTMENTS:
        during = PhaseKind.ADJUSTMENTS
    elif token(tree, "RETREATS_TO") or token_value(tree, "TAKEN_OFF") == "otb":
        during = PhaseKind.RETREATS
    facts = []
    for thing in tree.subtrees("thing") or [tree]:
        unit = _news_about(thing, context)
        if _HOW_MANY.get(token_value(thing, "HOW_MANY")):
            raise UnreadableError("Please name the units whose removal you mean.")
        facts.append(
            conditions.HasDisbanded(unit.power or _named_power(tree, context), unit.kind, unit.province, during)
        )
    disbanded = _all_or_any(facts, tree)
    return negated(disbanded) if token(tree, "NOTHING") else disbanded


def _news_about(tree: Node, context: OrderContext) -> _Units:
    if tree.subtrees("mention"):
        unit = mention_of(tree, context)
        return _Units(unit.power, unit.kind, unit.province)
    province = None
    if tree.data in ("thing", "has_built") and children(tree, PlaceName):
        province = province_of(children(tree, PlaceName)[0].name, context)
    return _Units(_named_power(tree, context), _KINDS.get(token(tree, *_KINDS) or ""), province)


def _named_power(tree: Node, context: OrderContext) -> str | None:
    return _power(tree, context) if token(tree, "POWER", "ME") else None


def _is_refuge(context: OrderContext) -> Callable[[str], bool]:
    """Make the test of whether a province is next to a dislodged unit."""
    board = context.variant.board
    return lambda code: any(code in board[each.unit.province].borders for each in context.position.dislodged)


def _all_or_any(facts: Sequence[Condition], tree: Node) -> Condition:
    if token(tree, "BOTH") and token(tree, "EITHER"):
        raise UnreadableError("This mixes “and” with “or”. Please write each part in full, with brackets.")
    return joined(facts, AllOf if token(tree, "BOTH") else AnyOf)
