"""Going through a map file and those that it uses, and handing each directive to what it alters."""

from collections.abc import Callable, Iterator
from pathlib import Path

from mailgm.kit.dpjudge.lines import ImportMessages, MapError, MapLine, find_included, read_lines
from mailgm.kit.dpjudge.places import TERRAINS, MapPlaces
from mailgm.kit.dpjudge.powers import MapPowers
from mailgm.reports.words import counted

_DEEPEST_USE = 30
_WHY_IGNORED = {
    **dict.fromkeys(("FLAG", "FLAGS"), "maps show no flags"),
    **dict.fromkeys(("TEAM", "TEAMS"), "each power has a player of its own"),
    **dict.fromkeys(("CONTROL", "ROTATE"), "no one gives orders for a dummy"),
    **dict.fromkeys(("RESERVES", "MILITIA"), "a power has one unit for each centre"),
    "LEAGUE": "any power may support or convoy any other",
    "NEWHOMES": "home centres never change",
    "NOTIFY": "no one is told when a game starts",
    "TEXTONLY": "every game gets a map or a diagram",
}

_LineReader = Callable[[MapLine], None]


class MapFile:
    """Reads a map, and holds all that it says once the files that it uses and its amendments are applied."""

    def __init__(self, file: Path, messages: ImportMessages) -> None:
        self.file = file
        self.messages = messages
        self.places = MapPlaces(messages)
        self.powers = MapPowers(messages)
        self.flow: list[tuple[str, MapLine]] = []
        """Each word of the FLOW, with its line."""
        self.rules: list[tuple[str, MapLine]] = []
        """Each RULE, with its line."""
        self.begin: MapLine | None = None
        self.victory: MapLine | None = None
        self._ignored: dict[str, list[MapLine]] = {}
        self._files_open: list[Path] = []
        self.files_read: list[Path] = []
        self._readers = self._readers_by_keyword()
        try:
            self._read_file(file)
        except MapError as error:
            messages.refuse(file, str(error))
        self._warn_of_ignored()

    def _readers_by_keyword(self) -> dict[str, _LineReader]:
        directives: dict[tuple[str, ...], _LineReader] = {
            ("USE", "USES", "MAP"): self._read_use,
            (*TERRAINS, "AMEND"): self.places.read_terrain,
            ("DROP",): self._read_drop,
            ("UNOWNED", "NEUTRAL"): self.powers.read_unowned,
            ("OWNS", "CENTERS"): self.powers.read_owned,
            ("INHABITS", "HOME", "HOMES"): self.powers.read_homes,
            ("A", "F"): self.powers.read_unit,
            ("UNITS",): self.powers.clear_units,
            ("DUMMY", "DUMMIES"): self.powers.make_dummies,
            ("UNPLAYED",): self.powers.remove_powers,
            ("FLOW", "REFLOW"): self._read_flow,
            ("RULE", "RULES"): self._read_rules,
            ("BEGIN",): self._read_begin,
            ("VICTORY",): self._read_victory,
            tuple(_WHY_IGNORED): self._ignore,
        }
        readers: dict[str, _LineReader] = {}
        for keywords, reader in directives.items():
            readers |= dict.fromkeys(keywords, reader)
        return readers

    def _read_file(self, file: Path) -> None:
        lines = read_lines(file)
        self._files_open.append(file.resolve())
        self.files_read.append(file.resolve())
        # Each file has a current power of its own.
        outer_power = self.powers.current
        self.powers.current = None
        for line in self._lines_in_force(lines):
            try:
                self._read_line(line)
            except MapError as error:
                self.messages.refuse(line, str(error))
        self.powers.current = outer_power
        self._files_open.pop()

    def _lines_in_force(self, lines: list[MapLine]) -> Iterator[MapLine]:
        """Yield the lines that apply to every game at all times, and warn of each of the others.

        Those others stand in a block of DIRECTIVES for some kind of game, or after an IN or FROM that names a season.
        """
        block = ""
        season = ""
        for line in lines:
            words = line.text.upper().split()
            if words[-1] in ("DIRECTIVE", "DIRECTIVES") and len(words) <= 2:
                block = "" if words[0] == "END" else " ".join(words)
            elif block.startswith(("DIRECTIVE", "STANDARD ")) and words[0] in ("RULE", "RULES"):
                yield line
            elif block:
                self.messages.warn(line, f"{line.text!r} is ignored, as part of {block}.")
            elif words == ["FROM", "START"]:
                season = ""
            elif words[0] in ("IN", "FROM") and "=" not in line.text.partition(":")[0]:
                # With a colon, the season applies only to the rest of its own line.
                season = "" if ":" in line.text else line.text
                self.messages.warn(line, f"{line.text!r} is ignored: a board can't change during a game.")
            elif season:
                self.messages.warn(line, f"{line.text!r} is ignored, as part of {season}.")
            else:
                yield line

    def _read_line(self, line: MapLine) -> None:
        if "=" in line.text and line.keyword not in ("FLOW", "REFLOW"):
            renamed = self.places.read_name(line)
            if renamed:
                self.powers.rename_place(*renamed)
        else:
            reader = self._readers.get(line.keyword, self.powers.read_power)
            reader(line)

    def _read_use(self, line: MapLine) -> None:
        if not line.arguments:
            raise MapError(f"{line.keyword} needs a file's name")
        for name in line.words[1:]:
            file = find_included(name, line.file)
            if file.resolve() in self._files_open:
                loop_start = self._files_open.index(file.resolve())
                loop = " uses ".join(each.name for each in (*self._files_open[loop_start:], file))
                raise MapError(f"the files use each other in a loop: {loop}")
            if len(self._files_open) >= _DEEPEST_USE:
                raise MapError(f"files may use one another only {_DEEPEST_USE} deep")
            if file.resolve() in self.files_read:
                self.messages.warn(line, f"{file.name} is already in use, and isn't read again.")
            else:
                self._read_file(file)

    def _read_drop(self, line: MapLine) -> None:
        for code in line.arguments:
            self.places.drop(code)
            self.powers.drop_place(code)

    def _read_flow(self, line: MapLine) -> None:
        """Add to the flow. REFLOW, or a FLOW with nothing after it, starts it afresh."""
        if line.keyword == "REFLOW" or not line.arguments:
            self.flow = []
        self.flow += [(word, line) for word in line.arguments]

    def _read_rules(self, line: MapLine) -> None:
        self.rules += [(word, line) for word in line.arguments]

    def _read_begin(self, line: MapLine) -> None:
        self.begin = line

    def _read_victory(self, line: MapLine) -> None:
        self.victory = line

    def _ignore(self, line: MapLine) -> None:
        self._ignored.setdefault(line.keyword, []).append(line)

    def _warn_of_ignored(self) -> None:
        """Give one warning for each directive that was ignored, however many lines had it."""
        for keyword, (first, *others) in self._ignored.items():
            elsewhere = f", here and on {counted(len(others), 'more line')}" if others else ""
            self.messages.warn(first, f"{keyword} is ignored{elsewhere}: {_WHY_IGNORED[keyword]}.")
