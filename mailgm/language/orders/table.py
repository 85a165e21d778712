"""A grammar as Lark compiles it: the LALR table, the rules and each terminal's spellings, as plain data.

Compiling takes longer than adjudicating a game, so the regular game's table is kept in `grammar/regular.json`. It is
used only while it matches the grammar's text. `python -m mailgm.language.table` writes it afresh.
"""

import json
import re
import zlib
from collections.abc import Iterable
from typing import Any, TypedDict

from mailgm import shipped

REGULAR = ("common.lark", "classic.lark")
_KEPT = "regular.json"


class Rule(TypedDict):
    origin: str
    name: str
    """What its tree is called."""
    kept: list[bool]
    """For each symbol, whether it shows in the tree."""
    transparent: bool
    """With only one child, it is that child."""


class State(TypedDict):
    shifts: dict[str, int]
    """The state after a terminal or a finished rule."""
    reductions: list[tuple[int, str]]
    """A rule's number, and the terminals before which it is finished, with spaces between."""


class Table(TypedDict):
    checksum: int
    words: dict[str, list[str]]
    ignored: list[str]
    rules: list[Rule]
    states: list[State]
    """The parser starts in the first."""
    last: int


def table_of(files: Iterable[str]) -> Table:
    text, path = _text(files), shipped.GRAMMAR / _KEPT
    kept: Table | None = json.loads(path.read_bytes()) if path.is_file() else None
    return kept if kept and kept["checksum"] == zlib.crc32(text.encode()) else compiled(files)


def compiled(files: Iterable[str]) -> Table:
    from lark import Lark
    from lark.lexer import Lexer
    from lark.parsers.lalr_analysis import Shift

    class NoLexer(Lexer):
        def __init__(self, _settings: object) -> None:
            pass

        def lex(self, *_text: object) -> Any:
            return iter(())

    text = _text(files)
    lark = Lark(text, parser="lalr", lexer=NoLexer, start="statement", maybe_placeholders=False)
    found = lark.parse_interactive("").parser_state.parse_conf
    rules = {rule: number for number, rule in enumerate(lark.rules)}
    # Lark numbers its states differently on each run, so they are numbered here as they are reached.
    numbers, queue, states = {found.start_state: 0}, [found.start_state], list[State]()
    for state in queue:
        shifts, reductions = {}, dict[int, list[str]]()
        for symbol, (action, target) in sorted(found.states[state].items()):
            if action is not Shift:
                reductions.setdefault(rules[target], []).append(symbol)
                continue
            queue += [] if target in numbers else [target]
            shifts[str(symbol)] = numbers.setdefault(target, len(numbers))
        states.append({"shifts": shifts, "reductions": [(n, " ".join(each)) for n, each in reductions.items()]})
    return {
        "checksum": zlib.crc32(text.encode()),
        "words": {terminal.name: _spellings(terminal.pattern.to_regexp()) for terminal in lark.terminals},
        "ignored": list(lark.ignore_tokens),
        "rules": [_rule(rule) for rule in rules],
        "states": states,
        "last": numbers[found.end_state],
    }


def _text(files: Iterable[str]) -> str:
    return "\n".join((shipped.GRAMMAR / file).read_text(encoding="utf-8") for file in files)


def _rule(rule: Any) -> Rule:
    return {
        "origin": str(rule.origin.name),
        "name": str(rule.alias or rule.origin.name),
        "kept": [not (symbol.is_term and symbol.filter_out) for symbol in rule.expansion],
        "transparent": bool(rule.options.expand1 and not rule.alias),
    }


def _spellings(pattern: str) -> list[str]:
    """Lark has turned a terminal's list of spellings into a regular expression, and this turns it back."""
    alternatives = re.findall(r"(?:\\.|[^|\\])+", re.sub(r"\(\?:|(?<!\\)\)", "", pattern))
    return [re.sub(r"\\(.)", r"\1", each) for each in alternatives]


if __name__ == "__main__":
    (shipped.GRAMMAR / _KEPT).write_text(json.dumps(compiled(REGULAR), separators=(",", ":")) + "\n", encoding="utf-8")
