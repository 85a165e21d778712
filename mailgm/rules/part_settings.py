"""Reading the powers and provinces that a part's settings name."""

from mailgm.rules.spelling import suggestion
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


def known_power(variant: Variant, settings: Table, key: str, code: str) -> str:
    """Check that a setting names a power, and return its code.

    Parts are read before the powers, whose units they give symbols to. So this looks at the variant's data.
    """
    powers = Table(variant.data).get("powers", dict, {})
    if code not in powers:
        raise settings.error(key, f"{code!r} is not the code of a power." + suggestion(code, powers))
    return code


def known_province(variant: Variant, settings: Table, key: str, code: str) -> str:
    """Check that a setting names a province, and return its code."""
    provinces = variant.board.provinces
    if code not in provinces:
        raise settings.error(key, f"{code!r} is not the code of a province." + suggestion(code, provinces))
    return code


def read_power(variant: Variant, settings: Table, key: str) -> str:
    """Read a setting that is the code of a power."""
    return known_power(variant, settings, key, settings.get(key, str))


def read_powers(variant: Variant, settings: Table, key: str) -> tuple[str, ...]:
    """Read a setting that lists the codes of powers."""
    return tuple(known_power(variant, settings, key, code) for code in settings.texts(key))


def read_province(variant: Variant, settings: Table, key: str) -> str:
    """Read a setting that is the code of a province."""
    return known_province(variant, settings, key, settings.get(key, str))


def powers_in_json(variant: Variant, key: str, names: object) -> tuple[str, ...]:
    """Turn a list of powers in a position's JSON into their codes. Raises ValueError."""
    if not isinstance(names, list):
        raise ValueError(f"{key} must be a list of powers")
    return tuple(power_in_json(variant, key, name) for name in names)


def power_in_json(variant: Variant, key: str, name: object) -> str:
    """Turn a power's name in a position's JSON into its code. Raises ValueError."""
    power = None
    if isinstance(name, str):
        power = variant.find_power(name)
    if power is None:
        raise ValueError(f"{key}: there is no power {name!r}")
    return power
