"""A phase's results in the zine's manner. Every adjudication here is already cut down to its reader's view."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from mailgm.language.orders.write import print_order, print_units
from mailgm.reports.receipts import listing
from mailgm.reports.words import announce, bulletin, explain, listed, rules_of, sentence, the_unit
from mailgm.rules import reasons
from mailgm.rules.adjudication import Adjudication, Result
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.position import Dislodgement
from mailgm.rules.records import record
from mailgm.rules.variant import Variant

_NOTHING = {
    PhaseKind.MOVES: "No units.",
    PhaseKind.RETREATS: "No retreats.",
    PhaseKind.ADJUSTMENTS: "No builds or removals.",
    PhaseKind.INTERLUDE: "Nothing to report.",
}


@record("section")
class Section:
    heading: str
    text: str


@dataclass(frozen=True)
class Attendance:
    """Who sat where when a phase was played, and whose orders were missing or late."""

    names: Mapping[str, str] = field(default_factory=dict)
    missed: Sequence[str] = ()
    late: Sequence[str] = ()
    vacant: Sequence[str] = ()


def as_text(sections: Sequence[Section]) -> str:
    ruled = (f"{each.heading}\n{'-' * min(len(each.heading), 40)}\n{each.text}" for each in sections if each.text)
    return "\n\n".join(ruled)


def phase_section(variant: Variant, played: Adjudication, attendance: Attendance) -> Section:
    powers = [_power(variant, power, played, attendance) for power in variant.powers]
    news = [announce(event, variant) for event in played.events]
    news += [line for rule in rules_of(variant) for line in bulletin(rule, played)]
    dislodged = listing("Dislodged:", (_dislodged(variant, *each) for each in Counter(played.dislodged).items()))
    paragraphs = filter(None, [*powers, dislodged, "\n".join(filter(None, news))])
    return Section(variant.calendar.title(played.phase), "\n\n".join(paragraphs) or _NOTHING[played.phase.kind])


def result_line(variant: Variant, result: Result) -> str:
    """An order, and under it whatever needs explaining."""
    order, reason = print_order(result.order, variant), result.reason
    if isinstance(reason, reasons.ByDefault):
        return f"{order} (no order given)"
    order += "" if result.given else " (unordered)"
    why = explain(reason, variant)
    if isinstance(reason, reasons.Overridden) or (isinstance(reason, reasons.Moved) and reason.dislodging):
        return f"{order}\n  {sentence(why)}"
    if result.ok:
        return order
    return f"{order}\n  {'ILLEGAL' if isinstance(reason, reasons.Illegal) else 'FAILS'}: {why}."


def private_news(variant: Variant, own: Adjudication, public: Adjudication) -> list[str]:
    """What one power's view of a phase adds to the public's."""
    results = [result_line(variant, result) for result in own.results if result not in public.results]
    events = [announce(event, variant) for event in own.events if event not in public.events]
    return [line for line in (*results, *events) if line]


def _power(variant: Variant, power: str, played: Adjudication, attendance: Attendance) -> str:
    name = attendance.names.get(power)
    heading = variant.powers[power].name.upper() + (f" ({name})" if name else "")
    if power in attendance.vacant:
        heading += ": civil disorder"
    elif power in attendance.missed:
        heading += ": NMR, no moves received" if played.phase.kind is PhaseKind.MOVES else ": no orders received"
    elif power in attendance.late:
        heading += ": orders came in the grace period"
    return listing(heading, (result_line(variant, result) for result in played.results if result.order.power == power))


def _dislodged(variant: Variant, dislodged: Dislodgement, count: int) -> str:
    unit = f"{variant.powers[dislodged.unit.power].adjective} {print_units([dislodged.unit] * count, variant)[0]}"
    by = f", by {the_unit(dislodged.by, variant, 'from')}" if dislodged.by else ""
    ways = listed(map(variant.board.name, dislodged.retreats), "or")
    return f"{unit}{by}. " + (f"It can retreat to {ways}." if ways else "It has no retreat, and is destroyed.")
