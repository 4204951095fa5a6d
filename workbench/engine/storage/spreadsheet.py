"""CSV files that pass through a spreadsheet: finding the header, and keeping text as text."""

import csv
import re
from collections.abc import Collection, Iterable
from contextlib import suppress

_FORMULA_START = r"(?=[=+\-@\t\r'])"


def guard_formula(cell: str) -> str:
    """The cell behind an apostrophe, if a spreadsheet would run it, as it would "=SUM(A1)"."""
    return re.sub(f"^{_FORMULA_START}", "'", cell)


def unguard_formula(cell: str) -> str:
    return re.sub(f"^'{_FORMULA_START}", "", cell)


def find_header(lines: Iterable[str], titles: Collection[str]) -> tuple[int, str] | None:
    """The index and the separator of the first line that has three of these column titles."""
    title = rf"\b({'|'.join(titles)})\b"
    for index, line in enumerate(lines):
        # Only from one title to the next, since a user's own title may hold a comma.
        if pair := re.search(f"{title}.*?{title}", line, re.IGNORECASE):
            with suppress(csv.Error):
                separator = csv.Sniffer().sniff(pair[0], ",;\t|").delimiter
                cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
                if sum(cell.strip().lower() in titles for cell in cells) >= 3:
                    return index, separator
    return None
