"""Dates in the patterns of Java's SimpleDateFormat, with English names."""

import datetime
import re

import pandas as pd

DEFAULT_PATTERN = "yyyy-MM-dd'T'HH:mm:ss"
EXACT_PATTERN = DEFAULT_PATTERN + ".SSS"

_EPOCH = datetime.datetime(1970, 1, 1)
_MILLISECOND = datetime.timedelta(milliseconds=1)
_PART = re.compile(r"''|'(?:[^']|'')*'|([A-Za-z])\1*|[^A-Za-z']")
_NUMBER_LETTERS = "yYMLdDFwWuHkKhmsS"
_MONTHS = "January February March April May June July August September October November December"
_NAMES = {
    "M": _MONTHS.split(),
    "E": ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"],
    "a": ["AM", "PM"],
    "G": ["AD"],
}
_ZONE_HOURS = {
    **{"Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2},
    **{"EEST": 3, "MSK": 3, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
}
_ZONE = rf"(?:GMT)?[+-]\d\d?(?::?\d\d)?|{'|'.join(_ZONE_HOURS)}"
_RANGES = {"k": (1, 24), "K": (0, 11), "h": (1, 12), "S": (0, 999), "u": (1, 7), "E": (1, 7)}


class DatePattern:
    """Reads and writes milliseconds since 1970. Raises ValueError for what does not fit."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern
        # Each part is a letter and how often it repeats, or literal text and 0.
        self._parts: list[tuple[str, int]] = []
        matches = list(_PART.finditer(pattern))
        if sum(len(match[0]) for match in matches) != len(pattern):
            raise ValueError("it has a quote that is never closed")
        for match in matches:
            if not match[1]:
                literal = match[0][1:-1] if match[0][0] == "'" and match[0] != "''" else match[0]
                self._parts.append((literal.replace("''", "'"), 0))
            elif match[1] in _NUMBER_LETTERS + "EaGzZX":
                self._parts.append((match[1].replace("L", "M"), len(match[0])))
            else:
                raise ValueError(f"{match[1]!r} means nothing in a Java date pattern")
        self._fields = [part for part in self._parts if part[1]]
        # Java puts a year of two digits in the hundred years from this moment, 80 years ago.
        now = datetime.datetime.now(datetime.UTC).replace(tzinfo=None)
        self._pivot = (pd.Timestamp(now) - pd.DateOffset(years=80)).to_pydatetime()
        following = [*self._parts[1:], ("", 0)]
        regex = "".join(map(_regex, self._parts, following))
        # Java ignores whatever follows the date. Only let that be what changes nothing.
        self._regex = re.compile(regex + r"(?:(?:[ T]00:00(?::00)?)?(?:\.0+)?Z?)\s*", re.ASCII)

    def parse(self, text: str) -> int:
        match = self._regex.fullmatch(text)
        if not match:
            raise ValueError(text)
        fields, short_years = {}, []
        for (letter, count), found in zip(self._fields, match.groups(), strict=True):
            fields[letter] = _field(letter, count, found)
            if letter in "yY" and count <= 2 and len(found) == 2:
                fields[letter] = self._pivot.year + (int(found) - self._pivot.year) % 100
                short_years.append(letter)
        milliseconds = self._milliseconds(fields, text)
        early = [letter for letter in short_years if fields[letter] == self._pivot.year]
        if early and milliseconds < (self._pivot - _EPOCH) // _MILLISECOND:
            return self._milliseconds(fields | dict.fromkeys(early, self._pivot.year + 100), text)
        return milliseconds

    @staticmethod
    def _milliseconds(fields: dict[str, int], text: str) -> int:
        for letter, (low, high) in _RANGES.items():
            if not low <= fields.get(letter, low) <= high:
                raise ValueError(text)
        hour = fields.get("h", fields.get("K", 0)) % 12 + 12 * (fields.get("a", 1) - 1)
        hour = fields.get("H", fields["k"] % 24 if "k" in fields else hour)
        offset = next((fields[letter] for letter in "zZX" if letter in fields), 0)
        try:
            time = datetime.time(hour, fields.get("m", 0), fields.get("s", 0))
            moment = datetime.datetime.combine(_day(fields), time)
        except OverflowError:
            raise ValueError(text) from None
        return (moment - _EPOCH) // _MILLISECOND + fields.get("S", 0) - offset * 60_000

    def format(self, milliseconds: int) -> str:
        try:
            moment = _EPOCH + milliseconds * _MILLISECOND
        except OverflowError:
            raise ValueError("the year is not between 1 and 9999") from None
        return "".join(
            _spell(text, count, moment) if count else text for text, count in self._parts
        )


def _is_number(letter: str, count: int) -> bool:
    return count > 0 and letter in _NUMBER_LETTERS and not (letter == "M" and count > 2)


def _regex(part: tuple[str, int], following: tuple[str, int]) -> str:
    letter, count = part
    if not count:
        return re.escape(letter)
    if _is_number(letter, count):
        return rf"[ \t]*+(\d{{{count}}})" if _is_number(*following) else r"[ \t]*+(\d{1,9}+)"
    if letter in _NAMES:
        names = _NAMES[letter]
        return rf"[ \t]*+((?i:{'|'.join(names + [name[:3] for name in names])}))"
    return rf"[ \t]*+({_ZONE})"


def _field(letter: str, count: int, text: str) -> int:
    if letter in "zZX":
        offset = re.search(r"([+-])(\d\d?):?(\d\d)?$", text)
        if not offset:
            return _ZONE_HOURS[text] * 60
        return int(offset[1] + "1") * (int(offset[2]) * 60 + int(offset[3] or 0))
    if not _is_number(letter, count):
        return [name[:3].lower() for name in _NAMES[letter]].index(text[:3].lower()) + 1
    return int(text)


def _week_start(day: datetime.date) -> datetime.date:
    return day - datetime.timedelta(day.isoweekday() % 7)


def _day(fields: dict[str, int]) -> datetime.date:
    """The day that the fields name. Weeks start on Sunday, as in Java's English locale."""
    year = fields.get("y", fields.get("Y", 1970))
    weekday = fields.get("E", fields.get("u"))
    first = datetime.date(year, fields.get("M", 1), 1)
    into_week = datetime.timedelta((weekday or 0) % 7)
    if "w" in fields and ("d" not in fields or "Y" in fields):
        start = _week_start(first.replace(month=1))
        return start + datetime.timedelta(weeks=fields["w"] - 1) + into_week
    if "d" in fields:
        day = first.replace(day=fields["d"])
    elif "D" in fields:
        day = first.replace(month=1) + datetime.timedelta(fields["D"] - 1)
    elif "W" in fields:
        day = _week_start(first) + datetime.timedelta(weeks=fields["W"] - 1) + into_week
    elif "F" in fields or weekday:
        ahead = ((weekday or 7) - first.isoweekday()) % 7
        day = first + datetime.timedelta(ahead, weeks=fields.get("F", 1) - 1)
    else:
        day = first
    if day.year != year or weekday not in (None, day.isoweekday()):
        raise ValueError(day)
    return day


def _spell(letter: str, count: int, moment: datetime.datetime) -> str:
    if letter in "zZX":
        return {"z": "UTC", "Z": "+0000", "X": "Z"}[letter]
    if letter in "YwWF":
        raise ValueError("weeks depend on the reader's locale")
    value = {
        "y": moment.year % 100 if count == 2 else moment.year,
        "M": moment.month,
        "d": moment.day,
        "D": moment.timetuple().tm_yday,
        "u": moment.isoweekday(),
        "E": moment.isoweekday(),
        "a": moment.hour // 12 + 1,
        "G": 1,
        "H": moment.hour,
        "k": moment.hour or 24,
        "K": moment.hour % 12,
        "h": moment.hour % 12 or 12,
        "m": moment.minute,
        "s": moment.second,
        "S": moment.microsecond // 1000,
    }[letter]
    if _is_number(letter, count):
        return str(value).zfill(count)
    name = _NAMES[letter][value - 1]
    return name if count > 3 else name[:3]
