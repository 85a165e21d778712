"""`mailgm parse`: the order language alone."""

from typing import Any, BinaryIO

import click

from mailgm.cli._cases import Case, answer_each, file_argument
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
    answer_each(file, _parse)


def _parse(case: Case, variant: Variant, position: Position) -> dict[str, Any]:
    text = "" if case.get("text") is None else case["text"]
    if not isinstance(text, str):
        raise ValueError("text must be a string")
    power = None if case.get("power") is None else read_power(case["power"], variant)
    reading = read_orders([text], variant, play.view(variant, position, power), power)
    return {
        "orders": [write_order(order, variant) for order in reading.sheet.orders],
        "questions": [
            {
                "text": q.text,
                "candidates": [write_order(order, variant) for order in q.candidates],
                "message": q.message,
            }
            for q in reading.questions
        ],
        "errors": [{"text": error.text, "message": error.message} for error in reading.errors],
        "notes": [{"text": note.text, "message": note.message} for note in reading.notes],
        "plans": describe_plans(reading.sheet, variant),
        "chat": reading.chat,
    }
