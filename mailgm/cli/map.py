"""`mailgm map`: a game, or a position in JSON, as a picture."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import click

from mailgm.cli._variants import find_variant, open_library
from mailgm.language.positions import read_position, read_power
from mailgm.plaintext import decode
from mailgm.rules import play
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant

_LARGEST_JSON = 64 * 2**20


@dataclass(frozen=True)
class _View:
    variant: Variant
    position: Position
    played: Adjudication | None = None
    title: str = ""


@click.command("map")
@click.argument("source")
@click.option(
    "--out",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    default="map.png",
    show_default=True,
    help="A .png or .svg file.",
)
@click.option("--power", help="Show this power's secrets too. Without it, the map shows only what is public.")
@click.option("--phase", help="Draw the orders of this past phase of a game, such as S1901M.")
@click.pass_obj
def command(config: Path, source: str, out: Path, power: str | None, phase: str | None) -> None:
    """Draw a map. SOURCE is a game's name, or a file that holds a position in JSON, or - for standard input."""
    from mailgm.reports.maps import draw_png, draw_svg

    if out.suffix.lower() not in (".png", ".svg"):
        raise click.BadParameter(f"{out} must end in .png or .svg.", param_hint="--out")
    is_json = source == "-" or any(mark in source for mark in "./\\") or Path(source[:255]).is_file()
    if is_json and phase:
        raise click.UsageError("--phase is for a game. A position in JSON has no past.")
    try:
        if is_json:
            with click.open_file(source, "rb") as file:
                view = _of_json(config, file, power)
        else:
            view = _of_game(config, source, power, phase)
        what = view.variant, view.position, view.played, view.title
        out.write_bytes(draw_png(*what) if out.suffix.lower() == ".png" else draw_svg(*what).encode())
    except ValueError as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        raise click.ClickException(f"{error.filename or out}: {error.strerror}") from None
    click.echo(f"The map is in {out}.")


def _of_json(config: Path, file: IO[bytes], power: str | None) -> _View:
    content = file.read(_LARGEST_JSON + 1)
    if len(content) > _LARGEST_JSON:
        raise ValueError(f"The position is larger than the limit of {_LARGEST_JSON // 2**20} MB.")
    try:
        data = json.loads(decode(content))
    except (ValueError, RecursionError) as error:
        raise ValueError(f"The position is not JSON: {error}") from None
    if not isinstance(data, dict):
        raise ValueError("The position must be one JSON object.")
    variant = find_variant(open_library(config), str(data.get("variant") or "standard"))
    position = read_position(data, variant, str(data.get("seed") or 0))
    return _View(variant, play.view(variant, position, read_power(power, variant) if power else None))


def _of_game(config: Path, name: str, power: str | None, phase: str | None) -> _View:
    from mailgm.cli._judge import find_game, opened
    from mailgm.club.games import history, reporting
    from mailgm.store.log import Topic

    with opened(config) as services, services.database.reading() as session:
        game = find_game(session, name)
        variant, calendar = game.variant, game.variant.calendar
        reader = read_power(power, variant) if power else None
        whose = f", as {game.power_name(reader)} knows it" if reader else ""
        if phase is None:
            return _View(
                variant, play.view(variant, game.position, reader), None, f"{game.name}: {game.phase_title}{whose}"
            )
        wanted, index = calendar.find(phase, game.position.phase), history.index(session, game, Topic.STEP)
        found = [number for number, code in index if wanted and code == calendar.code(wanted)]
        if not found:
            last = f"The last was {index[-1][1]}." if index else "None has."
            raise ValueError(f"{phase!r} is not a phase that has been played in {game.name}. {last}")
        whole = history.load(session, found)[-1].data.played
        played = play.seen_by(variant, whole, reader) if reader else reporting.public(game, whole)
        return _View(variant, played.position, played, f"{game.name}: {calendar.title(played.phase)}{whose}")
