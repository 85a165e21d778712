"""`mailgm parse`: the order language alone."""

from typing import Any, BinaryIO

import click

from mailgm.cli._cases import Case, answer_cases, file_argument
from mailgm.language.orders.read import read_orders
from mailgm.language.orders.write import write_order
from mailgm.language.positions import read_power
from mailgm.reports.plans import describe_plans
from mailgm.rules import play
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant


@click.command("parse")
@file_argument
def command(file: BinaryIO) -> None:
    """Read typed orders. Each line of FILE is a JSON object with a position, "power" and "text"."""
    answer_cases(file, _parse)


def _parse(case: Case, variant: Variant, position: Position) -> dict[str, Any]:
    text = case.get("text")
    if text is None:
        text = ""
    if not isinstance(text, str):
        raise ValueError("text must be a string")
    power = None
    if case.get("power") is not None:
        power = read_power(case["power"], variant)

    view = play.view(variant, position, power)
    reading = read_orders([text], variant, view, power)

    questions = []
    for question in reading.questions:
        candidates = [write_order(order, variant) for order in question.candidates]
        questions.append({"text": question.text, "candidates": candidates, "message": question.message})
    return {
        "orders": [write_order(order, variant) for order in reading.sheet.orders],
        "questions": questions,
        "errors": [{"text": error.text, "message": error.message} for error in reading.errors],
        "notes": [{"text": note.text, "message": note.message} for note in reading.notes],
        "plans": describe_plans(reading.sheet, variant),
        "chat": reading.chat,
    }
