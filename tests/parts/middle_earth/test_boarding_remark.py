"""An order to board that is read as the fleet's move says so."""

import json

from click.testing import CliRunner

from mailgm.cli import main


def test_boarding_a_fleet_at_sea_is_the_fleets_move_with_a_remark():
    units = {"GONDOR": ["SA Lamedon", "F Tolfalas"]}
    case = {"variant": "third-age", "power": "GONDOR", "units": units, "text": "SA Lamedon boards F Tolfalas"}
    answer = json.loads(CliRunner().invoke(main, ["parse"], json.dumps(case)).stdout)
    assert answer["orders"] == ["F TOL - LAM"]
    (note,) = answer["notes"]
    assert "it is the fleet that moves" in note["message"]
