"""`mailgm adjudicate`: the rules alone."""

from typing import Any, BinaryIO

import click

from mailgm.cli._cases import Case, answer_cases, file_argument
from mailgm.cli._steps import CaseGame, read_steps
from mailgm.language.positions import write_position
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant


@click.command("adjudicate")
@file_argument
def command(file: BinaryIO) -> None:
    """Play orders on a position. Each line of FILE is a JSON object with a position and its "steps"."""
    answer_cases(file, _adjudicate)


def _adjudicate(case: Case, variant: Variant, position: Position) -> dict[str, Any]:
    steps = read_steps(case)
    start = write_position(position, variant)
    game = CaseGame(variant, position)
    return {"start": start, "steps": [game.play_step(step) for step in steps]}
