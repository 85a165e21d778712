"""Who has what: the units, the centre chart, and the centres year by year."""

from collections import Counter
from collections.abc import Mapping, Sequence

from mailgm.language.orders.write import print_units
from mailgm.reports.results import Section
from mailgm.reports.words import counted
from mailgm.rules.adjudication import Adjudication, CentreTaken
from mailgm.rules.calendar import Phase, PhaseKind
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant

UNITS_HEADING = "Units"
CENTRES_HEADING = "Supply centres"
_YEARLY_HEADING = "Centres, year by year"
_CHART_WIDTH = 60
"""The characters that the yearly chart's columns may take, beside the powers' names."""


def units_section(variant: Variant, position: Position) -> Section:
    """List each power's units, with those that are dislodged."""
    lines = []
    for code, power in variant.powers.items():
        standing = print_units(position.units_of(code), variant)
        dislodged = print_units([each.unit for each in position.dislodged if each.unit.power == code], variant)
        units = sorted([*standing, *(f"{unit} (dislodged)" for unit in dislodged)])
        if units:
            lines.append(f"{power.name}: {', '.join(units)}")
    if variant.board.provinces and not lines:
        lines.append("There are no units on the board.")
    return Section(UNITS_HEADING, "\n".join(lines))


def centre_chart(variant: Variant, position: Position, played: Sequence[Adjudication] = ()) -> Section:
    """List each power's centres, and the neutral ones. Those that changed hands in `played` are marked."""
    captures: list[CentreTaken] = []
    for adjudication in played:
        captures.extend(event for event in adjudication.events if isinstance(event, CentreTaken))
    lines = [_centres_line(variant, position, power, captures) for power in variant.powers]
    neutral = sorted(variant.board.name(centre) for centre in variant.board.centers - position.centers.keys())
    if neutral:
        # A power that is called Neutral may have a line of its own.
        is_name_taken = any(line.startswith("Neutral (") for line in lines)
        label = "Unowned" if is_name_taken else "Neutral"
        lines.append(f"{label} ({len(neutral)}): {', '.join(neutral)}.")
    return Section(CENTRES_HEADING, "\n".join(filter(None, lines)))


def yearly_chart(
    variant: Variant, opening: Position, history: Sequence[Adjudication], earlier: Mapping[str, Mapping[str, int]]
) -> Section:
    """Chart the powers' centres, with a column for the start and one for each time that they were counted."""
    if not variant.board.centers:
        return Section(_YEARLY_HEADING, "")
    totals_by_heading = {("", heading): totals for heading, totals in first_columns(opening, earlier).items()}
    for played in history:
        if played.phase.kind is PhaseKind.ADJUSTMENTS or played is history[-1]:
            totals_by_heading[_column_heading(variant, played.phase)] = Counter(played.position.centers.values())

    columns = []
    for heading, totals in totals_by_heading.items():
        cells = [*heading, *(str(totals[power]) for power in variant.played_powers)]
        width = max(map(len, cells)) + 2
        columns.append([cell.rjust(width) for cell in cells])
    names = ["", "", *(variant.powers[power].name for power in variant.played_powers)]
    return Section(_YEARLY_HEADING, _in_blocks(names, columns))


def first_columns(opening: Position, earlier: Mapping[str, Mapping[str, int]]) -> dict[str, Counter[str]]:
    """Give a chart's columns for any years before the game moved in, and for its start if that adds anything."""
    columns = {year: Counter(totals) for year, totals in earlier.items()}
    at_start = Counter(opening.centers.values())
    if not columns:
        return {"Start": at_start}
    if list(columns.values())[-1] != at_start:
        columns["Moved"] = at_start
    return columns


def _centres_line(variant: Variant, position: Position, power: str, captures: Sequence[CentreTaken]) -> str:
    """Write one power's line of the centre chart. It is empty if the power has no centres and has just lost none."""
    name_of = variant.board.name
    owned = sorted(position.centers_of(power), key=name_of)
    lost = [name_of(each.province) for each in captures if each.loser == power and each.province not in owned]
    if not owned and not lost:
        return ""
    captured = {each.province for each in captures}
    names = []
    for centre in owned:
        mark = " (new)" if centre in captured else ""
        names.append(name_of(centre) + mark)
    sentences = [f"{variant.powers[power].name} ({len(owned)}): {', '.join(names) or 'none'}."]
    off_board = variant.supply(position, power) - len(owned)
    if off_board:
        sentences.append(f"Also {off_board} off the board.")
    if lost:
        sentences.append(f"Lost {', '.join(lost)}.")
    sentences.append(_adjustments_due(variant, position, power))
    return " ".join(filter(None, sentences))


def _adjustments_due(variant: Variant, position: Position, power: str) -> str:
    if position.phase.kind is not PhaseKind.ADJUSTMENTS or position.ending or not variant.powers[power].played:
        return ""
    duty = variant.resolver.duty(position, power)
    if duty.builds:
        points = variant.resolver.allowance(position, power)
        if points is not None:
            return f"Has {counted(points, 'point')} to spend."
        return f"Has {counted(duty.builds, 'build')}."
    if duty.removals:
        return f"Must remove {duty.removals}."
    return ""


def _column_heading(variant: Variant, phase: Phase) -> tuple[str, str]:
    """Head a column with the year, under the month or the season if the centres are counted more than once in it."""
    calendar = variant.calendar
    counts = [number for number, season in enumerate(calendar.seasons) if season.kind is PhaseKind.ADJUSTMENTS]
    season_name = ""
    if len(counts) > 1:
        next_count = next((number for number in counts if number >= phase.season), phase.season)
        title = calendar.seasons[next_count].title
        season_name = " ".join(title.replace("{year}", "").split())
    return calendar.month(phase) or season_name, calendar.year_name(phase.year)


def _in_blocks(names: Sequence[str], columns: Sequence[Sequence[str]]) -> str:
    """Print columns beside the rows' names. Those that don't fit across the page go on in another block below."""
    name_width = max(map(len, names))
    margin = [name.ljust(name_width) for name in names]
    widest_column = max(len(column[0]) for column in columns)
    per_block = max(_CHART_WIDTH // widest_column, 1)
    blocks = []
    for start in range(0, len(columns), per_block):
        rows = ["".join(cells) for cells in zip(margin, *columns[start : start + per_block], strict=True)]
        blocks.append("\n".join(row for row in rows if row.strip()))
    return "\n\n".join(blocks)
