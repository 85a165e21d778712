"""Words for what a conditional order asks about the Ring."""

from mailgm.parts.ring.rules.conditions import Grasp, RingIsIn, RingIsWith
from mailgm.reports.plans import Telling, describe_condition

_VERBS = {Grasp.FINDS: "finds", Grasp.HAS: "has", Grasp.WEARS: "wears"}


@describe_condition.register
def _is_with(condition: RingIsWith, telling: Telling, negated: bool) -> str:
    if condition.unit:
        verb = f"doesn't {condition.grasp}" if negated else _VERBS[condition.grasp]
        return f"the {telling.unit(condition.unit)} from {telling.name(condition.unit.province)} {verb} the Ring"
    if condition.power:
        return f"{telling.says(condition.power, condition.grasp, negated)} the Ring"
    return f"{'no one' if negated else 'anyone'} {_VERBS[condition.grasp]} the Ring"


@describe_condition.register
def _is_in(condition: RingIsIn, telling: Telling, negated: bool) -> str:
    return f"you {'do not know' if negated else 'know'} the Ring to be in {telling.name(condition.province)}"
