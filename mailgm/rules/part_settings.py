"""Reading the powers and provinces that a part's settings name."""

from mailgm.rules.spelling import suggestion
from mailgm.rules.tables import Table
from mailgm.rules.variant import Variant


def known_power(variant: Variant, settings: Table, key: str, code: str) -> str:
    """Parts are read before the powers, whose units they give symbols to, so this looks at the data."""
    powers = Table(variant.data).get("powers", dict, {})
    if code not in powers:
        raise settings.error(key, f"{code!r} is not the code of a power." + suggestion(code, powers))
    return code


def known_province(variant: Variant, settings: Table, key: str, code: str) -> str:
    provinces = variant.board.provinces
    if code not in provinces:
        raise settings.error(key, f"{code!r} is not the code of a province." + suggestion(code, provinces))
    return code


def read_power(variant: Variant, settings: Table, key: str) -> str:
    return known_power(variant, settings, key, settings.get(key, str))


def read_powers(variant: Variant, settings: Table, key: str) -> tuple[str, ...]:
    return tuple(known_power(variant, settings, key, code) for code in settings.texts(key))


def read_province(variant: Variant, settings: Table, key: str) -> str:
    return known_province(variant, settings, key, settings.get(key, str))


def powers_in_json(variant: Variant, key: str, names: object) -> tuple[str, ...]:
    """Raises ValueError."""
    if not isinstance(names, list):
        raise ValueError(f"{key} must be a list of powers")
    return tuple(power_in_json(variant, key, name) for name in names)


def power_in_json(variant: Variant, key: str, name: object) -> str:
    """Raises ValueError."""
    power = variant.find_power(name) if isinstance(name, str) else None
    if power is None:
        raise ValueError(f"{key}: there is no power {name!r}")
    return power
