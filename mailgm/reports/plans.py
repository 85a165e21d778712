"""Conditional and future orders, played back in plain words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import singledispatch
from itertools import groupby

from mailgm.language.orders.write import print_order, print_unit
from mailgm.rules import conditions
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.conditions import Condition, Mention
from mailgm.rules.orders import Adjustment, Disband, Order, Retreat
from mailgm.rules.sheet import Alternatives, Choice, OrderSheet, Plan, Step
from mailgm.rules.variant import Variant


@dataclass(frozen=True)
class Telling:
    """Whose plan is being played back, and for which phase."""

    variant: Variant
    power: str
    phase: Phase

    def says(self, power: str, verb: str, negated: bool) -> str:
        """As in "you own" and "Germany doesn't own"."""
        if power == self.power:
            return f"you don't {verb}" if negated else f"you {verb}"
        name = self.variant.powers[power].name
        return f"{name} doesn't {verb}" if negated else f"{name} {'has' if verb == 'have' else verb + 's'}"

    def unit(self, unit: Mention) -> str:
        """As in "German army"."""
        noun = self.variant.resolver.nouns.get(unit.kind, unit.kind) if unit.kind else "unit"
        return f"{self.variant.powers[unit.power].adjective + ' ' if unit.power else ''}{noun}"

    def name(self, province: str) -> str:
        return self.variant.board.name(province)


def describe_plans(sheet: OrderSheet, variant: Variant) -> list[str]:
    """A sentence or a few for each plan."""
    return [text for plan in sheet.plans for text in _plan(plan, variant)]


def _plan(plan: Plan, variant: Variant) -> Iterator[str]:
    telling = Telling(variant, _first_order(plan.steps).power, plan.phase)
    title = variant.calendar.title(plan.phase)
    for is_choice, steps in groupby(plan.steps, key=lambda step: isinstance(step, Choice)):
        for run in ([step] for step in steps) if is_choice else [list(steps)]:
            text = _steps(run, telling, ". ")
            yield f"{title}: {text}." if not is_choice else f"For {title}, {text}."


def _first_order(steps: Sequence[Step]) -> Order:
    step = steps[0]
    return step.orders[0] if isinstance(step, Alternatives) else _first_order(step.branches[-1].steps)


def _steps(steps: Iterable[Step], telling: Telling, stop: str) -> str:
    phrases = []
    for is_choice, run in groupby(steps, key=lambda step: isinstance(step, Choice)):
        listed = list(run)
        if is_choice:
            choices = (_choice(step, telling, stop) for step in listed if isinstance(step, Choice))
            phrases += [text if stop == ". " else f"({text})" for text in choices]
            continue
        wishes = [step for step in listed if isinstance(step, Alternatives)]
        ranked = len(wishes) > 1 and all(isinstance(wish.orders[0], Adjustment) for wish in wishes)
        texts = [_wish(wish, telling.variant) for wish in wishes]
        phrases.append(", then ".join(texts) + ", as far as needed" if ranked else "; ".join(texts))
    return "; ".join(phrases) or "nothing"


def _choice(choice: Choice, telling: Telling, stop: str) -> str:
    otherwise = "Otherwise" if stop == ". " else "otherwise"
    phrases = []
    for number, branch in enumerate(choice.branches):
        test = f"if {describe_condition(branch.condition, telling, False)}" if branch.condition else ""
        opening = ", ".join(filter(None, [otherwise if number else "", test]))
        phrases.append(f"{opening}: {_steps(branch.steps, telling, '; ')}")
    return stop.join(phrases)


def _wish(wish: Alternatives, variant: Variant) -> str:
    first = wish.orders[0]
    if isinstance(first, Retreat | Disband):
        ways = (f"to {variant.board.name(o.to)}" if isinstance(o, Retreat) else "off the board" for o in wish.orders)
        return f"{print_unit(first.unit, variant)}, if dislodged, retreats {', or else '.join(ways)}"
    text = ", or else ".join(print_order(order, variant) for order in wish.orders)
    return text[0].lower() + text[1:] if isinstance(first, Adjustment) else text


@singledispatch
def describe_condition(condition: Condition, telling: Telling, negated: bool) -> str:
    """A clause to follow "if". A rule part's wording registers its own conditions."""
    raise TypeError(f"{type(condition).__name__} has no words")


@describe_condition.register
def _not(condition: conditions.Not, telling: Telling, negated: bool) -> str:
    return describe_condition(condition.condition, telling, not negated)


@describe_condition.register
def _compound(condition: conditions.Compound, telling: Telling, negated: bool) -> str:
    def clause(part: Condition) -> str:
        text = describe_condition(part, telling, negated)
        inner = part.condition if isinstance(part, conditions.Not) else part
        return f"({text})" if isinstance(inner, conditions.Compound) else text

    # "Not (A and B)" is said as "not A or not B", and the other way about.
    conjunction = " and " if isinstance(condition, conditions.AllOf) != negated else " or "
    return conjunction.join(map(clause, condition.conditions))


@describe_condition.register
def _present(condition: conditions.Present, telling: Telling, negated: bool) -> str:
    unit = telling.unit(condition.unit)
    article = "no" if negated else "an" if unit[0] in "aAEIO" else "a"
    return f"there is {article} {unit} in {telling.name(condition.unit.province)}"


def _traveller(unit: Mention, telling: Telling) -> str:
    return f"the {telling.unit(unit)} from {telling.name(unit.province)}"


@describe_condition.register
def _ends_in(condition: conditions.EndsIn, telling: Telling, negated: bool) -> str:
    verb = "doesn't end" if negated else "ends"
    return f"{_traveller(condition.unit, telling)} {verb} up in {telling.name(condition.province)}"


@describe_condition.register
def _works(condition: conditions.Works, telling: Telling, negated: bool) -> str:
    unit = _traveller(condition.unit, telling)
    if condition.to:
        return f"{unit} {'does not get' if negated else 'gets'} to {telling.name(condition.to)}"
    return f"the order of {unit} {'fails' if negated else 'succeeds'}"


@describe_condition.register
def _dislodged(condition: conditions.IsDislodged, telling: Telling, negated: bool) -> str:
    unit = condition.unit
    return f"the {telling.unit(unit)} in {telling.name(unit.province)} {'is not' if negated else 'is'} dislodged"


def _ownership(power: str, province: str, telling: Telling, negated: bool) -> str:
    """It names the last season in which centres will have changed hands."""
    calendar, phase = telling.variant.calendar, telling.phase
    year = [calendar.phase(phase.year, n) for n, season in enumerate(calendar.seasons) if season.captures]
    counted = phase.kind is PhaseKind.ADJUSTMENTS and year and year[-1] < phase
    when = f"after {calendar.title(year[0])}" if counted else "by then"
    return f"{telling.says(power, 'own', negated)} {telling.name(province)} {when}"


def _is_settled(province: str, telling: Telling) -> bool:
    return telling.phase.kind is PhaseKind.ADJUSTMENTS and province in telling.variant.board.centers


@describe_condition.register
def _owns(condition: conditions.Owns, telling: Telling, negated: bool) -> str:
    if condition.power is None:
        return f"{'someone' if negated else 'no one'} owns {telling.name(condition.province)}"
    return _ownership(condition.power, condition.province, telling, negated)


@describe_condition.register
def _takes(condition: conditions.Takes, telling: Telling, negated: bool) -> str:
    if _is_settled(condition.province, telling):
        return _ownership(condition.power, condition.province, telling, negated)
    return f"{telling.says(condition.power, 'have', negated)} a unit in {telling.name(condition.province)}"


@describe_condition.register
def _loses(condition: conditions.Loses, telling: Telling, negated: bool) -> str:
    if _is_settled(condition.province, telling):
        return _ownership(condition.power, condition.province, telling, not negated)
    adjective = telling.variant.powers[condition.power].adjective
    return f"{'no' if negated else 'a'} unit that isn't {adjective} is in {telling.name(condition.province)}"


@describe_condition.register
def _counts(condition: conditions.Counts, telling: Telling, negated: bool) -> str:
    least, most = condition.least, condition.most
    bound = least if most is None else most
    how = "at least" if most is None else "exactly" if least == most else "at most"
    amount = "no" if most == 0 else f"{how} {bound}"
    noun = condition.what.removesuffix("s") if bound == 1 else condition.what
    due = "" if condition.what == "centres" else " due"
    return f"{telling.says(condition.power, 'have', negated)} {amount} {noun}{due}"
