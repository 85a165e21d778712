"""Times, lengths of time and schedules in words, and a deadline as a calendar entry."""

from datetime import UTC, datetime, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

import icalendar

from mailgm.language.dates import DAY, HOUR, MINUTE, WEEK, WEEKDAYS, Schedule
from mailgm.reports.words import counted, listed

Method = Literal["PUBLISH", "CANCEL"]

_ALARM_BEFORE = timedelta(hours=3)


def write_moment(moment: datetime, zone: str) -> str:
    """Write a time in a reader's zone, as in "Friday 15 January 2027, 18:00 EST"."""
    local = moment.astimezone(ZoneInfo(zone))
    clock = f"{local:%H:%M}"
    if local.second:
        clock += f":{local:%S}"
    zone_name = local.tzname() or ""
    # A zone with no abbreviation is known only by its offset, such as "+04".
    if not zone_name.isalpha():
        zone_name = f"UTC{zone_name}"
    return f"{local:%A} {local.day} {local:%B %Y}, {clock} {zone_name}"


def write_span(seconds: int) -> str:
    """Write a length of time in whole weeks, or else in its two largest units, as in "2 days and 3 hours"."""
    if seconds and seconds % WEEK == 0:
        return counted(seconds // WEEK, "week")
    amounts = []
    for size, unit in ((DAY, "day"), (HOUR, "hour"), (MINUTE, "minute"), (1, "second")):
        number, seconds = divmod(seconds, size)
        if number:
            amounts.append(counted(number, unit))
    return listed(amounts[:2]) or "none"


def write_schedule(schedule: Schedule) -> str:
    """Write a schedule, as in "every 2 weeks on Friday at 18:00 UTC"."""
    interval = counted(schedule.months, "month") if schedule.months else write_span(schedule.every)
    words = f"every {interval.removeprefix('1 ')}"
    if schedule.day_of_month:
        words += f" on day {schedule.day_of_month}"
    if schedule.weekday is not None:
        words += f" on {WEEKDAYS[schedule.weekday]}"
    if schedule.minute_of_day is not None:
        hour, minute = divmod(schedule.minute_of_day, 60)
        words += f" at {hour:02}:{minute:02} {schedule.zone}"
    return words


def calendar_entry(
    uid: str, sequence: int, summary: str, deadline: datetime, written: datetime, judge: str, method: Method = "PUBLISH"
) -> bytes:
    """Write a deadline as an iCalendar file. An entry with the same UID and a higher sequence replaces the last one."""
    event = icalendar.Event()
    event.add("uid", uid)
    event.add("sequence", sequence)
    event.add("dtstamp", written.astimezone(UTC))
    event.add("dtstart", deadline.astimezone(UTC))
    event.add("organizer", f"mailto:{judge}")
    event.add("summary", " ".join(summary.split()))
    event.add("status", "CANCELLED" if method == "CANCEL" else "CONFIRMED")
    event.add("transp", "TRANSPARENT")
    if method != "CANCEL":
        alarm = icalendar.Alarm()
        alarm.add("action", "DISPLAY")
        alarm.add("description", event["summary"])
        alarm.add("trigger", -_ALARM_BEFORE)
        event.add_component(alarm)

    calendar = icalendar.Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//mailgm//deadline//EN")
    calendar.add("method", method)
    calendar.add_component(event)
    entry: bytes = calendar.to_ical(sorted=False)
    return entry
