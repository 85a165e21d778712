"""Conditional and future orders, played back in plain words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import singledispatch
from itertools import groupby

from mailgm.language.orders.write import print_order, print_unit
from mailgm.rules import conditions
from mailgm.rules.board import Place
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.conditions import Condition, Mention
from mailgm.rules.orders import Adjustment, Disband, Order, Retreat, Waive
from mailgm.rules.sheet import Alternatives, Choice, OrderSheet, Plan, PlanStep
from mailgm.rules.variant import Variant


@dataclass(frozen=True)
class PlanWording:
    """Words the parts of a plan for the power that wrote it, and for the phase that it is meant for."""

    variant: Variant
    power: str
    phase: Phase

    def says(self, power: str, verb: str, negated: bool) -> str:
        """Make a power the subject of a verb, as in "you own" and "Germany doesn't own"."""
        if power == self.power:
            if negated:
                return f"you don't {verb}"
            return f"you {verb}"
        name = self.variant.powers[power].name
        if negated:
            return f"{name} doesn't {verb}"
        if verb == "have":
            return f"{name} has"
        return f"{name} {verb}s"

    def unit(self, unit: Mention) -> str:
        """Describe a unit as fully as the plan did, as in "German army"."""
        noun = "unit"
        if unit.kind:
            noun = self.variant.resolver.nouns.get(unit.kind, unit.kind)
        if unit.power:
            return f"{self.variant.powers[unit.power].adjective} {noun}"
        return noun

    def name(self, province: str) -> str:
        """Name a province."""
        return self.variant.board.name(province)


def describe_plans(sheet: OrderSheet, variant: Variant) -> list[str]:
    """Describe each plan on a sheet, in a sentence or a few."""
    sentences: list[str] = []
    for plan in sheet.plans:
        sentences.extend(_describe_plan(plan, variant))
    return sentences


def _describe_plan(plan: Plan, variant: Variant) -> Iterator[str]:
    # To a player of several powers, "you" wouldn't say which is meant.
    power = "" if variant.has_sides else _first_order(plan.steps).power
    wording = PlanWording(variant, power, plan.phase)
    title = variant.calendar.title(plan.phase)
    for run in _runs(plan.steps):
        if isinstance(run, Choice):
            yield f"For {title}, {_describe_choice(run, wording, nested=False)}."
        else:
            yield f"{title}: {_describe_orders(run, variant)}."


def _first_order(steps: Sequence[PlanStep]) -> Order:
    step = steps[0]
    if isinstance(step, Alternatives):
        return step.orders[0]
    return _first_order(step.branches[-1].steps)


def _runs(steps: Iterable[PlanStep]) -> Iterator[Choice | list[Alternatives]]:
    """Divide steps into the pieces that are described as one: each choice, and each run of orders between choices."""
    for is_choice, run in groupby(steps, key=lambda step: isinstance(step, Choice)):
        if is_choice:
            yield from (step for step in run if isinstance(step, Choice))
        else:
            yield [step for step in run if isinstance(step, Alternatives)]


def _describe_choice(choice: Choice, wording: PlanWording, *, nested: bool) -> str:
    """Describe each branch in a sentence of its own, or, inside another choice, all of them in one bracket."""
    otherwise = "otherwise" if nested else "Otherwise"
    branches = []
    for number, branch in enumerate(choice.branches):
        opening = []
        if number > 0:
            opening.append(otherwise)
        if branch.condition:
            opening.append(f"if {describe_condition(branch.condition, wording, False)}")
        branches.append(f"{', '.join(opening)}: {_describe_branch(branch.steps, wording)}")
    if nested:
        return f"({'; '.join(branches)})"
    return ". ".join(branches)


def _describe_branch(steps: Iterable[PlanStep], wording: PlanWording) -> str:
    phrases = []
    for run in _runs(steps):
        if isinstance(run, Choice):
            phrases.append(_describe_choice(run, wording, nested=True))
        else:
            phrases.append(_describe_orders(run, wording.variant))
    return "; ".join(phrases) or "nothing"


def _describe_orders(steps: Sequence[Alternatives], variant: Variant) -> str:
    """Describe a run of orders. Several builds or removals are a ranking, of which only some may be needed."""
    phrases = [_describe_alternatives(step, variant) for step in steps]
    if len(steps) > 1 and all(isinstance(step.orders[0], Adjustment) for step in steps):
        return ", then ".join(phrases) + ", as far as needed"
    return "; ".join(phrases)


def _describe_alternatives(alternatives: Alternatives, variant: Variant) -> str:
    first = alternatives.orders[0]
    if isinstance(first, Retreat | Disband):
        ways = ", or else ".join(_way_of_retreat(order, variant) for order in alternatives.orders)
        return f"{print_unit(first.unit, variant)}, if dislodged, retreats {ways}"
    if isinstance(first, Waive) and variant.has_sides:
        return f"waive a build for {variant.powers[first.power].name}"
    text = ", or else ".join(print_order(order, variant) for order in alternatives.orders)
    if isinstance(first, Adjustment):
        return text[0].lower() + text[1:]
    return text


def _way_of_retreat(order: Order, variant: Variant) -> str:
    if isinstance(order, Retreat):
        return f"to {variant.board.name(order.to)}"
    return "off the board"


@singledispatch
def describe_condition(condition: Condition, wording: PlanWording, negated: bool) -> str:
    """Put a condition, or its opposite, as a clause to follow "if". A rule part registers its own conditions."""
    raise TypeError(f"{type(condition).__name__} has no words")


@describe_condition.register
def _not(condition: conditions.Not, wording: PlanWording, negated: bool) -> str:
    return describe_condition(condition.condition, wording, not negated)


@describe_condition.register
def _compound(condition: conditions.Compound, wording: PlanWording, negated: bool) -> str:
    clauses = []
    for member in condition.conditions:
        clause = describe_condition(member, wording, negated)
        inner = member.condition if isinstance(member, conditions.Not) else member
        if isinstance(inner, conditions.Compound):
            clause = f"({clause})"
        clauses.append(clause)
    # "Not (A and B)" is said as "not A or not B", and the other way about.
    if isinstance(condition, conditions.AllOf) == negated:
        return " or ".join(clauses)
    return " and ".join(clauses)


@describe_condition.register
def _present(condition: conditions.Present, wording: PlanWording, negated: bool) -> str:
    unit = wording.unit(condition.unit)
    return f"there is {_article(unit, negated)} {unit} in {wording.name(condition.unit.province)}"


@describe_condition.register
def _ends_in(condition: conditions.EndsIn, wording: PlanWording, negated: bool) -> str:
    verb = "doesn't end" if negated else "ends"
    return f"{_unit_from(condition.unit, wording)} {verb} up in {wording.name(condition.province)}"


@describe_condition.register
def _works(condition: conditions.Works, wording: PlanWording, negated: bool) -> str:
    unit = _unit_from(condition.unit, wording)
    if condition.to:
        verb = "does not get" if negated else "gets"
        return f"{unit} {verb} to {wording.name(condition.to)}"
    verb = "fails" if negated else "succeeds"
    return f"the order of {unit} {verb}"


@describe_condition.register
def _dislodged(condition: conditions.IsDislodged, wording: PlanWording, negated: bool) -> str:
    unit = condition.unit
    verb = "is not" if negated else "is"
    return f"the {wording.unit(unit)} in {wording.name(unit.province)} {verb} dislodged"


@describe_condition.register
def _owns(condition: conditions.Owns, wording: PlanWording, negated: bool) -> str:
    if condition.power is None:
        owner = "someone" if negated else "no one"
        return f"{owner} owns {wording.name(condition.province)}"
    return _ownership(condition.power, condition.province, wording, negated)


@describe_condition.register
def _takes(condition: conditions.Takes, wording: PlanWording, negated: bool) -> str:
    if _means_ownership(condition.province, wording):
        return _ownership(condition.power, condition.province, wording, negated)
    return f"{wording.says(condition.power, 'have', negated)} a unit in {wording.name(condition.province)}"


@describe_condition.register
def _loses(condition: conditions.Loses, wording: PlanWording, negated: bool) -> str:
    if _means_ownership(condition.province, wording):
        return _ownership(condition.power, condition.province, wording, not negated)
    article = "no" if negated else "a"
    adjective = wording.variant.powers[condition.power].adjective
    return f"{article} unit that isn't {adjective} is in {wording.name(condition.province)}"


@describe_condition.register
def _counts(condition: conditions.Counts, wording: PlanWording, negated: bool) -> str:
    number = condition.least if condition.most is None else condition.most
    if condition.most is None:
        amount = f"at least {number}"
    elif condition.most == 0:
        amount = "no"
    elif condition.most == condition.least:
        amount = f"exactly {number}"
    else:
        amount = f"at most {number}"
    noun: str = condition.what
    if number == 1:
        noun = noun.removesuffix("s")
    if condition.what != "centres":
        noun += " due"
    return f"{wording.says(condition.power, 'have', negated)} {amount} {noun}"


@describe_condition.register
def _has_retreated(condition: conditions.HasRetreated, wording: PlanWording, negated: bool) -> str:
    verb = "has retreated"
    if condition.to:
        verb += f" to {wording.name(condition.to)}"
    return f"{_such_units(condition, 'from', wording, negated)} {verb}"


@describe_condition.register
def _has_built(condition: conditions.HasBuilt, wording: PlanWording, negated: bool) -> str:
    where = ""
    if condition.province:
        where = f" in {wording.variant.board.name(Place(condition.province, condition.coast))}"
    if condition.least == 1:
        return f"{_such_units(replace(condition, province=None), '', wording, negated)} has been built{where}"
    amount = "fewer than" if negated else "at least"
    unit = wording.unit(Mention("", condition.power, condition.kind))
    return f"{amount} {condition.least} {_plural(unit)} have been built{where}"


@describe_condition.register
def _has_disbanded(condition: conditions.HasDisbanded, wording: PlanWording, negated: bool) -> str:
    verb = "has been disbanded"
    if condition.during is PhaseKind.RETREATS:
        verb = "has retreated off the board"
    elif condition.during is PhaseKind.ADJUSTMENTS:
        verb = "has been removed"
    return f"{_such_units(condition, 'in', wording, negated)} {verb}"


def _such_units(news: conditions.News, preposition: str, wording: PlanWording, negated: bool) -> str:
    """Describe the units that news is about, as in "a Russian army from Galicia" and "no foreign fleet"."""
    unit = wording.unit(Mention("", news.power, news.kind))
    if news.province:
        unit += f" {preposition} {wording.name(news.province)}"
    elif news.power is None and preposition:
        unit = f"foreign {unit}"
    return f"{_article(unit, negated)} {unit}"


def _plural(unit: str) -> str:
    if unit.endswith("corps"):
        return unit
    if unit.endswith("army"):
        return unit.removesuffix("y") + "ies"
    return unit + "s"


def _article(noun: str, negated: bool) -> str:
    if negated:
        return "no"
    return "an" if noun[0] in "aAEIO" else "a"


def _unit_from(unit: Mention, wording: PlanWording) -> str:
    return f"the {wording.unit(unit)} from {wording.name(unit.province)}"


def _means_ownership(province: str, wording: PlanWording) -> bool:
    """Tell whether taking or losing a province means owning it, as it does for a centre in a plan of builds."""
    return wording.phase.kind is PhaseKind.ADJUSTMENTS and province in wording.variant.board.centers


def _ownership(power: str, province: str, wording: PlanWording, negated: bool) -> str:
    """Say that a power owns a centre. A plan of builds names the season in which centres will have changed hands."""
    calendar, phase = wording.variant.calendar, wording.phase
    captures = [calendar.phase(phase.year, number) for number, season in enumerate(calendar.seasons) if season.captures]
    when = "by then"
    if phase.kind is PhaseKind.ADJUSTMENTS and captures and captures[-1] < phase:
        when = f"after {calendar.title(captures[0])}"
    return f"{wording.says(power, 'own', negated)} {wording.name(province)} {when}"
