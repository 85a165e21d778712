"""`mailgm map`: a game, a variant or a position in JSON, as a picture."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
from sqlalchemy import select
from sqlalchemy.orm import Session

from mailgm.cli._input_files import read_at_most, read_json_object
from mailgm.cli._judge import configured_services
from mailgm.cli._variants import find_variant, open_library
from mailgm.club.games import history, reporting
from mailgm.host.games import find_game
from mailgm.language.positions import read_position, read_power
from mailgm.reports.maps import draw_png, draw_svg
from mailgm.rules import play
from mailgm.rules.adjudication import Adjudication
from mailgm.rules.position import Position
from mailgm.rules.variant import Variant
from mailgm.store.games import Game
from mailgm.store.log import Topic
from mailgm.variant_library import VARIANT_FILE

_MOST_MEGABYTES = 64


@dataclass(frozen=True)
class _MapSubject:
    """Holds what a map is to show."""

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
def command(config_path: Path, source: str, out: Path, power: str | None, phase: str | None) -> None:
    """Draw a map.

    SOURCE is a game's name, a variant's ID or folder, a position in a JSON file, or - for standard input.
    """
    if out.suffix.lower() not in (".png", ".svg"):
        raise click.BadParameter(f"{out} must end in .png or .svg.", param_hint="--out")
    try:
        data = _position_data(config_path, source)
        if data is None:
            subject = _subject_from_game(config_path, source, power, phase)
        elif phase:
            raise click.UsageError("--phase is for a game. A variant, or a position in JSON, has no past.")
        else:
            subject = _subject_from_data(config_path, data, power)
        out.write_bytes(_draw(subject, out.suffix.lower()))
    except ValueError as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        raise click.ClickException(f"{error.filename or out}: {error.strerror}") from None
    click.echo(f"The map is in {out}.")


def _position_data(config_path: Path, source: str) -> dict[str, Any] | None:
    """Give the JSON of the position that `source` stands for, or None if it is the name of a game."""
    if os.path.isfile(Path(source) / VARIANT_FILE):  # noqa: PTH113 (Path.is_file fails on a long name.)
        return {"variant": str(Path(source).resolve())}
    if _names_a_file(source):
        with click.open_file(source, "rb") as file:
            return read_json_object(read_at_most(file, _MOST_MEGABYTES))
    # A game may be called by its variant's ID, and then it is the game that is meant.
    if source in open_library(config_path).folders and not _has_game(config_path, source):
        return {"variant": source}
    return None


def _has_game(config_path: Path, name: str) -> bool:
    if not config_path.is_file():
        return False
    with configured_services(config_path) as services, services.database.reading() as session:
        return session.scalar(select(Game.id).where(Game.name == name)) is not None


def _names_a_file(source: str) -> bool:
    """Tell a file from a game, whose name never has a dot or a slash."""
    if source == "-" or any(mark in source for mark in "./\\"):
        return True
    return Path(source[:255]).is_file()  # A longer name would raise an error.


def _draw(subject: _MapSubject, suffix: str) -> bytes:
    if suffix == ".png":
        return draw_png(subject.variant, subject.position, subject.played, subject.title)
    return draw_svg(subject.variant, subject.position, subject.played, subject.title).encode()


def _subject_from_data(config_path: Path, data: dict[str, Any], power: str | None) -> _MapSubject:
    variant = find_variant(open_library(config_path), str(data.get("variant") or "standard"))
    position = read_position(data, variant, str(data.get("seed") or 0))
    viewer = read_power(power, variant) if power else None
    return _MapSubject(variant, play.view(variant, position, viewer))


def _subject_from_game(config_path: Path, name: str, power: str | None, phase: str | None) -> _MapSubject:
    with configured_services(config_path) as services, services.database.reading() as session:
        game = find_game(session, name)
        variant = game.variant
        viewer = read_power(power, variant) if power else None
        whose_view = f", as {game.country_name(viewer)} knows it" if viewer else ""
        if phase is None:
            position = play.view(variant, game.position, viewer)
            return _MapSubject(variant, position, title=f"{game.label}: {game.phase_title}{whose_view}")

        with_secrets = _past_phase(session, game, phase)
        played = play.seen_by(variant, with_secrets, viewer) if viewer else reporting.public(game, with_secrets)
        title = f"{game.label}: {variant.calendar.title(played.phase)}{whose_view}"
        return _MapSubject(variant, played.position, played, title)


def _past_phase(session: Session, game: Game, phase_name: str) -> Adjudication:
    calendar = game.variant.calendar
    phase = calendar.find(phase_name, game.position.phase)
    steps = history.index(session, game, Topic.STEP)
    entry_ids = [entry_id for entry_id, code in steps if phase and code == calendar.code(phase)]
    if not entry_ids:
        hint = "None has."
        if steps:
            _, last_code = steps[-1]
            hint = f"The last was {last_code}."
        raise ValueError(f"{phase_name!r} is not a phase that has been played in {game.name}. {hint}")
    played: Adjudication = history.load(session, entry_ids)[-1].data.played
    return played
