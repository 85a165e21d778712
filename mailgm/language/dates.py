"""Dates, lengths of time and schedules, as people write them. Whatever could mean two things is refused."""

import re
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from dateutil import parser
from dateutil.relativedelta import relativedelta

from mailgm.language.clocks import END_OF_DAY, read_zone, split_clock, split_zone, split_zone_or_offset
from mailgm.rules.records import record

__all__ = [
    "DAY",
    "END_OF_DAY",
    "HOUR",
    "MINUTE",
    "WEEK",
    "WEEKDAYS",
    "Schedule",
    "read_moment",
    "read_period",
    "read_schedule",
    "read_span",
    "read_zone",
]

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
WEEK = 7 * DAY
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")

_LONGEST = 5 * 366 * DAY
_UNITS = {
    **dict.fromkeys(("s", "sec", "second"), 1),
    **dict.fromkeys(("m", "min", "minute"), MINUTE),
    **dict.fromkeys(("h", "hr", "hour"), HOUR),
    **dict.fromkeys(("d", "day"), DAY),
    **dict.fromkeys(("w", "wk", "week"), WEEK),
    "fortnight": 2 * WEEK,
}
_ONE_TO_TEN = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBERS = {"a": 1, "an": 1, "another": 1, "twelve": 12, "fourteen": 14}
_NUMBERS |= {word: number for number, word in enumerate(_ONE_TO_TEN, start=1)}
_INTERVAL_WORDS = {"weekly": "week", "daily": "day", "fortnightly": "fortnight", "other": "fortnight"}
_WEEKDAY_INTERVALS = {"": "week", "second": "2 weeks", "third": "3 weeks", "fourth": "4 weeks"}
"""What may stand before a weekday, as in "every third Friday"."""
_SPAN = re.compile(rf"(?:(\d{{1,9}}(?:\.\d{{1,3}})?) ?|({'|'.join(_NUMBERS)}) )?([a-z]+?)s?(?![a-z])(?:,? and |,? |)")
_RELATIVE = re.compile(r"(?:in |\+ ?)(.+)|(.+) from now|\w+ (?:minute|hour|day|week)s", re.IGNORECASE)
_MONTHS = re.compile(rf"(?:([1-9]\d?|{'|'.join(_NUMBERS)}|other) )?month(?:s|ly)?")
_DAY_OF_MONTH = re.compile(r"\b(?:the )?([1-9]|[12]\d|3[01])(?:st|nd|rd|th)\b(?: of\b)?")
_WEEKS_ON = re.compile(r"(?:(\w+ weeks?|(?:a )?fortnight)(?: from)?|(week|fortnight))")

_DAYS_AHEAD = {"today": 0, "tonight": 0, "tomorrow": 1, "day after tomorrow": 2}
_UNCLEAR_DATE = "I can't read that date. Write it like 15 January 2027 18:00, or Friday at 6pm."

_DAYS = r"(\d\d?(?:st|nd|rd|th)?)(?: ?[-–] ?| to | until )(\d\d?(?:st|nd|rd|th)?)"
_ONE_MONTH = {
    rf"^{_DAYS} ([a-z]{{3}}.*)": r"\1 \3 to \2 \3",
    rf"^([a-z]{{3,}}\.?) {_DAYS}(,? \d{{4}})?$": r"\1 \2\4 to \1 \3\4",
}
"""Periods such as 1-10 March, and each written in full."""


@record("schedule")
class Schedule:
    """Repeats every so many seconds, by the clock on the wall in `zone`, on a weekday and at a time if given."""

    every: int
    zone: str
    weekday: int | None = None
    minute_of_day: int | None = None
    months: int = 0
    """If not 0, the interval is so many calendar months, and `every` is only near it."""
    day_of_month: int | None = None

    def after(self, start: datetime) -> datetime:
        """Find the time on the schedule that is nearest to one whole interval after `start`."""
        if self.every % DAY:
            return start + timedelta(seconds=self.every)
        zone = ZoneInfo(self.zone)
        interval = relativedelta(months=self.months) if self.months else relativedelta(seconds=self.every)
        # The sums are done with no zone, so that the hour stays the same when the clocks change.
        aim = start.astimezone(zone).replace(tzinfo=None) + interval
        slot = aim
        if self.minute_of_day is not None:
            slot = datetime.combine(aim.date(), time(*divmod(self.minute_of_day, 60)))
        if self.weekday is not None:
            slot += timedelta(days=self.weekday - slot.weekday())
        if self.day_of_month:
            slots = [slot + relativedelta(months=n, day=self.day_of_month) for n in (1, 0, -1)]
        else:
            step = timedelta(days=1 if self.weekday is None else 7)
            slots = [slot + step, slot, slot - step]
        nearest = min(slots, key=lambda each: abs(each - aim))
        return nearest.replace(tzinfo=zone, fold=0).astimezone(UTC)


def read_span(text: str) -> int:
    """Count the seconds in "2 days", "36h" or "1 week and 3 days". Raises ValueError."""
    rest = _single_spaced(text.lower().rstrip(".")).replace(" more ", " ")
    if rest in ("0", "none", "off", "no"):
        return 0
    total = 0.0
    while True:
        found = _SPAN.match(rest)
        if not found or found[3] not in _UNITS:
            raise ValueError("Write a length of time with its unit, such as 2 days or 36 hours.")
        digits, number_word, unit = found.groups()
        count = float(digits) if digits else _NUMBERS.get(number_word, 1)
        total += count * _UNITS[unit]
        rest = rest[found.end() :]
        if not rest:
            break
    if total > _LONGEST:
        raise ValueError("That is more than five years.")
    return round(total)


def read_schedule(text: str, zone: str) -> Schedule:
    """Read "every 2 weeks on Friday at 18:00 Europe/London" or "monthly on the 15th". Raises ValueError."""
    rest, zone_name = split_zone(_single_spaced(text.rstrip(".")))
    rest, clock = split_clock(rest.lower())
    rest, weekday = _split_weekday(rest)
    rest = re.sub(r"\b(every|each|once|on|at)\b|,", " ", rest).strip()
    if zone_name:
        zone = read_zone(zone_name)
    if "month" in rest and weekday is None:
        return _read_monthly(rest, zone, clock)
    if weekday is not None and rest in _WEEKDAY_INTERVALS:
        interval = _WEEKDAY_INTERVALS[rest]
    else:
        interval = _INTERVAL_WORDS.get(rest, rest.replace("other", "2"))
    try:
        every = read_span(interval)
    except ValueError:
        raise ValueError("Write a schedule like this: every 2 weeks on Friday at 18:00.") from None
    if every < MINUTE or (weekday is not None and every % WEEK) or (clock and every % DAY):
        raise ValueError("A weekday needs whole weeks, a time of day needs whole days, and the least is a minute.")
    if clock is None and weekday is not None:
        clock = END_OF_DAY
    return Schedule(every, zone, weekday, _minute_of_day(clock))


def _read_monthly(text: str, zone: str, clock: time | None) -> Schedule:
    day = _DAY_OF_MONTH.search(text)
    found = _MONTHS.fullmatch(_single_spaced(_DAY_OF_MONTH.sub("", text, count=1)))
    if not found:
        raise ValueError("Write a schedule like this: every month on the 15th at 18:00.")
    count = found[1] or "1"
    months = int(count) if count.isdecimal() else _NUMBERS.get(count, 2)
    day_of_month = None
    if day:
        day_of_month = int(day[1])
        clock = clock or END_OF_DAY
    return Schedule(months * 30 * DAY, zone, None, _minute_of_day(clock), months, day_of_month)


def _minute_of_day(clock: time | None) -> int | None:
    return clock.hour * 60 + clock.minute if clock else None


def read_moment(text: str, now: datetime, zone: str, usual: time = END_OF_DAY) -> datetime:
    """Read a date and a time. With no year it is the next such date, and with no time it is `usual`.

    Raises ValueError.
    """
    text = _single_spaced(text.rstrip("."))
    text = re.sub(r"(?<=\d)[Tt](?=\d\d:)", " ", text)  # As in 2027-01-15T18:00.
    text = re.sub(r"(?i)^(?:by|for|is|until) |,? my time$", "", text)
    names_time = re.search(r"(?i):|\bat\b|[ap]\.?m\b|noon|midnight", text)
    relative = _RELATIVE.fullmatch(text)
    if relative and not names_time:
        return now + _time_ahead(relative)
    rest, local_zone = split_zone_or_offset(text, now, zone)
    rest, clock = split_clock(rest.lower())
    here = now.astimezone(local_zone)
    day = _read_day(rest, here, clock or usual, names_time=clock is not None)
    if abs((day - here.date()).days) * DAY > _LONGEST:
        raise ValueError(f"I read that as the year {day.year}, which is too far off.")
    moment = datetime.combine(day, clock or usual, local_zone)
    if clock and moment.utcoffset() != moment.replace(fold=1).utcoffset():
        raise ValueError("The clocks change at that hour, so it comes twice or not at all. Choose another, or use UTC.")
    return moment.astimezone(UTC)


def read_period(text: str, now: datetime, zone: str) -> tuple[datetime, datetime]:
    """Read "1 March to 10 March", with both days included. One date alone is that whole day. Raises ValueError."""
    text = re.sub(r"^from ", "", _single_spaced(text), flags=re.IGNORECASE)
    text = re.sub(r"^(?:now )?(?=(?:to|until|till) )", "today ", text, flags=re.IGNORECASE)
    for pattern, in_full in _ONE_MONTH.items():
        text = re.sub(pattern, in_full, text, flags=re.IGNORECASE)
    ends = re.split(r"(?i) (?:to|until|till|through|[-–]) ", text)
    if len(ends) > 2:
        raise ValueError("Write it like this: 1 March 2027 TO 10 March 2027.")
    start = read_moment(ends[0], now, zone, time())
    from_now = len(ends) == 1 or re.search(r"(?i)\b(?:today|tonight|tomorrow|in \w+ \w+s|next)\b", ends[-1])
    # An end such as "Friday" is the first after the start.
    counted_from = now if from_now else max(now, start)
    end = read_moment(ends[-1], counted_from, zone)
    if end < start:
        raise ValueError("It ends before it begins.")
    return start, end


def _single_spaced(text: str) -> str:
    return " ".join(text.split())


def _time_ahead(relative: re.Match[str]) -> timedelta:
    """Read the length of time in a match of `_RELATIVE`."""
    span = relative[1] or relative[2] or relative[0]
    return timedelta(seconds=read_span(span))


def _split_weekday(text: str) -> tuple[str, int | None]:
    """Take a weekday out of the text. Give what is left, and the day's number, with 0 for Monday."""
    for word in re.finditer(r"[a-z]{3,}", text):
        for number, name in enumerate(WEEKDAYS):
            if f"{name.lower()}s".startswith(word[0].replace("weds", "wed")):
                return text[: word.start()] + text[word.end() :], number
    return text, None


def _read_day(text: str, now: datetime, clock: time, names_time: bool) -> date:
    """Read a day, and check it against its weekday if that is given too."""
    rest, weekday = _split_weekday(text)
    rest = re.sub(r"\b(on|at|to|the|of|this)\b|,", " ", rest)
    rest = _single_spaced(rest).strip(". ")
    if rest in ("", "next") and (weekday is not None or names_time):
        day = now.date()
        if clock <= now.time() or rest == "next":
            day += timedelta(days=1)
        return day if weekday is None else _first_weekday_from(day, weekday)
    day = _read_relative_day(rest, weekday, now) or _read_calendar_day(rest, now.date())
    if weekday is not None and day.weekday() != weekday:
        raise ValueError(f"{day.day} {day:%B %Y} is a {WEEKDAYS[day.weekday()]}, not a {WEEKDAYS[weekday]}.")
    return day


def _read_relative_day(text: str, weekday: int | None, now: datetime) -> date | None:
    """Read a day that is counted from today, such as "tomorrow", "in 3 days", "Friday week" or "the 15th"."""
    today = now.date()
    if text in _DAYS_AHEAD:
        return today + timedelta(days=_DAYS_AHEAD[text])
    relative = _RELATIVE.fullmatch(text)
    if relative and weekday is None:
        return (now + _time_ahead(relative)).date()
    if text == "next week" and weekday is not None:
        return today + timedelta(days=7 + weekday - today.weekday())
    weeks = _WEEKS_ON.fullmatch(text)
    if weeks and weekday is not None:
        return _first_weekday_from(today, weekday) + timedelta(seconds=read_span(weeks[1] or weeks[2]))
    ordinal = re.fullmatch(r"([1-9]|[12]\d|3[01])(?:st|nd|rd|th)", text)
    if ordinal:
        coming = (today + timedelta(days=days) for days in range(62))
        return next(day for day in coming if day.day == int(ordinal[1]))
    return None


def _first_weekday_from(day: date, weekday: int) -> date:
    return day + timedelta(days=(weekday - day.weekday()) % 7)


def _read_calendar_day(text: str, today: date) -> date:
    """Read a date such as "15 Jan" or "2027-01-15".

    dateutil guesses at whatever a date leaves open. So the date is read both day first and month first, and over two
    defaults that differ in every part. Whatever then comes out differently wasn't in the text.
    """
    if not _is_only_date(text):
        raise ValueError(_UNCLEAR_DATE)
    pair = re.fullmatch(r"(\d\d?)[./-](\d\d?)", text)
    if pair:  # With the larger number first, dateutil might take it for a year.
        text = "/".join(sorted(pair.groups(), key=int))
    readings = _readings(text, default=datetime(2000, 1, 1))  # noqa: DTZ001
    over_other_default = _readings(text, default=datetime(2004, 3, 3))  # noqa: DTZ001
    if len(readings) > 1:
        one, other = (f"{reading.day} {reading:%B}" for reading in sorted(readings))
        raise ValueError(f"That could be {one} or {other}. Write the month as a word.")
    first, second = readings.pop(), over_other_default.pop()
    if (first.month, first.day) != (second.month, second.day) or first.time() != time():
        raise ValueError(_UNCLEAR_DATE)
    if first.year == second.year:
        return first.date()
    # With no year, it is the next such date, or one in the past month. 29 February may be eight years off.
    years = range(today.year - 1, today.year + 9)
    days = (date(year, first.month, 1) + timedelta(days=first.day - 1) for year in years)
    return next(day for day in days if day.month == first.month and day >= today - timedelta(days=31))


def _is_only_date(text: str) -> bool:
    """Say whether the text is at most three numbers and months, with nothing that dateutil would take for a time."""
    if len(text) > 40 or not re.fullmatch(r"(?:[\d ./-]|(?<=\d)(?:st|nd|rd|th)|[adfjmnos][a-z]{2,8})+", text):
        return False
    if re.search(r"\b(?:mins?|minutes?|seconds?|and)\b", text):
        return False
    return len(re.findall(r"\d+|[a-z]{3,}", text)) <= 3


def _readings(text: str, default: datetime) -> set[datetime]:
    """Read a date month first and day first. One that opens with its year has the month next."""
    try:
        readings = {parser.parse(text, default=default, dayfirst=False)}
        if not re.match(r"\d{4}", text):
            readings.add(parser.parse(text, default=default, dayfirst=True))
    except (ValueError, OverflowError):
        raise ValueError(_UNCLEAR_DATE) from None
    return readings
