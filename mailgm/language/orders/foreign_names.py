"""The provinces' names in other languages.

They are kept apart from the board, because a game stores its own copy of that, and would never get a new name.
"""

import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from mailgm.language.orders.names import ProvinceNames
from mailgm.language.tokens import spelling


def foreign_spellings(names: ProvinceNames) -> Iterator[tuple[tuple[str, ...], str]]:
    """Yield the words of each foreign name with its province's code, unless they begin an English name."""
    for province in names.board.provinces.values():
        for words in _spellings().get(province.name, ()):
            if not names.loose(words, False).provinces:
                yield words, province.code


@cache
def _spellings() -> dict[str, list[tuple[str, ...]]]:
    table = tomllib.loads(files(__package__).joinpath("foreign_names.toml").read_text(encoding="utf-8"))
    spellings = {}
    for english, foreign in table.items():
        spellings[english] = [spelling(name) for name in foreign.split(", ")]
    return spellings
