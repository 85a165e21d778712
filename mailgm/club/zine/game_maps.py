"""The maps that an issue prints of one game: one for each season of moves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mailgm.club.context import Transaction
from mailgm.club.games import maps, reporting
from mailgm.reports.issue.layout import Map
from mailgm.rules import play
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.calendar import PhaseKind
from mailgm.store.games import Game
from mailgm.store.log import LogEntry, Topic
from mailgm.store.mail import Enclosure


@dataclass(frozen=True)
class PlacedMap:
    """A map, and the report that it is printed with."""

    place: int
    """The report's place among the entries that the issue prints."""
    picture: Enclosure
    caption: str

    @property
    def map(self) -> Map:
        """The map as the layout names it."""
        return Map(self.picture.digest, self.caption)


def of_entries(transaction: Transaction, game: Game, entries: Sequence[LogEntry], most: int) -> list[PlacedMap]:
    """Return the maps for these entries of a game's log, in order. If there are more than `most`, the latest are kept.

    A map shows a season's moves and the retreats and builds that follow them, or is the GM's own picture. With no
    moves to show, the one map shows the position.
    """
    if not entries or most < 1:
        return []
    placed = _gms_own(game, entries)
    if game.variant.board.provinces:
        placed = [_drawn(transaction, game, place, run) for place, run in _runs(transaction, game, entries)[-most:]]
    placed = placed[-most:]
    # The latest has the name that a results mail gives its map, and the others are numbered.
    for number, earlier in enumerate(placed[:-1], 1):
        filename = earlier.picture.filename.removesuffix("-map.png") + f"-{number}-map.png"
        placed[number - 1] = replace(earlier, picture=replace(earlier.picture, filename=filename))
    return placed


def _gms_own(game: Game, entries: Sequence[LogEntry]) -> list[PlacedMap]:
    placed = []
    for place, entry in enumerate(entries):
        if entry.topic is Topic.REPORT and entry.data.picture:
            placed.append(PlacedMap(place, entry.data.picture, f"{game.label}, {entry.data.title}"))
    return placed


def _runs(transaction: Transaction, game: Game, entries: Sequence[LogEntry]) -> list[tuple[int, list[Adjudication]]]:
    """Divide the reported phases into runs that each begin with moves, and give each run the place of its report."""
    runs: list[tuple[int, list[Adjudication]]] = []
    before_any_moves: list[Adjudication] = []
    last_place = len(entries) - 1
    for place, entry in enumerate(entries):
        step_numbers = entry.data.steps if entry.topic is Topic.REPORT else ()
        for number in step_numbers:
            played = reporting.public(game, transaction.session.get_one(LogEntry, number).data.played)
            if played.phase.kind is PhaseKind.MOVES:
                runs.append((place, [played]))
            elif runs:
                runs[-1][1].append(played)
            else:
                before_any_moves.append(played)
                last_place = place
    return runs or [(last_place, before_any_moves)]


def _drawn(transaction: Transaction, game: Game, place: int, run: Sequence[Adjudication]) -> PlacedMap:
    if run:
        position = run[-1].position
        phase = run[0].phase
    else:
        position = play.view(game.variant, game.position, None)
        phase = position.phase
    (picture,) = maps.map_of(transaction, game, position, run)
    return PlacedMap(place, picture, f"{game.label}, {game.variant.calendar.title(phase)}")
