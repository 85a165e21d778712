"""Where the armies that travelled by fleet went, as a conditional order asks it."""

from dataclasses import replace

from mailgm.parts.army_fleets.rules.orders import GoAboard, GoAshore, StayedOnFerry
from mailgm.rules.adjudication import Adjudication, Result
from mailgm.rules.board import Place
from mailgm.rules.conditions import Journey
from mailgm.rules.orders import Move
from mailgm.rules.position import Unit, UnitKind
from mailgm.rules.reasons import NoSuchUnit, NotYourUnit


def trace_armies(played: Adjudication, regular: dict[str, Journey]) -> dict[str, Journey]:
    """Follow each army to its fleet's sea or to its shore. A landing counts as the army's move to that shore."""
    journeys = dict(regular)
    for event in played.events:
        if isinstance(event, StayedOnFerry):
            journeys[event.army.province] = replace(regular[event.army.province], end=event.sea)

    boarders: dict[str, Unit] = {}
    for result in played.results:
        if isinstance(result.order, GoAboard) and result.ok:
            army, sea = result.order.unit, result.order.fleet.province
            boarders[sea] = army
            journeys[army.province] = Journey(army, regular[sea].end, result)

    for result in played.results:
        landing = result.order
        if not isinstance(landing, GoAshore) or isinstance(result.reason, NoSuchUnit | NotYourUnit):
            continue
        sea = landing.unit.province
        if sea not in regular:
            continue
        end = landing.to if result.ok else regular[sea].end
        for name in {sea, landing.sea}:
            army = Unit(landing.power, UnitKind.ARMY, name)
            journeys[f"{landing.slot} in {name}"] = _as_move(army, landing, result, end)
        if sea in boarders:
            journeys[boarders[sea].province] = _as_move(boarders[sea], landing, result, end)
    return journeys


def _as_move(army: Unit, landing: GoAshore, result: Result, end: str | None) -> Journey:
    return Journey(army, end, replace(result, order=Move(army, Place(landing.to))))
