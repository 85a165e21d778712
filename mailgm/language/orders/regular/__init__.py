"""The reader of the regular game's orders. The table gives the function for each `order` of grammar/classic.lark."""

from mailgm.language.orders.reader import Reader
from mailgm.language.orders.regular import adjustments, compound, moves, retreats, supports

reader = Reader(
    "classic",
    rules={
        "hold": moves.read_hold,
        "all_hold": compound.read_all_hold_but,
        "move": moves.read_move,
        "shipment": moves.read_shipment,
        "aid": supports.read_aid,
        "bare_aid": supports.read_bare_aid,
        "aid_into": supports.read_aid_into,
        "mutual": supports.read_mutual,
        "retreat": retreats.read_retreat,
        "retreat_to": retreats.read_retreat_to,
        "build": adjustments.read_build,
        "waive": adjustments.read_waive,
        "remove": adjustments.read_remove,
        "remove_kind": adjustments.read_remove_kind,
        "bare_units": adjustments.read_bare_units,
        "attended": compound.read_attended,
        "revised": compound.read_revised,
        "ditto": compound.read_ditto,
    },
)
