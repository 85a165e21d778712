"""What `adjudicate`, `parse` and `suggest` share: one JSON case a line in, one answer a line out."""

import gc
import json
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, BinaryIO

import click

from mailgm.language.positions import read_position, read_scalar
from mailgm.parts import load_variant
from mailgm.plaintext import decode
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant
from mailgm.variant_library import VariantLibrary

Case = Mapping[str, Any]
CaseHandler = Callable[[Case, Variant, Position], dict[str, Any]]
"""Works out the answer to one case, given the variant and the position that the case describes."""

_FILE_MARKS = "\ufeff\x1a"
"""A byte-order mark and DOS's end-of-file mark, which turn up inside a file that was joined from several."""

file_argument = click.argument("file", type=click.File("rb"), default="-")


def answer_cases(file: BinaryIO, handler: CaseHandler) -> None:
    """Print the answer to each case in a file, in order, and exit.

    A bad line gets an error for its answer, and makes the exit status 1.
    """
    library = VariantLibrary()
    exit_status = 0
    with _rare_garbage_collection():
        for line_number, line in _case_lines(file):
            case: Case = {}
            try:
                case = _read_case(line, line_number)
                answer = _answer(case, library, handler)
            except ValueError as error:
                answer = {"error": str(error)}
                exit_status = 1
            print(json.dumps({"id": case.get("id")} | answer), flush=True)
    sys.exit(exit_status)


@contextmanager
def _rare_garbage_collection() -> Iterator[None]:
    """Slow the garbage collector down, since the cases make many small values and few cycles."""
    usual_thresholds = gc.get_threshold()
    gc.set_threshold(1_000_000)
    try:
        yield
    finally:
        # Freezing what is left spares the interpreter a search of all of it for cycles on its way out.
        gc.freeze()
        gc.set_threshold(*usual_thresholds)


def _case_lines(file: BinaryIO) -> Iterator[tuple[int, str]]:
    """Yield each line that isn't blank, after its number."""
    text = decode(file.read())
    for line_number, line in enumerate(text.split("\n"), start=1):
        stripped = line.strip().strip(_FILE_MARKS)
        if stripped:
            yield line_number, stripped


def _read_case(line: str, line_number: int) -> Case:
    try:
        case = json.loads(line, parse_constant=_refuse_constant)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"line {line_number} is not JSON: {error}") from None
    if not isinstance(case, dict):
        raise ValueError(f"line {line_number} must be a JSON object")
    return case


def _refuse_constant(name: str) -> None:
    """Refuse NaN and Infinity, which Python would accept although they are not JSON."""
    raise ValueError(f"{name} is not a number")


def _answer(case: Case, library: VariantLibrary, handler: CaseHandler) -> dict[str, Any]:
    variant = library.by_id_or_path(read_scalar(case, "variant") or "standard")
    rulebook = read_scalar(case, "rulebook")
    if rulebook:
        variant = _with_rulebook(variant, rulebook)
    seed = read_scalar(case, "seed") or "0"
    position = read_position(case, variant, seed)
    return handler(case, variant, position)


@lru_cache(maxsize=32)
def _with_rulebook(variant: Variant, rulebook: str) -> Variant:
    if variant.data.get("rulebook") == rulebook:
        return variant
    return load_variant({**variant.data, "rulebook": rulebook})
