"""Times as the ledger stores and shows them: always in UTC, so that two sites read the same instant."""

from __future__ import annotations

import re
from datetime import UTC, date, datetime, time, timedelta


def now() -> datetime:
    """By this computer's clock, in UTC, rounded down to the second."""
    return datetime.now(UTC).replace(microsecond=0)


def stamp(moment: datetime) -> str:
    """As it is stored: `2030-01-31T12:00:00Z`. Such texts sort by time."""
    return moment.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def show_time(moment: datetime | str) -> str:
    """A moment or its stamp for people, rounded down to the minute: `2030-01-31 12:00 UTC`."""
    if isinstance(moment, str):
        moment = datetime.fromisoformat(moment)
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def parse_expiry(text: str) -> datetime:
    """Read `30d`, a date (meaning the end of that day) or a date and time. It is UTC unless it names an offset.

    Raises ValueError for other text, and for a moment that has passed.
    """
    text = text.strip()
    try:
        if days := re.fullmatch(r"(\d{1,5}) ?d(?:ays?)?", text):
            moment = now() + timedelta(days=int(days[1]))
        elif len(text) <= len("2030-01-31"):
            moment = datetime.combine(date.fromisoformat(text), time(23, 59, 59))
        else:
            moment = datetime.fromisoformat(text)
        moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise ValueError(f"'{text}' is not an expiry. Write a date (2030-01-31) or a number of days (30d).") from None
    if moment <= now():
        raise ValueError(f"The expiry {show_time(moment)} has already passed.")
    return moment.replace(microsecond=0)
