"""`mailgm variant`."""

import json
import sys
from pathlib import Path
from typing import Any

import click

from mailgm.cli._variants import load_variant, open_shelf
from mailgm.rules.board import Terrain
from mailgm.rules.tables import VariantError
from mailgm.rules.variant import Variant
from mailgm.variant_library import FILES, VariantLibrary


@click.group("variant")
def command() -> None:
    """The variants that can be played. Name one by its ID, or by the path of its folder."""


@command.command("list")
@click.pass_obj
def list_(config: Path) -> None:
    """List the variants."""
    library = open_shelf(config)
    width = max(map(len, library.folders))
    for name in library.folders:
        try:
            variant = library.by_id(name)
            click.echo(f"{name:<{width}}  {variant.name}. {variant.summary}".rstrip())
        except VariantError:
            click.echo(f"{name:<{width}}  Can't be played. To see why, run: mailgm variant check {name}")


@command.command("show")
@click.argument("variant_id", metavar="ID")
@click.option("--json", "as_json", is_flag=True, help="Print the powers and the board as JSON.")
@click.pass_obj
def show(config: Path, variant_id: str, as_json: bool) -> None:
    """Show a variant's rules sheet, powers and board."""
    variant = load_variant(open_shelf(config), variant_id)
    click.echo(json.dumps(_as_json(variant), indent=1) if as_json else _as_text(variant))


@command.command("new")
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--based-on", "base", metavar="ID", help="Write it as edits to this variant.")
@click.pass_obj
def new(config: Path, folder: Path, base: str | None) -> None:
    """Start a variant in FOLDER, whose name is its ID."""
    from mailgm.kit.starting import first_files

    library = open_shelf(config)
    if base:
        known = load_variant(library, base).id
        base = known if library.find(base) == library.folders.get(known) else str(library.find(base))
    name = folder.resolve().name.replace("-", " ").title()
    _write(folder, first_files(name, base, VariantLibrary().by_id("standard")), replace=False)
    click.echo(f"Started {folder}. Edit its files, then run: mailgm variant check {folder}")


@command.command("check")
@click.argument("path")
@click.pass_obj
def check(config: Path, path: str) -> None:
    """List every fault in a variant, with its file and line. The exit status is 1 if there are any."""
    from mailgm.kit.faults import MOST_FAULTS
    from mailgm.kit.folders import check_folder
    from mailgm.reports.words import counted

    library = open_shelf(config)
    folder = _folder_to_check(library, path)
    findings = check_folder(library, folder)
    for finding in findings[:MOST_FAULTS]:
        click.echo(str(finding))
    faults = sum(finding.fault.grave for finding in findings)
    count = f"more than {MOST_FAULTS} faults" if faults > MOST_FAULTS else counted(faults, "fault")
    click.echo(f"{folder.name}: {count if faults else 'no faults'}.")
    sys.exit(1 if faults else 0)


@command.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--out", required=True, metavar="DIR", type=click.Path(path_type=Path), help="The variant's own folder.")
@click.option("--force", is_flag=True, help="Replace a variant that is already there.")
@click.pass_obj
def import_(config: Path, file: Path, out: Path, force: bool) -> None:
    """Make a variant from a map file of DPjudge's. The files that it uses must be beside it."""
    from mailgm.kit.dpjudge.conversion import convert
    from mailgm.kit.dpjudge.source import Remarks
    from mailgm.kit.writing import files_of

    remarks, own = Remarks(), open_shelf(config).own
    data = convert(file, VariantLibrary().by_id("standard"), remarks)
    for remark in dict.fromkeys((*remarks.warnings, *remarks.faults)):
        click.echo(remark, err=True)
    if data is None:
        raise click.ClickException(f"{file} was not imported.")
    folder = out / file.stem.lower() if own and out.resolve() == own.resolve() else out
    _write(folder, files_of(data), replace=force)
    click.echo(f"{folder}: {data['summary']}")


def _folder_to_check(library: VariantLibrary, name: str) -> Path:
    """A path goes before an ID. It may lead to the folder or to one of its files."""
    path = Path(name).parent if Path(name).name in (*FILES, "rules.md") else Path(name)
    try:
        return library.find(str(path.absolute()))
    except VariantError:
        try:
            return library.find(name)
        except VariantError as error:
            hint = error.problem if path.name == name else ""
            raise click.ClickException(f"{path} is not a folder with a variant.toml. {hint}".rstrip()) from None


def _write(folder: Path, files: dict[str, str], replace: bool) -> None:
    from mailgm.kit.writing import FolderError, write_folder

    try:
        write_folder(folder, files, replace)
    except FolderError as error:
        raise click.ClickException(str(error)) from None


def _as_json(variant: Variant) -> dict[str, Any]:
    provinces = {
        code: {"name": each.name, "kind": each.terrain.value, "center": each.center, "borders": sorted(each.borders)}
        for code, each in variant.board.provinces.items()
        if each.terrain is not Terrain.IMPASSABLE
    }
    powers = {
        code: {"name": power.name, "homes": list(power.homes), "played": power.played}
        for code, power in variant.powers.items()
        if power.played or power.homes
    }
    return {"id": variant.id, "name": variant.name, "powers": powers, "provinces": provinces}


def _as_text(variant: Variant) -> str:
    lines = [variant.sheet.strip() or f"{variant.name}. {variant.summary}", "", "Powers:"]
    for power in variant.powers.values():
        units = ", ".join(variant.resolver.write_units(power.units)) or "no units at the start"
        lines.append(f"  {power.name}{'' if power.played else ' (unplayed)'}: {units}")
    lines += ["", "Provinces (* marks a supply centre):"]
    for code, each in variant.board.provinces.items():
        star = "*" if each.center else ""
        lines.append(f"  {code:<4} {each.name}{star} ({each.terrain}) {' '.join(sorted(each.borders))}".rstrip())
    return "\n".join(lines)
