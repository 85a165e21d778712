"""Who has what: the units, the centre chart, and the centres year by year."""

from collections.abc import Sequence
from operator import countOf

from mailgm.language.orders.write import print_units
from mailgm.reports.results import Section
from mailgm.reports.words import counted
from mailgm.rules.adjudication import Adjudication, CentreTaken
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant

_CHART_WIDTH = 60


def units_section(variant: Variant, position: Position) -> Section:
    lines = []
    for code, power in variant.powers.items():
        beaten = print_units((each.unit for each in position.dislodged if each.unit.power == code), variant)
        units = sorted([*print_units(position.units_of(code), variant), *(f"{unit} (dislodged)" for unit in beaten)])
        lines += [f"{power.name}: {', '.join(units)}"] if units else []
    if variant.board.provinces and not lines:
        lines.append("There are no units on the board.")
    return Section("Units", "\n".join(lines))


def centre_chart(variant: Variant, position: Position, played: Sequence[Adjudication] = ()) -> Section:
    """The centres that changed hands in `played` are marked."""
    taken = [event for each in played for event in each.events if isinstance(event, CentreTaken)]
    gained, name = {event.province for event in taken}, variant.board.name
    lines = []
    for code, power in variant.powers.items():
        owned = sorted(position.centers_of(code), key=name)
        lost = [name(event.province) for event in taken if event.loser == code and event.province not in owned]
        if owned or lost:
            centres = ", ".join(name(center) + (" (new)" if center in gained else "") for center in owned) or "none"
            notes = [f"Lost {', '.join(lost)}."] if lost else []
            lines.append(" ".join([f"{power.name} ({len(owned)}): {centres}.", *notes, *_due(variant, position, code)]))
    if neutral := sorted(map(name, variant.board.centers - position.centers.keys())):
        lines.append(f"Neutral ({len(neutral)}): {', '.join(neutral)}.")
    return Section("Supply centres", "\n".join(lines))


def yearly_chart(variant: Variant, opening: Position, history: Sequence[Adjudication]) -> Section:
    """A column for the start, and one for each time that the centres were counted."""
    if not variant.board.centers:
        return Section("Centres, year by year", "")
    counted_in = (played for played in history if played.phase.kind is PhaseKind.ADJUSTMENTS or played is history[-1])
    owners = {("", "Start"): opening.centers} | {_label(variant, p.phase): p.position.centers for p in counted_in}
    names = ["", "", *(variant.powers[code].name for code in variant.played_powers)]
    columns = [
        _aligned([*label, *(str(countOf(centers.values(), code)) for code in variant.played_powers)])
        for label, centers in owners.items()
    ]
    margin = [name.ljust(max(map(len, names))) for name in names]
    across = max(_CHART_WIDTH // max(len(column[0]) for column in columns), 1)
    blocks = (zip(margin, *columns[start : start + across], strict=True) for start in range(0, len(columns), across))
    text = "\n\n".join("\n".join(filter(str.strip, map("".join, block))) for block in blocks)
    return Section("Centres, year by year", text)


def _label(variant: Variant, phase: Phase) -> tuple[str, str]:
    """The year, under the month or the season if the centres are counted more than once in it."""
    calendar = variant.calendar
    counts = [number for number, season in enumerate(calendar.seasons) if season.kind is PhaseKind.ADJUSTMENTS]
    ending = calendar.seasons[next((number for number in counts if number >= phase.season), phase.season)]
    season = " ".join(ending.title.replace("{year}", "").split()) if len(counts) > 1 else ""
    return calendar.month(phase) or season, calendar.year_name(phase.year)


def _aligned(cells: Sequence[str]) -> list[str]:
    width = max(map(len, cells)) + 2
    return [cell.rjust(width) for cell in cells]


def _due(variant: Variant, position: Position, power: str) -> list[str]:
    if position.phase.kind is not PhaseKind.ADJUSTMENTS or position.ending or not variant.powers[power].played:
        return []
    duty = variant.resolver.duty(position, power)
    if duty.builds and (points := variant.resolver.allowance(position, power)) is not None:
        return [f"Has {counted(points, 'point')} to spend."]
    if duty.builds:
        return [f"Has {counted(duty.builds, 'build')}."]
    return [f"Must remove {duty.removals}."] if duty.removals else []
