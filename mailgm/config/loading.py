"""From a file to a `Config`, or to one message that names the file, the key and the cause, and never a secret."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from mailgm.config.sections import Config, LimitsSection
from mailgm.config.text import read_text
from mailgm.config.values import BadKeyError, ConfigSection, nearest
from mailgm.limits import Limits

_CAUSES = {
    "missing": "is missing",
    "string_type": "must be text in quotation marks",
    "int_type": "must be a whole number",
    "int_parsing": "must be a whole number",
    "float_type": "must be a number, with no quotation marks",
    "bool_type": "must be true or false",
    "bool_parsing": "must be true or false",
    "tuple_type": 'must be a list, like ["a", "b"]',
    "model_type": "must be a section, with its name in single square brackets on a line of its own",
}
# Each row is a pattern in tomllib's complaint, a pattern in the faulty line, and the cause to give if both are found.
_SYNTAX_CAUSES = (
    ("Cannot overwrite|Cannot declare|Duplicate", "", "this key or section is given twice"),
    ("", "[“”„‟‘’‚«»]", 'curly quotation marks are not TOML. Type straight ones (")'),
    ("", "[\xa0\u2000-\u200f\u202f\u2060\u3000\ufeff]", "there is a no-break or invisible space. Type a plain one"),
    ("Invalid statement", r"^\s*```", "this is a Markdown fence, copied with the text. Delete the line"),
    ("Unescaped|hex value", "", "a backslash inside \"...\" starts an escape. Put the value in '...' instead"),
    ("Invalid value|Expected newline", r"=\s*[^\s\"'\[\d]", "text must be in quotation marks"),
)


class ConfigError(Exception):
    """The configuration can't be used. The message is complete, and fit to show."""


def load_config(path: Path) -> Config:
    """Read and check the configuration file. Raises ConfigError for the first fault in it."""
    tables = _read_tables(path)
    try:
        return Config.model_validate(tables, context={"folder": path.absolute().parent})
    except ValidationError as error:
        # A misspelt key is also a missing one, and the spelling is the cause.
        faults = error.errors()
        unknown_keys = [fault for fault in faults if fault["type"] == "extra_forbidden"]
        first = (unknown_keys or faults)[0]
        raise ConfigError(f"{path}: {_explain(first)}") from None


def _read_tables(path: Path) -> dict[str, Any]:
    try:
        text = read_text(path)
    except ValueError as error:
        message = f"{path}: the configuration file {error}"
        if "No such file" in str(error):
            message += ". `mailgm init` writes one, and --config names another."
        raise ConfigError(message) from None
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"{path}, {_explain_syntax(str(error), text)}") from None


def _explain_syntax(complaint: str, text: str) -> str:
    lines = text.rstrip("\n").split("\n")
    place = re.search(r"\(at line (\d+)", complaint)
    number = len(lines)
    if place:
        number = min(number, int(place[1]))
    for in_complaint, in_line, cause in _SYNTAX_CAUSES:
        if re.search(in_complaint, complaint) and re.search(in_line, lines[number - 1]):
            return f"line {number}: {cause}"
    if re.match(r"""Illegal character '\\n'|Unterminated string|Expected "'"|Found invalid char""", complaint):
        return f"line {number}: a quotation mark is not closed"
    return f"line {number}: this is not valid TOML. {complaint.partition(' (at ')[0]}"


def _explain(fault: ErrorDetails) -> str:
    keys = tuple(part for part in fault["loc"] if isinstance(part, str))
    is_table = isinstance(fault["input"], dict)
    if fault["type"] == "extra_forbidden":
        return _explain_unknown(keys, is_table)
    if fault["type"] == "missing" and len(keys) == 1:
        return f"the section {_heading(keys)} is missing"
    if fault["type"] == "tuple_type" and is_table:
        return f"{_heading(keys)}: there can be several, so each is headed [{_heading(keys)}], with a name key"

    our_error = fault.get("ctx", {}).get("error")
    if isinstance(our_error, BadKeyError):
        keys += (our_error.key,)
    if our_error:
        cause = str(our_error)
    elif fault["type"] in _CAUSES:
        cause = _CAUSES[fault["type"]]
    else:
        cause = fault["msg"].replace("Input should", "must")
    return f"{_key_name(keys)}: {cause}"


def _explain_unknown(keys: tuple[str, ...], is_table: bool) -> str:
    sections = dict(_sections(Config, ()))
    table = keys[:-1]
    key = keys[-1]
    known = sections[table].known_keys() if table in sections else []
    problem = f"{_heading(keys)}: unknown section" if is_table else f"{_key_name(keys)}: unknown key"

    # A key of another section is more likely misplaced than misspelt, unless it is very like one of this section's.
    homes = [_heading(name) for name, section in sections.items() if name and key in section.known_keys()]
    if homes and not nearest(key, known, cutoff=0.8):
        return f"{problem}. It belongs under {' or '.join(homes)}"
    guess = nearest(key, known)
    if guess:
        return f'{problem}. Did you mean "{guess}"?'
    return f"{problem}. The known ones are {', '.join(dict.fromkeys(known))}"


def _sections(
    section: type[ConfigSection], name: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], type[ConfigSection]]]:
    """Yield this section and every section inside it, each with the keys that lead to it."""
    yield name, section
    for key, field in section.model_fields.items():
        for kind in (field.annotation, *get_args(field.annotation)):
            if kind is Limits:
                yield (*name, key), LimitsSection
            elif isinstance(kind, type) and issubclass(kind, ConfigSection):
                yield from _sections(kind, (*name, key))


def _heading(keys: tuple[str, ...]) -> str:
    return f"[{'.'.join(keys)}]"


def _key_name(keys: tuple[str, ...]) -> str:
    if len(keys) <= 1:
        return "".join(keys)
    return f"{_heading(keys[:-1])} {keys[-1]}"
