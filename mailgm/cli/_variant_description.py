"""What `mailgm variant show` prints."""

from typing import Any

from mailgm.rules.board import Terrain
from mailgm.rules.variant import Variant


def as_data(variant: Variant) -> dict[str, Any]:
    """Describe the powers that play or have homes, and the provinces that can be entered."""
    powers = {}
    for code, power in variant.powers.items():
        if power.played or power.homes:
            powers[code] = {"name": power.name, "homes": list(power.homes), "played": power.played}
    provinces = {}
    for code, province in variant.board.provinces.items():
        if province.terrain is not Terrain.IMPASSABLE:
            provinces[code] = {
                "name": province.name,
                "kind": province.terrain.value,
                "center": province.center,
                "borders": sorted(province.borders),
            }
    return {"id": variant.id, "name": variant.name, "powers": powers, "provinces": provinces}


def as_text(variant: Variant) -> str:
    """Set out the rules sheet, the opening units and the board."""
    introduction = variant.sheet.strip() or f"{variant.name}. {variant.summary}"
    lines = [introduction, "", "Powers:"]
    for power in variant.powers.values():
        name = power.name if power.played else f"{power.name} (unplayed)"
        units = ", ".join(variant.resolver.write_units(power.units)) or "no units at the start"
        lines.append(f"  {name}: {units}")
    lines += ["", "Provinces (* marks a supply centre):"]
    for code, province in variant.board.provinces.items():
        star = "*" if province.center else ""
        borders = " ".join(sorted(province.borders))
        lines.append(f"  {code:<4} {province.name}{star} ({province.terrain}) {borders}".rstrip())
    return "\n".join(lines)
