"""Variants for the subcommands that work with or without a configuration."""

from pathlib import Path

import click

from mailgm.rules.tables import VariantError
from mailgm.rules.variant import Variant
from mailgm.variant_library import VariantLibrary


def open_shelf(config: Path) -> VariantLibrary:
    """The shipped variants, and the host's own if there is a configuration that names them."""
    if not config.is_file():
        return VariantLibrary()
    from mailgm.config import ConfigError, load_config

    try:
        return VariantLibrary(load_config(config).judge.variants)
    except ConfigError as error:
        click.echo(f"Only the shipped variants can be used. {error}", err=True)
        return VariantLibrary()


def load_variant(library: VariantLibrary, name: str) -> Variant:
    try:
        return library.by_id_or_path(name)
    except VariantError as error:
        raise click.ClickException(str(error)) from None
