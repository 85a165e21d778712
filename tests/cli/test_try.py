"""`mailgm try`, fed from a pipe."""

import re
from pathlib import Path

from click.testing import CliRunner

from mailgm.cli import main


def try_(tmp_path, typed, *options):
    return CliRunner().invoke(main, ["try", "--folder", str(tmp_path / "judge"), *options], input=typed)


def test_piped_orders_get_a_receipt_and_are_run(tmp_path):
    result = try_(tmp_path, "A Par-Bur\n")
    assert result.exit_code == 0
    receipt, results = result.output.split("demo: Spring 1901 results ===")
    assert "On file for France:\n  A Paris-Burgundy" in receipt
    assert "TURKEY: automatic player" in results
    assert Path(re.search(r"The map: +(.*)", results)[1]).read_bytes().startswith(b"\x89PNG")
    assert "<html" in Path(re.search(r"The HTML mail: +(.*)", results)[1]).read_text("utf-8")


def test_one_can_write_as_the_gm_and_move_the_clock(tmp_path):
    typed = (
        "/next\n/nonsense\n/wait soon\n"
        "A Con-Bul\nA Smy-Con\nF Ank-Bla\n\n"
        "/gm\nCOMMENT\nA lively start.\n\nMore to come.\nEND\n\nPREVIEW\n"
        "/player\n/wait 2 days\n/next\n/quit\nSTATUS\n"
    )
    result = try_(tmp_path, typed, "--power", "Turkey")
    assert result.exit_code == 0
    for expected in ("No phase has run", "There is no /nonsense", "This is a preview"):
        assert expected in result.output
    fall = result.output.split("To you@example.org: demo: Fall 1901 results")[1]
    assert "NMR" in fall
    assert "A lively start.\n\nMore to come." in fall
    assert "STATUS" not in fall


def test_bad_options_get_one_line(tmp_path):
    for options in (["--power", "Narnia"], ["--variant", "nonesuch"], ["--variant", "manual"]):
        result = try_(tmp_path, "", *options)
        assert result.exit_code == 1
        assert result.output.startswith("Error: ")
    (tmp_path / "judge").mkdir()
    (tmp_path / "judge" / "mine.txt").touch()
    assert "is not empty" in try_(tmp_path, "").output
