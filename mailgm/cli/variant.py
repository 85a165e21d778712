"""`mailgm variant`: listing, showing, starting, checking, drawing and importing variants."""

import json
import sys
from contextlib import suppress
from pathlib import Path

import click

from mailgm.cli._variant_description import as_data, as_text
from mailgm.cli._variants import find_variant, open_library
from mailgm.kit.dpjudge.conversion import convert
from mailgm.kit.dpjudge.lines import ImportMessages
from mailgm.kit.faults import MOST_FAULTS
from mailgm.kit.folders import check_folder
from mailgm.kit.templates import starting_files
from mailgm.kit.writing import WriteError, as_files, write_folder
from mailgm.reports.words import counted
from mailgm.rules.tables import VariantError
from mailgm.rules.variant import Variant
from mailgm.variant_library import ALL_FILES, VariantLibrary


@click.group("variant")
def command() -> None:
    """The variants that can be played. Name one by its ID, or by the path of its folder."""


@command.command("list")
@click.pass_obj
def list_(config_path: Path) -> None:
    """List the variants."""
    library = open_library(config_path)
    width = max(len(variant_id) for variant_id in library.folders)
    for variant_id in library.folders:
        try:
            variant = library.by_id(variant_id)
            description = f"{variant.name}. {variant.summary}"
        except VariantError:
            description = f"Can't be played. To see why, run: mailgm variant check {variant_id}"
        click.echo(f"{variant_id:<{width}}  {description}".rstrip())


@command.command("show")
@click.argument("variant_id", metavar="ID")
@click.option("--json", "as_json", is_flag=True, help="Print the powers and the board as JSON.")
@click.pass_obj
def show(config_path: Path, variant_id: str, as_json: bool) -> None:
    """Show a variant's rules sheet, powers and board."""
    variant = find_variant(open_library(config_path), variant_id)
    if as_json:
        click.echo(json.dumps(as_data(variant), indent=1))
    else:
        click.echo(as_text(variant))


@command.command("new")
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--based-on", "base", metavar="ID", help="Write it as edits to this variant.")
@click.pass_obj
def new(config_path: Path, folder: Path, base: str | None) -> None:
    """Start a variant in FOLDER, whose name is its ID."""
    library = open_library(config_path)
    if base:
        base = _based_on_value(library, base)
    name = folder.resolve().name.replace("-", " ").title()
    _write(folder, starting_files(name, base, _regular_game()), replace=False)
    click.echo(f"Started {folder}. Edit its files, then run: mailgm variant check {folder}")


@command.command("check")
@click.argument("path")
@click.pass_obj
def check(config_path: Path, path: str) -> None:
    """List every fault in a variant, with its file and line. The exit status is 1 if there are any."""
    library = open_library(config_path)
    folder = _find_folder(library, path)
    located_faults = check_folder(library, folder)
    for located in located_faults[:MOST_FAULTS]:
        click.echo(str(located))

    fault_count = sum(not located.fault.is_warning for located in located_faults)
    if fault_count > MOST_FAULTS:
        summary = f"more than {MOST_FAULTS} faults"
    elif fault_count:
        summary = counted(fault_count, "fault")
    else:
        summary = "no faults"
    click.echo(f"{folder.name}: {summary}.")
    if fault_count:
        sys.exit(1)


@command.command("draw")
@click.argument("path", metavar="FOLDER")
@click.option(
    "--coastline",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The TopoJSON or GeoJSON file of the land, if it isn't in the folder.",
)
@click.pass_obj
def draw(config_path: Path, path: str, coastline: Path | None) -> None:
    """Make a variant's drawing.json from its points.toml. The exit status is 1 if a border can't be drawn."""
    from mailgm.kit.draw import draw_folder

    library = open_library(config_path)
    folder = _find_folder(library, path)
    try:
        made = draw_folder(folder, find_variant(library, str(folder)).whole_board, coastline)
    except VariantError as error:
        raise click.ClickException(str(error)) from None
    for note in made.notes:
        click.echo(f"note: {note}")
    for fault in made.faults:
        click.echo(fault)
    if made.faults:
        click.echo(f"{folder.name}: drawn, with a crossing in place of {counted(len(made.faults), 'border')}.")
        sys.exit(1)
    how = "on its picture" if "picture" in made.data else "with exactly the board's borders"
    click.echo(f"{folder.name}: drawn, {how}. To see it, run: mailgm map {folder}")


@command.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--out", required=True, metavar="DIR", type=click.Path(path_type=Path), help="The variant's own folder.")
@click.option("--force", is_flag=True, help="Replace a variant that is already there.")
@click.pass_obj
def import_(config_path: Path, file: Path, out: Path, force: bool) -> None:
    """Make a variant from a map file of DPjudge's. The files that it uses must be beside it."""
    host_directory = open_library(config_path).host_directory
    messages = ImportMessages()
    data = convert(file, _regular_game(), messages)
    for message in dict.fromkeys((*messages.warnings, *messages.faults)):
        click.echo(message, err=True)
    if data is None:
        raise click.ClickException(f"{file} was not imported.")

    folder = out
    if host_directory and out.resolve() == host_directory.resolve():
        # That directory holds all the host's variants, so this one is given a folder inside it.
        folder = out / file.stem.lower()
    _write(folder, as_files(data), replace=force)
    click.echo(f"{folder}: {data['summary']}")


def _regular_game() -> Variant:
    """Load the regular game as it is shipped, even if the host has a variant with its ID."""
    return VariantLibrary().by_id("standard")


def _based_on_value(library: VariantLibrary, name: str) -> str:
    """Name a base as the new variant's file must: by its ID if the library has it, and otherwise by its full path."""
    variant_id = find_variant(library, name).id
    folder = library.find(name)
    if folder == library.folders.get(variant_id):
        return variant_id
    return str(folder)


def _find_folder(library: VariantLibrary, name: str) -> Path:
    """Find the folder that is meant. Here a path goes before an ID, and may lead to one of the folder's files."""
    path = Path(name)
    if path.name in ALL_FILES:
        path = path.parent
    with suppress(VariantError):
        return library.find(str(path.absolute()))
    try:
        return library.find(name)
    except VariantError as error:
        message = f"{path} is not a folder with a variant.toml."
        may_be_an_id = path.name == name
        if may_be_an_id:
            message += f" {error.problem}"
        raise click.ClickException(message) from None


def _write(folder: Path, files: dict[str, str], replace: bool) -> None:
    try:
        write_folder(folder, files, replace)
    except WriteError as error:
        raise click.ClickException(str(error)) from None
