"""What `adjudicate` and `parse` share: one JSON case a line in, one answer a line out."""

import gc
import json
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache, partial
from typing import Any, BinaryIO

import click

from mailgm.cli._cores import shared_map
from mailgm.language.positions import read_position, read_scalar
from mailgm.parts import load_variant
from mailgm.plaintext import decode
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant
from mailgm.variant_library import VariantLibrary

Case = Mapping[str, Any]
Answer = Callable[[Case, Variant, Position], dict[str, Any]]

_WORTH_SHARING = 300_000
"""Characters of input. For less, starting more processes costs what it saves."""
_MOST_CORES = 4
_shelf = cache(VariantLibrary)

file_argument = click.argument("file", type=click.File("rb"), default="-")


def answer_each(file: BinaryIO, answer: Answer) -> None:
    """A bad line gets an error for its answer, and makes the exit status 1."""
    # The cases make many small values and few cycles, so the collector's usual pace is wasted.
    gc.set_threshold(1_000_000)
    _shelf.cache_clear()
    stripped = (line.strip().strip("\ufeff\x1a") for line in decode(file.read()).split("\n"))
    failed = False
    for written, is_error in _answers([each for each in enumerate(stripped, 1) if each[1]], answer):
        click.echo(written, color=True)  # Or click would search it for colours to take out.
        failed |= is_error
    gc.freeze()  # Or the interpreter would search all of it for cycles on its way out.
    sys.exit(int(failed))


def _answers(lines: list[tuple[int, str]], answer: Answer) -> Iterable[tuple[str, bool]]:
    """In the file's order. No case depends on another, so a large file is shared among the processor's cores."""
    one = partial(_answer, answer)
    cores = min(len(os.sched_getaffinity(0)), _MOST_CORES) if sys.platform == "linux" else 1
    if cores == 1 or len(lines) < 2 * cores or sum(len(line) for _, line in lines) < _WORTH_SHARING:
        return map(one, lines)
    return shared_map(one, lines, cores)


def _answer(answer: Answer, numbered: tuple[int, str]) -> tuple[str, bool]:
    case: Case = {}
    try:
        case = _read_case(numbered[1], numbered[0])
        variant = _variant(case, _shelf())
        result = answer(case, variant, read_position(case, variant, read_scalar(case, "seed") or "0"))
    except ValueError as error:
        return json.dumps({"id": case.get("id"), "error": str(error)}), True
    return json.dumps({"id": case.get("id")} | result, check_circular=False), False


def _read_case(line: str, number: int) -> Case:
    try:
        case = json.loads(line, parse_constant=_no_number)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"line {number} is not JSON: {error}") from None
    if not isinstance(case, dict):
        raise ValueError(f"line {number} must be a JSON object")
    return case


def _no_number(name: str) -> None:
    raise ValueError(f"{name} is not a number")


def _variant(case: Case, library: VariantLibrary) -> Variant:
    variant, rulebook = library.by_id_or_path(read_scalar(case, "variant") or "standard"), read_scalar(case, "rulebook")
    return _under(variant, rulebook) if rulebook else variant


@lru_cache(maxsize=32)
def _under(variant: Variant, rulebook: str) -> Variant:
    return variant if variant.data.get("rulebook") == rulebook else load_variant({**variant.data, "rulebook": rulebook})
