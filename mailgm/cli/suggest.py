"""`mailgm suggest`: the automatic player alone."""

from typing import Any, BinaryIO

import click

from mailgm.autoplay import suggest
from mailgm.cli._cases import Case, answer_cases, file_argument
from mailgm.cli._steps import CaseGame, read_steps
from mailgm.language.orders.write import write_order
from mailgm.language.positions import read_power, read_scalar
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant


@click.command("suggest")
@file_argument
def command(file: BinaryIO) -> None:
    """Choose a power's orders. Each line of FILE is a JSON object with a position, "power" and "seed"."""
    answer_cases(file, _suggest)


def _suggest(case: Case, variant: Variant, position: Position) -> dict[str, Any]:
    if case.get("power") is None:
        raise ValueError("power must name the power that is to be played")
    power = read_power(case["power"], variant)
    allies = _read_allies(case, variant)
    seed = read_scalar(case, "seed") or "0"

    game = CaseGame(variant, position)
    steps = read_steps(case)
    for step in steps:
        game.play_step(step)
    if steps:
        game.skip_idle_phases()

    orders = suggest(variant, game.position, power, seed, allies)
    return {"orders": [write_order(order, variant) for order in orders]}


def _read_allies(case: Case, variant: Variant) -> list[str]:
    names = case.get("allies")
    if names is None:
        return []
    if not isinstance(names, list):
        raise ValueError("allies must be a list of powers")
    return [read_power(name, variant) for name in names]
