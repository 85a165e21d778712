"""Words for homes that are dealt or declared, for the opening builds, and for a victory by units."""

from collections.abc import Iterable, Mapping, Sequence

from mailgm.parts.homes.rules.deal import Deal
from mailgm.parts.homes.rules.declared import AlreadyNamed, DeclaredHomes, NotACentre, TooSoon, WrongNumber
from mailgm.parts.homes.rules.opening_armies import OpeningArmies
from mailgm.parts.victory.rules.units import WonByUnits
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
    beside = f" beside {_names(reason.kept, variant)}" if reason.kept else ""
    return f"it must name {counted(reason.wanted - len(reason.kept), 'centre')}{beside}"


@announce.register
def _won_by_units(ending: WonByUnits, variant: Variant) -> str:
    return f"{variant.powers[ending.winner or ''].name} wins with {counted(ending.units, 'unit')} on the board."


@briefing.register(OpeningArmies)
def _armies_by_default(rule: OpeningArmies, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    if not rule.applies(position) or not rule.variant.resolver.duty(position, power, orders):
        return []
    sites = [code for code in position.centers_of(power) if code in position.homes.get(power, ())]
    example = f", as in BUILD A {rule.variant.board.name(sites[0])}" if sites else ""
    return [f"Order a build for each of your centres{example}. One that you don't order will be an army."]


@briefing.register(Deal)
def _dealt(rule: Deal, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    variant = rule.variant
    if position.phase == variant.calendar.first:
        return [f"You were dealt {_names(position.centers_of(power), variant)}."]
    return [] if variant.part(DeclaredHomes) else [_builds_only_in(position.homes.get(power, ()), variant)]


@briefing.register(DeclaredHomes)
def _where_to_build(rule: DeclaredHomes, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    variant, fixed = rule.variant, rule.fixed(position, power)
    if rule.is_settled(position, power):
        return [_builds_only_in(fixed, variant)]
    if rule.is_due(position, power):
        return _time_to_choose(rule, position, power, orders)
    now = "You may build in any centre that you own." if rule.builds_anywhere else _builds_only_in(fixed, variant)
    return [f"{now} In the Winter when you first own {rule.at} centres, name {_wanted(rule, fixed)} with HOMES."]


def _time_to_choose(rule: DeclaredHomes, position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    variant, named = rule.variant, rule.named(position, power, orders)
    homes = named or rule.by_default(position, power)
    lines = [f"Your homes will be {_names(homes, variant)} for good, starting with this Winter's builds."]
    if not named:
        lines[0] = f"Name {_wanted(rule, rule.fixed(position, power))} now, with HOMES. If you don't, y{lines[0][1:]}"
    if outside := {order.unit.province for order in orders if isinstance(order, Build)}.difference(homes):
        lines.append(f"WARNING: with those homes you can't build in {_names(outside, variant, 'or')}.")
    return lines


@bulletin.register(Deal)
def _dealt_homes(rule: Deal, played: Adjudication) -> list[str]:
    return [] if rule.variant.part(DeclaredHomes) else _chart(played.position.homes, played, rule.variant)


@bulletin.register(DeclaredHomes)
def _declared_homes(rule: DeclaredHomes, played: Adjudication) -> list[str]:
    fixed = {power: rule.fixed(played.position, power) for power in rule.variant.played_powers}
    return _chart(fixed, played, rule.variant)


def _chart(homes: Mapping[str, Sequence[str]], played: Adjudication, variant: Variant) -> list[str]:
    powers = (power for power in variant.played_powers if homes.get(power) and played.position.survives(power))
    lines = [f"  {variant.powers[power].name}: {_names(homes[power], variant)}" for power in powers]
    return ["Homes:", *lines] if lines and played.phase.kind is PhaseKind.ADJUSTMENTS else []


def _wanted(rule: DeclaredHomes, fixed: Sequence[str]) -> str:
    return counted(rule.homes - len(fixed), "more home" if fixed else "home")


def _builds_only_in(homes: Sequence[str], variant: Variant) -> str:
    return f"You build only in {_names(homes, variant)}." if homes else "You have no home to build in."


def _names(centers: Iterable[str], variant: Variant, last: str = "and") -> str:
    return listed(sorted(map(variant.board.name, centers)), last)
