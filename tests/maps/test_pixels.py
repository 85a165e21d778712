"""What is kept on disk between processes, and letters that the map's own font lacks."""

import subprocess
import sys

import pytest
from PIL import Image

from mailgm.reports.maps import draw_svg
from mailgm.reports.maps.geometry import Box
from mailgm.reports.maps.lettering import is_in_font, text, width_of
from mailgm.reports.maps.picture import layer
from mailgm.reports.maps.pixels import image_of
from mailgm.rules import play
from tests.maps.pictures import STANDARD, edited, words_near

DRAW = """
from mailgm.reports.maps.geometry import Box
from mailgm.reports.maps.picture import layer
from mailgm.reports.maps.pixels import image_of
print(*image_of(layer('<rect width="9" height="9" fill="red"/>', Box(0, 0, 9, 9), reusable=True)).getpixel((4, 4)))
"""


def colour_in_a_new_process():
    return subprocess.run([sys.executable, "-c", DRAW], capture_output=True, text=True, check=True).stdout.strip()


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_board_is_read_back_by_the_next_process_and_drawn_again_if_its_file_is_damaged(cache):
    assert colour_in_a_new_process() == "255 0 0"
    (kept,) = cache.glob("mailgm/boards/*")
    Image.new("RGBA", (9, 9), "blue").save(kept)
    assert colour_in_a_new_process() == "0 0 255"
    kept.write_bytes(kept.read_bytes()[:45])
    assert colour_in_a_new_process() == "255 0 0"


def test_a_cache_that_cannot_be_written_stops_nothing(cache):
    cache.write_text("a file in the folder's place")
    assert colour_in_a_new_process() == "255 0 0"


def test_a_games_own_words_stay_off_the_disk(cache):
    assert image_of(layer(text("The Ring lies here", (80, 10), 14, "#000"), Box(0, 0, 160, 20))).getbbox()
    assert not cache.exists()


def test_letters_that_the_font_lacks_are_given_room_and_never_mark_a_unit():
    assert is_in_font("Narië, Ελλάς, Россия")
    assert not is_in_font("日本")
    assert width_of("日本", 20) == 40
    powers = {**STANDARD.data["powers"], "FRANCE": {**STANDARD.data["powers"]["FRANCE"], "initial": "法"}}
    variant = edited(STANDARD, powers=powers)
    assert set(words_near(draw_svg(variant, play.opening(variant, "seed")), variant, "PAR", 5)) == {"F"}
