"""Words for what a conditional order asks about the Ring."""

from mailgm.parts.ring.rules.conditions import Possession, RingIsIn, RingIsWith
from mailgm.reports.plans import PlanWording, describe_condition

_VERBS = {Possession.FINDS: "finds", Possession.HAS: "has", Possession.WEARS: "wears"}


@describe_condition.register
def _is_with(condition: RingIsWith, telling: PlanWording, negated: bool) -> str:
    if condition.unit:
        verb = f"doesn't {condition.grasp}" if negated else _VERBS[condition.grasp]
        unit = telling.unit(condition.unit)
        origin = telling.name(condition.unit.province)
        return f"the {unit} from {origin} {verb} the Ring"
    if condition.power:
        return f"{telling.says(condition.power, condition.grasp, negated)} the Ring"
    subject = "no one" if negated else "anyone"
    return f"{subject} {_VERBS[condition.grasp]} the Ring"


@describe_condition.register
def _is_in(condition: RingIsIn, telling: PlanWording, negated: bool) -> str:
    verb = "do not know" if negated else "know"
    return f"you {verb} the Ring to be in {telling.name(condition.province)}"
