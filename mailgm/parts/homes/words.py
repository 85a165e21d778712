"""Words for homes that are dealt or declared, and for the opening builds."""

from collections.abc import Iterable, Mapping, Sequence

from mailgm.parts.homes.rules.deal import Deal
from mailgm.parts.homes.rules.declared import AlreadyNamed, DeclaredHomes, NotACentre, TooSoon, WrongNumber
from mailgm.parts.homes.rules.last_home import LastHomeLost
from mailgm.parts.homes.rules.opening_armies import OpeningArmies
from mailgm.parts.homes.rules.spare import SpareHome
from mailgm.reports.words import announce, briefing, bulletin, counted, explain, listed
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.orders import Build, Order
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant


@explain.register
def _already_named(reason: AlreadyNamed, variant: Variant) -> str:
    return "the power's homes are already fixed for good"


@explain.register
def _too_soon(reason: TooSoon, variant: Variant) -> str:
    return f"homes are named on first owning {reason.needed} centres, and the power owns {reason.owned}"


@explain.register
def _not_a_centre(reason: NotACentre, variant: Variant) -> str:
    return f"{variant.board.name(reason.province)} is not a supply centre"


@explain.register
def _wrong_number(reason: WrongNumber, variant: Variant) -> str:
    wanted = counted(reason.wanted - len(reason.kept), "centre")
    if reason.kept:
        return f"it must name {wanted} beside {_names(reason.kept, variant)}"
    return f"it must name {wanted}"


@briefing.register(OpeningArmies)
def _armies_by_default(rule: OpeningArmies, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    if not rule.applies(position) or not rule.variant.resolver.duty(position, power, orders):
        return []
    homes = position.homes.get(power, ())
    sites = [code for code in position.centers_of(power) if code in homes]
    example = ""
    if sites:
        example = f", as in BUILD A {rule.variant.board.name(sites[0])}"
    return [f"Order a build for each of your centres{example}. One that you don't order will be an army."]


@announce.register
def _last_home_lost(event: LastHomeLost, variant: Variant) -> str:
    name = variant.powers[event.power].name
    return f"{name} has lost its last home. Its units leave the board, and any other centres that it had are neutral."


@briefing.register(SpareHome)
def _spare_home(rule: SpareHome, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    if not rule.is_short(position, power):
        return []
    while_short = f"While you own fewer than {rule.fewer_than} of your homes, you may build in"
    spare = rule.spares(position).get(power)
    if spare:
        return [f"{while_short} {rule.variant.board.name(spare)} too."]
    return [f"{while_short} one other centre. The first that you build in stays your choice until you lose it."]


@bulletin.register(SpareHome)
def _spare_homes(rule: SpareHome, played: Adjudication) -> list[str]:
    if played.phase.kind is not PhaseKind.ADJUSTMENTS:
        return []
    variant = rule.variant
    spares = sorted(rule.spares(played.position).items())
    return [f"{variant.powers[power].name}'s spare home is {variant.board.name(code)}." for power, code in spares]


@briefing.register(Deal)
def _dealt(rule: Deal, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    variant = rule.variant
    if position.phase == variant.calendar.first:
        return [f"You were dealt {_names(position.centers_of(power), variant)}."]
    if variant.part(DeclaredHomes):
        return []  # That part tells the power where it builds.
    return [_builds_only_in(position.homes.get(power, ()), variant)]


@briefing.register(DeclaredHomes)
def _where_to_build(rule: DeclaredHomes, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    fixed = rule.fixed_homes(position, power)
    if rule.is_settled(position, power):
        return [_builds_only_in(fixed, rule.variant)]
    if rule.must_name_now(position, power):
        return _time_to_choose(rule, position, power, orders)
    if rule.builds_anywhere:
        for_now = "You may build in any centre that you own."
    else:
        for_now = _builds_only_in(fixed, rule.variant)
    wanted = _homes_wanted(rule, fixed)
    return [f"{for_now} In the Winter when you first own {rule.centres_needed} centres, name {wanted} with HOMES."]


def _time_to_choose(rule: DeclaredHomes, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    """Tell a power what its homes will be, and warn it of any build that they would rule out."""
    variant = rule.variant
    named = rule.named_homes(position, power, orders)
    homes = named or rule.default_homes(position, power)
    outcome = f"homes will be {_names(homes, variant)} for good, starting with this Winter's builds."
    if named:
        lines = [f"Your {outcome}"]
    else:
        wanted = _homes_wanted(rule, rule.fixed_homes(position, power))
        lines = [f"Name {wanted} now, with HOMES. If you don't, your {outcome}"]
    build_sites = {order.unit.province for order in orders if isinstance(order, Build)}
    ruled_out = build_sites.difference(homes)
    if ruled_out:
        lines.append(f"WARNING: with those homes you can't build in {_names(ruled_out, variant, 'or')}.")
    return lines


@bulletin.register(Deal)
def _dealt_homes(rule: Deal, played: Adjudication) -> list[str]:
    if rule.variant.part(DeclaredHomes):
        return []  # That part lists the homes.
    return _list_homes(played.position.homes, played, rule.variant)


@bulletin.register(DeclaredHomes)
def _declared_homes(rule: DeclaredHomes, played: Adjudication) -> list[str]:
    fixed = {power: rule.fixed_homes(played.position, power) for power in rule.variant.played_powers}
    return _list_homes(fixed, played, rule.variant)


def _list_homes(homes: Mapping[str, Sequence[str]], played: Adjudication, variant: Variant) -> list[str]:
    """List each surviving power's homes, for the report of an adjustment."""
    if played.phase.kind is not PhaseKind.ADJUSTMENTS:
        return []
    lines = []
    for power in variant.played_powers:
        if homes.get(power) and played.position.survives(power):
            lines.append(f"  {variant.powers[power].name}: {_names(homes[power], variant)}")
    if not lines:
        return []
    return ["Homes:", *lines]


def _homes_wanted(rule: DeclaredHomes, fixed: Sequence[str]) -> str:
    noun = "more home" if fixed else "home"
    return counted(rule.home_count - len(fixed), noun)


def _builds_only_in(homes: Sequence[str], variant: Variant) -> str:
    if not homes:
        return "You have no home to build in."
    return f"You build only in {_names(homes, variant)}."


def _names(centers: Iterable[str], variant: Variant, last: str = "and") -> str:
    names = sorted(variant.board.name(code) for code in centers)
    return listed(names, last)
