"""Times of day and time zones, as people write them. Each `split_` function takes its part out of a longer text."""

import re
from datetime import datetime, time, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from mailgm.rules.spelling import suggestion

END_OF_DAY = time(23, 59)

_ABBREVIATIONS = {
    **dict.fromkeys(("UTC", "GMT", "Z"), "UTC"),
    **dict.fromkeys(("ET", "EST", "EDT", "EASTERN"), "America/New_York"),
    **dict.fromkeys(("CT", "CST", "CDT", "CENTRAL"), "America/Chicago"),
    **dict.fromkeys(("MT", "MST", "MDT", "MOUNTAIN"), "America/Denver"),
    **dict.fromkeys(("PT", "PST", "PDT", "PACIFIC"), "America/Los_Angeles"),
    **dict.fromkeys(("BST", "UK"), "Europe/London"),
    **dict.fromkeys(("CET", "CEST"), "Europe/Paris"),
    **dict.fromkeys(("EET", "EEST"), "Europe/Athens"),
    **dict.fromkeys(("AEST", "AEDT"), "Australia/Sydney"),
    "JST": "Asia/Tokyo",
}
_CLOCK = re.compile(
    r"(?:\bat |@ ?)?(?<![\w:./+-])(?:(?P<hour>\d{1,2})(?:[:h](?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?"
    r"|(?:\.(?P<dotted>\d\d))?(?= ?[ap]\.?m\b)) ?(?:(?P<half>[ap])\.?m\b\.?)?|(?:12 )?(?P<word>noon|midday|midnight))"
)
_OFFSET = re.compile(
    r"(?:(?<=[ \d])(?:utc|gmt) ?|(?<=:\d\d) ?|(?<=\.\d{6}))([+-])(\d{1,2})(?::?(\d\d))?$", re.IGNORECASE
)
_ZONE = re.compile(r"(?:,? (?:in )?|(?<=\d))\(?([A-Za-z][\w/+-]*|New York|Los Angeles)(?: [Tt]ime| TIME)?\)?$")


def read_zone(text: str) -> str:
    """Find the IANA name for "Europe/London", "new york", "CET" or "UTC+2". Raises ValueError."""
    words = text.strip(" .").lower().split()
    name = "_".join(words).removesuffix("_time")
    offset = re.fullmatch(r"(?:utc|gmt)?_?([+-])0?(\d\d?)(?::?00)?", name)
    if offset:
        sign = "-" if offset[1] == "+" else "+"  # These zones' signs run the other way.
        name = f"etc/gmt{sign}{offset[2]}"
    zone = _ABBREVIATIONS.get(name.upper()) or _zones().get(name)
    if zone:
        return zone
    hint = suggestion(text, _zone_names())
    raise ValueError(f"I don't know that time zone. Name it like Europe/London or America/New_York.{hint}")


def split_zone(text: str) -> tuple[str, str | None]:
    """Take a zone's name off the end of the text, if one is there."""
    found = _ZONE.search(text)
    if found is None:
        return text, None
    name = found[1].replace(" ", "_").lower()
    if name.upper() in _ABBREVIATIONS or name in _zones() or "/" in name:
        return text[: found.start()], found[1]
    return text, None


def split_zone_or_offset(text: str, now: datetime, writers_zone: str) -> tuple[str, tzinfo]:
    """Take a zone or an offset from UTC off the end of the text. With neither, the zone is the writer's."""
    offset = _OFFSET.search(text)
    if offset and int(offset[2]) < 15:
        size = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return text[: offset.start()], timezone(size if offset[1] == "+" else -size)
    # An abbreviation such as CST means several zones, and the writer's own comes first, in summer or in winter.
    own = ZoneInfo(writers_zone)
    own_abbreviations = {(now + timedelta(days=days)).astimezone(own).tzname() for days in (0, 182)}
    rest, _, last_word = text.rpartition(" ")
    if last_word.upper() in own_abbreviations - {"GMT"}:
        return rest, own
    rest, name = split_zone(text)
    if name is None:
        return rest, own
    return rest, ZoneInfo(read_zone(name))


def split_clock(text: str) -> tuple[str, time | None]:
    """Take a time of day out of lower-case text, if one is there. Raises ValueError."""
    text = _with_colons(text)
    found = _CLOCK.search(text)
    if found:
        rest = text[: found.start()] + " " + text[found.end() :]
        return rest, _time_of(found)
    if re.search(r"\bat \d|o'?clock", text):
        raise ValueError("Is that morning or evening? Write the time like 18:00 or 6pm.")
    return text, None


def _with_colons(text: str) -> str:
    """Rewrite "at 1800", "Friday 18.00" and "18:00 hrs" with a plain 18:00."""
    text = re.sub(r"\b(?:at (\d\d?)\.|at (\d\d)(?=\d\d\b))(\d\d)\b", r"\1\2:\3", text)
    text = re.sub(r"(?<=[a-z.,] )(\d\d?)\.(00|15|30|45)(?![\d.])(?! ?[ap]\.?m\b)", r"\1:\2", text)
    return re.sub(r"(?<=\d:\d\d) ?(?:hrs|hours|h)\b", "", text)


def _time_of(clock: re.Match[str]) -> time:
    """Read a match of `_CLOCK`. Midnight is the end of the day that is named."""
    if clock["word"] == "midnight":
        return END_OF_DAY
    if clock["word"]:
        return time(12)
    hour = int(clock["hour"])
    minute = int(clock["minute"] or clock["dotted"] or 0)
    second = float(clock["second"] or 0)
    if (hour, minute) == (24, 0):
        return END_OF_DAY
    last_hour = 12 if clock["half"] else 23
    if hour > last_hour or minute > 59 or second >= 60:
        raise ValueError("There is no such time of day.")
    if clock["half"]:
        hour %= 12
    if clock["half"] == "p":
        hour += 12
    return time(hour, minute, int(second))


@cache
def _zone_names() -> frozenset[str]:
    """List the zones once, since that reads every file in the database."""
    return frozenset(available_timezones())


@cache
def _zones() -> dict[str, str]:
    """Map each zone's name, and each city's, in lower case to the zone. A city takes the name with the fewest parts."""
    names = sorted(_zone_names() - {"localtime", "Factory"}, key=lambda name: (-name.count("/"), name))
    regional = [name for name in names if "/" in name and not name.startswith(("Etc/", "US/", "Canada/", "Brazil/"))]
    by_city = {name.rpartition("/")[2].lower(): name for name in regional}
    return by_city | {name.lower(): name for name in names}
