"""Anarchy's rules, reached as a user reaches them: through `mailgm adjudicate`."""

import json

from click.testing import CliRunner

from mailgm.cli import adjudicate
from mailgm.parts import load_variant
from mailgm.variant_library import VariantLibrary

LIBRARY = VariantLibrary()


def answer(variant, *steps, **position):
    """Each step is a phase and the orders of Avocet, or a table of several powers' orders."""
    steps = [
        {"phase": phase, "orders": orders if isinstance(orders, dict) else {"AVOCET": orders.split("\n")}}
        for phase, orders in steps
    ]
    case = json.dumps({"variant": variant, "steps": steps, **position})
    return json.loads(CliRunner().invoke(adjudicate.command, input=case, catch_exceptions=False).output)


def last(variant, *steps, **position):
    return answer(variant, *steps, **position)["steps"][-1]


def failures(step):
    return {result["order"]: result["reason"] for result in step["results"] if not result["ok"]}


def avocet(centers, units=""):
    return {"centers": {"AVOCET": centers.split()}, "units": {"AVOCET": [u for u in units.split(", ") if u]}}


def dealt_with(variant, **options):
    data = LIBRARY.by_id(variant).data
    return load_variant({**data, "parts": [{**data["parts"][0], **options}, *data["parts"][1:]]})
