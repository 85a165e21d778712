"""One line of a letter, read as a command of `grammar/commands/`."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from lark import Lark, Token, Tree, UnexpectedInput
from lark.lexer import PatternRE, PatternStr, TerminalDef

from mailgm import budget, shipped
from mailgm.addresses import plain_address
from mailgm.language.passwords import STRUCK, is_only_talk, mentions_password
from mailgm.rules.records import record

_FIRST_WORD = re.compile(r"\s*([A-Za-z-]+)(?![^\s:=.!])")
_LINK = re.compile(r" ?[<(]mailto:.*|^<|^mailto:|>$")
_WORK_PER_PARSE = 15
_TALK = re.compile(
    r"(join|watch|observe|status|map|summary|history|list|rules|place|delete|owner|extend|create|become) "
    r"(me|us|you|your|my|our|is|was|are|will|has|out|this|that|it|of|quo|forces|attached|repeats|follows)(?![\w-])",
    re.IGNORECASE,
)
"""Unless its first word is in capitals, a line that begins so is chat: "Join me", "Place your bets"."""
_HEADINGS = frozenset({"MOVES", "DEADLINE"})
"""These words also head lists and begin sentences. They take no colon, and an argument only when in capitals."""
_COLOURS = frozenset({"WHITE", "GREY", "GRAY", "BLACK", "ANONYMOUS"})


@record("command")
class Command:
    """Holds one line that was read as a command."""

    name: str
    """The grammar's rule."""
    arguments: tuple[str | None, ...]
    line: str
    """As it was written, except that a password is struck out."""
    opens_block: bool = False
    secret: bool = False
    """Its last argument is a password."""


class _CommandGrammar(NamedTuple):
    parser: Lark
    keywords: dict[str, str]
    """The name of the terminal for each of the grammar's words."""


def read_command(line: str) -> Command | None:
    """Read a line as a command. The result is None for any line that isn't wholly one."""
    verb = first_word(line)
    if verb not in verbs():
        return None
    line = " ".join(line.split())
    if _TALK.match(line) and not line.startswith(verb):
        return None
    if verb in _HEADINGS and (":" in line or (" " in line and not line.startswith(verb))):
        return None
    if is_only_talk(line):
        return None
    # A password must not linger in the cache.
    parse = _parse if mentions_password(line) else _parse_cached
    return budget.once(("command", line), lambda: (parse(line), _WORK_PER_PARSE))


def first_word(line: str) -> str:
    """Give a line's first word in capitals, or nothing if it doesn't begin with a word."""
    found = _FIRST_WORD.match(line)
    return found[1].upper() if found else ""


def closes_press(line: str) -> bool:
    """Say whether a line is ENDPRESS, however it is spelt."""
    return re.match(r"\s*end ?(of )?(press|broadcast)\b", line, re.IGNORECASE) is not None


def read_address(text: str) -> str:
    """Read an address, without the brackets and links that mail programs put round it. Raises ValueError."""
    # One wrapping can be inside another, as in <mailto:ann@example.org>.
    unwrapped_once = _LINK.sub("", text)
    address = plain_address(_LINK.sub("", unwrapped_once))
    if address is None:
        raise ValueError("That isn't a mail address.")
    return address


@cache
def verbs() -> frozenset[str]:
    """Gather the words that a command can begin with."""
    parser, keywords = _grammar()
    openers = parser.parse_interactive("").choices()
    return _COLOURS | {word for word, terminal in keywords.items() if terminal in openers}


@cache
def command_names() -> tuple[str, ...]:
    """List the grammar's commands, by the names of their rules."""
    return tuple(re.findall(r"^([a-z]\w*):", _grammar_text(), re.MULTILINE))


def _parse(line: str) -> Command | None:
    parser = _grammar().parser.parse_interactive(line)
    try:
        parser.exhaust_lexer()
        # The grammar ends a command that takes lines of text with _BLOCK, which no one types. `choices` is a quick
        # first test of whether it can come next, and `accepts` is the sure one.
        opens_block = "_BLOCK" in parser.choices() and "_BLOCK" in parser.accepts()
        if opens_block:
            parser.feed_token(Token("_BLOCK", ""))
        tree: Tree[Token] = parser.feed_eof().children[0]
    except UnexpectedInput:
        return None
    arguments = tuple(None if child is None else str(child) for child in tree.children)
    last = tree.children[-1] if tree.children else None
    if isinstance(last, Token) and last.type == "SECRET":
        struck_out = line[: last.start_pos] + STRUCK
        return Command(str(tree.data), arguments, struck_out, opens_block, secret=True)
    return Command(str(tree.data), arguments, line, opens_block)


_parse_cached = lru_cache(maxsize=256)(_parse)


@cache
def _grammar_text() -> str:
    files = sorted((shipped.GRAMMAR / "commands").glob("*.lark"))
    return "\n".join(file.read_text("utf-8") for file in files)


@cache
def _grammar() -> _CommandGrammar:
    keywords: dict[str, str] = {}

    def match_whole_word(terminal: TerminalDef) -> None:
        """Have a keyword match in any case, only as a whole word, and ahead of free text."""
        if isinstance(terminal.pattern, PatternStr):
            word = terminal.pattern.value
            keywords[word] = terminal.name
            terminal.pattern = PatternRE(rf"(?i:{re.escape(word)})(?=[\s:=]|[.!]*$)")
            terminal.priority = 2

    text = f"{_grammar_text()}\nline: {' | '.join(command_names())}\n"
    parser = Lark(text, parser="lalr", start="line", edit_terminals=match_whole_word)
    return _CommandGrammar(parser, keywords)
