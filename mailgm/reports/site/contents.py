"""What the site's pages are made from. Everything here is public."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mailgm.reports.charts import first_columns
from mailgm.reports.results import Section
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import PhaseKind
from mailgm.rules.position import Position
from mailgm.rules.records import record
from mailgm.rules.variant import Variant

_NOW = "Now"


@dataclass(frozen=True)
class Masthead:
    """Holds what every page says of the zine."""

    title: str
    url: str
    """Empty when the site's place on the web isn't known."""
    judge: str
    """Empty unless the host wants the judge's address shown."""


@record("site-link")
class Link:
    """Names a page for a list or the feed. `path` is from the top of the site, and `at` is in ISO 8601."""

    title: str
    path: str
    note: str = ""
    at: str = ""


@record("site-card")
class Card:
    """Holds all that the lists and the feed need to know of a game, an issue or a variant."""

    link: Link
    state: str = ""
    over: bool = False
    picture: str = ""
    news: tuple[Link, ...] = ()


@dataclass(frozen=True)
class Vacancy:
    """Announces a game that needs players or a standby. `rules` is the path of its rules page."""

    game: str
    variant: str
    rules: str
    needed: int
    """0 for a game in play that needs a standby."""
    signed_up: Sequence[str] = ()
    by_approval: bool = False


@dataclass(frozen=True)
class Chart:
    """Holds each power's centres, year by year, with the largest power first."""

    years: Sequence[str]
    rows: Sequence[tuple[str, Sequence[int]]]

    @property
    def most(self) -> int:
        """Give the leader's count, by which the bars are scaled. It is never 0."""
        latest_counts = [counts[-1] for _, counts in self.rows]
        return max([1, *latest_counts])

    def with_now(self, variant: Variant, now: Position) -> "Chart":
        """End the chart with the present counts, if the GM has changed them since its last column."""
        totals = Counter(variant.powers[owner].name for owner in now.centers.values())
        if all(counts[-1] == totals[name] for name, counts in self.rows):
            return self
        years = [year for year in self.years if year != _NOW]
        rows = [(name, [*counts[: len(years)], totals[name]]) for name, counts in self.rows]
        rows.sort(key=lambda row: -totals[row[0]])
        return Chart([*years, _NOW], rows)


@dataclass(frozen=True)
class TurnPage:
    """Holds what one turn's page shows."""

    link: Link
    picture: str
    """Empty if there is no map."""
    phases: Sequence[Section]
    sections: Sequence[Section]
    chart: Chart


def chart(
    variant: Variant, opening: Position, played: Sequence[Adjudication], earlier: Mapping[str, Mapping[str, int]]
) -> Chart:
    """Count each power's centres at the start, at each adjustment, and now if they have changed since."""
    calendar = variant.calendar
    counts_a_year = sum(season.kind is PhaseKind.ADJUSTMENTS for season in calendar.seasons)
    columns = first_columns(opening, earlier)
    headings = list(columns)
    owners = [opening.centers]
    for each in played:
        if each.phase.kind is not PhaseKind.ADJUSTMENTS:
            continue
        if counts_a_year > 1:
            headings.append(calendar.title(each.phase))
        else:
            headings.append(calendar.year_name(each.phase.year))
        owners.append(each.position.centers)
    if played and played[-1].position.centers != owners[-1]:
        headings.append(_NOW)
        owners.append(played[-1].position.centers)

    totals = [*columns.values(), *(Counter(centers.values()) for centers in owners[1:])]
    rows = []
    for power in sorted(variant.played_powers, key=lambda power: -totals[-1][power]):
        rows.append((variant.powers[power].name, [column[power] for column in totals]))
    return Chart(headings, rows)
