"""A phase's results in the zine's manner. Every adjudication here is already cut down to its reader's view."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from mailgm.language.orders.write import print_order, print_units
from mailgm.reports.receipts import listing, place_in_sequence
from mailgm.reports.words import announce, bulletin, explain, listed, rules_of, sentence, the_unit
from mailgm.rules import reasons
from mailgm.rules.adjudication import Adjudication, Result
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.position import Dislodgement
from mailgm.rules.records import record
from mailgm.rules.variant import Variant

_LONGEST_UNDERLINE = 40
_NOTHING_HAPPENED = {
    PhaseKind.MOVES: "No units.",
    PhaseKind.RETREATS: "No retreats.",
    PhaseKind.ADJUSTMENTS: "No builds or removals.",
    PhaseKind.INTERLUDE: "Nothing to report.",
}
_NOT_RECEIVED = {
    PhaseKind.MOVES: "NMR, no moves received",
    PhaseKind.RETREATS: "no orders received for retreats",
    PhaseKind.ADJUSTMENTS: "no orders received for builds or removals",
    PhaseKind.INTERLUDE: "no orders received",
}


@record("section")
class Section:
    """Holds one headed part of a report."""

    heading: str
    text: str


@dataclass(frozen=True)
class Attendance:
    """Says who played each power when a phase was run, and whose orders were missing or late."""

    names: Mapping[str, str] = field(default_factory=dict)
    missed: Sequence[str] = ()
    late: Sequence[str] = ()
    vacant: Sequence[str] = ()
    automatic: Sequence[str] = ()
    standing: Sequence[str] = ()
    by_proxy: Sequence[str] = ()
    by_standby: Sequence[str] = ()


def as_text(sections: Sequence[Section]) -> str:
    """Print sections as plain text, leaving out those that are empty."""
    return "\n\n".join(f"{underlined(section.heading)}\n{section.text}" for section in sections if section.text)


def underlined(heading: str) -> str:
    """Put a row of dashes under a heading."""
    return heading + "\n" + "-" * min(len(heading), _LONGEST_UNDERLINE)


def phase_section(variant: Variant, played: Adjudication, attendance: Attendance) -> Section:
    """Report a phase: each power's orders, the dislodged units, and then the news."""
    paragraphs = [_power_paragraph(variant, power, played, attendance) for power in variant.powers]

    dislodged = [_dislodged_line(variant, each, count) for each, count in Counter(played.dislodged).items()]
    paragraphs.append(listing("Dislodged:", dislodged))

    news = [announce(event, variant) for event in played.events]
    for rule in rules_of(variant):
        news += bulletin(rule, played)
    paragraphs.append("\n".join(filter(None, news)))

    text = "\n\n".join(filter(None, paragraphs))
    return Section(variant.calendar.title(played.phase), text or _NOTHING_HAPPENED[played.phase.kind])


def result_line(variant: Variant, result: Result) -> str:
    """Print an order, and under it whatever needs explaining."""
    order = print_order(result.order, variant)
    reason = result.reason
    if isinstance(reason, reasons.ByDefault):
        return f"{order} (no order given)"
    if not result.given:
        order += " (unordered)"
    why = explain(reason, variant)
    dislodges = isinstance(reason, reasons.Moved) and reason.dislodging
    if dislodges or isinstance(reason, reasons.Overridden):
        return f"{order}\n  {sentence(why)}"
    if result.ok:
        return order
    if isinstance(reason, reasons.Illegal):
        return f"{order}\n  ILLEGAL: {why}."
    return f"{order}\n  FAILS: {why}."


def private_news(variant: Variant, own: Adjudication, public: Adjudication) -> list[str]:
    """List what one power's view of a phase adds to the public's."""
    results = [result_line(variant, result) for result in own.results if result not in public.results]
    events = [announce(event, variant) for event in own.events if event not in public.events]
    return [line for line in (*results, *events) if line]


def _power_paragraph(variant: Variant, power: str, played: Adjudication, attendance: Attendance) -> str:
    heading = variant.powers[power].name.upper()
    player = attendance.names.get(power)
    if player:
        heading += f" ({player})"
    remark = _remark_on_attendance(power, played.phase.kind, attendance)
    if remark:
        heading += f": {remark}"
    results = [result for result in played.results if result.order.power == power]
    results.sort(key=lambda result: place_in_sequence(variant, result.order))
    if not results and power in attendance.missed:
        return heading
    return listing(heading, [result_line(variant, result) for result in results])


def _remark_on_attendance(power: str, kind: PhaseKind, attendance: Attendance) -> str:
    if power in attendance.automatic:
        return "automatic player"
    if power in attendance.vacant:
        return "civil disorder"
    if power in attendance.by_standby:
        return f"{_NOT_RECEIVED[kind]}, so the standby's were used"
    if power in attendance.missed:
        return _NOT_RECEIVED[kind]
    if power in attendance.standing:
        return "standing orders used"
    if power in attendance.by_proxy:
        return "units ordered by proxy"
    if power in attendance.late:
        return "orders came in the grace period"
    return ""


def _dislodged_line(variant: Variant, dislodged: Dislodgement, count: int) -> str:
    """Say where a unit, or `count` like units, may retreat."""
    adjective = variant.powers[dislodged.unit.power].adjective
    line = f"{adjective} {print_units([dislodged.unit] * count, variant)[0]}"
    if dislodged.by:
        line += f", by {the_unit(dislodged.by, variant, 'from')}"
    if not dislodged.retreats:
        return f"{line}. It has no retreat, and is destroyed."
    places = [variant.board.name(place) for place in dislodged.retreats]
    return f"{line}. It can retreat to {listed(places, 'or')}."
